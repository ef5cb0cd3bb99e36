#include "harness/update/names.h"

#include "harness/check/parts.h"

static void add_to(const Names *names, StrMap *set, Str key)
{
    strmap_insert(names->variables.arena, set, key, NULL);
}

static bool is_local(char sigil)
{
    return !char_is_in(sigil, "@!#");
}

/* What was captured before `local_start` is of another function. */
static void note_captures(Names *names, const CheckEvent *event, const char *local_start)
{
    const CheckDirective *directive = event->directive;
    bool is_scoped = names->captures.result->file->options.enable_var_scope;
    for (size_t i = 0, next = 0; i < directive->piece_count && next < event->captures.len; i++) {
        if (!piece_is_definition(&directive->pieces[i]))
            continue;
        Str value = event->captures.items[next++].value;
        CaptureStyle style = captures_style_of(&names->captures, directive, i);
        bool is_out_of_scope =
            is_local(style.sigil) || (is_scoped && !str_starts_with(style.variable.name, STR("$")));
        if (!style.sigil || value.len == 0 || (value.ptr < local_start && is_out_of_scope))
            continue;
        if (style.variable.lead > 0)
            value = str_concat(names->variables.arena, (Str){&style.sigil, 1}, value);
        variables_bind(&names->variables, value, style.variable);
    }
}

void names_note_match(Names *names, const CheckEvent *event)
{
    note_captures(names, event, NULL);
}

static void read_function(Names *names, const OutputFunction *function)
{
    Arena *arena = names->variables.arena;
    const Output *output = names->captures.output;
    for (size_t at = function->start; at < function->end; at++) {
        Str line = output_checked(output, at);
        PyRegexMatch label;
        if (line.len > 0 && dialect_finds(&output->dialect, RULE_LABEL, line, &label))
            add_to(names, &names->labels, str_concat(arena, STR("%"), label.group));
        NameTokens tokens = captures_find_names(arena, &names->captures, line);
        vec_each (token, &tokens) {
            strmap_insert(arena, &names->mentions, token->value, NULL)->number++;
            add_to(names, &names->natural_names, variables_natural_name(arena, token->value));
        }
    }
}

static void read_directive(Names *names, const CheckDirective *directive)
{
    for (size_t i = 0; i < directive->piece_count; i++) {
        const CheckPiece *piece = &directive->pieces[i];
        if (piece->kind != PIECE_LITERAL && piece->variable)
            add_to(names, &names->old_names, piece->variable->name);
        if (piece->kind != PIECE_LITERAL || directive->kind == CHECK_NOT)
            continue;
        NameTokens tokens = captures_find_names(names->variables.arena, &names->captures,
                                                check_piece_text(directive, i));
        vec_each (token, &tokens)
            if (token->text.len == token->value.len)
                add_to(names, &names->spelled_out, token->value);
    }
}

static void read_block(Names *names)
{
    const CheckFile *file = names->captures.result->file;
    const CheckDirective *first = names->scope.first;
    while (first > file->directives.items && first->kind != CHECK_LABEL)
        first--;
    for (const CheckDirective *each = first;
         each <= vec_last(&file->directives) && (each == first || each->kind != CHECK_LABEL);
         each++)
        read_directive(names, each);
    /* Generated checks define their local names anew in each block. */
    vec_each (variable, &file->variables) {
        const CaptureStyle *style = strmap_get(&names->captures.by_variable, (*variable)->name);
        if (!names->scope.is_generated || !style || !is_local(style->sigil) ||
            strmap_find(&names->old_names, (*variable)->name))
            add_to(names, &names->variables.avoided, (*variable)->name);
    }
}

Names *names_new(Arena *arena, const CheckResult *result, const Output *output, NameScope scope)
{
    Names *names = NEW(arena, Names);
    *names = (Names){scope, captures_read(arena, result, output), {arena}};
    if (names->captures.styles.len == 0)
        return names;
    OutputFunction function = {0};
    if (output_function_around(output, scope.line, &function))
        read_function(names, &function);
    read_block(names);
    vec_each (event, &result->events)
        if (event->outcome == EVENT_MATCHED && event->directive < scope.first)
            note_captures(names, event, output->lines.items[function.start].ptr);
    return names;
}

static const Str *value_of(const Names *names, Str variable)
{
    return strmap_get(&names->variables.by_name, variable);
}

/* A variable that is named after a value or an operation should not come to stand for another. */
static bool would_mislead(const Names *names, Str name, const NameToken *token,
                          const NameSite *site)
{
    Arena *arena = names->variables.arena;
    Str natural = variables_natural_name(arena, token->value);
    if (!names->scope.is_generated || !names->scope.is_reshaped || str_eq(name, natural))
        return false;
    if (strmap_find(&names->natural_names, name) || strmap_find(&names->old_names, natural))
        return true;
    Str stem = variables_stem(arena, token, site->line);
    while (name.len > 1 && char_is_digit(name.ptr[name.len - 1]))
        name.len--;
    stem = stem.len > 0 ? stem : STR("TMP");
    return !site->is_unchanged && !str_contains(stem, name) && !str_contains(name, stem);
}

static Str choose_name(Names *names, const NameToken *token, const NameSite *site, Str old_name,
                       bool was_definition)
{
    char sigil = captures_sigil_of(&names->captures, token->value);
    Str natural = variables_natural_name(names->variables.arena, token->value);
    bool may_redefine =
        was_definition && !strmap_find(&names->moved, old_name) &&
        (!names->scope.is_generated || !names->scope.is_reshaped || !is_local(sigil));
    if (old_name.len > 0 && (may_redefine || !value_of(names, old_name)) &&
        (!is_local(sigil) || !would_mislead(names, old_name, token, site)))
        return old_name;
    const CaptureStyle *namesake = strmap_get(&names->captures.by_variable, natural);
    if (names->scope.covers_function &&
        (namesake ? is_local(namesake->sigil) : token->text.len < token->value.len) &&
        strmap_find(&names->old_names, natural) && !value_of(names, natural))
        return natural;
    return variables_new_name(&names->variables, token, site->line);
}

static void spell_out(Names *names, LinePattern *pattern, const NameToken *token)
{
    pattern_add_output(names->variables.arena, &pattern->parts, token->text);
    add_to(names, &names->spelled_out, token->value);
}

static void define(Names *names, LinePattern *pattern, const NameToken *token, const NameSite *site,
                   const CaptureStyle *old, bool was_definition)
{
    const Captures *captures = &names->captures;
    bool is_block = strmap_find(&names->labels, token->value) || token->text.len < token->value.len;
    const CaptureStyle *style = captures_style_for(captures, token->value, is_block);
    if (was_definition && captures_style_suits(captures, old, token->value) &&
        (!style || !names->scope.is_reshaped || style->variable.lead == old->variable.lead))
        style = old;
    if (!style) {
        spell_out(names, pattern, token);
        return;
    }
    Variable variable = style->variable;
    variable.name = choose_name(names, token, site, old->variable.name, was_definition);
    if (!was_definition || !str_eq(variable.name, old->variable.name))
        add_to(names, &names->moved, variable.name);
    variables_add_definition(&names->variables, pattern, token, variable);
}

/* For a name where the old pattern had no variable. */
static bool deserves_capture(const Names *names, const LinePattern *pattern, const NameToken *token,
                             const NameSite *site)
{
    if (strmap_find(&names->spelled_out, token->value) ||
        strmap_find(&names->captures.output->types, token->value))
        return false;
    /* Only the first register of a new line is likely to be where its result goes. */
    if (captures_sigil_of(&names->captures, token->value) == SIGIL_OF_REGISTER)
        return !site->directive && pattern->parts.len <= 1;
    return names->scope.covers_function || name_is_result(token, site->line) ||
           token->text.len < token->value.len || char_is_digit(token->value.ptr[1]);
}

bool names_add(Names *names, LinePattern *pattern, const NameToken *token, const NameSite *site)
{
    Variables *variables = &names->variables;
    CaptureStyle old = site->has_piece
                           ? captures_style_of(&names->captures, site->directive, site->piece)
                           : (CaptureStyle){0};
    bool was_definition = old.sigil && piece_is_definition(&site->directive->pieces[site->piece]);
    bool is_register = captures_sigil_of(&names->captures, token->value) == SIGIL_OF_REGISTER;
    const Str *old_value = old.sigil ? value_of(names, old.variable.name) : NULL;
    const Variable *known = variables_find(variables, token->value);
    bool has_same_value = old_value && str_eq(*old_value, token->value);
    if (has_same_value && was_definition && !strmap_find(&names->moved, old.variable.name)) {
        variables_add_definition(variables, pattern, token, old.variable);
        return true;
    }
    if (has_same_value && !was_definition) {
        Variable same = old.variable;
        same.lead = known && str_eq(known->name, same.name) ? known->lead : same.lead;
        variables_add_use(variables, pattern, token, &same);
        return true;
    }
    /* A second definition would not be tied to a first that has only now come before it, nor to
     * an operand that has changed places. */
    bool defines_again = was_definition && known &&
                         (is_register || (!strmap_find(&names->moved, known->name) &&
                                          !names->scope.is_reshaped && !site->swaps_names));
    if (known && !defines_again && (!is_register || old.sigil || !site->directive)) {
        variables_add_use(variables, pattern, token, known);
        return true;
    }
    bool is_forgotten = !known && !is_register && strmap_find(&variables->by_value, token->value);
    bool is_new_here = (names->scope.covers_function && !is_register) ||
                       (!old_value && name_is_result(token, site->line));
    if (!was_definition && (is_forgotten || (old.sigil && !is_new_here)))
        return false;
    if (was_definition || (old.sigil && !strmap_find(&names->spelled_out, token->value)) ||
        deserves_capture(names, pattern, token, site))
        define(names, pattern, token, site, &old, was_definition);
    else
        spell_out(names, pattern, token);
    return true;
}
