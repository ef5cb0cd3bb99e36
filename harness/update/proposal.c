#include "harness/update/proposal.h"

#include "base/path.h"
#include "harness/builtins/filecheck.h"
#include "harness/generate/mark.h"
#include "harness/generate/tool_output.h"
#include "harness/update/repair.h"

typedef struct {
    Arena *arena;
    const Rerun *rerun;
    const Attempt *attempt;
    Proposal *proposal;
} Proposer;

static bool refuse(const Proposer *p, Str reason)
{
    p->proposal->refusal = reason;
    return false;
}

static bool propose(const Proposer *p, Str wanted)
{
    Proposal *proposal = p->proposal;
    proposal->text = origin_text_with(p->arena, &proposal->origin, wanted);
    proposal->refusal = origin_objection(p->arena, p->attempt, &proposal->origin, wanted);
    return proposal->refusal.len == 0;
}

/* With --filter, a script leaves lines out on purpose. */
static bool is_written_whole(Arena *arena, Str checks)
{
    Mark mark = mark_find(arena, checks);
    return mark.script.len > 0 && !str_contains(mark.line, STR("--filter"));
}

static bool propose_checks(const Proposer *p)
{
    Proposal *proposal = p->proposal;
    const CheckReport *report = proposal->checker->notes.check;
    if (!report->result || report->result->verdict != CHECK_FAILED)
        return refuse(p, report->file->state == CHECK_FILE_OK ? STR("FileCheck had no input")
                                                              : STR("the check file is malformed"));
    Origin *origin = &proposal->origin;
    if (!origin_find(p->arena, p->rerun,
                     tool_output_check_path(p->arena, p->attempt, proposal->checker),
                     report->file->source.text, origin))
        return refuse(p, STR("the check file is made by the test, or lies outside the suite"));
    if (str_eq(report->original_input, report->file->source.text))
        return refuse(p, STR("the check file is also the input"));
    RepairJob job = {report->file,
                     report->result->input,
                     report->original_input,
                     tool_output_escapes(p->arena, p->attempt),
                     is_written_whole(p->arena, origin->text),
                     p->attempt->test->config->generate,
                     &p->rerun->worker->cancel};
    Repair repair;
    bool holds = repair_checks(p->arena, &job, &repair);
    proposal->changed_prefixes = repair.changed_prefixes;
    if (holds)
        return propose(p, repair.text);
    proposal->text = origin_text_with(p->arena, origin, repair.text);
    if (repair.refused_line > 0)
        proposal->refused_line =
            repair.refused_line +
            str_count_byte(str_between(origin->text.ptr, origin->body.ptr), '\n') -
            str_count_byte(origin->padding, '\n');
    return refuse(p, repair.refusal);
}

/* As in `format a.c | diff a.c -`, which says that a.c must stay as it is. */
static bool is_input_too(const Proposer *p, Str path)
{
    path = path_resolve(p->arena, STR("/"), path);
    vec_each (record, &p->attempt->shell.commands) {
        if (record->notes.diff || record->notes.split)
            continue;
        StrList words = {0};
        strlist_append(p->arena, &words, strlist_skip(record->args, MIN_OF(record->args.len, 1)));
        vec_push(p->arena, &words, record->files[0].path);
        vec_each (word, &words) {
            Str value = str_skip(*word, str_find_byte(*word, '=') + 1);
            if (str_eq(path_resolve(p->arena, record->cwd, *word), path) ||
                str_eq(path_resolve(p->arena, record->cwd, value), path))
                return true;
        }
    }
    return false;
}

static bool find_side(const Proposer *p, const DiffSide *side, Origin *origin)
{
    if (side->path.len == 0)
        return false;
    return side->missing
               ? origin_for_missing(p->arena, p->rerun, p->proposal->checker, side->path, origin)
               : origin_find(p->arena, p->rerun, side->path, side->text, origin);
}

static bool ignores_line_ends(const CommandRecord *diff)
{
    vec_each (word, &diff->args)
        if (str_is(*word, "--strip-trailing-cr") ||
            (str_starts_with(*word, STR("-")) && !str_starts_with(*word, STR("--")) &&
             (str_contains(*word, STR("w")) || str_contains(*word, STR("b")))))
            return true;
    return false;
}

static Str with_line_ends_of(Arena *arena, Str model, Str text)
{
    text = str_replace(arena, text, STR("\r\n"), STR("\n"));
    return str_contains(model, STR("\r\n")) ? str_replace(arena, text, STR("\n"), STR("\r\n"))
                                            : text;
}

static bool propose_contents(const Proposer *p)
{
    Proposal *proposal = p->proposal;
    const DiffSide *sides = proposal->checker->notes.diff->sides;
    Origin origins[2];
    bool is_kept[] = {find_side(p, &sides[0], &origins[0]), find_side(p, &sides[1], &origins[1])};
    if (is_kept[0] == is_kept[1])
        return refuse(p, is_kept[0]
                             ? STR("both files of the diff are sources, so neither is an output")
                             : STR("neither file of the diff is a source of the suite"));
    const DiffSide *expected = &sides[is_kept[1]], *actual = &sides[is_kept[0]];
    proposal->origin = origins[is_kept[1]];
    proposal->expected_path = expected->path;
    if (actual->missing)
        return refuse(p, STR("the output that diff compares was not written"));
    bool is_test_itself =
        !proposal->origin.is_part &&
        str_eq(proposal->origin.path, path_real(p->arena, p->attempt->test->file));
    if (is_test_itself || is_input_too(p, expected->path))
        return refuse(p, STR("the expected file is also an input of the test"));
    if (literal_names_folder(actual->text, tool_output_escapes(p->arena, p->attempt).local_folders))
        return refuse(p, STR("the output names a folder of this checkout, so it would pass nowhere "
                             "else; filter it, or use FileCheck"));
    return propose(p, ignores_line_ends(proposal->checker)
                          ? with_line_ends_of(p->arena, expected->text, actual->text)
                          : actual->text);
}

bool proposal_make(Arena *arena, const Rerun *rerun, Proposal *proposal)
{
    const CommandRecord *checker = rerun->attempt.shell.decisive;
    *proposal = (Proposal){checker};
    Proposer p = {arena, rerun, &rerun->attempt, proposal};
    Str objection = tool_output_objection(arena, p.attempt, checker);
    if (objection.len > 0 || !checker)
        return refuse(&p, objection.len > 0 ? objection : STR("the line could not be run"));
    if (checker->negated || !(checker->notes.check || checker->notes.diff))
        return refuse(
            &p,
            str_format(
                arena,
                "%.*s failed, and only the mismatches of relit's FileCheck and diff are updated",
                STR_ARG(checker->args.len ? path_name(checker->args.items[0]) : STR("a command"))));
    return checker->notes.check ? propose_checks(&p) : propose_contents(&p);
}
