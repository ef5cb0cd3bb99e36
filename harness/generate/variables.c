#include "harness/generate/variables.h"

#include "harness/text/word_diff.h"

enum { MAX_BACK_REFERENCE = 9, MAX_NAME_BYTES = 40 };

const Variable *variables_find(const Variables *variables, Str value)
{
    return strmap_get(&variables->by_value, value);
}

void variables_bind(Variables *variables, Str value, Variable variable)
{
    Arena *arena = variables->arena;
    const Str *earlier = strmap_get(&variables->by_name, variable.name);
    const Variable *holder = earlier ? variables_find(variables, *earlier) : NULL;
    if (holder && str_eq(holder->name, variable.name))
        strmap_find(&variables->by_value, *earlier)->value = NULL;
    Variable *kept = NEW(arena, Variable);
    Str *kept_value = NEW(arena, Str);
    *kept = variable;
    *kept_value = value;
    strmap_insert(arena, &variables->by_value, value, NULL)->value = kept;
    strmap_insert(arena, &variables->by_name, variable.name, NULL)->value = kept_value;
}

static bool is_not_alnum(char c)
{
    return !char_is_alnum(c);
}

Str variables_natural_name(Arena *arena, Str value)
{
    str_take_while(&value, is_not_alnum);
    if (value.len == 0 || char_is_digit(value.ptr[0]))
        return (Str){0};
    Buf name = buf_new(arena);
    for (size_t i = 0; i < MIN_OF(value.len, MAX_NAME_BYTES); i++) {
        char c = value.ptr[i];
        if (c != '"')
            buf_add_byte(&name, char_is_alpha(c) ? (char)(c & ~0x20) : char_is_digit(c) ? c : '_');
    }
    return buf_str(&name);
}

bool name_is_result(const NameToken *token, Str line)
{
    size_t at = str_find(line, STR(" = "));
    return at != STR_NOT_FOUND && str_end(token->text) <= line.ptr + at;
}

/* The first word in capitals after the " = ", as machine instructions are written. */
static Str operation_of(Str line)
{
    Str rest = str_skip(line, str_find(line, STR(" = ")) + STR(" = ").len);
    for (Str word; (word = str_take_while(&rest, char_is_in_word)).len > 0;
         rest = str_skip(rest, 1))
        if (char_lower(word.ptr[0]) != word.ptr[0]) {
            str_consume(&word, STR("G_"));
            return word;
        }
    return (Str){0};
}

Str variables_stem(Arena *arena, const NameToken *token, Str line)
{
    Str stem = variables_natural_name(arena, token->value);
    if (stem.len == 0 && name_is_result(token, line))
        stem = variables_natural_name(arena, operation_of(line));
    if (stem.len > 0 || str_starts_with(token->value, STR("%")))
        return stem;
    return str_starts_with(token->value, STR("!"))   ? STR("META")
           : str_starts_with(token->value, STR("#")) ? STR("ATTR")
                                                     : (Str){0};
}

Str variables_new_name(Variables *variables, const NameToken *token, Str line)
{
    Arena *arena = variables->arena;
    Str name = variables_stem(arena, token, line), stem = name.len > 0 ? name : STR("TMP");
    StrEntry *counter = strmap_insert(arena, &variables->counters, stem, NULL);
    while (name.len == 0 || strmap_find(&variables->by_name, name) ||
           strmap_find(&variables->avoided, name))
        name = str_format(arena, "%.*s%s%lu", STR_ARG(stem),
                          char_is_digit(stem.ptr[stem.len - 1]) ? "_" : "", ++counter->number);
    return name;
}

/* Adds what the variable leaves out. Returns false if it holds more than the token shows. */
static bool add_lead(Arena *arena, LinePattern *pattern, const NameToken *token, size_t lead)
{
    size_t unwritten = token->value.len - token->text.len;
    pattern_add_output(arena, &pattern->parts,
                       lead < unwritten ? token->text : str_head(token->text, lead - unwritten));
    return lead >= unwritten;
}

void variables_add_definition(Variables *variables, LinePattern *pattern, const NameToken *token,
                              Variable variable)
{
    Arena *arena = variables->arena;
    if (!add_lead(arena, pattern, token, variable.lead))
        return;
    pattern_add_markup(
        arena, &pattern->parts,
        variable.is_number
            ? str_format(arena, "[[#%.*s:]]", STR_ARG(variable.name))
            : str_format(arena, "[[%.*s:%.*s]]", STR_ARG(variable.name), STR_ARG(variable.regex)));
    vec_push(arena, &pattern->defined, variable.name);
    variables_bind(variables, token->value, variable);
}

void variables_add_use(const Variables *variables, LinePattern *pattern, const NameToken *token,
                       const Variable *variable)
{
    Arena *arena = variables->arena;
    if (!add_lead(arena, pattern, token, variable->lead))
        return;
    StrList out_of_reach =
        strlist_skip(pattern->defined,
                     variable->is_number ? 0 : MIN_OF(pattern->defined.len, MAX_BACK_REFERENCE));
    Str markup = !strlist_contains(out_of_reach, variable->name)
                     ? str_format(arena, "[[%s%.*s]]", variable->is_number ? "#" : "",
                                  STR_ARG(variable->name))
                 : variable->is_number ? STR("[[#]]")
                                       : str_format(arena, "{{%.*s}}", STR_ARG(variable->regex));
    pattern_add_markup(arena, &pattern->parts, markup);
}
