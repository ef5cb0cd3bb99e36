#include "matcher/ir/type_names.h"

bool type_name_is_word(Str word)
{
    static const char *const names[] = {
        "ptr",   "void",      "double", "float", "metadata", "x86_fp80", "half",   "bfloat",
        "fp128", "ppc_fp128", "label",  "token", "x86_mmx",  "x86_amx",  "target",
    };
    if (word.len > 1 && word.ptr[0] == 'i' && char_is_digit(word.ptr[1]))
        return true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (word.len > 0 && word.ptr[0] == names[i][0] && str_is(word, names[i]))
            return true;
    }
    return false;
}

bool type_name_at_start(const Parser *parser)
{
    if (parser_at(parser, TOKEN_WORD))
        return type_name_is_word(parser->token.text);
    return parser_at(parser, TOKEN_LOCAL) || (parser_closer(parser) && !parser_at(parser, '('));
}

bool type_name_skip_prefix(Parser *parser)
{
    while (!type_name_at_start(parser)) {
        if (!parser_at(parser, TOKEN_WORD) && !parser_at(parser, TOKEN_STRING) &&
            !parser_at(parser, '(') && !parser_at(parser, '='))
            return parser_expected(parser, "a type");
        if (!parser_skip_value(parser, NULL))
            return false;
    }
    return true;
}

static void copy_token(Parser *parser)
{
    buf_add(&parser->type, parser->token.text);
    parser_advance(parser);
}

/* Reads the members of a struct or function type, or the "4 x i32" of an array or vector. */
static bool read_members(Parser *parser)
{
    char closer = parser_closer(parser);
    buf_add(&parser->type, parser->token.text);
    if (!parser_enter(parser))
        return false;
    while (!parser_at(parser, closer)) {
        if (type_name_at_start(parser)) {
            if (!type_name_read(parser, NULL))
                return false;
        } else if (parser_at(parser, ',') || parser_at(parser, TOKEN_WORD) ||
                   parser_at(parser, TOKEN_STRING)) {
            copy_token(parser);
        } else {
            break;
        }
    }
    buf_add_byte(&parser->type, closer);
    return parser_leave(parser, closer);
}

bool type_name_at_pointer_mark(const Parser *parser)
{
    return parser_at(parser, '*') || parser_at_word(parser, "addrspace");
}

bool type_name_read_pointer_mark(Parser *parser, uint32_t *space)
{
    *space = 0;
    if (parser_accept_word(parser, "addrspace")) {
        if (!parser_expect(parser, '(') ||
            !(parser_accept(parser, TOKEN_STRING) || parser_number(parser, UINT32_MAX, space)) ||
            !parser_expect(parser, ')'))
            return false;
    }
    parser_accept(parser, '*');
    return true;
}

/* Makes the type from `start` on a pointer. */
static bool read_pointer(Parser *parser, size_t start)
{
    uint32_t space;
    if (!type_name_read_pointer_mark(parser, &space))
        return false;
    parser->type.len = start;
    buf_add(&parser->type, STR("ptr"));
    if (space != 0)
        buf_add_u64(&parser->type, space);
    return true;
}

static bool read_base(Parser *parser)
{
    if (!type_name_at_start(parser))
        return parser_expected(parser, "a type");
    if (parser_closer(parser))
        return read_members(parser);
    bool has_parameters = parser_at_word(parser, "target");
    copy_token(parser);
    return !has_parameters || !parser_at(parser, '(') || read_members(parser);
}

bool type_name_read(Parser *parser, bool *is_function)
{
    size_t start = parser->type.len;
    if (!read_base(parser))
        return false;
    bool has_parameters = false;
    while (parser_at(parser, '(') || type_name_at_pointer_mark(parser)) {
        has_parameters = parser_at(parser, '(');
        if (!(has_parameters ? read_members(parser) : read_pointer(parser, start)))
            return false;
    }
    if (is_function)
        *is_function = has_parameters;
    return true;
}

bool type_name_read_parameters(Parser *parser, IrConstants *constants)
{
    if (!parser_expect(parser, '('))
        return false;
    buf_add_byte(&parser->type, '(');
    while (!parser_at(parser, ')')) {
        if (parser_at_word(parser, "..."))
            copy_token(parser);
        else if (!type_name_read(parser, NULL) || !parser_skip_item(parser, ')', constants))
            return false;
        if (!parser_at(parser, ','))
            break;
        copy_token(parser);
    }
    buf_add_byte(&parser->type, ')');
    return parser_expect(parser, ')');
}

Str type_name_intern(Parser *parser)
{
    Str type = buf_str(&parser->type);
    const StrEntry *known = strmap_find(&parser->types, type);
    if (!known)
        known = strmap_insert(parser->scratch, &parser->types, str_copy(parser->arena, type), NULL);
    return known->key;
}
