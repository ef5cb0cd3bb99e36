#include "harness/check/expression.h"

typedef struct {
    Str text; /* What FileCheck's messages call it. */
    NumberFormat format;
    bool has_conflict;
} Operand;

typedef struct {
    Str whole;
    Operand left, right;
} Conflict;

typedef struct {
    CheckParser *parser;
    CheckNumeric *numeric;
    Str rest;
    size_t depth;
    const char *expected; /* For the message if the next operand is none. */
    VEC(Conflict) conflicts;
} Reader;

static const char MISSING_OPERAND[] = "missing operand in expression";

static bool read_operand(Reader *r, Operand *operand);

/* These two first pass any blanks. */
static bool is_at_end(Reader *r)
{
    r->rest = skip_blanks(r->rest);
    return r->rest.len == 0;
}

static bool sees(Reader *r, char byte)
{
    return !is_at_end(r) && r->rest.ptr[0] == byte;
}

static bool accept(Reader *r, char byte)
{
    return sees(r, byte) && str_consume(&r->rest, (Str){&byte, 1});
}

static void emit(Reader *r, Step step)
{
    vec_push(r->parser->arena, &r->numeric->steps, step);
}

static void emit_operation(Reader *r, StepKind kind, Str text, Operand *left, Operand right)
{
    emit(r, (Step){.kind = kind});
    left->has_conflict |= right.has_conflict;
    if (!left->has_conflict && left->format.conversion && right.format.conversion &&
        !format_eq(left->format, right.format)) {
        vec_push(r->parser->arena, &r->conflicts, (Conflict){text, *left, right});
        left->has_conflict = true;
    }
    left->text = text;
    left->format = left->format.conversion ? left->format : right.format;
}

static unsigned take_radix(Str *text)
{
    if (text->len < 2 || text->ptr[0] != '0')
        return 10;
    char mark = text->ptr[1];
    unsigned radix = char_lower(mark) == 'x'   ? 16
                     : char_lower(mark) == 'b' ? 2
                     : mark == 'o'             ? 8
                                               : 0;
    if (radix == 0)
        return char_is_digit(mark) ? 8 : 10;
    *text = str_skip(*text, 2);
    return radix;
}

/* As in FileCheck, a radix's prefix needs no digit after it unless it ends the expression. */
static bool read_literal(Reader *r, bool is_decimal, Operand *operand)
{
    Str start = r->rest;
    bool is_negative = str_consume(&r->rest, STR("-"));
    const char *unsigned_start = r->rest.ptr;
    unsigned radix = is_decimal ? 10 : take_radix(&r->rest);
    Str digits = {r->rest.ptr, 0};
    while (digits.len < r->rest.len && char_digit_value(digits.ptr[digits.len]) < radix)
        digits.len++;
    if (r->rest.len == 0 || str_end(digits) == unsigned_start)
        return parser_fail_apart(r->parser, start, "invalid %s format", r->expected);
    r->rest = str_skip(r->rest, digits.len);
    *operand = (Operand){.text = str_between(start.ptr, r->rest.ptr)};
    Number value;
    if (!number_from_digits(r->parser->arena, digits, radix, &value))
        return parser_fail(r->parser, operand->text, "number wider than %d bits", NUMBER_MAX_BITS);
    emit(r, (Step){.kind = STEP_LITERAL, .literal = is_negative ? number_negate(value) : value});
    return true;
}

static bool use_variable(Reader *r, Str name, Operand *operand)
{
    *operand = (Operand){.text = name, .format = {'u'}};
    if (name.ptr[0] == '@') {
        emit(r, (Step){.kind = STEP_LINE, .name = name});
        return str_is(name, "@LINE") ||
               parser_fail_apart(r->parser, name, "invalid pseudo numeric variable '%.*s'",
                                 STR_ARG(name));
    }
    CheckVariable *variable = parser_variable(r->parser, name);
    if (!variable->format.conversion)
        variable->format = operand->format;
    operand->format = variable->format;
    emit(r, (Step){.kind = STEP_VARIABLE, .name = name, .variable = variable});
    const CheckDirective *directive = r->parser->directive;
    if (directive && variable->first_line && variable->first_line == directive->line)
        return parser_fail_apart(
            r->parser, name, "numeric variable '%.*s' defined earlier in the same CHECK directive",
            STR_ARG(name));
    return true;
}

/* Reads "+" or "-" and an operand. Messages quote the operation from `start` on. */
static bool read_operation(Reader *r, const char *start, bool is_legacy, Operand *left)
{
    bool is_sum = accept(r, '+');
    if (!is_sum && !accept(r, '-'))
        return parser_fail_apart(r->parser, r->rest, "unsupported operation '%c'", r->rest.ptr[0]);
    if (is_at_end(r))
        return parser_fail_apart(r->parser, r->rest, MISSING_OPERAND);
    if (is_legacy && sees(r, '('))
        return parser_fail_apart(r->parser, r->rest, "parenthesized expression not permitted here");
    Operand right = {0};
    r->expected = "operand";
    if (!(is_legacy ? read_literal(r, true, &right) : read_operand(r, &right)))
        return false;
    emit_operation(r, is_sum ? STEP_ADD : STEP_SUBTRACT, str_between(start, r->rest.ptr), left,
                   right);
    return true;
}

static bool read_parenthesized(Reader *r, Operand *operand)
{
    if (is_at_end(r))
        return parser_fail_apart(r->parser, r->rest, MISSING_OPERAND);
    if (!read_operand(r, operand))
        return false;
    while (!is_at_end(r) && !sees(r, ')'))
        if (!read_operation(r, r->rest.ptr, false, operand))
            return false;
    return accept(r, ')') ||
           parser_fail_apart(r->parser, r->rest, "missing ')' at end of nested expression");
}

static bool read_argument(Reader *r, Operand *argument)
{
    if (sees(r, ',') || sees(r, ')'))
        return parser_fail_apart(r->parser, r->rest, "missing argument");
    const char *start = r->rest.ptr;
    if (!read_operand(r, argument))
        return false;
    while (!is_at_end(r) && !sees(r, ',') && !sees(r, ')'))
        if (!read_operation(r, start, false, argument))
            return false;
    return true;
}

static bool find_function(Str name, StepKind *kind)
{
    static const char *const names[] = {
        [STEP_ADD] = "add",    [STEP_SUBTRACT] = "sub", [STEP_MULTIPLY] = "mul",
        [STEP_DIVIDE] = "div", [STEP_MINIMUM] = "min",  [STEP_MAXIMUM] = "max"};
    for (*kind = STEP_ADD; *kind < COUNT_OF(names); ++*kind)
        if (str_is(name, names[*kind]))
            return true;
    return false;
}

static bool read_call(Reader *r, Str name, Operand *operand)
{
    StepKind kind;
    if (!find_function(name, &kind))
        return parser_fail_apart(r->parser, name, "call to undefined function '%.*s'",
                                 STR_ARG(name));
    Operand later = {0};
    size_t count = 0;
    for (bool has_more = !sees(r, ')'); has_more && !is_at_end(r); has_more = accept(r, ','))
        if (!read_argument(r, count++ ? &later : operand))
            return false;
    if (!accept(r, ')'))
        return parser_fail_apart(r->parser, r->rest, "missing ')' at end of call expression");
    if (count != 2)
        return parser_fail_apart(r->parser, name, "function '%.*s' takes 2 arguments but %zu given",
                                 STR_ARG(name), count);
    /* FileCheck's messages point at what follows a call, not at the call. */
    emit_operation(r, kind, r->rest, operand, later);
    return true;
}

static bool read_operand(Reader *r, Operand *operand)
{
    Str name = parser_peek_name(r->rest);
    Str after = r->rest = str_skip(r->rest, name.len);
    if (!accept(r, '(')) {
        r->rest = after;
        return name.len ? use_variable(r, name, operand) : read_literal(r, false, operand);
    }
    if (++r->depth > EXPRESSION_MAX_NESTING)
        return parser_fail(r->parser, after, "expression nested more than %d deep",
                           EXPRESSION_MAX_NESTING);
    r->expected = "operand";
    bool is_read = name.len ? read_call(r, name, operand) : read_parenthesized(r, operand);
    r->depth--;
    return is_read;
}

static bool read_legacy(Reader *r, Operand *operand)
{
    Str name;
    if (!parser_take_name(r->parser, &r->rest, &name))
        return false;
    if (sees(r, '('))
        return parser_fail_apart(r->parser, name, "unexpected function call");
    if (!use_variable(r, name, operand) ||
        (!is_at_end(r) && !read_operation(r, name.ptr, true, operand)))
        return false;
    return r->rest.len == 0 ||
           parser_fail_apart(r->parser, r->rest,
                             "unexpected characters at end of expression '%.*s'", STR_ARG(r->rest));
}

static bool read_whole(Reader *r, Operand *operand)
{
    const char *start = r->rest.ptr;
    if (!read_operand(r, operand))
        return false;
    while (!is_at_end(r))
        if (!read_operation(r, start, false, operand))
            return false;
    return true;
}

bool expression_parse(CheckParser *p, Str text, ExpressionStyle style, CheckNumeric *numeric)
{
    Reader r = {.parser = p,
                .numeric = numeric,
                .rest = text,
                .expected = style.has_constraint ? "operand" : "matching constraint or operand"};
    Operand whole = {0};
    if (!(style.is_legacy ? read_legacy(&r, &whole) : read_whole(&r, &whole)))
        return false;
    if (numeric->format.conversion)
        return true;
    vec_each (conflict, &r.conflicts)
        parser_fail_apart(p, conflict->whole,
                          "implicit format conflict between '%.*s' (%%%c) and '%.*s' (%%%c), need "
                          "an explicit format specifier",
                          STR_ARG(conflict->left.text), conflict->left.format.conversion,
                          STR_ARG(conflict->right.text), conflict->right.format.conversion);
    if (whole.format.conversion)
        numeric->format = whole.format;
    return !whole.has_conflict;
}
