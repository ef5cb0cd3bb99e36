#include "harness/lint/outcome.h"

#include "base/text.h"
#include "harness/text/github_annotation.h"
#include "harness/text/styled_text.h"

Findings *lint_outcome_new_findings(Arena *arena, const LintOutcome *outcome)
{
    Findings *lists = NEW_ARRAY(arena, Findings, outcome->tests.len);
    StrMap seen = {0};
    vec_each (linted, &outcome->tests) {
        vec_each (finding, &linted->findings) {
            bool is_first = false;
            if (!finding->is_known)
                strmap_insert(arena, &seen,
                              str_format(arena, "%zu:%zu %u %.*s %.*s", finding->place.line,
                                         finding->place.column, finding->rule,
                                         STR_ARG(finding->source.name), STR_ARG(finding->subject)),
                              &is_first);
            if (is_first)
                vec_push(arena, &lists[linted - outcome->tests.items], *finding);
        }
    }
    return lists;
}

bool lint_outcome_fails(const LintOutcome *outcome)
{
    vec_each (linted, &outcome->tests) {
        if (linted->checks == CHECKS_FAILED)
            return true;
        vec_each (finding, &linted->findings)
            if (!finding->is_known)
                return true;
    }
    return false;
}

static void add_repair(Buf *out, const StyledText *styled, const Finding *finding)
{
    text_add_one_line(out, styled_path(styled, finding->source.name));
    buf_printf(out, ":%zu:%zu: repaired: ", finding->place.line, finding->place.column);
    text_add_one_line(out, finding->problem);
    buf_printf(out, " [%s]\n", rule_name(finding->rule));
}

void lint_write_findings(Buf *out, const LintOutcome *outcome)
{
    StyledText styled = styled_new(out->arena);
    vec_each (linted, &outcome->tests)
        vec_each (finding, &linted->repaired)
            add_repair(out, &styled, finding);
    Findings *lists = lint_outcome_new_findings(out->arena, outcome);
    for (size_t i = 0; i < outcome->tests.len; i++)
        findings_print(out, lists[i]);
}

typedef struct {
    size_t findings, faulty_tests, known, repaired, repairable;
    size_t by_checks[CHECKS_FAILED + 1];
} Counts;

static Counts count(Arena *arena, const LintOutcome *outcome)
{
    Counts counts = {0};
    Findings *fresh = lint_outcome_new_findings(arena, outcome);
    vec_each (linted, &outcome->tests) {
        counts.findings += fresh->len;
        counts.faulty_tests += fresh->len > 0;
        counts.repaired += linted->repaired.len;
        counts.by_checks[linted->checks]++;
        vec_each (finding, &linted->findings)
            counts.known += finding->is_known;
        vec_each (finding, fresh)
            counts.repairable += finding->repair.old.ptr != NULL;
        fresh++;
    }
    return counts;
}

static const char *plural(size_t number)
{
    return number == 1 ? "" : "s";
}

static void add_count(Buf *out, const char *label, size_t number)
{
    if (number > 0)
        buf_printf(out, "  %s: %zu\n", label, number);
}

void lint_write_summary(Buf *out, const LintOutcome *outcome)
{
    Counts counts = count(out->arena, outcome);
    const char *adjective = counts.known > 0 ? "new " : "";
    if (counts.findings > 0 || counts.repaired > 0)
        buf_add_byte(out, '\n');
    if (counts.findings > 0)
        buf_printf(out, "%zu %sfinding%s in %zu of ", counts.findings, adjective,
                   plural(counts.findings), counts.faulty_tests);
    else
        buf_printf(out, "No %sfindings in ", adjective);
    buf_printf(out, "%zu test%s\n", outcome->tests.len, plural(outcome->tests.len));
    add_count(out, "Repaired", counts.repaired);
    add_count(out, "Slips that --fix would try", outcome->has_fixed ? 0 : counts.repairable);
    add_count(out, "Known from the baseline", counts.known);
    add_count(out, "In the baseline but gone (--write-baseline drops them)", outcome->gone);
    if (!outcome->has_run)
        return;
    add_count(out, "Only read, as they failed", counts.by_checks[CHECKS_FAILED]);
    add_count(out, "Only read, as they are flaky, unsupported or expected to fail",
              counts.by_checks[CHECKS_NOT_RUN]);
    add_count(out, "Not all examined, as bash or another program starts their FileCheck",
              counts.by_checks[CHECKS_HIDDEN]);
}

void lint_write_github(Buf *out, const LintOutcome *outcome)
{
    Arena *arena = out->arena;
    Str workspace = github_workspace(arena);
    Findings *lists = lint_outcome_new_findings(arena, outcome);
    for (size_t i = 0; i < outcome->tests.len; i++) {
        const LintedTest *linted = &outcome->tests.items[i];
        vec_each (finding, &lists[i])
            github_add_annotation(
                out, workspace,
                (GithubAnnotation){finding->source.name, finding->place.line, finding->place.column,
                                   str_format(arena, "relit lint: %s", rule_name(finding->rule)),
                                   finding_message(arena, finding)});
        if (linted->checks == CHECKS_FAILED)
            github_add_annotation(
                out, workspace,
                (GithubAnnotation){linted->test->file, .title = STR("relit lint"),
                                   .message = STR("the test failed, so it was only read")});
    }
}
