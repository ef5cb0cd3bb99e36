#include "harness/check/numeric.h"

#include "harness/check/expression.h"
#include "harness/regex/syntax.h"

static const char BAD_FORMAT[] = "invalid matching format specification in expression";

static bool read_precision(CheckParser *p, Str *rest, NumberFormat *format)
{
    Str start = *rest;
    if (!str_to_u32(str_take_while(rest, char_is_digit), &format->precision))
        return parser_fail_apart(p, start, "invalid precision in format specifier");
    return format->precision <= NUMBER_MAX_BITS ||
           parser_fail(p, start, "a precision can be at most %d", NUMBER_MAX_BITS);
}

static bool read_format(CheckParser *p, Str rest, NumberFormat *format)
{
    rest = drop_trailing_blanks(skip_blanks(rest));
    if (!str_consume(&rest, STR("%")))
        return parser_fail_apart(p, rest, BAD_FORMAT);
    Str flags = rest;
    format->has_prefix = str_consume(&rest, STR("#"));
    if (str_consume(&rest, STR(".")) && !read_precision(p, &rest, format))
        return false;
    if (rest.len > 0) {
        if (!char_is_in(rest.ptr[0], "udxX"))
            return parser_fail_apart(p, rest, "invalid format specifier in expression");
        format->conversion = rest.ptr[0];
    }
    if (format->has_prefix && !format_is_hex(*format))
        return parser_fail_apart(p, flags, "alternate form only supported for hex values");
    rest = skip_blanks(str_skip(rest, 1));
    return rest.len == 0 || parser_fail_apart(p, rest, BAD_FORMAT);
}

static bool read_value(CheckParser *p, Str rest, bool is_legacy, CheckNumeric *numeric)
{
    rest = skip_blanks(rest);
    ExpressionStyle style = {is_legacy, str_consume(&rest, STR("=="))};
    rest = skip_blanks(rest);
    if (rest.len > 0)
        return expression_parse(p, drop_trailing_blanks(rest), style, numeric);
    return !style.has_constraint ||
           parser_fail_apart(p, rest, "empty numeric expression should not have a constraint");
}

static bool read_definition(CheckParser *p, Str rest, NumberFormat format, CheckVariable **defined)
{
    Str name;
    rest = skip_blanks(rest);
    if (!parser_take_name(p, &rest, &name))
        return false;
    if (name.ptr[0] == '@')
        return parser_fail_apart(p, name, "definition of pseudo numeric variable unsupported");
    CheckVariable *variable = *defined = parser_variable(p, name);
    if (variable->is_string)
        return parser_fail_apart(p, name, "string variable with name '%.*s' already exists",
                                 STR_ARG(name));
    rest = skip_blanks(rest);
    if (rest.len > 0)
        return parser_fail_apart(p, rest, "unexpected characters after numeric variable name");
    if (variable->format.conversion)
        return format_eq(variable->format, format) ||
               parser_fail_apart(p, rest, "format different from previous variable definition");
    variable->format = format;
    variable->first_line = p->directive ? p->directive->line : 0;
    return true;
}

static bool add_wildcard(CheckParser *p, CheckNumeric *numeric)
{
    if (numeric->format.precision > REGEX_MAX_BOUND)
        return parser_fail(p, numeric->text, "without an expression, a precision can be at most %d",
                           REGEX_MAX_BOUND);
    p->wildcard.len = 0;
    format_add_wildcard(&p->wildcard, numeric->format);
    numeric->wildcard = parser_fragment(p, buf_str(&p->wildcard));
    return true;
}

bool numeric_parse(CheckParser *p, Str text, bool is_legacy, const CheckNumeric **numeric,
                   CheckVariable **defined)
{
    CheckNumeric *block = NEW(p->arena, CheckNumeric);
    *numeric = block;
    *defined = NULL;
    block->text = text;
    if (str_find_byte(text, ',') < str_find_byte(text, '(') &&
        !read_format(p, str_take_until(&text, ','), &block->format))
        return false;
    bool is_definition = str_find_byte(text, ':') != STR_NOT_FOUND;
    Str target = is_definition ? str_take_until(&text, ':') : (Str){0};
    if (!read_value(p, text, is_legacy, block))
        return false;
    if (!block->format.conversion)
        block->format.conversion = 'u';
    if (is_definition && !read_definition(p, target, block->format, defined))
        return false;
    return block->steps.len > 0 || add_wildcard(p, block);
}
