/* A test stops at its first failure, so an update goes round: run, edit for the command that
 * failed, and run again, until the test passes. */
#include "harness/update/update.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/lint/lint.h"
#include "harness/text/styled_text.h"
#include "harness/update/agreement.h"
#include "harness/update/review.h"

#include <time.h>

/* More than one, since new lines in a test move the line numbers that its tools print. */
enum { MAX_MENDS_PER_COMMAND = 3 };

/* What the updates of one run have in common. */
typedef struct {
    Run *run;
    UpdateMode mode;
    Review review;
    Worker *worker;
    StrList changed_files; /* In the worker's `kept`. */
} Updates;

typedef struct {
    Updates *updates;
    const Test *test;
    Arena *arena; /* For the whole update. */
    Arena round;  /* For one attempt. */
    Attempt attempt;
    struct timespec started;
    Journal journal;
    Mends mends;
    IdMap run_lines; /* Of each mended command, in the test as it was. */
    Buf *remarks;
} Update;

static bool prepare(Update *u, const Test *test)
{
    const FormatRun *formats = &u->updates->run->formats;
    return attempt_prepare(&u->round, formats->exec, formats->scratch, test, &u->attempt);
}

static ResultCode run(Update *u, const Test *test, bool keeps_notes)
{
    shell_result_release(&u->attempt.shell);
    arena_reset(&u->round);
    clock_gettime(CLOCK_REALTIME, &u->started);
    if (prepare(u, test))
        attempt_execute(&u->round, u->updates->worker, (AttemptMode){.keeps_notes = keeps_notes},
                        &u->attempt);
    return u->attempt.code;
}

/* The number that a line of `text` had before any edit. */
static size_t original_line(Update *u, Str path, Str old_text, Str text, size_t line)
{
    const JournalEntry *entry = journal_find(&u->journal, path);
    LineDiff diff =
        line_diff(&u->round, line_diff_split(&u->round, entry ? entry->original : old_text),
                  line_diff_split(&u->round, text));
    size_t original = line;
    vec_each (change, &diff.changes)
        if (change->start[1] < line)
            original = line > change->end[1] ? line - change->end[1] + change->end[0]
                                             : change->start[0] + 1;
    return original;
}

static size_t run_line(Update *u, const ShellLine *line)
{
    Str text = u->attempt.source.text;
    return line ? original_line(u, path_real(&u->round, u->test->file), text, text, line->line) : 0;
}

static bool give_up(Update *u, Str path, size_t line, Str reason)
{
    StyledText page = styled_new(&u->round);
    styled_add_place(&page, path, line);
    buf_add(u->remarks, str_trim_left(buf_str(&page.plain)));
    text_add_one_line(u->remarks, styled_clip(&u->round, str_trim(reason)));
    buf_add_byte(u->remarks, '\n');
    return false;
}

static bool give_up_here(Update *u, Str reason)
{
    return give_up(u, u->test->file, run_line(u, u->attempt.shell.line), reason);
}

static bool report_disagreement(Update *u, const Disagreement *disagreement)
{
    size_t lines[2];
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        size_t command = disagreement->commands[i];
        lines[i] = command < u->attempt.shell.commands.len
                       ? run_line(u, u->attempt.shell.commands.items[command].line)
                       : idmap_find(&u->run_lines, command)->number;
    }
    Str shared = disagreement->prefix.len
                     ? str_concat(&u->round, STR("the prefix "), disagreement->prefix)
                     : STR("an expected file");
    return give_up(
        u, u->test->file, lines[1],
        str_format(
            &u->round,
            "the RUN lines %zu and %zu share %.*s, but their outputs disagree; give each its own",
            lines[0], lines[1], STR_ARG(shared)));
}

static bool mend_failure(Update *u)
{
    const ShellResult *shell = &u->attempt.shell;
    if (shell->used_bash)
        return give_up(u, u->test->file, 0,
                       str_format(&u->round,
                                  "the test needs bash (%.*s), under which there is no telling "
                                  "what each command read",
                                  STR_ARG(shell->bash_reason)));
    Disagreement disagreement;
    if (agreement_is_broken(&u->round, &u->attempt, u->mends, &disagreement))
        return report_disagreement(u, &disagreement);
    Proposal proposal;
    const Origin *origin = &proposal.origin;
    if (!proposal_make(&u->round, &(OriginSearch){&u->attempt, &u->journal, u->started},
                       &u->updates->worker->cancel, &proposal))
        return proposal.refused_line ? give_up(u, origin->path,
                                               original_line(u, origin->path, origin->text,
                                                             proposal.text, proposal.refused_line),
                                               proposal.refusal)
                                     : give_up_here(u, proposal.refusal);
    Mend mend = agreement_record(u->arena, &u->attempt, &proposal);
    size_t earlier = 0;
    vec_each (each, &u->mends)
        earlier += each->command == mend.command;
    if (earlier == MAX_MENDS_PER_COMMAND)
        return give_up_here(u, STR("the output is different each time"));
    vec_push(u->arena, &u->mends, mend);
    idmap_insert(u->arena, &u->run_lines, mend.command, NULL)->number =
        run_line(u, proposal.checker->line);
    Str trouble = journal_write(&u->journal, journal_open(&u->journal, origin->path, origin->text),
                                proposal.text);
    return trouble.len == 0 || give_up_here(u, trouble);
}

static bool give_up_on_code(Update *u)
{
    if (worker_pool_is_stopping(u->updates->worker->pool))
        return give_up(u, u->test->file, 0, STR("interrupted"));
    return give_up_here(u, str_format(&u->round, "the test ends as %s when it is run again",
                                      code_name(u->attempt.code)));
}

static bool mend_until_it_passes(Update *u)
{
    while (run(u, u->test, u->mends.len > 0) == CODE_FAIL)
        if (!mend_failure(u))
            return false;
    if (u->attempt.code != CODE_PASS)
        return give_up_on_code(u);
    Disagreement disagreement;
    if (agreement_is_forced(&u->round, &u->attempt, u->mends, &disagreement))
        return report_disagreement(u, &disagreement);
    return true;
}

/* Writes each file's text from `texts`. */
static bool write_all(Update *u, StrList texts)
{
    for (size_t i = 0; i < texts.len; i++) {
        Str trouble = journal_write(&u->journal, &u->journal.entries.items[i], texts.items[i]);
        if (trouble.len > 0)
            return give_up(u, u->test->file, 0, trouble);
    }
    return true;
}

/* Restores the files, and returns what they held. */
static StrList withdraw(Update *u)
{
    StrList texts = {0};
    vec_each (entry, &u->journal.entries)
        vec_push(u->arena, &texts, entry->current);
    journal_restore(&u->journal, u->remarks);
    return texts;
}

static bool ends_as_expected(Update *u, const Test *test)
{
    ResultCode code = run(u, test, false);
    return code == (u->attempt.expected_to_fail ? CODE_FAIL : CODE_PASS);
}

static bool spare_test(Update *u, const Test *other, Str path)
{
    if (other == u->test || ends_as_expected(u, other) || !u->attempt.has_run)
        return true;
    StrList texts = withdraw(u);
    if (ends_as_expected(u, other))
        return give_up(u, path, 0,
                       str_format(&u->round, "'%.*s' shares this file, and needs it as it is",
                                  STR_ARG(other->name)));
    return worker_pool_is_stopping(u->updates->worker->pool) ? give_up_on_code(u)
                                                             : write_all(u, texts);
}

/* The other tests have had their verdicts, which an edit to a shared file must not make false. */
static bool spare_other_tests(Update *u)
{
    vec_each (entry, &u->journal.entries) {
        Tests others = tests_by_file_find(&u->updates->run->session->tests_by_file, entry->path);
        vec_each (other, &others)
            if (!spare_test(u, *other, entry->path))
                return false;
    }
    return true;
}

/* A test that passes untouched was mended along with another, or else is flaky. */
static bool explain_pass(Update *u)
{
    vec_each (path, &u->updates->changed_files) {
        Tests sharers = tests_by_file_find(&u->updates->run->session->tests_by_file, *path);
        vec_each (sharer, &sharers)
            if (*sharer == u->test)
                return !give_up(u, *path, 0, STR("updated for another test"));
    }
    return give_up(u, u->test->file, 0, STR("no expectation is stale when the test is run again"));
}

static bool satisfies_strict(Update *u)
{
    TestsByFile *strict = u->updates->run->formats.strict;
    Diag findings = diag_new(&u->round);
    return !strict || lint_test(&u->round, strict, u->test, &findings) == 0 ||
           give_up(u, u->test->file, 0,
                   STR("--strict finds a fault in the test; see 'relit lint'"));
}

/* Returns whether every change was accepted. The files wait as they were while the user reads. */
static bool review(Update *u)
{
    Updates *updates = u->updates;
    StrList texts = withdraw(u);
    bool is_whole = true;
    for (size_t i = 0; i < texts.len; i++) {
        const JournalEntry *entry = &u->journal.entries.items[i];
        Str proposed = texts.items[i];
        if (entry->original.ptr && str_eq(entry->original, proposed))
            continue;
        texts.items[i] = review_file(u->arena, &updates->review, entry, proposed);
        is_whole &= texts.items[i].ptr && str_eq(texts.items[i], proposed);
    }
    if (worker_pool_is_stopping(updates->worker->pool))
        return give_up_on_code(u);
    if (!write_all(u, texts)) {
        journal_restore(&u->journal, u->remarks);
        return false;
    }
    return is_whole || give_up(u, u->test->file, 0, STR("a change was declined"));
}

static bool update(Update *u)
{
    if (u->updates->review.standing == REVIEW_DECLINE_ALL)
        return give_up(u, u->test->file, 0, STR("the review was ended"));
    if (!satisfies_strict(u) || !mend_until_it_passes(u) || !spare_other_tests(u)) {
        journal_restore(&u->journal, u->remarks);
        return false;
    }
    if (u->mends.len == 0)
        return explain_pass(u);
    return u->updates->mode != UPDATE_REVIEW || review(u);
}

/* Returns true if the test now passes. Adds to `remarks` what changed, or why nothing did. */
static bool update_test(Updates *updates, const Test *test, Buf *remarks)
{
    Arena *arena = &updates->worker->arena, *kept = &updates->worker->kept;
    Update u = {updates, test, .arena = arena, .journal = {arena}, .remarks = remarks};
    bool passes = update(&u);
    review_add_changes(remarks, &u.journal);
    vec_each (entry, &u.journal.entries)
        if (journal_entry_is_changed(entry))
            vec_push(kept, &updates->changed_files, str_copy(kept, entry->path));
    shell_result_release(&u.attempt.shell);
    arena_free(&u.round);
    return passes;
}

static void update_each(Worker *worker, void *context)
{
    Updates *updates = context;
    updates->worker = worker;
    updates->review.cancel = &worker->cancel;
    vec_each (test, &updates->run->chosen) {
        ResultEntry *entry = &updates->run->table.entries[(*test)->index];
        if (entry->result.code != CODE_FAIL || (*test)->config->format != FORMAT_SHELL ||
            worker_pool_is_stopping(worker->pool))
            continue;
        Buf remarks = buf_new(&worker->kept);
        scratch_forget(updates->run->formats.scratch);
        if (update_test(updates, *test, &remarks)) {
            entry->result.code = CODE_PASS;
            entry->result.explanation = NULL;
            entry->result.log = (Str){0};
            entry->failures = 0;
        }
        entry->result.remarks = buf_str(&remarks);
        display_update(updates->review.display, &entry->result);
        arena_reset(&worker->arena);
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
    select_order(&run->chosen, ORDER_LEXICAL);
    worker_pool_run(pool, 1, update_each, &(Updates){run, mode, {display}});
    if (has_reached_limit)
        worker_pool_stop(pool, STOP_MAX_FAILURES);
}
