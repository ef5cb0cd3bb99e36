/* A test stops at its first failure, so this goes round: run, edit for the command that failed,
 * and run again, until the test passes. */
#include "harness/update/mending.h"

#include "harness/generate/generate.h"
#include "harness/generate/mark.h"
#include "harness/generate/remark.h"
#include "harness/update/agreement.h"

/* More than one, since new lines in a test move the line numbers that its tools print. */
enum { MAX_MENDS_PER_COMMAND = 3 };

typedef struct {
    Rerun *rerun;
    const Test *test;
    const Attempt *attempt;
    Arena *arena, *round; /* For the whole search, and for one attempt. */
    Buf *remarks;
    Mends mends;
    IdMap run_lines; /* Of each mended command, in the test as it was. */
} Mending;

static size_t run_line(const Mending *m, const ShellLine *line)
{
    return line ? remark_test_line(m->rerun, line->line) : 0;
}

static bool give_up_here(const Mending *m, Str reason)
{
    return remark_add(m->remarks, m->test->file, run_line(m, m->attempt->shell.line), reason);
}

static bool report_disagreement(const Mending *m, const Disagreement *disagreement)
{
    size_t lines[2];
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        size_t command = disagreement->commands[i];
        lines[i] = command < m->attempt->shell.commands.len
                       ? run_line(m, m->attempt->shell.commands.items[command].line)
                       : idmap_find(&m->run_lines, command)->number;
    }
    Str shared = disagreement->prefix.len
                     ? str_concat(m->round, STR("the prefix "), disagreement->prefix)
                     : STR("an expected file");
    return remark_add(
        m->remarks, m->test->file, lines[1],
        str_format(
            m->round,
            "the RUN lines %zu and %zu share %.*s, but their outputs disagree; give each its own",
            lines[0], lines[1], STR_ARG(shared)));
}

static bool report_refusal(const Mending *m, const Proposal *proposal)
{
    const Origin *origin = &proposal->origin;
    if (proposal->refused_line == 0)
        return give_up_here(m, proposal->refusal);
    return remark_add(m->remarks, origin->path,
                      remark_original_line(m->rerun, origin->path, origin->text, proposal->text,
                                           proposal->refused_line),
                      proposal->refusal);
}

static bool mend_failure(Mending *m)
{
    Disagreement disagreement;
    if (agreement_is_broken(m->round, m->attempt, m->mends, &disagreement))
        return report_disagreement(m, &disagreement);
    Proposal proposal;
    if (!proposal_make(m->round, m->rerun, &proposal))
        return report_refusal(m, &proposal);
    Mend mend = agreement_record(m->arena, m->attempt, &proposal);
    size_t earlier = 0;
    vec_each (each, &m->mends)
        earlier += each->command == mend.command;
    if (earlier == MAX_MENDS_PER_COMMAND)
        return give_up_here(m, STR("the output is different each time"));
    vec_push(m->arena, &m->mends, mend);
    idmap_insert(m->arena, &m->run_lines, mend.command, NULL)->number =
        run_line(m, proposal.checker->line);
    Str trouble =
        trial_edit(&m->rerun->trial, proposal.origin.path, proposal.origin.text, proposal.text);
    return trouble.len == 0 || give_up_here(m, trouble);
}

static bool mend_until_it_passes(Mending *m, AttemptMode mode)
{
    for (; m->attempt->code == CODE_FAIL; rerun_in_trial(m->rerun, m->test, mode))
        if (!mend_failure(m))
            return false;
    return m->attempt->code == CODE_PASS || remark_add_code(m->remarks, m->rerun);
}

/* A stale diff would keep the calls of FileCheck after it from being reached. */
static bool generate_anew(Mending *m)
{
    AttemptMode collecting = {.keeps_notes = true, .collects_check_input = true};
    rerun_in_trial(m->rerun, m->test, collecting);
    if (!mend_until_it_passes(m, collecting) ||
        generate_draft(m->rerun, m->test, m->remarks) == GENERATE_REFUSED)
        return false;
    rerun_in_trial(m->rerun, m->test, (AttemptMode){.keeps_notes = true});
    return true;
}

bool mending_find_edits(Rerun *rerun, const Test *test, Buf *remarks)
{
    Mending m = {rerun, test, &rerun->attempt, &rerun->worker->arena, &rerun->round, remarks};
    bool is_marked = mark_find(m.round, m.attempt->source.text).prefixes.len > 0;
    if ((is_marked && !generate_anew(&m)) ||
        !mend_until_it_passes(&m, (AttemptMode){.keeps_notes = true}))
        return false;
    Disagreement disagreement;
    return !agreement_is_forced(m.round, m.attempt, m.mends, &disagreement) ||
           report_disagreement(&m, &disagreement);
}
