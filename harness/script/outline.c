#include "harness/script/outline.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/script/prefix.h"

enum { MAX_NESTED_SHELLS = 4 };

typedef struct {
    Arena *arena;
    Outline *outline;
    Str cwd;
} Reader;

bool outline_command_is(const OutlineCommand *command, const char *names)
{
    return text_is_among(path_name(command->args.items[0]), names);
}

static void skip_prefixes(Arena *arena, OutlineCommand *command)
{
    while (command->args.len > 1) {
        Str name = path_name(command->args.items[0]);
        size_t length = prefix_read(arena, name, command->args, &(Env){0});
        if (length == 0 || length == command->args.len)
            return;
        command->is_negated |= !str_is(name, "env");
        command->args = strlist_skip(command->args, length);
    }
}

static void add_line(Reader *r, Str text, size_t line, size_t depth);

static void add_command(Reader *r, const ShellCommand *parsed, const ShellCommand *upstream,
                        size_t line, size_t depth)
{
    OutlineCommand command = {parsed, upstream, .cwd = r->cwd, .line = line,
                              .is_nested = depth > 0};
    vec_each (word, &parsed->words)
        vec_push(r->arena, &command.args, word->text);
    skip_prefixes(r->arena, &command);
    vec_push(r->arena, &r->outline->commands, command);
    StrList args = command.args;
    if (depth == 0 && args.len == 2 && outline_command_is(&command, "cd pushd"))
        r->cwd = path_resolve(r->arena, r->cwd, args.items[1]);
    for (size_t i = 1; i + 1 < args.len && outline_command_is(&command, "sh bash dash"); i++)
        if (str_starts_with(args.items[i], STR("-")) && str_ends_with(args.items[i], STR("c")))
            add_line(r, args.items[i + 1], line, depth + 1);
}

static void add_line(Reader *r, Str text, size_t line, size_t depth)
{
    ShellPipelines pipelines = {0};
    ShellSyntaxError error;
    if (depth > MAX_NESTED_SHELLS || !shell_parse(r->arena, text, &pipelines, &error)) {
        r->outline->is_complete = false;
        return;
    }
    vec_each (pipeline, &pipelines)
        vec_each (command, &pipeline->commands)
            add_command(r, command, command == pipeline->commands.items ? NULL : command - 1, line,
                        depth);
}

static void add_script(Arena *arena, Outline *outline, const Script *script)
{
    Reader reader = {arena, outline, test_exec_folder(arena, outline->test)};
    Expansion expansion;
    Diag ignored = diag_new(arena);
    outline->is_complete &= script_expand(arena, outline->test, &outline->source, script,
                                          outline->output_folder, &expansion, &ignored);
    vec_each (line, &expansion.lines)
        add_line(&reader, line->text, line->line, 0);
}

/* Makes the conditions true or false by turns, as the two low bits of `choices` say. The four ways
 * reach each branch of a line with up to two conditions, and the outer ones of any other. */
static Str with_conditions_fixed(Arena *arena, Str text, unsigned choices)
{
    Buf fixed = buf_new(arena);
    for (unsigned seen = 0;; seen++) {
        size_t start = str_find(text, STR("%if "));
        size_t length = str_find(str_skip(text, start), STR("%{"));
        if (length == STR_NOT_FOUND)
            break;
        buf_add(&fixed, str_head(text, start));
        buf_add_c(&fixed, choices >> (seen % 2) & 1 ? "%if true " : "%if !true ");
        text = str_skip(text, start + length);
    }
    buf_add(&fixed, text);
    return buf_str(&fixed);
}

static void add_other_branches(Arena *arena, Outline *outline)
{
    for (unsigned choices = 0; choices < 4; choices++) {
        Script script = outline->script;
        memset(&script.steps, 0, sizeof script.steps);
        vec_each (step, &outline->script.steps) {
            vec_push(arena, &script.steps, *step);
            vec_last(&script.steps)->text = with_conditions_fixed(arena, step->text, choices);
        }
        add_script(arena, outline, &script);
    }
}

bool outline_read(Arena *arena, const Test *test, Outline *outline, Diag *diag)
{
    *outline = (Outline){test, .is_complete = true};
    if (!test_read(arena, test, &outline->source, diag) ||
        !script_parse(arena, &outline->source, &outline->script, diag))
        return false;
    outline->output_folder = path_join(arena, test_exec_folder(arena, test), STR("Output"));
    add_script(arena, outline, &outline->script);
    bool has_branches = false;
    vec_each (step, &outline->script.steps)
        has_branches |= str_contains(step->text, STR("%if "));
    if (has_branches)
        add_other_branches(arena, outline);
    return true;
}

/* A path may be a whole word, or follow a flag as in -I/a, --in=/a,/b and @/a. Without a `cwd`,
 * relative ones are left out. */
static void add_paths(Arena *arena, const Outline *outline, Str cwd, const ShellWord *word,
                      StrList *paths)
{
    Str text = word->text;
    if (word->is_glob)
        text =
            path_folder(str_head(text, MIN_OF(str_find_byte(text, '*'), str_find_byte(text, '?'))));
    StrList readings = {0};
    if (!str_starts_with(text, STR("-")))
        vec_push(arena, &readings, text);
    for (Str rest = text; rest.len > 0;) {
        Str item = str_take_until(&rest, ',');
        size_t slash = str_find_byte(item, '/');
        if (slash != STR_NOT_FOUND && item.len - slash < text.len)
            vec_push(arena, &readings, str_skip(item, slash));
    }
    vec_each (reading, &readings) {
        if (reading->len == 0 || (cwd.len == 0 && !path_is_absolute(*reading)))
            continue;
        Str path = path_resolve(arena, cwd, *reading);
        if (!path_is_within(path, outline->output_folder, NULL))
            vec_push(arena, paths, path);
    }
}

StrList outline_paths(Arena *arena, const Outline *outline, PathWords words)
{
    StrList paths = {0};
    vec_each (each, &outline->commands) {
        Str cwd = words == ALL_WORDS ? each->cwd : (Str){0};
        vec_each (word, &each->command->words)
            add_paths(arena, outline, cwd, word, &paths);
        vec_each (redirect, &each->command->redirects)
            if (redirect->kind == REDIRECT_INPUT)
                add_paths(arena, outline, cwd, &redirect->target, &paths);
    }
    return paths;
}
