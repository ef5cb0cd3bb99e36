/* An update is found in a trial, held against the other tests that share its files, reviewed,
 * written, and confirmed by a plain run. */
#include "harness/update/update.h"

#include "base/path.h"
#include "harness/generate/remark.h"
#include "harness/lint/lint.h"
#include "harness/update/generators.h"
#include "harness/update/lost_checks.h"
#include "harness/update/mending.h"
#include "harness/update/review.h"

/* What the updates of one run have in common. */
typedef struct {
    Run *run;
    UpdateMode mode;
    Review review;
    Tests failed;
    bool *is_done; /* For each of `failed`. */
    atomic_size_t next;
    /* A test that shares a file or a parallelism group waits until updates go one at a time. */
    bool is_serial;
    StrList changed_files; /* By those. */
} Updates;

/* Another test that names a changed file, and that ends as expected. */
typedef struct {
    const Test *test;
    Str path;
} Sharer;

typedef enum { UPDATE_PASSES, UPDATE_FAILS, UPDATE_WAITS } UpdateOutcome;

typedef struct {
    Updates *updates;
    const Test *test;
    Arena *arena;
    Rerun rerun;
    Buf *remarks;
    VEC(Sharer) sharers;
} Update;

static bool give_up(const Update *u, Str reason)
{
    return remark_add(u->remarks, u->test->file, 0, reason);
}

/* The tests that name the file, or whose file it is. */
static Tests others_using(const Update *u, Str path)
{
    Session *session = u->updates->run->session;
    Tests naming = tests_by_file_find(&session->tests_by_file, path), others = {0};
    vec_each (test, &naming)
        if (*test != u->test)
            vec_push(u->arena, &others, *test);
    if (file_output_replaces(path, u->test->file))
        return others;
    vec_each (test, &session->catalog.tests)
        if (str_eq(path_name((*test)->file), path_name(path)) &&
            (*test)->config->format == FORMAT_SHELL && file_output_replaces(path, (*test)->file))
            vec_push(u->arena, &others, *test);
    return others;
}

static bool must_wait_for(const Update *u, StrList files)
{
    vec_each (path, &files)
        if (!u->updates->is_serial && others_using(u, path_real(u->arena, *path)).len > 0)
            return true;
    return false;
}

static StrList drafted_files(const Update *u)
{
    StrList files = {0};
    vec_each (draft, &u->rerun.trial.drafts)
        if (draft_is_changed(draft))
            vec_push(u->arena, &files, draft->path);
    return files;
}

static bool is_expected(const Update *u, ResultCode code)
{
    return code == (u->rerun.attempt.expected_to_fail ? CODE_FAIL : CODE_PASS);
}

static bool is_needed_by(const Update *u, const Test *other, Str path)
{
    return remark_add(u->remarks, path, 0,
                      str_format(u->arena, "'%.*s' shares this file, and needs it as it is",
                                 STR_ARG(other->name)));
}

/* The other tests have had their verdicts, which an edit to a shared file must not make false. */
static bool spare_other_tests(Update *u)
{
    StrList files = drafted_files(u);
    vec_each (path, &files) {
        Tests others = others_using(u, *path);
        vec_each (other, &others) {
            if (is_expected(u, rerun_in_trial(&u->rerun, *other, (AttemptMode){0})))
                vec_push(u->arena, &u->sharers, (Sharer){*other, *path});
            else if (u->rerun.attempt.has_run && is_expected(u, rerun_plainly(&u->rerun, *other)))
                return is_needed_by(u, *other, *path);
        }
    }
    return true;
}

static bool passes(const Update *u, ResultCode code, const char *failure)
{
    return code == CODE_PASS || (code == CODE_FAIL ? give_up(u, str_from(failure))
                                                   : remark_add_code(u->remarks, &u->rerun));
}

static bool confirm(Update *u)
{
    if (!passes(
            u, rerun_plainly(&u->rerun, u->test),
            "the test fails once the edits are made: its output varies, or depends on its path"))
        return false;
    vec_each (sharer, &u->sharers)
        if (!is_expected(u, rerun_plainly(&u->rerun, sharer->test)))
            return worker_pool_is_stopping(u->rerun.worker->pool)
                       ? give_up(u, STR("interrupted"))
                       : is_needed_by(u, sharer->test, sharer->path);
    return true;
}

/* A test that passes untouched was mended along with another, or else is flaky. */
static bool explain_pass(const Update *u)
{
    vec_each (path, &u->updates->changed_files) {
        Tests sharers = tests_by_file_find(&u->updates->run->session->tests_by_file, *path);
        vec_each (sharer, &sharers)
            if (*sharer == u->test)
                return !remark_add(u->remarks, *path, 0, STR("updated for another test"));
    }
    return give_up(u, STR("no expectation is stale when the test is run again"));
}

static bool satisfies_strict(const Update *u)
{
    TestsByFile *strict = u->updates->run->formats.strict;
    Diag findings = diag_new(u->arena);
    return !strict || lint_test(u->arena, strict, u->test, &findings) == 0 ||
           give_up(u, STR("--strict finds a fault in the test; see 'relit lint'"));
}

/* Cuts the drafts down to what the user accepts. Returns false if nothing may be written. */
static bool review(Update *u, bool *is_whole)
{
    Trial *trial = &u->rerun.trial;
    u->updates->review.cancel = &u->rerun.worker->cancel;
    vec_each (draft, &trial->drafts) {
        if (!draft_is_changed(draft))
            continue;
        Str accepted = review_file(u->arena, &u->updates->review, draft);
        *is_whole &= accepted.ptr && str_eq(accepted, draft->text);
        Str trouble = trial_edit(trial, draft->path, draft->original, accepted);
        if (trouble.len > 0)
            return give_up(u, trouble);
    }
    return !worker_pool_is_stopping(u->rerun.worker->pool) || give_up(u, STR("interrupted"));
}

static bool write_drafts(Update *u)
{
    bool is_whole = true;
    if (!spare_other_tests(u) || (u->updates->mode == UPDATE_REVIEW && !review(u, &is_whole)))
        return false;
    Str trouble = trial_apply(&u->rerun.trial);
    if (trouble.len > 0)
        return give_up(u, trouble);
    if (!is_whole)
        return give_up(u, STR("a change was declined"));
    if (confirm(u))
        return true;
    trouble = trial_revert(&u->rerun.trial);
    return trouble.len > 0 && give_up(u, str_concat(u->arena, STR("not restored: "), trouble));
}

static bool keeps_its_checks(Update *u)
{
    const Draft *draft = trial_find(&u->rerun.trial, u->test->file);
    LostChecks lost;
    return !draft || !lost_checks_find(u->arena, &u->rerun.attempt, draft->original, &lost) ||
           remark_add(u->remarks, u->test->file, remark_test_line(&u->rerun, lost.run_line),
                      str_format(u->arena,
                                 "the generator drops this line's checks of '%.*s'; if RUN lines "
                                 "now disagree about it, give each its own prefix",
                                 STR_ARG(lost.function)));
}

/* In a trial, programs see no draft but the test's own, so only that one can be tried there. */
static bool try_generated(Update *u)
{
    StrList files = drafted_files(u);
    if (files.len > 1 || (files.len == 1 && !trial_find(&u->rerun.trial, u->test->file)))
        return true;
    return passes(u, rerun_in_trial(&u->rerun, u->test, (AttemptMode){.keeps_notes = true}),
                  "the test still fails, so it stays as it was") &&
           keeps_its_checks(u);
}

static UpdateOutcome outcome_of(bool passes_now)
{
    return passes_now ? UPDATE_PASSES : UPDATE_FAILS;
}

static UpdateOutcome update(Update *u)
{
    Rerun *rerun = &u->rerun;
    if (u->updates->review.standing == REVIEW_DECLINE_ALL)
        return outcome_of(give_up(u, STR("the review was ended")));
    if (u->test->group && !u->updates->is_serial)
        return UPDATE_WAITS;
    if (!satisfies_strict(u))
        return UPDATE_FAILS;
    ResultCode code = rerun_plainly(rerun, u->test);
    if (code != CODE_FAIL)
        return outcome_of(code == CODE_PASS ? explain_pass(u) : remark_add_code(u->remarks, rerun));
    GeneratorOutcome generated = GENERATOR_NONE;
    if (generators_may_apply(u->arena, &rerun->attempt)) {
        if (must_wait_for(u, generators_files(u->arena, rerun)))
            return UPDATE_WAITS;
        generated = generators_run(rerun, u->updates->run->formats.bridge, u->remarks);
    }
    if (generated == GENERATOR_FAILED ||
        !(generated == GENERATOR_RAN ? try_generated(u)
                                     : mending_find_edits(rerun, u->test, u->remarks)))
        return UPDATE_FAILS;
    StrList files = drafted_files(u);
    if (files.len == 0 && generated == GENERATOR_NONE)
        return outcome_of(explain_pass(u));
    return must_wait_for(u, files) ? UPDATE_WAITS : outcome_of(write_drafts(u));
}

/* Adds to `remarks` what changed, or why nothing did. */
static UpdateOutcome update_test(Updates *updates, Worker *worker, const Test *test, Buf *remarks)
{
    const FormatRun *formats = &updates->run->formats;
    Update u = {updates, test, &worker->arena, .remarks = remarks};
    rerun_open(&u.rerun, worker, formats->exec, formats->scratch);
    UpdateOutcome outcome = update(&u);
    review_add_changes(remarks, &u.rerun.trial);
    vec_each (draft, &u.rerun.trial.drafts)
        if (draft->is_applied && updates->is_serial)
            vec_push(&worker->kept, &updates->changed_files, str_copy(&worker->kept, draft->path));
    rerun_close(&u.rerun);
    arena_reset(&worker->arena);
    return outcome;
}

static void update_each(Worker *worker, void *context)
{
    Updates *updates = context;
    for (size_t i;
         !worker_pool_is_stopping(worker->pool) && (i = updates->next++) < updates->failed.len;) {
        if (updates->is_done[i])
            continue;
        if (updates->is_serial)
            scratch_forget(updates->run->formats.scratch);
        const Test *test = updates->failed.items[i];
        Buf remarks = buf_new(&worker->kept);
        UpdateOutcome outcome = update_test(updates, worker, test, &remarks);
        if (outcome == UPDATE_WAITS)
            continue;
        updates->is_done[i] = true;
        ResultEntry *entry = &updates->run->table.entries[test->index];
        if (outcome == UPDATE_PASSES) {
            entry->result.code = CODE_PASS;
            entry->result.explanation = NULL;
            entry->result.cause = (Cause){0};
            entry->result.log = (Str){0};
            entry->failures = 0;
        }
        entry->result.remarks = buf_str(&remarks);
        display_update(updates->review.display, &entry->result);
    }
}

void update_failures(Run *run, UpdateMode mode, Display *display)
{
    if (mode == UPDATE_OFF || run->failures == 0)
        return;
    WorkerPool *pool = &run->session->pool;
    bool has_reached_limit = pool->stop == STOP_MAX_FAILURES;
    if (has_reached_limit)
        worker_pool_restart(pool);
    Updates updates = {run, mode, {display}};
    vec_each (test, &run->chosen)
        if (run->table.entries[(*test)->index].result.code == CODE_FAIL &&
            (*test)->config->format == FORMAT_SHELL)
            vec_push(&run->arena, &updates.failed, *test);
    select_order(&updates.failed, ORDER_LEXICAL);
    updates.is_done = NEW_ARRAY(&run->arena, bool, updates.failed.len);
    uint32_t workers = (uint32_t)MIN_OF(run->formats.workers, updates.failed.len);
    if (mode != UPDATE_REVIEW && workers > 1) {
        scratch_forget(run->formats.scratch);
        worker_pool_run(pool, workers, update_each, &updates);
    }
    updates.is_serial = true;
    updates.next = 0;
    worker_pool_run(pool, 1, update_each, &updates);
    if (has_reached_limit)
        worker_pool_stop(pool, STOP_MAX_FAILURES);
}
