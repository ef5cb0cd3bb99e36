#include "matcher/ir/code_parser.h"
#include "matcher/ir/scan.h"
#include "matcher/ir/type_names.h"

static const IrType *other_type(CodeParser *parser)
{
    return ir_type(&parser->code->types, (IrType){IR_TYPE_OTHER});
}

/* Reads types, and perhaps "...", from an opening bracket to `closer`. */
static bool read_members(CodeParser *parser, char closer, IrType *owner)
{
    Parser *text = &parser->text;
    if (!parser_enter(text))
        return false;
    for (bool more = !parser_at(text, closer); more; more = parser_accept(text, ',')) {
        if ((owner->is_variadic = parser_accept_word(text, "...")))
            break;
        const IrType *member = code_read_type(parser);
        if (!member)
            return false;
        vec_push(parser->code->arena, &owner->members, member);
    }
    return parser_leave(text, closer);
}

static const IrType *read_struct(CodeParser *parser)
{
    IrType type = {IR_TYPE_STRUCT, .is_packed = parser_accept(&parser->text, '<')};
    if (!read_members(parser, '}', &type) || (type.is_packed && !parser_expect(&parser->text, '>')))
        return NULL;
    return ir_type(&parser->code->types, type);
}

static const IrType *read_sequence(CodeParser *parser)
{
    Parser *text = &parser->text;
    char closer = parser_closer(text);
    IrType type = {closer == ']' ? IR_TYPE_ARRAY : IR_TYPE_VECTOR};
    if (!parser_enter(text))
        return NULL;
    bool is_scalable = parser_accept_word(text, "vscale") && parser_accept_word(text, "x");
    if (!str_to_u64(text->token.text, &type.count) || !parser_accept(text, TOKEN_WORD) ||
        !parser_accept_word(text, "x")) {
        parser_expected(text, "a length and 'x'");
        return NULL;
    }
    if (!(type.element = code_read_type(parser)) || !parser_leave(text, closer))
        return NULL;
    return is_scalable ? other_type(parser) : ir_type(&parser->code->types, type);
}

static const IrType *read_definition(CodeParser *parser, Token name, Str key)
{
    const char *definition = strmap_get(&parser->code->module->type_texts, key);
    if (!definition) {
        parser_error(&parser->text, name.text, "use of undefined type '%.*s'", STR_ARG(name.text));
        return NULL;
    }
    CodeParser inner = code_parser_at(parser->code, definition);
    inner.text.depth = parser->text.depth + (*definition == '%');
    if (inner.text.depth > IR_MAX_NESTING) {
        parser_error(&parser->text, name.text, "types nest more than %d deep", IR_MAX_NESTING);
        return NULL;
    }
    return parser_at_word(&inner.text, "opaque") ? other_type(parser) : code_read_type(&inner);
}

static const IrType *read_named(CodeParser *parser)
{
    IrCode *code = parser->code;
    Token name = parser->text.token;
    parser_advance(&parser->text);
    /* What a typed pointer points to does not matter, and may well hold that pointer. */
    if (parser_at(&parser->text, '*'))
        return other_type(parser);
    Str key = token_value(code->arena, &name);
    const IrType *type = strmap_get(&code->named_types, key);
    if (type)
        return type;
    strmap_insert(code->arena, &code->named_types, key, NULL)->value = (void *)other_type(parser);
    type = read_definition(parser, name, key);
    strmap_find(&code->named_types, key)->value = (void *)type;
    return type;
}

static const IrType *read_word(CodeParser *parser)
{
    static const struct {
        const char *word;
        IrType type;
    } simple[] = {
        {"void", {IR_TYPE_VOID}},
        {"half", {IR_TYPE_FLOAT, 16}},
        {"bfloat", {IR_TYPE_FLOAT, 16, .is_exotic = true}},
        {"float", {IR_TYPE_FLOAT, 32}},
        {"double", {IR_TYPE_FLOAT, 64}},
        {"x86_fp80", {IR_TYPE_FLOAT, 80}},
        {"fp128", {IR_TYPE_FLOAT, 128}},
        {"ppc_fp128", {IR_TYPE_FLOAT, 128, .is_exotic = true}},
    };
    IrTypeTable *types = &parser->code->types;
    Str word = parser->text.token.text;
    uint32_t bits;
    parser_advance(&parser->text);
    if (str_is(word, "ptr"))
        return ir_pointer_type(types, 0);
    if (*word.ptr == 'i' && str_to_u32(str_skip(word, 1), &bits) && bits > 0)
        return ir_integer_type(types, bits);
    for (size_t i = 0; i < COUNT_OF(simple); i++) {
        if (str_is(word, simple[i].word))
            return ir_type(types, simple[i].type);
    }
    if (str_is(word, "target") && !parser_skip_value(&parser->text, NULL))
        return NULL;
    return other_type(parser);
}

static const IrType *read_base(CodeParser *parser)
{
    Parser *text = &parser->text;
    if (!type_name_at_start(text)) {
        parser_expected(text, "a type");
        return NULL;
    }
    if (parser_at(text, TOKEN_WORD))
        return read_word(parser);
    if (parser_at(text, TOKEN_LOCAL))
        return read_named(parser);
    bool is_struct =
        parser_at(text, '{') || (parser_at(text, '<') && parser_peek(text).kind == '{');
    return is_struct ? read_struct(parser) : read_sequence(parser);
}

const IrType *code_read_type(CodeParser *parser)
{
    Parser *text = &parser->text;
    IrTypeTable *types = &parser->code->types;
    const IrType *type = read_base(parser);
    while (type) {
        uint32_t address_space;
        IrType function = {IR_TYPE_FUNCTION, .element = type};
        if (parser_at(text, '('))
            type = read_members(parser, ')', &function) ? ir_type(types, function) : NULL;
        else if (type_name_at_pointer_mark(text))
            type = type_name_read_pointer_mark(text, &address_space)
                       ? ir_pointer_type(types, address_space)
                       : NULL;
        else
            break;
    }
    return type;
}
