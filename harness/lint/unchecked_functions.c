/* A test that checks each function of its output by name, but for one, has lost that one's checks
 * or never had them. */
#include "harness/lint/output_functions.h"
#include "harness/lint/tool_input.h"

enum { MIN_CHECKED_FUNCTIONS = 2 };

typedef enum { UNTOUCHED, TOUCHED, CHECKED_BY_NAME } Coverage;

/* The index of the first function that ends after `at`. */
static size_t function_from(OutputFunctions functions, const char *at)
{
    size_t first = 0;
    for (size_t end = functions.len; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (str_end(functions.items[middle].text) <= at)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

static Coverage *find_coverage(Arena *arena, const PassedCheck *call, OutputFunctions functions)
{
    Coverage *coverage = NEW_ARRAY(arena, Coverage, functions.len);
    vec_each (held, &call->directives) {
        Str extent = held->extent;
        for (size_t i = function_from(functions, extent.ptr);
             i < functions.len && functions.items[i].text.ptr < str_end(extent); i++) {
            const OutputFunction *function = &functions.items[i];
            /* A NOT that ends at the next function's name is not about that function. */
            if (held->directive->kind != CHECK_NOT)
                coverage[i] = MAX_OF(
                    coverage[i], extent.ptr < str_end(function->head) ? CHECKED_BY_NAME : TOUCHED);
            else if (str_end(extent) > str_end(function->head))
                coverage[i] = MAX_OF(coverage[i], TOUCHED);
        }
    }
    return coverage;
}

/* Adds the names that the call touches, and returns its one untouched function, if any. */
static const OutputFunction *find_left_out(Arena *arena, const PassedCheck *call, StrMap *touched)
{
    OutputFunctions functions = output_functions_find(arena, call->result->input);
    Coverage *coverage = find_coverage(arena, call, functions);
    const OutputFunction *left_out = NULL;
    size_t by_name = 0;
    for (size_t i = 0; i < functions.len; i++) {
        by_name += coverage[i] == CHECKED_BY_NAME;
        if (coverage[i] == UNTOUCHED)
            left_out = &functions.items[i];
        else
            strmap_insert(arena, touched, functions.items[i].name, NULL);
    }
    return by_name >= MIN_CHECKED_FUNCTIONS && by_name + 1 == functions.len ? left_out : NULL;
}

static Str find_name(Str line, Str name)
{
    for (; line.len > 0; line = str_skip(line, 1)) {
        Str word = str_take_while(&line, output_function_is_name_char);
        if (str_eq(word, name))
            return word;
    }
    return (Str){0};
}

/* Where the input defines the function. Empty if it does not, as the tool made it; and if the input
 * also uses it, as it is then only there for the sake of another. */
static Str find_lone_definition(const PassedChecks *checks, Str input, Str name)
{
    Str definition = {0}, in_mir = {0};
    for (Str line; tool_input_next_line(checks, &input, &line);) {
        Str found =
            str_starts_with(str_trim_left(line), STR(".")) ? (Str){0} : find_name(line, name);
        if (found.len > 0 && str_starts_with(line, STR("name:")))
            in_mir = found;
        else if (found.len > 0 && definition.len > 0)
            return (Str){0};
        else if (found.len > 0)
            definition = found;
    }
    return in_mir.len > 0 ? in_mir : definition;
}

static bool is_named_by_a_check(const PassedChecks *checks, Str name)
{
    vec_each (call, &checks->calls)
        vec_each (held, &call->directives)
            if (find_name(held->written, name).len > 0)
                return true;
    return false;
}

static void judge(PassedChecks *checks, const PassedCheck *call, Str name)
{
    const Source *test = &checks->attempt->source;
    Str input = tool_input_find(checks, call), bare = name;
    /* Output that the RUN line spells out is its own input. */
    Str place = find_lone_definition(checks, input.ptr ? input : call->result->input, name);
    if (place.len == 0 && input.ptr && str_consume(&bare, STR("_")))
        place = find_lone_definition(checks, input, bare);
    if (place.len == 0 || is_named_by_a_check(checks, name))
        return;
    bool is_in_test = (uintptr_t)place.ptr - (uintptr_t)test->text.ptr < test->text.len;
    faults_add(
        &checks->faults,
        (Fault){
            RULE_UNCHECKED_FUNCTION, is_in_test ? test : call->source,
            is_in_test ? place : vec_last(&call->directives)->written,
            str_format(checks->arena,
                       "no check touches the function '%.*s', though all the others have checks",
                       STR_ARG(name)),
            STR("add checks for it"), .subject = name});
}

void lint_unchecked_functions(PassedChecks *checks)
{
    StrMap touched = {0}, suspects = {0};
    vec_each (call, &checks->calls) {
        const OutputFunction *left_out = find_left_out(checks->arena, call, &touched);
        if (left_out && call->result->file->implicit_nots.len == 0)
            strmap_insert(checks->arena, &suspects, left_out->name, NULL)->value = call;
    }
    vec_each (suspect, &suspects)
        if (!strmap_find(&touched, suspect->key))
            judge(checks, suspect->value, suspect->key);
}
