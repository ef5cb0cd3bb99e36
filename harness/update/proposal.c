#include "harness/update/proposal.h"

#include "base/path.h"
#include "harness/builtins/filecheck.h"
#include "harness/update/repair.h"

typedef struct {
    Arena *arena;
    const OriginSearch *search;
    const Attempt *attempt;
    Proposal *proposal;
} Proposer;

static bool refuse(const Proposer *p, Str reason)
{
    p->proposal->refusal = reason;
    return false;
}

static bool refuse_command(const Proposer *p, const CommandRecord *record, const char *what)
{
    Str name = record->args.len ? path_name(record->args.items[0]) : STR("a command");
    return refuse(p, str_format(p->arena, "%.*s %s", STR_ARG(name), what));
}

/* A failure that `not` asks for is part of the test; one that `;`, `||` or the lack of pipefail
 * hides is not. What a crash leaves is no output to keep, even if the crash is expected. */
static bool check_commands(const Proposer *p, const CommandRecord *checker)
{
    vec_each (record, &p->attempt->shell.commands) {
        bool may_feed = record->pipeline_start == checker->pipeline_start ||
                        record->files[1].path.len > 0 || record->files[2].path.len > 0;
        if (record->signal && (record->status != 0 || may_feed))
            return refuse_command(p, record, "crashed, so its output is not accepted");
        if (record != checker && record->status != 0)
            return refuse_command(p, record, "failed, so its output is not accepted");
    }
    if (checker->negated || !(checker->notes.check || checker->notes.diff))
        return refuse_command(
            p, checker,
            "failed, and only the mismatches of relit's FileCheck and diff are updated");
    return true;
}

static bool propose(const Proposer *p, Str wanted)
{
    Proposal *proposal = p->proposal;
    proposal->text = origin_text_with(p->arena, &proposal->origin, wanted);
    proposal->refusal = origin_objection(p->arena, p->attempt, &proposal->origin, wanted);
    return proposal->refusal.len == 0;
}

static StrList local_folders(const Proposer *p)
{
    const Attempt *attempt = p->attempt;
    const Suite *suite = attempt->test->config->suite;
    Str all[] = {attempt->output_folder, attempt->exec_folder, path_folder(attempt->test->file),
                 suite->exec_root, suite->source_root};
    StrList folders = {0};
    strlist_append(p->arena, &folders, (StrList){all, COUNT_OF(all)});
    return folders;
}

Str proposal_check_path(Arena *arena, const CommandRecord *record)
{
    return path_resolve(arena, record->cwd, record->notes.check->arguments.check_path);
}

static bool propose_checks(const Proposer *p, const Cancel *cancel)
{
    Proposal *proposal = p->proposal;
    const CheckReport *report = proposal->checker->notes.check;
    if (!report->result || report->result->verdict != CHECK_FAILED)
        return refuse(p, report->file->state == CHECK_FILE_OK ? STR("FileCheck had no input")
                                                              : STR("the check file is malformed"));
    Origin *origin = &proposal->origin;
    if (!origin_find(p->arena, p->search, proposal_check_path(p->arena, proposal->checker),
                     report->file->source.text, origin))
        return refuse(p, STR("the check file is made by the test, or lies outside the suite"));
    if (str_eq(report->original_input, report->file->source.text))
        return refuse(p, STR("the check file is also the input"));
    RepairJob job = {report->file, report->result->input, report->original_input, local_folders(p),
                     cancel};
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
               ? origin_for_missing(p->arena, p->search, p->proposal->checker, side->path, origin)
               : origin_find(p->arena, p->search, side->path, side->text, origin);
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
    return propose(p, ignores_line_ends(proposal->checker)
                          ? with_line_ends_of(p->arena, expected->text, actual->text)
                          : actual->text);
}

bool proposal_make(Arena *arena, const OriginSearch *search, const Cancel *cancel,
                   Proposal *proposal)
{
    const ShellResult *shell = &search->attempt->shell;
    *proposal = (Proposal){shell->decisive};
    Proposer p = {arena, search, search->attempt, proposal};
    Str message = shell->message;
    if (!shell->decisive || message.len > 0)
        return refuse(&p, message.len ? str_take_line(&message) : STR("the line could not be run"));
    if (!check_commands(&p, shell->decisive))
        return false;
    return shell->decisive->notes.check ? propose_checks(&p, cancel) : propose_contents(&p);
}
