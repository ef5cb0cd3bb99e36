#include "harness/update/generators.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/generate/mark.h"
#include "harness/generate/remark.h"
#include "harness/text/styled_text.h"
#include "harness/update/origin.h"

#include <unistd.h>

enum { SHOWN_LINES = 10 };

typedef struct {
    Str path, text;
    struct stat info;
} SavedFile;

typedef struct {
    Rerun *rerun;
    Arena *arena;
    const Attempt *attempt;
    Buf *remarks;
    VEC(SavedFile) saved;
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
    StrList files = {0};
    vec_push(arena, &files, path_real(arena, rerun->attempt.test->file));
    const CommandRecord *failed = rerun->attempt.shell.decisive;
    for (size_t i = 1; failed && i < failed->args.len; i++) {
        Str path = path_resolve(arena, failed->cwd, failed->args.items[i]);
        if (origin_is_source(arena, rerun, path) &&
            !strlist_contains(files, path_real(arena, path)))
            vec_push(arena, &files, path_real(arena, path));
    }
    return files;
}

static void save_files(Regeneration *r)
{
    StrList files = generators_files(r->arena, r->rerun);
    vec_each (path, &files) {
        SavedFile file = {*path};
        if (file_stat(*path, &file.info) == 0 && file_read(r->arena, *path, &file.text) == 0)
            vec_push(r->arena, &r->saved, file);
    }
}

static Str put_back(const Regeneration *r, const SavedFile *file)
{
    int error = file_replace(file->path, file->text);
    struct stat now;
    if (!error && file_stat(file->path, &now) == 0 &&
        (now.st_uid != file->info.st_uid || now.st_gid != file->info.st_gid) &&
        chown(file->path.ptr, file->info.st_uid, file->info.st_gid) != 0 && errno != EPERM)
        error = errno;
    if (!error && chmod(file->path.ptr, file->info.st_mode & 07777) != 0)
        error = errno;
    return error ? str_format(r->arena, "cannot put the file back: %s", file_error(error))
                 : (Str){0};
}

/* Puts every changed file back and, if `keeps_changes`, drafts what it had become. */
static bool take_changes(const Regeneration *r, bool keeps_changes)
{
    bool is_sound = true;
    vec_each (file, &r->saved) {
        Str text;
        bool is_there = file_read(r->arena, file->path, &text) == 0;
        if (is_there && str_eq(text, file->text))
            continue;
        Str trouble = put_back(r, file);
        if (trouble.len == 0 && keeps_changes)
            trouble = is_there ? trial_edit(&r->rerun->trial, file->path, file->text, text)
                               : STR("the generator removed the file");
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
GeneratorOutcome generators_run(Rerun *rerun, LitBridge *bridge, Buf *remarks)
{
    Regeneration r = {rerun, &rerun->round, &rerun->attempt, remarks};
    Str script = mark_find(r.arena, r.attempt->source.text).script;
    save_files(&r);
    Generator generator;
    GeneratorOutcome outcome =
        find_generator(&r, script, &generator) ? run_program(&r, generator) : GENERATOR_NONE;
    if (outcome != GENERATOR_RAN && r.attempt->test->config->is_lits &&
        !worker_pool_is_stopping(rerun->worker->pool)) {
        GeneratorOutcome second = call_updaters(&r, bridge);
        outcome = second == GENERATOR_NONE ? outcome : second;
    }
    if (outcome == GENERATOR_NONE && script.len > 0)
        remark_add(remarks, r.attempt->test->file, 0,
                   str_format(r.arena,
                              "no folder above the test has %.*s, so relit edits its checks",
                              STR_ARG(script)));
    return outcome;
}
