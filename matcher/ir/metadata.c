#include "matcher/ir/metadata.h"

#include "matcher/ir/scan.h"

#include <inttypes.h>

/* A node takes at least this many bytes, so the size of the text bounds the number of nodes. */
enum { LEAST_NODE_BYTES = 8 };

static uint32_t offset_of(const Parser *parser, const char *at)
{
    return (uint32_t)(at - parser->module->source.text.ptr);
}

static bool is_sparse(const Parser *parser, uint32_t id)
{
    return id > parser->module->source.text.len / LEAST_NODE_BYTES;
}

static Node *find_node(const Parser *parser, uint32_t id)
{
    const Metadata *metadata = &parser->metadata;
    if (is_sparse(parser, id))
        return idmap_get(&metadata->sparse_nodes, id);
    return id < metadata->by_id.len && metadata->by_id.items[id].offset ? &metadata->by_id.items[id]
                                                                        : NULL;
}

static void add_node(Parser *parser, uint32_t id, Node node)
{
    Metadata *metadata = &parser->metadata;
    metadata->count++;
    parser->module->next_metadata = MAX_OF(parser->module->next_metadata, (uint64_t)id + 1);
    if (is_sparse(parser, id)) {
        Node *stored = NEW(parser->scratch, Node);
        *stored = node;
        idmap_insert(parser->scratch, &metadata->sparse_nodes, id, NULL)->value = stored;
        return;
    }
    while (metadata->by_id.len <= id)
        vec_push(parser->scratch, &metadata->by_id, (Node){0});
    metadata->by_id.items[id] = node;
}

static bool at_node(const Parser *parser)
{
    if (parser_at(parser, '!'))
        return parser_peek(parser).kind == '{';
    return parser_at(parser, TOKEN_NODE_NAME) && parser_peek(parser).kind == '(';
}

static bool skip_node(Parser *parser)
{
    parser_accept_word(parser, "distinct");
    if (!at_node(parser))
        return parser_expected(parser, "a metadata node");
    parser_advance(parser);
    return parser_skip_value(parser, NULL);
}

static void note_number_tuple(Parser *parser, uint32_t id, const char *text)
{
    idmap_insert(parser->arena, &parser->module->number_tuples, id, NULL)->value = (void *)text;
}

/* Indexes one node that fills its line. */
static bool index_node_fast(Parser *parser, TextCursor *text)
{
    uint32_t id;
    if (!cursor_take(text, STR("!")) || !cursor_take_number(text, UINT32_MAX, &id) ||
        !cursor_take(text, STR(" = ")) || find_node(parser, id))
        return false;
    Node node = {.offset = offset_of(parser, text->at)};
    cursor_take(text, STR("distinct "));
    if (!cursor_take(text, STR("!DI")) &&
        !cursor_take(&(TextCursor){text->at, text->end}, STR("!{")))
        return false;
    text->at = scan_group(text->at, text->end).end;
    if (!text->at || !cursor_take(text, STR("\n")))
        return false;
    add_node(parser, id, node);
    if (str_starts_with(str_skip(parser->module->source.text, node.offset), STR("!{i")))
        note_number_tuple(parser, id, metadata_cursor(parser, &node).at);
    return true;
}

bool metadata_read_numbered(Parser *parser)
{
    const char *unread = parser->token.text.ptr;
    for (TextCursor text = parser_cursor(parser); index_node_fast(parser, &text);)
        unread = text.at;
    if (unread != parser->token.text.ptr) {
        parser_seek(parser, unread);
        return true;
    }
    Str name = parser->token.text;
    uint32_t id;
    if (!parser_number(parser, UINT32_MAX, &id) || !parser_expect(parser, '='))
        return false;
    if (find_node(parser, id))
        return parser_error(parser, name, "redefinition of metadata '%.*s'", STR_ARG(name));
    add_node(parser, id, (Node){.offset = offset_of(parser, parser->token.text.ptr)});
    if (parser_at(parser, '!'))
        note_number_tuple(parser, id, parser->token.text.ptr);
    return skip_node(parser);
}

bool metadata_read_ref(Parser *parser, NodeRef *ref)
{
    *ref = (NodeRef){.at = parser->token.text.ptr};
    if (parser_at(parser, TOKEN_NODE_ID))
        return parser_number(parser, UINT32_MAX, &ref->id);
    ref->is_in_place = true;
    return skip_node(parser);
}

bool metadata_read_ref_fast(TextCursor *text, NodeRef *ref)
{
    *ref = (NodeRef){.at = text->at};
    return cursor_take(text, STR("!")) && cursor_take_number(text, UINT32_MAX, &ref->id);
}

bool metadata_read_attachment(Parser *parser, NodeRef *debug)
{
    bool is_debug = str_is(parser->token.text, "!dbg");
    parser->has_debug_info |= is_debug;
    parser_advance(parser);
    return metadata_read_ref(parser, is_debug ? debug : &(NodeRef){0});
}

bool metadata_read_named(Parser *parser)
{
    Str name = token_value(parser->arena, &parser->token);
    NodeRefs unused = {0}, *operands = &unused;
    if (str_is(name, "llvm.module.flags")) {
        operands = &parser->metadata.flags;
    } else if (str_is(name, "llvm.pseudo_probe_desc")) {
        operands = &parser->metadata.probe_descriptors;
        parser->module->has_probe_descriptors = true;
    }
    parser->has_debug_info |= str_starts_with(name, STR("llvm.dbg."));
    strmap_insert(parser->arena, &parser->module->named_metadata, name, NULL);
    parser_advance(parser);
    if (!parser_expect(parser, '=') || !parser_expect(parser, '!') || !parser_expect(parser, '{'))
        return false;
    for (bool more = !parser_at(parser, '}'); more; more = parser_accept(parser, ',')) {
        vec_push(parser->scratch, operands, (NodeRef){0});
        if (!metadata_read_ref(parser, vec_last(operands)))
            return false;
    }
    return parser_expect(parser, '}');
}

Str metadata_ref_text(const Parser *parser, NodeRef ref)
{
    Token token;
    lexer_read(ref.at, parser->end, &token);
    return token.text;
}

Node *metadata_node(Parser *parser, NodeRef ref)
{
    Node *node = ref.is_in_place ? NEW(parser->scratch, Node) : find_node(parser, ref.id);
    if (ref.is_in_place)
        node->offset = offset_of(parser, ref.at);
    if (!node)
        parser_error(parser, metadata_ref_text(parser, ref), "use of undefined metadata '!%u'",
                     ref.id);
    return node;
}

TextCursor metadata_cursor(const Parser *parser, const Node *node)
{
    return (TextCursor){parser->module->source.text.ptr + node->offset, parser->end};
}

void metadata_seek(Parser *parser, const Node *node)
{
    parser_seek(parser, metadata_cursor(parser, node).at);
    parser_accept_word(parser, "distinct");
}

/* Tells cheaply whether every reference has to be checked. LLVM numbers nodes without gaps, so a
 * truncated module either has no nodes left or refers to the first number that is not defined. */
static bool may_lack_nodes(Parser *parser)
{
    const IrModule *module = parser->module;
    if (parser->metadata.count == 0 || parser->metadata.count != module->next_metadata)
        return true;
    Str first_free = str_format(parser->scratch, "!%" PRIu64, module->next_metadata);
    return scan_contains(module->source.text, first_free);
}

static bool check_node_references(Parser *parser)
{
    parser_seek(parser, parser->module->source.text.ptr);
    while (!parser_at(parser, TOKEN_END)) {
        NodeRef ref;
        if (!parser_at(parser, TOKEN_NODE_ID))
            parser_advance(parser);
        else if (!metadata_read_ref(parser, &ref) || !metadata_node(parser, ref))
            return false;
    }
    return true;
}

typedef struct {
    Str string;
    uint64_t integer;
    NodeRef node;
    bool is_string, is_integer;
} TupleOperand;
typedef VEC(TupleOperand) Tuple;

/* Module flags and probe descriptors both have three operands. */
enum { LEAST_OPERANDS = 3 };

static bool read_integer(Str word, uint64_t *integer)
{
    bool is_negative = str_consume(&word, STR("-"));
    *integer = str_is(word, "true");
    if (!str_is(word, "true") && !str_is(word, "false") && !str_to_u64(word, integer))
        return false;
    *integer = is_negative ? -*integer : *integer;
    return true;
}

static bool read_operand(Parser *parser, TupleOperand *operand)
{
    *operand = (TupleOperand){0};
    if (parser_at(parser, TOKEN_NODE_ID) || at_node(parser))
        return metadata_read_ref(parser, &operand->node);
    if (parser_accept(parser, '!') && parser_at(parser, TOKEN_STRING))
        operand->is_string = parser_string(parser, &operand->string);
    else if (parser_accept(parser, TOKEN_WORD) && parser_at(parser, TOKEN_WORD))
        operand->is_integer = read_integer(parser->token.text, &operand->integer);
    return parser_skip_item(parser, '}', NULL);
}

/* Reuses the room of `tuple`. Past its end, up to LEAST_OPERANDS, are operands of no kind. */
static bool read_tuple(Parser *parser, NodeRef ref, Tuple *tuple)
{
    const Node *node = metadata_node(parser, ref);
    if (!node)
        return false;
    tuple->len = 0;
    vec_reserve(parser->scratch, tuple, LEAST_OPERANDS);
    memset(tuple->items, 0, LEAST_OPERANDS * sizeof *tuple->items);
    metadata_seek(parser, node);
    bool ok = parser_expect(parser, '!') && parser_expect(parser, '{');
    for (bool more = !parser_at(parser, '}'); ok && more; more = parser_accept(parser, ',')) {
        vec_push(parser->scratch, tuple, (TupleOperand){0});
        ok = read_operand(parser, vec_last(tuple));
    }
    return ok;
}

static bool read_cutoffs(Parser *parser, NodeRef ref)
{
    Tuple rows = {0}, row = {0};
    if (!read_tuple(parser, ref, &rows))
        return false;
    vec_each (each, &rows) {
        if (!each->node.at)
            continue;
        if (!read_tuple(parser, each->node, &row))
            return false;
        vec_push(parser->arena, &parser->module->profile_cutoffs,
                 (IrProfileCutoff){row.items[0].integer, row.items[1].integer});
    }
    return true;
}

/* The last field of a summary is its table of cutoffs. */
static bool read_profile_summary(Parser *parser, NodeRef ref)
{
    Tuple fields = {0}, last = {0};
    if (!read_tuple(parser, ref, &fields))
        return false;
    if (fields.len == 0 || !vec_last(&fields)->node.at)
        return true;
    return read_tuple(parser, vec_last(&fields)->node, &last) &&
           (!last.items[1].node.at || read_cutoffs(parser, last.items[1].node));
}

static bool read_flag(Parser *parser, NodeRef ref, Tuple *room)
{
    if (!read_tuple(parser, ref, room))
        return false;
    TupleOperand name = room->items[1], value = room->items[2];
    if (name.is_string && value.is_integer)
        strmap_insert(parser->arena, &parser->module->flags, name.string, NULL)->number =
            value.integer;
    return !str_is(name.string, "ProfileSummary") || !value.node.at ||
           read_profile_summary(parser, value.node);
}

static bool read_probe_descriptor(Parser *parser, NodeRef ref, Tuple *room)
{
    if (!read_tuple(parser, ref, room))
        return false;
    const TupleOperand *operands = room->items;
    if (!operands[0].is_integer || !operands[1].is_integer)
        return parser_error(parser, metadata_ref_text(parser, ref),
                            "a probe descriptor must start with a GUID and a checksum");
    vec_push(parser->arena, &parser->module->probe_descriptors,
             (IrProbeDescriptor){operands[0].integer, operands[1].integer, operands[2].string});
    return true;
}

bool metadata_finish(Parser *parser)
{
    if (may_lack_nodes(parser) && !check_node_references(parser))
        return false;
    Tuple room = {0};
    vec_each (ref, &parser->metadata.flags) {
        if (!read_flag(parser, *ref, &room))
            return false;
    }
    vec_each (ref, &parser->metadata.probe_descriptors) {
        if (!read_probe_descriptor(parser, *ref, &room))
            return false;
    }
    return true;
}
