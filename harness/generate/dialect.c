#include "harness/generate/dialect.h"

typedef struct {
    const char *name;
    const char *sign; /* Found anywhere in such an output. */
    const char *rules[RULE_COUNT];
    CaptureForm capture;
    bool ends_at_own_indent;
} Preset;

#define IDENTIFIER "(?:[-\\w$.]+|\"[^\"]*\")"

/* The first whose sign is found is chosen. MIR holds IR, so it comes before. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): the regexes are joined from parts. */
static const Preset presets[] = {
    {"mir",
     "(?m)^body: +\\|",
     {
         [RULE_START] = "^name: +(\\S.*)",
         [RULE_BODY] = "^ +bb\\.\\d",
         [RULE_END] = "^\\.\\.\\.",
         [RULE_NAME] = "\"[^\"]*\"|(%\\d+|\\bbb\\.\\d+)",
     }},
    {"llvm-ir",
     "(?m)^define [^@\\n]*@",
     {
         [RULE_START] = "^define [^@]*@(" IDENTIFIER ")\\(",
         [RULE_END] = "^}",
         [RULE_IGNORE] = "; preds = %",
         [RULE_NAME] = "\"[^\"]*\"|(%" IDENTIFIER ")",
         [RULE_LABEL] = "^(" IDENTIFIER "):",
         [RULE_TYPE] = "^(%" IDENTIFIER ") = type ",
         [RULE_DEFINITION] = "^(?:attributes )?([%@!#]" IDENTIFIER ") = (?!(?:distinct )?!DI)",
         [RULE_REFERENCE] = "[%@!#]" IDENTIFIER,
     },
     CAPTURE_WITH_SIGIL},
    {"mlir",
     "(?m)^ *\\w+\\.func (?:\\w+ )*@.*\\{$",
     {
         [RULE_START] = "^ *\\w+\\.func (?:\\w+ )*@(" IDENTIFIER ")\\((?=.*\\{$)",
         [RULE_END] = "^ *}",
         [RULE_IGNORE] = "// (?:\\d+ preds|pred): \\^",
         [RULE_NAME] = "\"[^\"]*\"|([%^](?:\\d+|[-\\w$.]+))",
         [RULE_DEFINITION] = "^([#!][\\w$.]+) = ",
         [RULE_REFERENCE] = "[#!][\\w$.]+",
     },
     CAPTURE_AFTER_SIGIL,
     .ends_at_own_indent = true},
    {"assembly",
     "(?m)^[ \\t]*\\.(?:text|globl|file|section|p2align|type|cfi_startproc)\\b|-- Begin function",
     {
         [RULE_START] =
             "^(?|(?!\\.L|L[A-Za-z_.]*\\d|\\$|BB\\d|\\S*\\$local:)(\"[^\"]+\"|[\\w.$@?#]+):"
             "|([\\w.$]+):(?=\\s+(?:#+|//|[;@!]) @)"
             "|(?:\\.\\w+ )*\\.(?:func|entry)\\s+(?:\\([^)]*\\)\\s*)?([\\w$]+)\\()",
         [RULE_BODY] = "%bb\\.0:|^\\s+[A-Za-z_{%$(]",
         [RULE_END] = "^\\S*func_end\\d+:|-- End function|^\\s*(?:end_function|\\.(?:cfi_endproc|"
                      "size|fnend|seh_endproc|section\\s+\\.(?:rodata|AMDGPU)))\\b",
         [RULE_TRAILING] = "^\\s*(?:$|[.#;@!]|//|\\S+:\\s*(?:$|[#;@!]|//))",
         [RULE_NAME] = "(?:\\.L|\\bL\\.\\.|\\bL|\\$L__|\\$|\\b)"
                       "(?:BB|tmp|CPI|JTI|func_begin|func_end|pcrel_hi|loh)\\d+(?:_\\d+)?\\b",
         [RULE_COMMENT] = "(?:^|\\s)(?:#+|//|[;@!]) ",
         [RULE_DEFINITION] = "^([\\w.$@]+):",
         [RULE_DATA] = "^\\s+\\.(?:[248v]?byte|short|half|[hxd]?word|long|quad|octa|float|double|"
                       "asci[iz]|string|zero|space|int\\d+)\\b",
         [RULE_REFERENCE] = "__\\w+@\\w+|[A-Za-z_.][\\w.$]*|\\$CPI\\w+",
     }},
    {"text"},
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

/* A definition in C and its kin: a name and a bracket, on a line that is no statement. An indented
 * one needs a type and a brace. */
static const char c_function[] =
    "^(?=\\w|\\s+\\w[^;(=]*\\s[*&]*[\\w:]+\\(.*\\{)(?:__attribute__\\s*\\(\\(.*?\\)\\)|[^;(=])*?"
    "\\b(?!__attribute__)(\\w+)\\s*\\((?:[^;]*$|[^;]*\\{)";

static PyRegex compile(Arena *arena, Str own, const char *preset)
{
    Str pattern = own.len > 0 ? own : str_from(preset);
    return pattern.len > 0 ? pyregex_compile(arena, pattern, PYREGEX_PLAIN) : (PyRegex){0};
}

static bool is_chosen(Arena *arena, const Preset *preset, const GenerateSettings *settings,
                      Str output)
{
    if (settings->preset.len > 0)
        return str_is(settings->preset, preset->name);
    if (settings->block_start.len > 0)
        return false;
    PyRegex sign = compile(arena, (Str){0}, preset->sign);
    bool is_found = pyregex_search(&sign, output) == PYREGEX_MATCH;
    pyregex_free(&sign);
    return is_found;
}

Dialect dialect_open(Arena *arena, const GenerateSettings *settings, Str output)
{
    const Preset *preset = presets;
    while (preset->sign && !is_chosen(arena, preset, settings, output))
        preset++;
    Str own[RULE_COUNT] = {[RULE_START] = settings->block_start,
                           [RULE_END] = settings->block_end,
                           [RULE_NAME] = settings->names,
                           [RULE_IGNORE] = settings->ignore};
    Dialect dialect = {.capture = settings->names.len > 0 ? CAPTURE_BY_SHAPE : preset->capture,
                       .ends_at_own_indent = preset->ends_at_own_indent};
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        dialect.rules[rule] = compile(arena, own[rule], preset->rules[rule]);
    return dialect;
}

void dialect_close(Dialect *dialect)
{
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        pyregex_free(&dialect->rules[rule]);
}

static bool finds(const PyRegex *regex, Str line, size_t from, PyRegexMatch *match)
{
    return regex->code && pyregex_find(regex, line, from, match) == PYREGEX_MATCH;
}

bool dialect_finds(const Dialect *dialect, DialectRule rule, Str line, PyRegexMatch *match)
{
    return finds(&dialect->rules[rule], line, 0, match ? match : &(PyRegexMatch){0});
}

StrList dialect_find_all(Arena *arena, const Dialect *dialect, DialectRule rule, Str line)
{
    StrList found = {0};
    PyRegexMatch match;
    for (size_t from = 0; from < line.len && finds(&dialect->rules[rule], line, from, &match);) {
        if (match.group.len > 0)
            vec_push(arena, &found, match.group);
        from = MAX_OF(from + 1, (size_t)(str_end(match.whole) - line.ptr));
    }
    return found;
}

Str dialect_checked_part(const Dialect *dialect, Str line)
{
    PyRegexMatch match;
    return line.len > 0 && dialect_finds(dialect, RULE_IGNORE, line, &match)
               ? str_trim_right(str_between(line.ptr, match.whole.ptr))
               : line;
}

static size_t indent_of(Str line)
{
    return str_take_while(&line, char_is_blank).len;
}

static bool closes(const Dialect *dialect, Str first, Str line)
{
    return dialect_finds(dialect, RULE_END, line, NULL) &&
           (!dialect->ends_at_own_indent || indent_of(line) <= indent_of(first));
}

bool dialect_function_at(const Dialect *dialect, StrList lines, size_t start,
                         OutputFunction *function)
{
    PyRegexMatch match;
    Str first = lines.items[start];
    if (first.len == 0 || !dialect_finds(dialect, RULE_START, first, &match) ||
        str_trim(match.whole).len == 0)
        return false;
    *function =
        (OutputFunction){match.group.len ? match.group : match.whole,
                         str_between(first.ptr, str_end(match.whole)), start, start + 1, start + 1};
    while (function->end < lines.len && !function->is_closed &&
           !dialect_finds(dialect, RULE_START, lines.items[function->end], NULL))
        function->is_closed = closes(dialect, first, lines.items[function->end++]);
    while (!function->is_closed && function->end > start + 1 &&
           (str_trim(lines.items[function->end - 1]).len == 0 ||
            dialect_finds(dialect, RULE_TRAILING, lines.items[function->end - 1], NULL)))
        function->end--;
    if (!dialect->rules[RULE_BODY].code)
        return true;
    while (function->body < function->end &&
           !dialect_finds(dialect, RULE_BODY, lines.items[function->body], NULL))
        function->body++;
    return function->body < function->end;
}

OutputFunctions dialect_functions(Arena *arena, const Dialect *dialect, StrList lines)
{
    OutputFunctions functions = {0};
    OutputFunction function;
    for (size_t at = 0; at < lines.len; at++)
        if (dialect_function_at(dialect, lines, at, &function)) {
            vec_push(arena, &functions, function);
            at = function.end - 1;
        }
    return functions;
}

/* A type, an attribute or a template's head may stand on the lines above a C function's name. */
static size_t top_of_declaration(StrList lines, size_t at)
{
    for (; at > 0; at--) {
        Str above = str_trim(lines.items[at - 1]);
        if (above.len == 0 || (!char_is_alpha(above.ptr[0]) && above.ptr[0] != '_') ||
            char_is_in(above.ptr[above.len - 1], "{}:/\\") || str_contains(above, STR(";")) ||
            str_contains(above, STR("RUN:")))
            break;
    }
    return at;
}

SourceFunctions dialect_source_functions(Arena *arena, const GenerateSettings *settings,
                                         StrList lines)
{
    VEC(PyRegex) starts = {0};
    vec_push(arena, &starts, compile(arena, settings->source_start, NULL));
    vec_push(arena, &starts, compile(arena, settings->block_start, NULL));
    for (const Preset *preset = presets; preset->sign; preset++)
        vec_push(arena, &starts, compile(arena, (Str){0}, preset->rules[RULE_START]));
    vec_push(arena, &starts, compile(arena, (Str){0}, c_function));
    SourceFunctions functions = {0};
    for (size_t at = 0; at < lines.len; at++) {
        Str line = str_trim_right(lines.items[at]);
        PyRegexMatch match;
        vec_each (start, &starts)
            if (line.len > 0 && finds(start, line, 0, &match) && match.group.len > 0) {
                /* By custom, checks stand above a C function, and within one of any other kind. */
                size_t place = start == vec_last(&starts) ? top_of_declaration(lines, at)
                                                          : at + str_ends_with(line, STR("{"));
                vec_push(arena, &functions, (SourceFunction){match.group, place});
                break;
            }
    }
    vec_each (start, &starts)
        pyregex_free(start);
    return functions;
}
