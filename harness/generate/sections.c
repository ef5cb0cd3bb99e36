#include "harness/generate/sections.h"

#include "harness/check/blanks.h"
#include "harness/generate/variables.h"
#include "harness/text/word_diff.h"

typedef struct {
    Arena *arena;
    const CheckOptions *options;
    const Escapes *escapes;
    Dialect dialect;
    StrList lines;
    StrMap types;
    bool is_listing; /* Every line of the output is checked. */
    Sections sections;
    StrMap keys; /* How often each was given. */
    /* Of the section in hand. */
    Section section;
    Buf checks;
    Variables variables;
    StrMap labels;
} Writer;

static void begin_section(Writer *w, SectionKind kind, Str name)
{
    Str key = str_format(w->arena, "%d %.*s", kind, STR_ARG(name));
    uint64_t earlier = strmap_insert(w->arena, &w->keys, key, NULL)->number++;
    w->section = (Section){kind, str_format(w->arena, "%lu %s", earlier, key.ptr),
                           kind == SECTION_FUNCTION ? name : (Str){0}};
    w->checks = buf_new(w->arena);
    w->variables = (Variables){w->arena};
    w->labels = (StrMap){0};
}

static Str without_end_of_signature(Arena *arena, Str checks)
{
    Str rest = checks;
    str_take_until(&rest, '\n');
    Str signature = str_take_until(&rest, '\n');
    if (!str_starts_with(signature, STR("-SAME:")))
        return checks;
    for (size_t at = 0, depth = 1; at < signature.len; at++) {
        depth = depth + (signature.ptr[at] == '(') - (signature.ptr[at] == ')');
        if (depth == 0)
            return str_concat(arena, str_between(checks.ptr, signature.ptr + at + 1),
                              str_between(str_end(signature), str_end(checks)));
    }
    return checks;
}

static void end_section(Writer *w)
{
    w->section.checks = buf_str(&w->checks);
    w->section.shorter_checks = without_end_of_signature(w->arena, w->section.checks);
    if (w->section.checks.len > 0)
        vec_push(w->arena, &w->sections, w->section);
}

static Str label_value(const Writer *w, Str line)
{
    PyRegexMatch label;
    return line.len > 0 && dialect_finds(&w->dialect, RULE_LABEL, line, &label)
               ? str_concat(w->arena, STR("%"), label.group)
               : (Str){0};
}

static NameTokens names_in(const Writer *w, Str text)
{
    NameTokens tokens = {0};
    if (w->section.kind == SECTION_DEFINITIONS && !w->dialect.rules[RULE_DATA].code)
        return tokens;
    Str label = label_value(w, text);
    if (label.len > 0)
        vec_push(w->arena, &tokens, (NameToken){str_head(text, label.len - 1), label});
    StrList names = dialect_find_all(w->arena, &w->dialect, RULE_NAME, text);
    vec_each (name, &names)
        if (!strmap_find(&w->types, *name))
            vec_push(w->arena, &tokens, (NameToken){*name, *name});
    return tokens;
}

static bool is_not_digit(char c)
{
    return !char_is_digit(c);
}

static bool is_number_byte(char c)
{
    return char_is_digit(c) || c == '_';
}

/* A numbered name keeps its letters, and any other name its sigil. */
static Variable variable_by_shape(Arena *arena, Str value)
{
    Str rest = value;
    size_t lead = str_take_while(&rest, is_not_digit).len;
    Str number = str_take_while(&rest, is_number_byte);
    if (number.len > 0 && rest.len == 0)
        return (Variable){.lead = lead,
                          .regex = str_contains(number, STR("_")) ? STR("[0-9_]+") : STR("[0-9]+")};
    Buf set = buf_new(arena);
    buf_add_c(&set, "[[:alnum:]_");
    for (const char *sign = ".$-"; *sign; sign++)
        if (str_find_byte(str_skip(value, 1), *sign) != STR_NOT_FOUND)
            buf_add_byte(&set, *sign);
    buf_add_c(&set, "]+");
    return (Variable){.lead = !char_is_alnum(value.ptr[0]), .regex = buf_str(&set)};
}

static Variable new_variable(Writer *w, const NameToken *token, Str line)
{
    Variable variable = {.lead = 1, .regex = STR(".*")};
    NameToken named = *token;
    if (w->dialect.capture == CAPTURE_BY_SHAPE) {
        variable = variable_by_shape(w->arena, token->value);
        /* The number changes with the functions before, and the checks should not. */
        if (variable.lead > 1) {
            named.value = str_head(token->value, variable.lead);
            str_consume_suffix(&named.value, STR("."));
        }
    } else if (w->dialect.capture == CAPTURE_WITH_SIGIL && !strmap_find(&w->labels, token->value)) {
        variable = (Variable){.regex = STR("%.*")};
    }
    variable.name = variables_new_name(&w->variables, &named, line);
    return variable;
}

/* Returns whether the text ends in a variable. */
static bool add_text(Writer *w, LinePattern *pattern, Str text, NameTokens tokens)
{
    const char *done = text.ptr;
    vec_each (token, &tokens) {
        if (token->text.ptr < done || str_end(token->text) > str_end(text))
            continue;
        pattern_add_output(w->arena, &pattern->parts, str_between(done, token->text.ptr));
        const Variable *known = variables_find(&w->variables, token->value);
        if (known)
            variables_add_use(&w->variables, pattern, token, known);
        else
            variables_add_definition(&w->variables, pattern, token, new_variable(w, token, text));
        done = str_end(token->text);
    }
    pattern_add_output(w->arena, &pattern->parts, str_between(done, str_end(text)));
    return done == str_end(text);
}

static bool keeps_outer_blanks(const Writer *w)
{
    return w->options->strict_whitespace && w->options->match_full_lines;
}

/* The patterns of a section start in one column, and keep the output's indentation. */
static void add_row(Writer *w, const char *suffix, Str indent, PatternParts parts)
{
    buf_printf(&w->checks, "%s:", suffix);
    if (!keeps_outer_blanks(w) && parts.len > 0) {
        buf_add_repeated(&w->checks, ' ', sizeof "-LABEL" - strlen(suffix));
        buf_add(&w->checks, str_replace(w->arena, indent, STR("\t"), STR("  ")));
    }
    buf_add(&w->checks, pattern_join(w->arena, parts, w->escapes));
    buf_add_byte(&w->checks, '\n');
}

static void add_markup_row(Writer *w, const char *suffix, Str markup)
{
    PatternPart part = {markup};
    add_row(w, suffix, (Str){0}, (PatternParts){&part, 1});
}

static Str spaced_for_checks(const Writer *w, Str text)
{
    bool keeps_blanks = w->options->strict_whitespace ||
                        (w->section.kind == SECTION_TEXT && !str_contains(text, STR("\t")));
    return keeps_blanks ? text : blanks_rewrite(w->arena, text, false);
}

/* An unanchored number would also match a longer one, and so would a name or a word. */
static void add_ending(Writer *w, LinePattern *pattern, Str line, Str checked, bool needs_anchor)
{
    bool has_blanks = str_trim_right(line).len < line.len;
    Str ending = {0};
    if (w->options->match_full_lines)
        ending = checked.len < line.len ? STR("{{.*}}") : (Str){0};
    else if (checked.len < line.len)
        ending = needs_anchor ? STR("{{[[:>:]]}}") : (Str){0};
    else if (has_blanks && (needs_anchor || w->section.kind == SECTION_TEXT))
        ending = STR("{{[[:blank:]]*$}}");
    else if (needs_anchor)
        ending = STR("{{$}}");
    pattern_add_markup(w->arena, &pattern->parts, ending);
}

/* A number is also the end of a longer one, and the label of some data that of another label. */
static bool may_match_a_tail(const Writer *w, Str text)
{
    if (char_is_digit(text.ptr[0]))
        return label_value(w, text).len == 0;
    return w->section.kind == SECTION_DEFINITIONS && char_is_in_word(text.ptr[0]) &&
           w->dialect.rules[RULE_DATA].code &&
           dialect_finds(&w->dialect, RULE_DEFINITION, text, NULL);
}

/* `line` is all that is left of a line of the output. */
static void add_line(Writer *w, const char *suffix, Str line)
{
    Str checked = dialect_checked_part(&w->dialect, line), text = checked;
    Str indent = str_take_while(&text, char_is_blank);
    if (line.len == 0) {
        add_row(w, "-EMPTY", indent, (PatternParts){0});
        return;
    }
    if (text.len == 0) {
        add_markup_row(w, suffix,
                       checked.len < line.len ? STR("{{^.+$}}") : STR("{{^[[:blank:]]+$}}"));
        return;
    }
    text = spaced_for_checks(w, keeps_outer_blanks(w) ? checked : str_trim(text));
    bool starts_line = strcmp(suffix, "-SAME") != 0;
    LinePattern pattern = {0};
    if (starts_line && !w->options->match_full_lines && may_match_a_tail(w, text))
        pattern_add_markup(w->arena, &pattern.parts,
                           indent.len > 0 ? STR("{{^[[:blank:]]+}}") : STR("{{^}}"));
    bool ends_in_name = add_text(w, &pattern, text, names_in(w, text));
    char last = text.ptr[text.len - 1];
    bool ends_in_code =
        char_is_in_word(last) && !dialect_finds(&w->dialect, RULE_COMMENT, text, NULL);
    add_ending(w, &pattern, line, checked, ends_in_name || char_is_digit(last) || ends_in_code);
    add_row(w, suffix, starts_line ? indent : (Str){0}, pattern.parts);
}

static void add_chain(Writer *w, size_t start, size_t end, bool follows_a_check)
{
    for (size_t at = start; at < end; at++) {
        Str line = w->lines.items[at];
        if (!follows_a_check && str_trim(dialect_checked_part(&w->dialect, line)).len == 0)
            continue;
        add_line(w, follows_a_check ? "-NEXT" : "", line);
        vec_push(w->arena, &w->section.lines, line);
        follows_a_check = true;
    }
}

/* A LABEL may have no variable, so the rest of its line is a SAME. Where the language has lines
 * to skip before the body, that rest is only a comment. */
static void add_label(Writer *w, const OutputFunction *function)
{
    Str line = w->lines.items[function->start];
    Str rest = str_between(str_end(function->label), str_end(line));
    Str label = keeps_outer_blanks(w) ? function->label : str_trim(function->label);
    PatternParts parts = {0};
    if (function->name.ptr == line.ptr && !w->options->match_full_lines)
        pattern_add_markup(w->arena, &parts, STR("{{^}}"));
    pattern_add_output(w->arena, &parts, spaced_for_checks(w, label));
    if (w->options->match_full_lines)
        pattern_add_markup(w->arena, &parts, rest.len > 0 ? STR("{{.*}}") : (Str){0});
    else if (str_end(function->name) == str_end(label))
        pattern_add_markup(w->arena, &parts, rest.len > 0 ? STR("{{[[:>:]]}}") : STR("{{$}}"));
    add_row(w, "-LABEL", (Str){0}, parts);
    if (!w->options->match_full_lines && !w->dialect.rules[RULE_BODY].code &&
        str_trim(dialect_checked_part(&w->dialect, rest)).len > 0)
        add_line(w, "-SAME", rest);
    vec_push(w->arena, &w->section.lines, line);
}

/* Nothing marks the function's end, so only a NOT can keep it from growing. What is ignored is not
 * there for a NOT to find. */
static bool needs_fence(const Writer *w, const OutputFunction *function, size_t next_start)
{
    for (size_t at = function->end; at < next_start; at++)
        if (str_trim(w->lines.items[at]).len > 0)
            return false;
    return !function->is_closed && !w->dialect.rules[RULE_IGNORE].code;
}

static void add_function(Writer *w, const OutputFunction *function, size_t next_start)
{
    begin_section(w, SECTION_FUNCTION, function->name);
    for (size_t at = function->body; at < function->end; at++)
        strmap_insert(w->arena, &w->labels, label_value(w, w->lines.items[at]), NULL);
    add_label(w, function);
    /* A prologue that one target has and another lacks should not keep them from sharing. */
    if (w->is_listing)
        add_chain(w, function->start + 1, function->end, true);
    else
        add_chain(w, function->body, function->end, !w->dialect.rules[RULE_BODY].code);
    if (needs_fence(w, function, next_start))
        add_markup_row(w, "-NOT", STR(ANY_TEXT_PATTERN));
    end_section(w);
}

static void add_references(Writer *w, StrMap *definitions, StrList *queue, Str line)
{
    StrList references = dialect_find_all(w->arena, &w->dialect, RULE_REFERENCE, line);
    vec_each (reference, &references) {
        StrEntry *definition = strmap_find(definitions, *reference);
        if (definition && definition->value)
            vec_push(w->arena, queue, *(const Str *)definition->value);
        if (definition)
            definition->value = NULL;
    }
}

/* Each thing that the output defines outside functions: NULL if they refer to it, even by way of
 * another, and otherwise its line. */
static StrMap find_definitions(Writer *w, OutputFunctions functions)
{
    StrMap definitions = {0};
    PyRegexMatch match;
    vec_each (line, &w->lines) {
        if (dialect_finds(&w->dialect, RULE_DEFINITION, *line, &match))
            strmap_insert(w->arena, &definitions, match.group, NULL)->value = line;
        if (dialect_finds(&w->dialect, RULE_TYPE, *line, &match))
            strmap_insert(w->arena, &w->types, match.group, NULL);
    }
    StrList queue = {0};
    vec_each (function, &functions)
        for (size_t at = function->start; at < function->end; at++)
            add_references(w, &definitions, &queue, w->lines.items[at]);
    for (size_t i = 0; i < queue.len; i++)
        add_references(w, &definitions, &queue, queue.items[i]);
    return definitions;
}

static size_t end_of_data(const Writer *w, size_t start, size_t end)
{
    while (start < end && dialect_finds(&w->dialect, RULE_DATA, w->lines.items[start], NULL))
        start++;
    return start;
}

static void add_referenced(Writer *w, const StrMap *definitions, size_t start, size_t end)
{
    PyRegexMatch match;
    for (size_t at = start; at < end; at++) {
        if (!dialect_finds(&w->dialect, RULE_DEFINITION, w->lines.items[at], &match) ||
            strmap_get(definitions, match.group))
            continue;
        size_t after = end_of_data(w, at + 1, end);
        if (after > at + 1 || !w->dialect.rules[RULE_DATA].code)
            add_chain(w, at, after, false);
    }
}

/* A compiler marks where its functions end. Other assembly is a listing, of which all matters. */
static bool is_listing(const Writer *w, OutputFunctions functions)
{
    vec_each (function, &functions)
        if (function->is_closed)
            return false;
    return w->dialect.rules[RULE_DATA].code;
}

static void add_between(Writer *w, const StrMap *definitions, size_t start, size_t end,
                        Str next_function)
{
    begin_section(w, SECTION_DEFINITIONS, next_function);
    while (end > start && str_trim(w->lines.items[end - 1]).len == 0)
        end--;
    if (w->is_listing)
        add_chain(w, start, end, false);
    else
        add_referenced(w, definitions, start, end);
    end_section(w);
}

/* What is ignored is not there for a NOT to find. */
static void add_whole_text(Writer *w)
{
    size_t end = w->lines.len;
    while (end > 0 && str_trim(w->lines.items[end - 1]).len == 0)
        end--;
    bool is_fenced = !w->dialect.rules[RULE_IGNORE].code;
    begin_section(w, SECTION_TEXT, (Str){0});
    if (is_fenced)
        add_markup_row(w, "-NOT", STR(ANY_TEXT_PATTERN));
    add_chain(w, 0, end, false);
    if (is_fenced && end > 0)
        add_markup_row(w, "-NOT", STR(ANY_TEXT_PATTERN));
    end_section(w);
}

Sections sections_write(Arena *arena, const GenerateSettings *settings, const CheckOptions *options,
                        const Escapes *escapes, Str output)
{
    Writer w = {arena, options, escapes, dialect_open(arena, settings, output)};
    do
        vec_push(arena, &w.lines, str_take_line(&output));
    while (output.len > 0);
    OutputFunctions functions = dialect_functions(arena, &w.dialect, w.lines);
    StrMap definitions = find_definitions(&w, functions);
    w.is_listing = is_listing(&w, functions);
    size_t done = 0;
    vec_each (function, &functions) {
        add_between(&w, &definitions, done, function->start, function->name);
        add_function(&w, function,
                     function < vec_last(&functions) ? function[1].start : w.lines.len);
        done = function->end;
    }
    if (functions.len > 0) {
        add_between(&w, &definitions, done, w.lines.len, (Str){0});
    } else {
        /* The text is checked as it is, unless the suite says what its names are. */
        if (settings->names.len == 0) {
            pyregex_free(&w.dialect.rules[RULE_NAME]);
            pyregex_free(&w.dialect.rules[RULE_LABEL]);
        }
        add_whole_text(&w);
    }
    dialect_close(&w.dialect);
    return w.sections;
}
