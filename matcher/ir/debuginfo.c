#include "matcher/ir/debuginfo.h"

#include "matcher/ir/metadata.h"

static const IrFile no_file;

/* The fields that matching needs, from any kind of node. */
typedef struct {
    Str kind;
    NodeRef scope, inlined_at, file;
    uint32_t line, scope_line, column, discriminator;
    Str name, linkage_name, directory;
} NodeFields;

typedef VEC(Node *) Nodes;

/* Chains are followed in loops, since real scopes nest thousands deep. The lists hold the nodes
 * whose chain has not been followed to its end yet, innermost first. */
typedef struct {
    Parser *parser;
    Nodes pending_scopes, pending_locations;
} Resolver;

static bool read_optional_ref(Parser *parser, NodeRef *ref)
{
    return parser_accept_word(parser, "null") || metadata_read_ref(parser, ref);
}

static bool read_field(Parser *parser, NodeFields *fields)
{
    Str label = parser->token.text;
    if (!parser_accept(parser, TOKEN_LABEL))
        return parser_expected(parser, "a field");
    if (str_is(label, "line:"))
        return parser_number(parser, UINT32_MAX, &fields->line);
    if (str_is(label, "scopeLine:"))
        return parser_number(parser, UINT32_MAX, &fields->scope_line);
    if (str_is(label, "column:"))
        return parser_number(parser, UINT16_MAX, &fields->column);
    if (str_is(label, "scope:"))
        return read_optional_ref(parser, &fields->scope);
    if (str_is(label, "inlinedAt:"))
        return read_optional_ref(parser, &fields->inlined_at);
    if (str_is(label, "file:"))
        return read_optional_ref(parser, &fields->file);
    if (str_is(label, "discriminator:"))
        return parser_number(parser, UINT32_MAX, &fields->discriminator);
    if (str_is(label, "name:") || str_is(label, "filename:"))
        return parser_string(parser, &fields->name);
    if (str_is(label, "linkageName:"))
        return parser_string(parser, &fields->linkage_name);
    if (str_is(label, "directory:"))
        return parser_string(parser, &fields->directory);
    return parser_skip_item(parser, ')', NULL);
}

static bool read_field_fast(TextCursor *text, NodeFields *fields)
{
    if (cursor_take(text, STR("line: ")))
        return cursor_take_number(text, UINT32_MAX, &fields->line);
    if (cursor_take(text, STR("column: ")))
        return cursor_take_number(text, UINT16_MAX, &fields->column);
    if (cursor_take(text, STR("scope: ")))
        return metadata_read_ref_fast(text, &fields->scope);
    if (cursor_take(text, STR("file: ")))
        return metadata_read_ref_fast(text, &fields->file);
    if (cursor_take(text, STR("inlinedAt: ")))
        return metadata_read_ref_fast(text, &fields->inlined_at);
    if (cursor_take(text, STR("discriminator: ")))
        return cursor_take_number(text, UINT32_MAX, &fields->discriminator);
    return (cursor_take(text, STR("atomGroup: ")) || cursor_take(text, STR("atomRank: "))) &&
           cursor_skip_integer(text);
}

/* Locations and blocks, which are most of the nodes that are read, hold nothing but numbers. */
static bool read_fields_fast(TextCursor text, NodeFields *fields)
{
    cursor_take(&text, STR("distinct "));
    const char *kind = text.at;
    if (!cursor_take(&text, STR("!DILocation(")) && !cursor_take(&text, STR("!DILexicalBlock(")) &&
        !cursor_take(&text, STR("!DILexicalBlockFile(")))
        return false;
    *fields = (NodeFields){str_between(kind, text.at - 1)};
    do {
        if (!read_field_fast(&text, fields))
            return false;
    } while (cursor_take(&text, STR(", ")));
    return cursor_at(&text, ')');
}

/* Leaves the kind empty for a node that has no fields. */
static bool read_fields(Parser *parser, const Node *node, NodeFields *fields)
{
    if (read_fields_fast(metadata_cursor(parser, node), fields))
        return true;
    *fields = (NodeFields){0};
    metadata_seek(parser, node);
    Str kind = parser->token.text;
    if (!parser_accept(parser, TOKEN_NODE_NAME))
        return true;
    fields->kind = kind;
    if (!parser_expect(parser, '('))
        return false;
    for (bool more = !parser_at(parser, ')'); more; more = parser_accept(parser, ',')) {
        if (!read_field(parser, fields))
            return false;
    }
    return parser_at(parser, ')') || parser_expected(parser, "',' or ')'");
}

static bool wrong_node(Parser *parser, NodeRef ref, const Node *node, const char *wanted)
{
    Str text = metadata_ref_text(parser, ref);
    if (node->state == NODE_BEING_READ)
        return parser_error(parser, text, "'%.*s' leads back to itself", STR_ARG(text));
    return parser_error(parser, text, "'%.*s' is not %s", STR_ARG(text), wanted);
}

static bool lacks_scope(Parser *parser, const NodeFields *fields)
{
    return parser_error(parser, fields->kind, "missing required field 'scope'");
}

static bool resolve_file(Parser *parser, NodeRef ref, const IrFile **file)
{
    *file = &no_file;
    if (!ref.at)
        return true;
    NodeFields fields;
    Node *node = metadata_node(parser, ref);
    if (!node || (node->state == NODE_UNREAD && !read_fields(parser, node, &fields)))
        return false;
    if (node->state == NODE_UNREAD && str_is(fields.kind, "!DIFile")) {
        IrFile *read = node->value = NEW(parser->arena, IrFile);
        *read = (IrFile){fields.name, fields.directory};
        node->state = NODE_FILE;
    }
    *file = node->value;
    return node->state == NODE_FILE || wrong_node(parser, ref, node, "a DIFile");
}

/* Reads one scope. Unless it is a subprogram, leaves it pending and points `ref` at its parent. */
static bool read_scope(Resolver *resolver, Node *node, NodeRef *ref)
{
    Parser *parser = resolver->parser;
    NodeFields fields;
    IrScope *scope = NEW(parser->arena, IrScope);
    if (!read_fields(parser, node, &fields) || !resolve_file(parser, fields.file, &scope->file))
        return false;
    if (str_is(fields.kind, "!DISubprogram")) {
        IrSubprogram *subprogram = NEW(parser->arena, IrSubprogram);
        Str name = fields.linkage_name.len ? fields.linkage_name : fields.name;
        *subprogram = (IrSubprogram){name, scope->file, fields.line, fields.scope_line};
        scope->subprogram = subprogram;
    } else if (str_is(fields.kind, "!DILexicalBlock") ||
               str_is(fields.kind, "!DILexicalBlockFile")) {
        if (!fields.scope.at)
            return lacks_scope(parser, &fields);
        scope->discriminator = fields.discriminator;
        vec_push(parser->scratch, &resolver->pending_scopes, node);
        *ref = fields.scope;
    } else {
        return wrong_node(parser, *ref, node, "a subprogram or a lexical block");
    }
    node->value = scope;
    node->state = scope->subprogram ? NODE_SCOPE : NODE_BEING_READ;
    return true;
}

static bool resolve_scope(Resolver *resolver, NodeRef ref, const IrScope **scope)
{
    Nodes *pending = &resolver->pending_scopes;
    Node *node = metadata_node(resolver->parser, ref);
    while (node && node->state == NODE_UNREAD) {
        if (!read_scope(resolver, node, &ref))
            return false;
        if (node->state == NODE_BEING_READ)
            node = metadata_node(resolver->parser, ref);
    }
    if (!node)
        return false;
    if (node->state != NODE_SCOPE)
        return wrong_node(resolver->parser, ref, node, "a subprogram or a lexical block");
    for (*scope = node->value; pending->len > 0; pending->len--) {
        Node *inner = *vec_last(pending);
        ((IrScope *)inner->value)->subprogram = (*scope)->subprogram;
        inner->state = NODE_SCOPE;
        *scope = inner->value;
    }
    return true;
}

/* Reads one location, leaves it pending, and points `ref` at where it is inlined, if anywhere. */
static bool read_location(Resolver *resolver, Node *node, NodeRef *ref)
{
    Parser *parser = resolver->parser;
    NodeFields fields;
    if (!read_fields(parser, node, &fields))
        return false;
    if (!str_is(fields.kind, "!DILocation"))
        return wrong_node(parser, *ref, node, "a DILocation");
    if (!fields.scope.at)
        return lacks_scope(parser, &fields);
    IrLocation *location = node->value = NEW(parser->arena, IrLocation);
    *location = (IrLocation){.line = fields.line, .column = fields.column};
    node->state = NODE_BEING_READ;
    vec_push(parser->scratch, &resolver->pending_locations, node);
    *ref = fields.inlined_at;
    return resolve_scope(resolver, fields.scope, &location->scope);
}

/* Links the pending locations, the outermost of them to `outer`, and gives the innermost. */
static bool link_locations(Resolver *resolver, NodeRef start, const Node *outer,
                           const IrLocation **location)
{
    Nodes *pending = &resolver->pending_locations;
    if (outer->frames + pending->len > IR_MAX_INLINE_FRAMES)
        return parser_error(resolver->parser, metadata_ref_text(resolver->parser, start),
                            "this location has more than %d inline frames", IR_MAX_INLINE_FRAMES);
    for (; pending->len > 0; pending->len--) {
        Node *inner = *vec_last(pending);
        ((IrLocation *)inner->value)->inlined_at = outer->value;
        inner->frames = (uint16_t)(outer->frames + 1);
        inner->state = NODE_LOCATION;
        outer = inner;
    }
    *location = outer->value;
    return true;
}

static bool resolve_location(Resolver *resolver, NodeRef start, const IrLocation **location)
{
    for (NodeRef ref = start; ref.at;) {
        Node *node = metadata_node(resolver->parser, ref);
        if (!node)
            return false;
        if (node->state == NODE_LOCATION)
            return link_locations(resolver, start, node, location);
        if (node->state != NODE_UNREAD)
            return wrong_node(resolver->parser, ref, node, "a DILocation");
        if (!read_location(resolver, node, &ref))
            return false;
    }
    return link_locations(resolver, start, &(Node){0}, location);
}

bool debuginfo_resolve(Parser *parser)
{
    Resolver resolver = {parser};
    for (size_t i = 0; i < parser->pending_functions.len; i++) {
        NodeRef ref = parser->pending_functions.items[i].subprogram;
        const IrScope *scope = NULL;
        if (ref.at && !resolve_scope(&resolver, ref, &scope))
            return false;
        parser->module->functions.items[i]->subprogram = scope ? scope->subprogram : NULL;
    }
    for (size_t i = 0; i < parser->calls.len; i++) {
        if (!resolve_location(&resolver, parser->pending_calls.items[i].location,
                              &parser->calls.items[i].location))
            return false;
    }
    return true;
}

static bool is_location(Parser *parser, const Node *node)
{
    if (!node->offset)
        return false;
    metadata_seek(parser, node);
    return str_is(parser->token.text, "!DILocation");
}

static void add_inlinings(Parser *parser, IdMap *seen, const IrLocation *frame)
{
    for (bool is_new = true; is_new && frame && frame->inlined_at; frame = frame->inlined_at) {
        const void *copy[] = {frame->scope->subprogram, frame->inlined_at};
        idmap_insert(parser->scratch, seen, str_hash((Str){(const char *)copy, sizeof copy}),
                     &is_new);
        if (is_new)
            vec_push(parser->arena, &parser->module->inlinings, frame);
    }
}

bool debuginfo_find_inlinings(Parser *parser)
{
    Resolver resolver = {parser};
    IdMap seen = {0};
    for (uint32_t id = 0; id < parser->metadata.by_id.len; id++) {
        const Node *node = &parser->metadata.by_id.items[id];
        if (!is_location(parser, node))
            continue;
        const IrLocation *frame = NULL;
        if (!resolve_location(&resolver, (NodeRef){metadata_cursor(parser, node).at, id}, &frame))
            return false;
        add_inlinings(parser, &seen, frame);
        vec_push(parser->arena, &parser->module->locations, frame);
    }
    vec_each (ref, &parser->pending_instruction_locations) {
        const IrLocation *frame = NULL;
        if (!resolve_location(&resolver, *ref, &frame))
            return false;
        vec_push(parser->arena, &parser->module->instruction_locations, frame);
    }
    /* In handwritten IR, a call's location may be written in place and have no number. */
    vec_each (call, &parser->calls)
        add_inlinings(parser, &seen, call->location);
    return true;
}
