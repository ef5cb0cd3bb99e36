#include "harness/update/captures.h"

#include "harness/check/parts.h"
#include "harness/explain/pattern_fit.h"
#include "harness/text/word_diff.h"

static bool is_sigil(const Captures *captures, char c)
{
    return captures->output->is_name_sigil[(uint8_t)c];
}

typedef struct {
    char before, after; /* NUL at an end of the pattern. */
} Neighbours;

static Neighbours neighbours_of(const CheckDirective *directive, size_t piece)
{
    Str text = check_piece_text(directive, piece);
    return (Neighbours){text.ptr > directive->text.ptr ? text.ptr[-1] : '\0',
                        str_end(text) < str_end(directive->text) ? *str_end(text) : '\0'};
}

static bool is_label_place(const Captures *captures, Neighbours around)
{
    return !around.before && around.after == ':' &&
           captures->output->dialect.rules[RULE_LABEL].code;
}

static bool matches_registers(const Captures *captures, const CaptureStyle *style)
{
    Str regex = style->variable.regex;
    return str_contains(regex, STR("0-9")) && !str_contains(regex, STR("0x")) &&
           !fit_piece_matches(captures->result, style->directive, style->piece, STR("1")) &&
           !fit_piece_matches(captures->result, style->directive, style->piece, STR("ab")) &&
           str_find_byte(regex, ' ') == STR_NOT_FOUND &&
           str_find_byte(regex, '.') == STR_NOT_FOUND &&
           str_find_byte(regex, '\\') == STR_NOT_FOUND;
}

static CaptureStyle style_of_definition(const Captures *captures, const CheckDirective *directive,
                                        size_t index)
{
    const CheckPiece *piece = &directive->pieces[index];
    const Fragment *fragment = piece_fragment(piece);
    if (!fragment || fragment->text.len == 0 || fragment->group_count > 0)
        return (CaptureStyle){0};
    Neighbours around = neighbours_of(directive, index);
    CaptureStyle style = {.variable = {piece->variable->name, .regex = fragment->text,
                                       .is_number = piece->kind == PIECE_NUMBER},
                          .directive = directive,
                          .piece = index};
    if (is_sigil(captures, fragment->text.ptr[0]) && fragment->text.ptr[0] != '^') {
        style.sigil = fragment->text.ptr[0];
    } else if (is_sigil(captures, around.before) || is_label_place(captures, around)) {
        style.is_label = !around.before;
        style.sigil = style.is_label ? '%' : around.before;
        style.variable.lead = 1;
    } else if (!char_is_in_word(around.before) && !char_is_in(around.before, "%$") &&
               !style.variable.is_number && matches_registers(captures, &style)) {
        style.sigil = SIGIL_OF_REGISTER;
    }
    return style;
}

static void count_style(Arena *arena, Captures *captures, CaptureStyle style)
{
    vec_each (known, &captures->styles)
        if (known->sigil == style.sigil && known->variable.lead == style.variable.lead &&
            known->variable.is_number == style.variable.is_number &&
            str_eq(known->variable.regex, style.variable.regex)) {
            known->count++;
            return;
        }
    style.order = captures->styles.len;
    vec_push(arena, &captures->styles, style);
}

static int by_frequency(const void *a, const void *b)
{
    const CaptureStyle *first = a, *second = b;
    return first->count != second->count ? ORDER_OF(second->count, first->count)
                                         : ORDER_OF(first->order, second->order);
}

Captures captures_read(Arena *arena, const CheckResult *result, const Output *output)
{
    Captures captures = {result, output};
    vec_each (directive, &result->file->directives)
        for (size_t i = 0; i < directive->piece_count; i++) {
            const CheckPiece *piece = &directive->pieces[i];
            CaptureStyle style = captures_style_of(&captures, directive, i);
            captures.captures_labels |= style.is_label;
            if (!style.sigil || !piece_is_definition(piece))
                continue;
            count_style(arena, &captures, style);
            StrEntry *entry =
                strmap_insert(arena, &captures.by_variable, style.variable.name, NULL);
            if (!entry->value)
                *(CaptureStyle *)(entry->value = NEW(arena, CaptureStyle)) = style;
        }
    vec_sort(&captures.styles, by_frequency);
    return captures;
}

/* Of "[[X]]" or "[[#X]]"; anything else gives no variable's name. */
static Str used_name(const CheckDirective *directive, size_t piece)
{
    Str text = check_piece_text(directive, piece);
    text = str_slice(text, 2, text.len - 2);
    str_consume(&text, STR("#"));
    return text;
}

static CaptureStyle style_of_use(const Captures *captures, const CheckDirective *directive,
                                 size_t piece)
{
    Str name = used_name(directive, piece);
    const CaptureStyle *defined = strmap_get(&captures->by_variable, name);
    if (!defined)
        return (CaptureStyle){0};
    CaptureStyle style = *defined;
    Neighbours around = neighbours_of(directive, piece);
    style.is_label =
        style.sigil == '%' && style.variable.lead == 1 && is_label_place(captures, around);
    style.variable.lead =
        style.is_label || (style.sigil != SIGIL_OF_REGISTER && around.before == style.sigil);
    bool is_astray =
        defined->variable.lead == 1 && style.variable.lead == 0 && around.before != ' ';
    return is_astray || (style.variable.lead == 0 && char_is_in_word(around.before))
               ? (CaptureStyle){0}
               : style;
}

CaptureStyle captures_style_of(const Captures *captures, const CheckDirective *directive,
                               size_t index)
{
    const CheckPiece *piece = &directive->pieces[index];
    if (piece->kind == PIECE_LITERAL || piece->kind == PIECE_REGEX ||
        char_is_in_word(neighbours_of(directive, index).after))
        return (CaptureStyle){0};
    return piece_is_definition(piece) ? style_of_definition(captures, directive, index)
                                      : style_of_use(captures, directive, index);
}

char captures_sigil_of(const Captures *captures, Str value)
{
    return is_sigil(captures, value.ptr[0]) ? value.ptr[0] : SIGIL_OF_REGISTER;
}

bool captures_style_suits(const Captures *captures, const CaptureStyle *style, Str value)
{
    return style->sigil == captures_sigil_of(captures, value) &&
           fit_piece_matches(captures->result, style->directive, style->piece,
                             str_skip(value, style->variable.lead));
}

/* A symbol or a keyword is what a test is about, so only its number may become a wildcard. */
const CaptureStyle *captures_style_for(const Captures *captures, Str value, bool is_block)
{
    if (char_is_in(value.ptr[0], "@!#") && !char_is_digit(value.ptr[1]))
        return NULL;
    /* Where labels are captured, the sigil of a block stands outside, and a value's inside. */
    size_t lead = is_block && captures->captures_labels;
    const CaptureStyle *found = NULL;
    vec_each (style, &captures->styles)
        if ((!found || (captures->captures_labels && found->variable.lead != lead &&
                        style->variable.lead == lead)) &&
            captures_style_suits(captures, style, value))
            found = style;
    return found;
}

static bool has_sigil(const Captures *captures, char sigil)
{
    vec_each (style, &captures->styles)
        if (style->sigil == sigil)
            return true;
    return false;
}

/* A word with a digit, and any "%" or "$" before it. */
static Str register_at(const Captures *captures, Str text)
{
    Str rest = str_skip(text, char_is_in(text.ptr[0], "%$"));
    Str word = str_take_while(&rest, char_is_in_word), whole = str_between(text.ptr, rest.ptr);
    return word.len > 1 && char_is_digit(word.ptr[word.len - 1]) &&
                   captures_style_for(captures, whole, false)
               ? whole
               : (Str){0};
}

NameTokens captures_find_names(Arena *arena, const Captures *captures, Str line)
{
    NameTokens tokens = {0};
    PyRegexMatch label;
    Str rest = captures->styles.len > 0 ? line : (Str){0};
    if (captures->captures_labels && rest.len > 0 &&
        dialect_finds(&captures->output->dialect, RULE_LABEL, line, &label)) {
        vec_push(arena, &tokens,
                 (NameToken){label.group, str_concat(arena, STR("%"), label.group)});
        rest = str_skip(line, label.whole.len);
    }
    bool has_registers = has_sigil(captures, SIGIL_OF_REGISTER);
    while (rest.len > 0) {
        char first = rest.ptr[0];
        Str name = is_sigil(captures, first) ? output_name_at(rest)
                   : has_registers           ? register_at(captures, rest)
                                             : (Str){0};
        if (name.len > 0 && has_sigil(captures, captures_sigil_of(captures, name)) &&
            !str_starts_with(name, STR("!\"")))
            vec_push(arena, &tokens, (NameToken){name, name});
        rest = str_skip(rest, MAX_OF(name.len, 1));
        if (name.len == 0 && first == '"')
            str_take_until(&rest, '"');
        else if (name.len == 0 && char_is_in_word(first))
            str_take_while(&rest, char_is_in_word);
    }
    return tokens;
}
