#include "matcher/ir/parser.h"

#include "matcher/ir/opcodes.h"
#include "matcher/ir/scan.h"

enum { MOST_QUOTED_BYTES = 40 };

bool parser_expected(Parser *parser, const char *what)
{
    Str found = parser->token.text;
    if (parser_at(parser, TOKEN_UNCLOSED))
        return parser_error(parser, str_head(found, 1), "the file ends inside this string");
    if (parser_at(parser, TOKEN_END)) {
        Str after_last = str_tail(str_trim_right(parser->module->source.text), 0);
        return parser_error(parser, after_last, "expected %s, but the file ends here", what);
    }
    if (*found.ptr == '\0')
        return parser_error(parser, found, "expected %s, found a NUL byte", what);
    return parser_error(parser, found, "expected %s, found '%.*s'", what,
                        STR_ARG(str_head(found, MOST_QUOTED_BYTES)));
}

bool parser_expect(Parser *parser, char punctuation)
{
    return parser_accept(parser, punctuation) ||
           parser_expected(parser, (char[]){'\'', punctuation, '\'', '\0'});
}

bool parser_expect_word(Parser *parser, const char *word)
{
    return parser_accept_word(parser, word) ||
           parser_expected(parser, str_format(parser->scratch, "'%s'", word).ptr);
}

bool parser_number(Parser *parser, uint32_t most, uint32_t *number)
{
    TextCursor digits = parser_cursor(parser);
    if (parser_at(parser, TOKEN_NODE_ID) || parser_at(parser, TOKEN_GROUP_ID)) {
        digits.at++;
        if (!char_is_digit(*digits.at))
            digits.at = token_after(str_head(parser->token.text, 1), parser->end).text.ptr;
    }
    if (!cursor_take_number(&digits, most, number) || digits.at != str_end(parser->token.text))
        return parser_expected(parser, str_format(parser->scratch, "a number up to %u", most).ptr);
    parser_advance(parser);
    return true;
}

bool parser_string(Parser *parser, Str *value)
{
    if (!parser_at(parser, TOKEN_STRING))
        return parser_expected(parser, "a string");
    *value = token_value(parser->arena, &parser->token);
    parser_advance(parser);
    return true;
}

bool parser_enter(Parser *parser)
{
    if (++parser->depth > IR_MAX_NESTING)
        return parser_error(parser, parser->token.text, "brackets nest more than %d deep",
                            IR_MAX_NESTING);
    parser_advance(parser);
    return true;
}

bool parser_leave(Parser *parser, char closer)
{
    parser->depth--;
    return parser_expect(parser, closer);
}

char parser_closer(const Parser *parser)
{
    switch (parser->token.kind) {
    case '(':
        return ')';
    case '[':
        return ']';
    case '{':
        return '}';
    case '<':
        return '>';
    default:
        return 0;
    }
}

Global *parser_global(Parser *parser)
{
    uint64_t number;
    void **slot =
        str_to_u64(str_skip(parser->token.text, 1), &number)
            ? &idmap_insert(parser->arena, &parser->module->numbered_globals, number, NULL)->value
            : &strmap_insert(parser->arena, &parser->module->globals,
                             token_value(parser->arena, &parser->token), NULL)
                   ->value;
    if (!*slot) {
        Global *global = *slot = NEW(parser->arena, Global);
        global->constant.index = parser->module->constant_count++;
        global->first_use = parser->token.text;
    }
    return *slot;
}

static bool at_value(const Parser *parser)
{
    int kind = parser->token.kind;
    if (kind >= TOKEN_END)
        return kind != TOKEN_END && kind != TOKEN_UNCLOSED;
    return kind == ',' || char_is_in((char)kind, "([{<=*!|^");
}

/* Skips a bracketed group, and returns its text in `text`. */
static bool skip_group(Parser *parser, IrConstants *constants, Str *text)
{
    const char *start = parser->token.text.ptr;
    char closer = parser_closer(parser);
    if (!parser_enter(parser))
        return false;
    while (at_value(parser)) {
        if (!parser_skip_value(parser, constants))
            return false;
    }
    *text = str_between(start, str_end(parser->token.text));
    if (!parser_at(parser, closer) && !parser_at(parser, TOKEN_UNCLOSED) &&
        (parser->token.starts_line || parser_at(parser, TOKEN_END)))
        return parser_error(parser, str_head(*text, 1), "this '%c' is never closed", *start);
    return parser_leave(parser, closer);
}

static bool skip_compound(Parser *parser, IrConstants *constants)
{
    GroupScan scan = {0};
    if (parser->depth == 0 && !parser_at(parser, '<'))
        scan = scan_group(parser->token.text.ptr, parser->end);
    if (scan.end && !(scan.has_global && constants)) {
        parser_seek(parser, scan.end);
        return true;
    }
    IrConstants parts = {0};
    Str text;
    if (!skip_group(parser, constants ? &parts : NULL, &text))
        return false;
    if (parts.len == 0)
        return true;
    StrEntry *entry = strmap_insert(parser->scratch, &parser->compounds, text, NULL);
    if (!entry->value) {
        IrConstant *compound = entry->value = NEW(parser->arena, IrConstant);
        *compound = (IrConstant){.operands = parts, .index = parser->module->constant_count++};
    }
    vec_push(parser->arena, constants, entry->value);
    return true;
}

bool parser_skip_operands(Parser *parser, IrConstants *constants)
{
    Str text;
    return parser_closer(parser) ? skip_group(parser, constants, &text)
                                 : parser_skip_value(parser, constants);
}

static bool skip_block_address(Parser *parser, bool is_noted)
{
    if (!parser_expect(parser, '('))
        return false;
    if (is_noted && parser_at(parser, TOKEN_GLOBAL))
        parser_global(parser)->constant.has_block_address = true;
    parser_advance(parser);
    return parser_expect(parser, ',') &&
           (parser_accept(parser, TOKEN_LOCAL) || parser_expected(parser, "a block")) &&
           parser_expect(parser, ')');
}

bool parser_skip_value(Parser *parser, IrConstants *constants)
{
    if (parser_closer(parser))
        return skip_compound(parser, constants);
    if (!at_value(parser))
        return parser_expected(parser, "an operand");
    /* LLVM folds a cast between pointers away, and a block's address is no use of its function. */
    if (parser_accept_word(parser, "bitcast"))
        return !parser_at(parser, '(') || parser_skip_operands(parser, constants);
    if (parser_accept_word(parser, "blockaddress"))
        return skip_block_address(parser, constants != NULL);
    if (parser_at(parser, TOKEN_GLOBAL) && constants)
        vec_push(parser->arena, constants, &parser_global(parser)->constant);
    parser_advance(parser);
    return true;
}

bool parser_skip_item(Parser *parser, char closer, IrConstants *constants)
{
    while (!parser_at(parser, ',') && !parser_at(parser, closer)) {
        if (!at_value(parser))
            return parser_expect(parser, closer);
        if (!parser_skip_value(parser, constants))
            return false;
    }
    return true;
}

bool parser_at_expression(const Parser *parser)
{
    if (!parser_at(parser, TOKEN_WORD))
        return false;
    const Opcode *opcode = opcode_find(parser->token.text);
    if (!opcode)
        return parser_at_word(parser, "blockaddress") || parser_at_word(parser, "splat") ||
               parser_at_word(parser, "ptrauth");
    Token next = parser_peek(parser);
    while (next.kind == TOKEN_WORD && opcode_flag_find(next.text))
        next = token_after(next.text, parser->end);
    return next.kind == '(' || str_is(next.text, "inrange");
}

bool parser_skip_expression_words(Parser *parser)
{
    while (parser_at(parser, TOKEN_WORD)) {
        bool has_bounds = parser_at_word(parser, "inrange");
        parser_advance(parser);
        if (has_bounds && !parser_skip_value(parser, NULL))
            return false;
    }
    return parser_at(parser, '(') || parser_expect(parser, '(');
}

bool parser_skip_constant(Parser *parser, IrConstants *constants)
{
    if (parser_at_expression(parser) && !parser_at_word(parser, "bitcast") &&
        !parser_at_word(parser, "blockaddress")) {
        if (!parser_skip_expression_words(parser))
            return false;
    } else if (parser_at_word(parser, "c") || parser_at_word(parser, "dso_local_equivalent") ||
               parser_at_word(parser, "no_cfi")) {
        parser_advance(parser);
    }
    return parser_skip_value(parser, constants);
}
