#include "harness/check/pattern.h"

#include "base/lanes.h"
#include "harness/check/numeric.h"

typedef struct {
    CheckParser *parser;
    CheckDirective *directive;
    Str rest;
    const char *last_bar;
    size_t group_count;
} Reader;

/* What [[NAME:]] matches. */
static const Fragment empty_fragment = {.is_chain = true};

/* The offset of the first "{{" or "[[", or the length. */
static size_t find_opening(Str text)
{
    const char *end = str_end(text);
    for (const char *at = text.ptr; (at = lanes_find_either(at, end, '{', '[')) < end; at++)
        if (at + 1 < end && at[0] == at[1])
            return (size_t)(at - text.ptr);
    return text.len;
}

static bool take_fragment(Reader *r, Str text, CheckPiece *piece)
{
    piece->regex = parser_fragment(r->parser, text);
    /* FileCheck has opened the piece's group by now, and never closes it. */
    if (!piece->regex)
        r->directive->matches_nothing = piece_is_grouped(piece, r->rest.ptr, r->last_bar);
    return piece->regex != NULL;
}

static bool read_regex(Reader *r, CheckPiece *piece)
{
    size_t end = str_find(r->rest, STR("}}"));
    if (end == STR_NOT_FOUND)
        return parser_fail(r->parser, r->rest, "found start of regex string with no end '}}'");
    *piece = (CheckPiece){PIECE_REGEX, (uint32_t)end + 2};
    return take_fragment(r, str_slice(r->rest, 2, end), piece);
}

/* Finds the first "]]" outside nested brackets. */
static bool find_block(Reader *r, Str *inside)
{
    size_t depth = 0;
    for (size_t i = 2; i < r->rest.len; i++) {
        char byte = r->rest.ptr[i];
        i += byte == '\\';
        depth += byte == '[';
        if (byte != ']' || depth-- > 0)
            continue;
        *inside = str_slice(r->rest, 2, i);
        if (i + 1 < r->rest.len && r->rest.ptr[i + 1] == ']')
            return true;
        r->parser->file->state = CHECK_FILE_UNBALANCED;
        return parser_fail(r->parser, str_slice(r->rest, i, i + 1),
                           "missing closing \"]\" for regex variable");
    }
    return parser_fail(r->parser, r->rest, "Invalid substitution block, no ]] found");
}

static bool read_number(Reader *r, Str text, bool is_legacy, CheckPiece *piece)
{
    CheckVariable *defined = NULL;
    bool is_read = numeric_parse(r->parser, text, is_legacy, &piece->numeric, &defined);
    piece->kind = PIECE_NUMBER;
    piece->variable = defined;
    return is_read;
}

static bool read_string_definition(Reader *r, Str name, Str rest, CheckPiece *piece)
{
    if (name.ptr[0] == '@' || !str_consume(&rest, STR(":")))
        return parser_fail(r->parser, name, "invalid name in string variable definition");
    CheckVariable *variable = parser_string_variable(r->parser, name);
    if (!variable)
        return false;
    variable->defining_pattern = r->parser->pattern_count;
    variable->group = (uint32_t)r->group_count + 1;
    variable->definition = (uint32_t)r->parser->pieces.len;
    piece->kind = PIECE_STRING_DEFINITION;
    piece->variable = variable;
    piece->regex = &empty_fragment;
    return rest.len == 0 || take_fragment(r, rest, piece);
}

static bool read_string_use(Reader *r, Str name, Str rest, CheckPiece *piece)
{
    if (rest.len > 0)
        return parser_fail(r->parser, name, "invalid name in string variable use");
    piece->variable = parser_variable(r->parser, name);
    piece->kind = PIECE_STRING_USE;
    if (piece->variable->defining_pattern == r->parser->pattern_count) {
        piece->kind = PIECE_BACK_REFERENCE;
        piece->group = piece->variable->group;
        piece->definition = piece->variable->definition;
    }
    return true;
}

static bool read_block(Reader *r, CheckPiece *piece)
{
    Str inside = {0}, name;
    if (!find_block(r, &inside))
        return false;
    piece->length = (uint32_t)inside.len + 4;
    if (str_consume(&inside, STR("#")))
        return read_number(r, inside, false, piece);
    size_t colon = 0;
    for (; colon < inside.len && inside.ptr[colon] != ':'; colon++)
        if (char_is_blank(inside.ptr[colon]))
            return parser_fail(r->parser, str_slice(inside, colon, colon + 1),
                               "unexpected whitespace");
    Str rest = inside;
    if (!parser_take_name(r->parser, &rest, &name))
        return false;
    if (colon < inside.len)
        return read_string_definition(r, name, rest, piece);
    return name.ptr[0] == '@' ? read_number(r, inside, true, piece)
                              : read_string_use(r, name, rest, piece);
}

static bool read_piece(Reader *r, CheckPiece *piece)
{
    if (str_starts_with(r->rest, STR("{{")))
        return read_regex(r, piece);
    if (str_starts_with(r->rest, STR("[[")) && !str_starts_with(r->rest, STR("[[[")))
        return read_block(r, piece);
    *piece = (CheckPiece){PIECE_LITERAL, (uint32_t)find_opening(str_skip(r->rest, 1)) + 1};
    return true;
}

static void add_piece(Reader *r, CheckPiece piece)
{
    const Fragment *fragment = piece_fragment(&piece);
    r->group_count += piece_is_grouped(&piece, r->rest.ptr, r->last_bar);
    r->group_count += fragment ? fragment->group_count : 0;
    r->directive->is_chain &= !fragment || fragment->is_chain;
    r->directive->has_uses |= piece_is_use(&piece);
    r->directive->has_definitions |= piece_is_definition(&piece);
    vec_push(r->parser->arena, &r->parser->pieces, piece);
    r->rest = str_skip(r->rest, piece.length);
}

static const CheckPiece *lone_literal(CheckParser *p, size_t length)
{
    const CheckPiece **shared = &p->lone_literals[length % SHARED_LITERAL_LENGTHS];
    if (!*shared || (*shared)->length != length) {
        CheckPiece *piece = NEW(p->arena, CheckPiece);
        *piece = (CheckPiece){PIECE_LITERAL, (uint32_t)length};
        *shared = piece;
    }
    return *shared;
}

static bool read_pieces(CheckParser *p, CheckDirective *directive)
{
    Str text = directive->text;
    Reader r = {p, directive, text, memrchr(text.ptr, '|', text.len)};
    p->pieces.len = 0;
    for (CheckPiece piece = {0}; r.rest.len > 0 && read_piece(&r, &piece); piece = (CheckPiece){0})
        add_piece(&r, piece);
    size_t bytes = p->pieces.len * sizeof(CheckPiece);
    directive->piece_count = (uint32_t)p->pieces.len;
    if (bytes > 0)
        directive->pieces = memcpy(arena_alloc_raw(p->arena, bytes), p->pieces.items, bytes);
    return r.rest.len == 0;
}

static bool read_pattern(CheckParser *p, CheckDirective *directive)
{
    Str text = directive->text, prefix = directive->prefix->name;
    if (directive->kind == CHECK_EMPTY)
        return text.len == 0 ||
               parser_fail(p, text,
                           "found non-empty check string for empty check with prefix '%.*s:'",
                           STR_ARG(prefix));
    if (text.len == 0)
        return parser_fail(p, text, "found empty check string with prefix '%.*s:'",
                           STR_ARG(prefix));
    directive->is_chain = true;
    if (!directive->is_literal && find_opening(text) < text.len)
        return read_pieces(p, directive);
    directive->is_fixed = !directive_is_anchored(p->file, directive);
    directive->pieces = lone_literal(p, text.len);
    directive->piece_count = 1;
    return true;
}

bool pattern_parse(CheckParser *p, CheckDirective *directive)
{
    p->directive = directive;
    p->pattern_count++;
    bool is_read = read_pattern(p, directive);
    p->directive = NULL;
    return is_read;
}
