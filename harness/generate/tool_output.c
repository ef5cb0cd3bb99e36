#include "harness/generate/tool_output.h"

#include "base/path.h"
#include "harness/builtins/filecheck.h"
#include "harness/check/scan.h"

static Str blame(Arena *arena, const CommandRecord *record, const char *what)
{
    Str name = record->args.len ? path_name(record->args.items[0]) : STR("a command");
    Str said = str_trim(record->err);
    said = str_take_line(&said);
    return str_format(arena, "%.*s %s, so its output is not accepted%s%.*s", STR_ARG(name), what,
                      said.len > 0 ? ": " : "", STR_ARG(said));
}

/* A failure that `not` asks for is part of the test; one that `;`, `||` or the lack of pipefail
 * hides is not. What a crash leaves is no output to keep, even if the crash is expected. */
Str tool_output_objection(Arena *arena, const Attempt *attempt, const CommandRecord *checker)
{
    const ShellResult *shell = &attempt->shell;
    if (shell->used_bash)
        return str_format(arena,
                          "the test needs bash (%.*s), under which there is no telling what each "
                          "command read",
                          STR_ARG(shell->bash_reason));
    Str message = shell->message;
    if (message.len > 0)
        return str_take_line(&message);
    vec_each (record, &shell->commands) {
        bool may_feed = !checker || record->pipeline_start == checker->pipeline_start ||
                        record->files[1].path.len > 0 || record->files[2].path.len > 0;
        if (record->signal && (record->status != 0 || may_feed))
            return blame(arena, record, "crashed");
        if (record != checker && record->status != 0)
            return blame(arena, record, "failed");
    }
    return (Str){0};
}

static void add_folder(Arena *arena, StrList *folders, Str folder)
{
    if (folder.len <= 1 || strlist_contains(*folders, folder))
        return;
    vec_push(arena, folders, folder);
    add_folder(arena, folders, path_real(arena, folder));
}

/* The top of a checkout is where its version control keeps its records. */
static Str checkout_of(Arena *arena, Str folder)
{
    while (folder.len > 1 && !file_exists(path_join(arena, folder, STR(".git"))))
        folder = path_folder(folder);
    return folder;
}

static bool is_system_folder(Str folder)
{
    return path_is_within(folder, STR("/usr"), NULL) || str_is(folder, "/bin") ||
           str_is(folder, "/sbin");
}

static StrList local_folders(Arena *arena, const Attempt *attempt)
{
    const Test *test = attempt->test;
    const Suite *suite = test->config->suite;
    Str known[] = {attempt->output_folder,
                   attempt->exec_folder,
                   path_folder(test->file),
                   path_folder(test_script_file(test)),
                   suite->exec_root,
                   suite->source_root,
                   suite->expected_root,
                   attempt->scratch->tmpdir,
                   attempt->scratch->temporary,
                   checkout_of(arena, suite->source_root)};
    StrList folders = {0};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        add_folder(arena, &folders, known[i]);
    vec_each (record, &attempt->shell.commands)
        if (record->program.len > 0 && !is_system_folder(path_folder(record->program)))
            add_folder(arena, &folders, path_folder(record->program));
    return folders;
}

/* From the text, since a failed attempt has not reached every call. */
static StrList named_prefixes(Arena *arena, const Attempt *attempt)
{
    StrList prefixes = {0};
    vec_push(arena, &prefixes, STR("CHECK"));
    vec_each (line, &attempt->expansion.lines) {
        Str rest = line->text;
        for (size_t at; (at = str_find(rest, STR("-check-prefix"))) != STR_NOT_FOUND;) {
            rest = str_skip(rest, at + 1);
            str_take_while(&rest, check_is_prefix_byte);
            do {
                while (rest.len > 0 && char_is_in(rest.ptr[0], "= '\""))
                    rest = str_skip(rest, 1);
                Str prefix = str_take_while(&rest, check_is_prefix_byte);
                if (prefix.len > 0 && !strlist_contains(prefixes, prefix))
                    vec_push(arena, &prefixes, prefix);
            } while (str_consume(&rest, STR(",")));
        }
    }
    return prefixes;
}

Escapes tool_output_escapes(Arena *arena, const Attempt *attempt)
{
    return (Escapes){local_folders(arena, attempt), named_prefixes(arena, attempt)};
}

Str tool_output_check_path(Arena *arena, const Attempt *attempt, const CommandRecord *record)
{
    Str path = path_resolve(arena, record->cwd, record->notes.check->arguments.check_path);
    return str_eq(path, attempt->test->draft_file) ? str_copy(arena, attempt->test->file) : path;
}

bool tool_output_checks_the_test(Arena *arena, const Attempt *attempt, const CommandRecord *record)
{
    return record->notes.check && !record->negated &&
           file_output_replaces(tool_output_check_path(arena, attempt, record),
                                attempt->test->file);
}
