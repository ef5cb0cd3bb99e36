#include "harness/update/repair.h"

#include "harness/update/block.h"
#include "harness/update/chain.h"
#include "harness/update/listing.h"
#include "harness/update/retarget.h"
#include "harness/update/sketch.h"

enum { DISPLACED_ROWS = 8, MAX_STEPS_IN_PLACE = 3 };

typedef struct {
    Arena *arena;
    const RepairJob *job;
    Repair *repair;
    Output output;
    size_t last_holding, steps_in_place;
} Mender;

/* The input that the last free search before the failure passed over. */
static Str passed_over(const CheckResult *result, const CheckEvent *failure)
{
    bool is_label = failure->directive->kind == CHECK_LABEL;
    Str skipped = {0};
    const CheckDirective *last = NULL;
    for (const CheckEvent *event = result->events.items; event < failure; event++) {
        CheckKind kind = event->directive->kind;
        /* A label is found once before its block, and once more at the block's end. */
        bool is_found_ahead = kind == CHECK_LABEL && event->directive != last;
        if (kind == CHECK_LABEL)
            last = event->directive;
        if (is_label ? is_found_ahead : kind == CHECK_PLAIN)
            skipped = str_between(event->searched.ptr, event->match.ptr);
        else if (!is_label && (kind == CHECK_LABEL || kind == CHECK_DAG))
            skipped.len = 0;
    }
    return skipped;
}

static bool has_rows(const CheckResult *result, const CheckDirective *first, Str text)
{
    while (text.len > 0) {
        Str rest = text;
        size_t count = 0;
        const CheckDirective *row = first;
        for (; row && row_is_chained(row) && count < DISPLACED_ROWS &&
               sketch_may_match(result, row, str_take_until(&rest, '\n'));
             count++)
            row = row_after(result->file, row);
        if (count > 0 && (count == DISPLACED_ROWS || !row || !row_is_chained(row)))
            return true;
        str_take_until(&text, '\n');
    }
    return false;
}

/* If the directive holds in what its predecessor passed over, then the order has changed or the
 * predecessor is at fault. To point it at other lines would hide either. */
static bool check_order(Rewrite *rewrite, const CheckEvent *failure)
{
    const CheckDirective *directive = failure->directive;
    Str skipped = passed_over(rewrite->result, failure);
    bool is_displaced =
        row_is_chained(directive)
            ? rewrite->changed_words > 1 && has_rows(rewrite->result, directive, skipped)
            : directive->kind != CHECK_SAME && skipped.len > 0 &&
                  check_try(rewrite->arena, rewrite->result, directive, skipped, false).outcome ==
                      EVENT_MATCHED;
    return !is_displaced ||
           rewrite_refuse(rewrite, directive,
                          STR("holds, but earlier in the input than the directive before it"));
}

static bool mend_in_place(const Mender *m, Rewrite *rewrite, const CheckEvent *failure)
{
    const CheckDirective *directive = failure->directive;
    /* An earlier step may have removed the row that defined one of this row's variables. */
    bool may_be_orphan = row_is_chained(directive) && m->repair->changed_prefixes.len > 0;
    if (failure->outcome == EVENT_INVALID && !may_be_orphan)
        return rewrite_refuse(
            rewrite, directive,
            str_concat(rewrite->arena, STR("cannot be checked: "),
                       failure->problems.len ? failure->problems.items[0].message : STR("")));
    if (row_is_chained(directive))
        return chain_mend(rewrite, failure) && check_order(rewrite, failure);
    return check_order(rewrite, failure) && retarget_mend(rewrite, failure);
}

/* Takes the copy's edits, if it has some. */
static bool adopt(Rewrite *rewrite, const Rewrite *copy, bool has_succeeded)
{
    if (has_succeeded && copy->edits.len > 0)
        *rewrite = *copy;
    return has_succeeded && copy->edits.len > 0;
}

/* Whether one changed word is all that the file needs. Rewriting its block would change more. */
static bool mend_only_word(const Mender *m, Rewrite *rewrite, const CheckEvent *failure)
{
    Block block;
    Rewrite word = *rewrite;
    if (m->repair->changed_prefixes.len > 0 || !mend_in_place(m, &word, failure) ||
        word.changed_words > 1 ||
        (block_find(&word, failure, &block) && block_has_new_part(&word, &block, failure)))
        return false;
    const CheckFile *file =
        check_parse_edited(word.arena, m->job->file, rewrite_text(word.arena, &word));
    CheckRequest request = {RECORD_FAILURES, .stop_at_failure = true};
    return file->state == CHECK_FILE_OK &&
           adopt(rewrite, &word,
                 check_run(word.arena, file, m->job->input, request)->verdict == CHECK_PASSED);
}

static bool mend_generated(Rewrite *rewrite, const CheckEvent *failure)
{
    Block block;
    Rewrite whole = *rewrite, definitions = *rewrite, lines = *rewrite;
    return adopt(rewrite, &definitions, listing_mend_definitions(&definitions, failure)) ||
           adopt(rewrite, &whole,
                 block_find(&whole, failure, &block) && block_mend(&whole, &block)) ||
           adopt(rewrite, &lines, listing_mend_lines(&lines, failure));
}

/* What a person wrote gets the smallest edit. Only where that takes more than a word is its block
 * rewritten. */
static bool mend(const Mender *m, Rewrite *rewrite, const CheckEvent *failure)
{
    const CheckDirective *directive = failure->directive;
    if (failure->outcome == EVENT_EXCLUDED)
        return rewrite_refuse(rewrite, directive,
                              STR("found what it forbids, and a NOT is never changed"));
    if (failure->round > 1)
        return rewrite_refuse(
            rewrite, directive,
            STR("is found too few times, and a lower count would be a weaker check"));
    if (directive->kind == CHECK_LABEL)
        return mend_in_place(m, rewrite, failure);
    if (rewrite->is_generated)
        return mend_only_word(m, rewrite, failure) || mend_generated(rewrite, failure) ||
               mend_in_place(m, rewrite, failure);
    Block block;
    Rewrite whole = *rewrite;
    bool has_block = block_find(rewrite, failure, &block);
    bool is_mended = mend_in_place(m, rewrite, failure);
    if (!has_block ||
        (is_mended && rewrite->changed_words <= 1 && !block_has_new_part(rewrite, &block, failure)))
        return is_mended;
    return adopt(rewrite, &whole, block_mend(&whole, &block)) || is_mended;
}

static bool refuse(const Mender *m, size_t line, Str reason)
{
    m->repair->refusal = str_copy(m->arena, reason);
    m->repair->refused_line = line;
    return false;
}

static bool has_positive_check(const CheckFile *file, Str prefix)
{
    vec_each (directive, &file->directives)
        if (directive->kind != CHECK_NOT && str_eq(directive->prefix->name, prefix))
            return true;
    return false;
}

static bool check_file(const Mender *m, const CheckFile *file)
{
    vec_each (prefix, &m->repair->changed_prefixes)
        if (!has_positive_check(file, *prefix))
            return refuse(
                m, 0,
                str_format(m->arena, "the prefix %s would be left without checks", prefix->ptr));
    return file->state == CHECK_FILE_OK ||
           refuse(m, 0,
                  str_concat(m->arena, STR("the output cannot be written as a pattern: "),
                             file->errors.len ? file->errors.items[0].message : STR("")));
}

/* A removal lets no more directives hold than before, but leaves fewer. */
static bool check_progress(Mender *m, Rewrite *rewrite, const CheckEvent *failure)
{
    const CheckResult *result = rewrite->result;
    size_t holding = result->events.len + m->job->file->directives.len -
                     MIN_OF(result->file->directives.len, m->job->file->directives.len);
    m->steps_in_place = holding > m->last_holding ? 0 : m->steps_in_place + 1;
    m->last_holding = holding;
    return m->steps_in_place <= MAX_STEPS_IN_PLACE ||
           rewrite_refuse(rewrite, failure->directive,
                          STR("still fails when its words are changed"));
}

typedef enum { STEP_EDITED, STEP_HOLDS, STEP_REFUSED } StepOutcome;

/* The new text goes to `next`, which may be emptied only after the following step. */
static StepOutcome take_step(Mender *m, Arena *scratch, Arena *next)
{
    const RepairJob *job = m->job;
    Repair *repair = m->repair;
    const CheckFile *file = check_parse_edited(scratch, job->file, repair->text);
    if (!check_file(m, file))
        return STEP_REFUSED;
    const CheckResult *result =
        check_run(scratch, file, job->input, (CheckRequest){RECORD_MATCHES, true, job->cancel});
    if (result->verdict == CHECK_CANCELLED || cancel_is_raised(job->cancel)) {
        refuse(m, 0, STR("interrupted"));
        return STEP_REFUSED;
    }
    const CheckEvent *failure = check_first_failure(result);
    if (!failure)
        return STEP_HOLDS;
    Rewrite rewrite = {scratch, result, &m->output, &job->escapes, job->is_generated};
    if (!check_progress(m, &rewrite, failure) || !mend(m, &rewrite, failure)) {
        const CheckDirective *refused = rewrite.refused;
        Str name =
            refused->line ? check_directive_name(scratch, refused) : STR("--implicit-check-not");
        refuse(m, refused->line,
               str_format(scratch, "%.*s %.*s", STR_ARG(name), STR_ARG(rewrite.refusal)));
        return STEP_REFUSED;
    }
    vec_each (prefix, &rewrite.changed_prefixes)
        if (!strlist_contains(repair->changed_prefixes, *prefix))
            vec_push(m->arena, &repair->changed_prefixes, str_copy(m->arena, *prefix));
    repair->text = rewrite_text(next, &rewrite);
    return STEP_EDITED;
}

bool repair_checks(Arena *arena, const RepairJob *job, Repair *repair)
{
    *repair = (Repair){job->file->source.text};
    Mender mender = {arena, job, repair,
                     output_open(arena, &job->settings, job->input, job->written_input,
                                 job->file->options.strict_whitespace)};
    Arena scratch = {0}, texts[2] = {0};
    StepOutcome outcome = STEP_EDITED;
    for (size_t step = 0; outcome == STEP_EDITED && step <= REPAIR_MAX_STEPS; step++) {
        arena_reset(&scratch);
        arena_reset(&texts[step % 2]);
        outcome = take_step(&mender, &scratch, &texts[step % 2]);
    }
    if (outcome == STEP_EDITED)
        refuse(&mender, 0,
               str_format(arena, "more than %d directives are stale", REPAIR_MAX_STEPS));
    repair->text = str_copy(arena, repair->text);
    output_close(&mender.output);
    arena_free(&scratch);
    arena_free(&texts[0]);
    arena_free(&texts[1]);
    return outcome == STEP_HOLDS;
}
