#include "matcher/ir/code_parser.h"
#include "matcher/ir/constants.h"

#include <math.h>

static IrValue *read_typed_constant(CodeParser *parser)
{
    const IrType *type = code_read_type(parser);
    return type ? code_read_constant(parser, type) : NULL;
}

/* Reads typed constants up to the first token that is no comma. */
static bool read_list(CodeParser *parser, IrValues *constants)
{
    do {
        parser_accept_word(&parser->text, "inrange");
        IrValue *constant = read_typed_constant(parser);
        if (!constant)
            return false;
        vec_push(parser->code->arena, constants, constant);
    } while (parser_accept(&parser->text, ','));
    return true;
}

static IrValue *read_aggregate(CodeParser *parser, const IrType *type)
{
    Parser *text = &parser->text;
    bool is_packed = type->is_packed && parser_accept(text, '<');
    char closer = parser_closer(text);
    IrValues elements = {0};
    if (!parser_enter(text) || (!parser_at(text, closer) && !read_list(parser, &elements)) ||
        !parser_leave(text, closer) || (is_packed && !parser_expect(text, '>')))
        return NULL;
    return ir_aggregate(parser->code, type, elements);
}

static IrGlobal *read_global(CodeParser *parser)
{
    Parser *text = &parser->text;
    const IrModule *module = parser->code->module;
    Token name = text->token;
    if (!parser_accept(text, TOKEN_GLOBAL)) {
        parser_expected(text, "a name that starts with '@'");
        return NULL;
    }
    uint64_t number;
    Str key = token_value(parser->code->arena, &name);
    const IrConstant *constant = str_to_u64(str_skip(name.text, 1), &number)
                                     ? idmap_get(&module->numbered_globals, number)
                                     : strmap_get(&module->globals, key);
    if (constant && constant->text)
        return ir_code_global(parser->code, constant);
    if (str_starts_with(key, STR("llvm.")))
        return ir_code_intrinsic(parser->code, key);
    parser_error(text, name.text, "use of undefined value '%.*s'", STR_ARG(name.text));
    return NULL;
}

static IrValue *read_element_address(CodeParser *parser, const IrType *type)
{
    IrValues operands = {0};
    const IrType *stepped = code_read_type(parser);
    if (!stepped || !parser_expect(&parser->text, ',') || !read_list(parser, &operands))
        return NULL;
    const IrValue *base = operands.items[0];
    IrOffset offset = ir_offset(stepped, operands.items, operands.len);
    if (base->kind != IR_ADDRESS || !offset.is_known || offset.variable_count > 0)
        return ir_opaque(parser->code, type, (Str){0});
    return ir_address(parser->code, type, base->global,
                      (int64_t)((uint64_t)base->offset + offset.constant));
}

static IrValue *read_conversion(CodeParser *parser, const IrType *type)
{
    IrValue *operand = read_typed_constant(parser);
    if (!operand || !parser_skip_item(&parser->text, ')', NULL))
        return NULL;
    return ir_convert_address(parser->code, operand, type);
}

static IrValue *read_splat(CodeParser *parser, const IrType *type)
{
    IrValue *lane = read_typed_constant(parser);
    if (!lane)
        return NULL;
    return type->kind == IR_TYPE_VECTOR ? ir_splat(parser->code, type, lane)
                                        : ir_opaque(parser->code, type, (Str){0});
}

static IrValue *read_opaque(CodeParser *parser, const IrType *type)
{
    const char *start = parser->text.token.text.ptr;
    if (!parser_skip_constant(&parser->text, NULL))
        return NULL;
    return ir_opaque(parser->code, type,
                     str_trim_right(str_between(start, parser->text.token.text.ptr)));
}

static IrValue *read_expression(CodeParser *parser, const IrType *type)
{
    Parser *text = &parser->text;
    IrValue *(*read_operands)(CodeParser *, const IrType *);
    if (parser_at_word(text, "getelementptr"))
        read_operands = read_element_address;
    else if (parser_at_word(text, "splat"))
        read_operands = read_splat;
    else if (parser_at_word(text, "ptrtoint") || parser_at_word(text, "inttoptr") ||
             (parser_at_word(text, "bitcast") && type->kind == IR_TYPE_POINTER))
        read_operands = read_conversion;
    else
        return read_opaque(parser, type);
    if (!parser_skip_expression_words(text) || !parser_enter(text))
        return NULL;
    IrValue *constant = read_operands(parser, type);
    return constant && parser_leave(text, ')') ? constant : NULL;
}

static bool parse_integer(Str word, IrUnsigned *value)
{
    bool is_negative = str_consume(&word, STR("-"));
    unsigned radix = str_consume(&word, STR("u0x")) ? 16 : 10;
    *value = 0;
    for (size_t i = 0; i < word.len; i++) {
        if (char_digit_value(word.ptr[i]) >= radix)
            return false;
        *value = *value * radix + char_digit_value(word.ptr[i]);
    }
    *value = is_negative ? -*value : *value;
    return word.len > 0;
}

/* Reads the bits of a half, bfloat, x86_fp80 or fp128, if a double holds the number. */
static bool parse_other_format(char letter, Str digits, double *value)
{
    IrUnsigned bits = 0;
    for (size_t i = 0; i < digits.len; i++)
        bits = bits << 4 | char_digit_value(digits.ptr[i]);
    if (letter == 'L') /* Its lower half is written first. */
        bits = bits << 64 | bits >> 64;
    int width = letter == 'L' ? 112 : letter == 'K' ? 63 : letter == 'H' ? 10 : 7;
    IrUnsigned fraction = bits & ir_all_ones((uint32_t)width);
    int most = letter == 'H' ? 31 : letter == 'R' ? 255 : 32767;
    bits >>= width + (letter == 'K');
    int exponent = (int)(bits & (unsigned)most);
    IrUnsigned whole = fraction | (IrUnsigned)(exponent > 0) << width;
    *value = exponent < most ? ldexp((double)whole, MAX_OF(exponent, 1) - most / 2 - width)
             : fraction      ? NAN
                             : INFINITY;
    *value = bits > (unsigned)most ? -*value : *value;
    return exponent == most || whole == 0 ||
           ((IrUnsigned)(double)whole == whole && isnormal(*value));
}

/* In hexadecimal, even a float is written as the bits of a double. */
static bool parse_real(Str word, double *value)
{
    uint64_t bits;
    if (!str_consume(&word, STR("0x")))
        return str_to_double(word, value);
    if (word.len > 0 && strchr("HRKL", *word.ptr))
        return parse_other_format(*word.ptr, str_skip(word, 1), value);
    if (!str_to_u64_radix(word, 16, &bits))
        return false;
    memcpy(value, &bits, sizeof *value);
    return true;
}

/* NULL for a word whose value is not computed. */
static IrValue *constant_of_word(IrCode *code, const IrType *type, Str word)
{
    IrUnsigned integer;
    double real;
    if (str_is(word, "0") || str_is(word, "null") || str_is(word, "false") ||
        str_is(word, "zeroinitializer"))
        return ir_zero(code, type);
    if (str_is(word, "true"))
        return ir_integer(code, type, 1);
    if (str_is(word, "undef") || str_is(word, "poison"))
        return *word.ptr == 'u' ? ir_undef(code, type) : ir_poison(code, type);
    if (type->kind == IR_TYPE_INTEGER && parse_integer(word, &integer))
        return ir_integer(code, type, integer);
    if (type->kind != IR_TYPE_FLOAT || !parse_real(word, &real))
        return NULL;
    IrValue *constant = ir_real(code, type, real);
    return constant->kind == IR_REAL ? constant : NULL;
}

IrValue *code_read_constant(CodeParser *parser, const IrType *type)
{
    Parser *text = &parser->text;
    if (parser_at(text, TOKEN_GLOBAL)) {
        IrGlobal *global = read_global(parser);
        return global ? ir_address(parser->code, type, global, 0) : NULL;
    }
    if (parser_closer(text) && !parser_at(text, '('))
        return read_aggregate(parser, type);
    if (!parser_at(text, TOKEN_WORD)) {
        parser_expected(text, "a value");
        return NULL;
    }
    if (parser_accept_word(text, "c")) {
        IrValue *string = NEW(parser->code->arena, IrValue);
        *string = (IrValue){.kind = IR_BYTES, .type = type};
        return parser_string(text, &string->bytes) ? string : NULL;
    }
    IrValue *constant = constant_of_word(parser->code, type, text->token.text);
    if (constant)
        parser_advance(text);
    return constant ? constant : read_expression(parser, type);
}
