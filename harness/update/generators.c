#include "harness/update/generators.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/generate/mark.h"
#include "harness/generate/remark.h"
#include "harness/generate/tool_output.h"
#include "harness/text/styled_text.h"
#include "harness/update/origin.h"
#include "harness/update/saved_files.h"

#include <unistd.h>

enum { SHOWN_LINES = 10 };

typedef struct {
    Rerun *rerun;
    Arena *arena;
    const Attempt *attempt;
    Buf *remarks;
    SavedFiles saved;
} Regeneration;

static const Generator *configured_generator(const Attempt *attempt)
{
    Str head = mark_head(attempt->source.text);
    vec_each (generator, &attempt->test->config->generators)
        if (str_contains(head, generator->mark))
            return generator;
    return NULL;
}

bool generators_may_apply(Arena *arena, const Attempt *attempt)
{
    return attempt->test->config->is_lits || configured_generator(attempt) ||
           mark_find(arena, attempt->source.text).script.len > 0;
}

StrList generators_files(Arena *arena, const Rerun *rerun)
{
    StrList names = {0}, paths = {0};
    vec_push(arena, &names, rerun->attempt.test->file);
    vec_push(arena, &paths, path_real(arena, names.items[0]));
    const CommandRecord *failed = rerun->attempt.shell.decisive;
    for (size_t i = 1; failed && i < failed->args.len; i++) {
        Str name = path_resolve(arena, failed->cwd, failed->args.items[i]);
        if (origin_is_source(arena, rerun, name) &&
            !strlist_contains(paths, path_real(arena, name))) {
            vec_push(arena, &names, name);
            vec_push(arena, &paths, path_real(arena, name));
        }
    }
    return names;
}

/* Returns why not, or an empty slice. */
static Str draft_change(const Regeneration *r, const SavedFile *file, Str text)
{
    if (!text.ptr)
        return STR("the generator removed the file");
    if (str_eq(text, file->text))
        return (Str){0};
    StrList folders = tool_output_escapes(r->arena, r->attempt).local_folders;
    if (literal_names_folder(text, folders) && !literal_names_folder(file->text, folders))
        return STR("the generator wrote a folder of this checkout into the file");
    return trial_edit(&r->rerun->trial, file->path, file->text, text);
}

/* Puts every file back and, if `keeps_changes`, drafts what it had become. */
static bool take_changes(const Regeneration *r, bool keeps_changes)
{
    process_group_sweep(r->rerun->worker->processes, r->arena);
    bool is_sound = true;
    vec_each (file, &r->saved.files) {
        Str text, trouble = {0};
        int error = saved_file_put_back(r->arena, file, &text);
        if (error)
            trouble = str_format(r->arena, "cannot put the file back: %s", file_error(error));
        else if (keeps_changes)
            trouble = draft_change(r, file, text);
        if (trouble.len > 0)
            is_sound = remark_add(r->remarks, file->path, 0, trouble);
    }
    return is_sound && keeps_changes;
}

static void quote(const Regeneration *r, Str said)
{
    StyledText styled = styled_new(r->arena);
    styled_add_tail(&styled, (Str){0}, said, SHOWN_LINES);
    buf_add(r->remarks, buf_str(&styled.plain));
}

/* A folder above the test may be one such as /tmp, in which anyone can leave a script. */
static Str find_script(Arena *arena, Str test_file, Str name)
{
    struct stat test, script;
    if (path_is_absolute(name) || str_contains(name, STR("..")) || file_stat(test_file, &test) != 0)
        return (Str){0};
    for (Str folder = test_file; folder.len > 1;) {
        folder = path_folder(folder);
        Str path = path_join(arena, folder, name);
        if (file_stat(path, &script) == 0 && S_ISREG(script.st_mode) &&
            (script.st_uid == test.st_uid || script.st_uid == geteuid() || script.st_uid == 0))
            return path;
    }
    return (Str){0};
}

static bool find_generator(const Regeneration *r, Str script_name, Generator *generator)
{
    const Generator *configured = configured_generator(r->attempt);
    *generator = (Generator){.folder = configured ? configured->folder : r->attempt->exec_folder};
    if (configured) {
        strlist_append(r->arena, &generator->command, configured->command);
        return true;
    }
    Str script =
        script_name.len > 0 ? find_script(r->arena, r->attempt->test->file, script_name) : (Str){0};
    if (script.len > 0 && access(script.ptr, X_OK) != 0)
        vec_push(r->arena, &generator->command, STR("python3"));
    vec_push(r->arena, &generator->command, script);
    return script.len > 0;
}

static GeneratorOutcome run_program(const Regeneration *r, Generator generator)
{
    const Test *test = r->attempt->test;
    Str name = str_join(r->arena, generator.command, STR(" "));
    vec_push(r->arena, &generator.command, test->file);
    ShellResult result;
    bool is_late = shell_run_program(r->arena, r->rerun->worker,
                                     (ProgramJob){generator.command, &r->attempt->env, test->name,
                                                  test->config->timeout, .cwd = generator.folder},
                                     &result);
    bool has_succeeded = !is_late && result.outcome == SHELL_PASSED;
    remark_add(r->remarks, test->file, 0,
               str_format(r->arena, "'%s' %s", name.ptr,
                          has_succeeded ? "ran"
                          : is_late     ? "reached the timeout"
                                        : "failed"));
    vec_each (record, &result.commands)
        quote(r, result.message.len > 0 ? result.message : record->err);
    return take_changes(r, has_succeeded) ? GENERATOR_RAN : GENERATOR_FAILED;
}

static Buf request_update(const Regeneration *r)
{
    Buf request = buf_new(r->arena);
    bridge_ask_test(&request, r->attempt->test);
    vec_each (line, &r->attempt->expansion.lines)
        bridge_ask(&request, "line",
                   str_format(r->arena, "%%dbg(%s) %.*s", shell_line_label(r->arena, line).ptr,
                              STR_ARG(line->text)));
    size_t count = 0;
    const CommandRecord *decisive = r->attempt->shell.decisive;
    vec_each (record, &r->attempt->shell.commands) {
        if (record->status == 0 || !decisive || record->pipeline_start != decisive->pipeline_start)
            continue;
        const char *word = str_format(r->arena, "word%zu", count++).ptr;
        vec_each (each, &record->words)
            bridge_ask(&request, word, *each);
        bridge_ask(&request, "status", str_format(r->arena, "%d", record->status));
        bridge_ask(&request, "out", str_replace(r->arena, record->out, (Str){"", 1}, STR("\\x00")));
        bridge_ask(&request, "err", str_replace(r->arena, record->err, (Str){"", 1}, STR("\\x00")));
    }
    return request;
}

static size_t keep_answer(void *answer, Str text)
{
    buf_add(answer, text);
    return text.len;
}

static GeneratorOutcome call_updaters(const Regeneration *r, LitBridge *bridge)
{
    Diag printed = diag_new(r->arena);
    Buf request = request_update(r), answer = buf_new(r->arena);
    bool has_succeeded = bridge_call(&(BridgeCall){bridge, r->arena, r->rerun->worker, &printed},
                                     "update", &request, keep_answer, &answer);
    bool is_taken = take_changes(r, has_succeeded);
    if (is_taken && answer.len == 0 && r->rerun->trial.drafts.len == 0)
        return GENERATOR_NONE;
    remark_add(r->remarks, r->attempt->test->file, 0,
               has_succeeded ? STR("ran the suite's updater") : STR("the suite's updater failed"));
    quote(r, buf_str(&printed.text));
    quote(r, bridge_take(&(Str){answer.data, answer.len}));
    return is_taken ? GENERATOR_RAN : GENERATOR_FAILED;
}

/* A script comes before lit's updaters, which mostly run that same script, and take turns. */
static GeneratorOutcome regenerate(const Regeneration *r, LitBridge *bridge)
{
    Str script = mark_find(r->arena, r->attempt->source.text).script;
    Generator generator;
    GeneratorOutcome outcome =
        find_generator(r, script, &generator) ? run_program(r, generator) : GENERATOR_NONE;
    if (outcome != GENERATOR_RAN && r->attempt->test->config->is_lits &&
        !worker_pool_is_stopping(r->rerun->worker->pool)) {
        GeneratorOutcome second = call_updaters(r, bridge);
        outcome = second == GENERATOR_NONE ? outcome : second;
    }
    if (outcome == GENERATOR_NONE && script.len > 0)
        remark_add(r->remarks, r->attempt->test->file, 0,
                   str_format(r->arena,
                              "no folder above the test has %.*s, so relit edits its checks",
                              STR_ARG(script)));
    return outcome;
}

GeneratorOutcome generators_run(Rerun *rerun, LitBridge *bridge, Buf *remarks)
{
    Regeneration r = {rerun, &rerun->round, &rerun->attempt, remarks};
    int error = saved_files_open(&r.saved, r.arena, generators_files(r.arena, rerun),
                                 rerun->worker->processes);
    if (error) {
        remark_add(remarks, r.attempt->test->file, 0,
                   str_format(r.arena, "cannot save the files that a generator may edit: %s",
                              file_error(error)));
        return GENERATOR_FAILED;
    }
    GeneratorOutcome outcome = regenerate(&r, bridge);
    saved_files_close(&r.saved);
    return outcome;
}
