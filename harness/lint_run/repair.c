/* All of a test's repairs are tried at once. If it then fails, each half is tried, and so on, so a
 * hundred slips with one real bug among them take about fourteen runs. */
#include "harness/lint_run/repair.h"

#include "base/path.h"
#include "harness/builtins/filecheck.h"
#include "harness/check/scan.h"
#include "harness/exec/rerun.h"
#include "harness/explain/explain.h"
#include "harness/lint/lint.h"

/* A repair can bring another slip to light, as when a RUN line comes to life with its prefix. */
enum { MAX_ROUNDS = 4 };
/* In a test that fails as it is, halving most likely ends in trying each repair in vain. */
enum { MAX_HALVED_IN_FAILING_TEST = 4 };

typedef struct {
    Finding *finding;
    bool is_in; /* Accepted, or being tried. */
} Candidate;

/* For one round. */
typedef struct {
    const LintRun *run;
    const Test *test;
    Arena *arena;
    Rerun rerun;
    VEC(Candidate) candidates; /* By file and place. */
    IdMap codes_as_written;    /* By the index of a test. */
} Repairer;

typedef enum { ON_FILES, ON_DRAFTS } RunOn;

/* The other tests that are this file, or that name it. `path` has its links followed. */
static Tests sharers_of(Arena *arena, const LintRun *run, const Test *test, Str path)
{
    const Tests *own = strmap_get(&run->tests_by_own_file, path);
    Tests lists[] = {own ? *own : (Tests){0},
                     tests_by_file_find(&run->session->tests_by_file, path)},
          others = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_each (other, &lists[i])
            if (*other != test)
                vec_push(arena, &others, *other);
    return others;
}

bool repair_is_shared(const LintRun *run, const Test *test, const Finding *finding)
{
    Arena scratch = {0};
    bool is_shared = !str_eq(finding->source.name, test->file) ||
                     sharers_of(&scratch, run, test, path_real(&scratch, test->file)).len > 0;
    arena_free(&scratch);
    return is_shared;
}

static bool is_stopping(const Repairer *r)
{
    return worker_pool_is_stopping(r->rerun.worker->pool);
}

/* With XFAIL applied. */
static ResultCode run_test(Repairer *r, const Test *test, RunOn on)
{
    ResultCode code = on == ON_DRAFTS
                          ? rerun_in_trial(&r->rerun, test, (AttemptMode){.keeps_notes = true})
                          : rerun_plainly(&r->rerun, test);
    return r->rerun.attempt.expected_to_fail ? code_when_expected_to_fail(code) : code;
}

static ResultCode code_as_written(Repairer *r, const Test *test)
{
    bool is_new;
    IdEntry *entry = idmap_insert(r->arena, &r->codes_as_written, test->index, &is_new);
    if (is_new)
        entry->number = run_test(r, test, ON_FILES);
    return (ResultCode)entry->number;
}

/* Drafts each file with the repairs that are in. */
static Str draft(Repairer *r)
{
    for (size_t i = 0; i < r->candidates.len;) {
        const Source *source = &r->candidates.items[i].finding->source;
        Arena scratch = {0};
        Buf text = buf_new(&scratch);
        const char *copied = source->text.ptr;
        for (; i < r->candidates.len &&
               str_eq(r->candidates.items[i].finding->source.name, source->name);
             i++) {
            const Repair *repair = &r->candidates.items[i].finding->repair;
            if (!r->candidates.items[i].is_in)
                continue;
            buf_add(&text, str_between(copied, repair->old.ptr));
            buf_add(&text, repair->text);
            copied = str_end(repair->old);
        }
        buf_add(&text, str_between(copied, str_end(source->text)));
        Str trouble = trial_edit(&r->rerun.trial, source->name, source->text, buf_str(&text));
        arena_free(&scratch);
        if (trouble.len > 0)
            return trouble;
    }
    return (Str){0};
}

/* A pass says nothing of a directive that no call read, as under a %if that does not hold. */
static bool was_read(const Repairer *r, const Finding *finding)
{
    Str prefix = finding->repair.prefix;
    if (prefix.len == 0)
        return true;
    vec_each (record, &r->rerun.attempt.shell.commands)
        if (record->notes.check &&
            strlist_contains(check_prefixes(&record->notes.check->arguments.options), prefix))
            return true;
    /* Another program's FileCheck sees the draft of no file but the test's. */
    if (lint_sees_all_checks(&r->rerun.attempt) || !str_eq(finding->source.name, r->test->file))
        return false;
    vec_each (line, &r->rerun.attempt.expansion.lines)
        if (str_contains(line->text, prefix))
            return true;
    return str_is(prefix, "CHECK");
}

static Str describe_failure(Repairer *r, ResultCode code)
{
    if (code != CODE_FAIL)
        return str_format(r->arena, "with this repair the test is %s here, which proves nothing",
                          code_name(code));
    Str headline =
        explain_attempt(r->arena, &r->rerun.round, &r->rerun.attempt, (Str){0})->headline;
    if (code_as_written(r, r->test) != CODE_PASS)
        return STR("the test fails with this repair, and without it too");
    return str_format(r->arena, "the slip hides a failure: %.*s", STR_ARG(headline));
}

/* Why a test that shares an edited file no longer ends as it did; empty if all do. */
static Str check_sharers(Repairer *r, RunOn on)
{
    vec_each (file, &r->rerun.trial.drafts) {
        Tests others =
            draft_is_changed(file) ? sharers_of(r->arena, r->run, r->test, file->path) : (Tests){0};
        vec_each (other, &others)
            if (!code_is_failure(code_as_written(r, *other)) &&
                code_is_failure(run_test(r, *other, on)))
                return str_format(r->arena, "'%.*s' shares this file, and fails with this repair",
                                  STR_ARG((*other)->name));
    }
    return (Str){0};
}

/* Why the repairs that are in will not do; empty if they will. */
static Str objection(Repairer *r, Candidate *first, size_t count)
{
    Str trouble = draft(r);
    if (trouble.len > 0)
        return trouble;
    ResultCode code = run_test(r, r->test, ON_DRAFTS);
    if (code != CODE_PASS)
        return describe_failure(r, code);
    for (size_t i = 0; i < count; i++)
        if (!was_read(r, first[i].finding))
            return STR("no FileCheck that relit could watch here reads this line");
    return check_sharers(r, ON_DRAFTS);
}

static void set_in(Candidate *first, size_t count, bool is_in, Str reason, Arena *arena)
{
    for (size_t i = 0; i < count; i++) {
        first[i].is_in = is_in;
        first[i].finding->note =
            is_in ? (Str){0} : str_concat(arena, STR("not repaired: "), reason);
    }
}

static void try_repairs(Repairer *r, Candidate *first, size_t count)
{
    set_in(first, count, true, (Str){0}, r->arena);
    Str reason = objection(r, first, count);
    if (reason.len == 0)
        return;
    set_in(first, count, false, reason, r->arena);
    if (count > 1 && !is_stopping(r) &&
        (count <= MAX_HALVED_IN_FAILING_TEST || code_as_written(r, r->test) == CODE_PASS)) {
        try_repairs(r, first, count / 2);
        try_repairs(r, first + count / 2, count - count / 2);
    }
}

/* A trial only predicts, so the files are put back unless a plain run agrees. */
static Str apply(Repairer *r)
{
    Str trouble = draft(r);
    if (trouble.len == 0)
        trouble = trial_apply(&r->rerun.trial);
    if (trouble.len > 0)
        return trouble;
    trouble = run_test(r, r->test, ON_FILES) == CODE_PASS
                  ? check_sharers(r, ON_FILES)
                  : STR("the test passed on a copy with this repair, but not on the file itself");
    Str stuck = trouble.len > 0 ? trial_revert(&r->rerun.trial) : (Str){0};
    return stuck.len > 0 ? str_format(r->arena, "%.*s; and %.*s", STR_ARG(trouble), STR_ARG(stuck))
                         : trouble;
}

static void choose_candidates(Repairer *r, RepairScope scope, Findings findings)
{
    vec_each (finding, &findings) {
        const Finding *last = r->candidates.len > 0 ? vec_last(&r->candidates)->finding : NULL;
        bool overlaps = last && last->source.text.ptr == finding->source.text.ptr &&
                        finding->repair.old.ptr < str_end(last->repair.old);
        if (repair_is_wanted(finding) && !overlaps &&
            (scope == REPAIR_SHARED_FILES || !repair_is_shared(r->run, r->test, finding)))
            vec_push(r->arena, &r->candidates, (Candidate){finding});
    }
}

/* Returns the findings that it repaired. */
static Findings repair_round(Repairer *r, RepairScope scope, Findings findings)
{
    Findings repaired = {0};
    choose_candidates(r, scope, findings);
    if (r->candidates.len == 0)
        return repaired;
    try_repairs(r, r->candidates.items, r->candidates.len);
    vec_each (candidate, &r->candidates)
        if (candidate->is_in)
            vec_push(r->arena, &repaired, *candidate->finding);
    Str trouble = is_stopping(r) ? STR("interrupted") : repaired.len > 0 ? apply(r) : (Str){0};
    vec_each (candidate, &r->candidates)
        if (candidate->is_in && trouble.len > 0)
            set_in(candidate, 1, false, trouble, r->arena);
    return trouble.len > 0 ? (Findings){0} : repaired;
}

void repair_test(const LintRun *run, Worker *worker, RepairScope scope, LintedTest *linted)
{
    Findings repaired = {0};
    vec_each (earlier, &linted->repaired)
        vec_push(&worker->kept, &repaired, *earlier);
    for (size_t round = 0, count = 1; count > 0; round++) {
        Repairer r = {run, linted->test, &worker->arena};
        rerun_open(&r.rerun, worker, (ExecOptions){0}, &run->session->scratch);
        Findings findings = lint_read(r.arena, &run->session->tests_by_file, r.test);
        baseline_mark(r.arena, run->baseline, r.test, findings);
        Findings made = round < MAX_ROUNDS ? repair_round(&r, scope, findings) : (Findings){0};
        count = made.len;
        findings_keep(&worker->kept, &repaired, made);
        linted->findings = (Findings){0};
        if (count == 0)
            findings_keep(&worker->kept, &linted->findings, findings);
        rerun_close(&r.rerun);
        arena_reset(&worker->arena);
    }
    findings_sort(&repaired);
    linted->repaired = repaired;
}
