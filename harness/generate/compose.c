#include "harness/generate/compose.h"

#include "base/path.h"
#include "harness/generate/mark.h"
#include "harness/generate/placement.h"
#include "harness/generate/tool_output.h"

typedef struct {
    const CommandRecord *record;
    const CheckReport *report;
    StrList prefixes;
    Sections sections;
    bool is_by_hand;
} CheckCall;

typedef struct {
    Arena *arena;
    const Attempt *attempt;
    Composition *composition;
    Mark mark;
    VEC(CheckCall) calls;
    CheckHeads heads;  /* Of all the calls' prefixes. */
    StrList generated; /* The prefixes whose checks are written. */
} Composer;

static size_t run_line_of(const CommandRecord *record)
{
    return record && record->line ? record->line->line : 0;
}

static bool refuse(const Composer *c, size_t line, Str reason)
{
    c->composition->refusal = reason;
    c->composition->refused_line = line;
    return false;
}

static bool find_calls(Composer *c)
{
    Escapes escapes = tool_output_escapes(c->arena, c->attempt);
    StrList prefixes = {0};
    vec_each (record, &c->attempt->shell.commands) {
        if (!tool_output_checks_the_test(c->arena, c->attempt, record))
            continue;
        const CheckReport *report = record->notes.check;
        const CheckOptions *options = &report->arguments.options;
        Str objection = tool_output_objection(c->arena, c->attempt, record);
        if (objection.len > 0)
            return refuse(c, run_line_of(record), objection);
        if (report->original_input.len == 0 && !report->arguments.allow_empty)
            return refuse(c, run_line_of(record), STR("nothing was printed for FileCheck to read"));
        CheckCall call = {record, report, check_prefixes(options),
                          sections_write(c->arena, &c->attempt->test->config->generate, options,
                                         &escapes, report->original_input)};
        vec_push(c->arena, &c->calls, call);
        vec_each (prefix, &call.prefixes)
            if (!strlist_contains(prefixes, *prefix))
                vec_push(c->arena, &prefixes, *prefix);
    }
    if (c->calls.len == 0)
        return refuse(c, 0, STR("no RUN line has FileCheck take its checks from the test itself"));
    c->heads = old_checks_find(c->arena, c->attempt->source.text, prefixes,
                               c->calls.items[0].report->arguments.options.comment_prefixes);
    return true;
}

typedef struct {
    size_t positive, labels;
} HeadCount;

static HeadCount count_heads(const Composer *c, StrList prefixes)
{
    HeadCount count = {0};
    vec_each (head, &c->heads)
        if (head->kind != CHECK_NOT && strlist_contains(prefixes, head->prefix)) {
            count.positive++;
            count.labels += head->kind == CHECK_LABEL;
        }
    return count;
}

/* Under relit's mark, whatever it does not list. Without a mark, checks that hold and that leave
 * out no function. */
static bool is_by_hand(const Composer *c, const CheckCall *call)
{
    HeadCount count = count_heads(c, call->prefixes);
    if (count.positive == 0 || c->mark.script.len > 0)
        return false;
    vec_each (prefix, &call->prefixes)
        if (strlist_contains(c->mark.prefixes, *prefix))
            return false;
    size_t functions = 0;
    vec_each (section, &call->sections)
        functions += section->kind == SECTION_FUNCTION;
    return c->mark.prefixes.len > 0 || ((count.labels == 0 || count.labels >= functions) &&
                                        old_checks_hold(c->arena, call->report));
}

static bool is_free(const Composer *c, Str prefix)
{
    vec_each (call, &c->calls)
        if (call->is_by_hand && strlist_contains(call->prefixes, prefix))
            return false;
    return c->mark.prefixes.len == 0 || strlist_contains(c->mark.prefixes, prefix) ||
           count_heads(c, (StrList){&prefix, 1}).positive == 0;
}

/* If every call of an unmarked test has checks that hold, then those are what the user wants
 * written anew. */
static void choose_prefixes(Composer *c)
{
    bool is_all_by_hand = c->mark.prefixes.len == 0;
    vec_each (call, &c->calls)
        is_all_by_hand &= call->is_by_hand = is_by_hand(c, call);
    vec_each (call, &c->calls)
        call->is_by_hand &= !is_all_by_hand;
    vec_each (call, &c->calls)
        vec_each (prefix, &call->prefixes)
            if (!strlist_contains(c->generated, *prefix) && is_free(c, *prefix))
                vec_push(c->arena, &c->generated, *prefix);
}

static bool list_outputs(const Composer *c, CheckedOutputs *outputs)
{
    vec_each (call, &c->calls) {
        if (call->is_by_hand)
            continue;
        CheckedOutput output = {run_line_of(call->record), .sections = call->sections};
        vec_each (prefix, &call->prefixes)
            if (strlist_contains(c->generated, *prefix))
                vec_push(c->arena, &output.prefixes, *prefix);
        if (output.prefixes.len == 0)
            return refuse(c, output.run_line,
                          STR("every prefix of this line is shared with hand-written checks"));
        Str blinded = old_checks_blinded_not(c->arena, call->report, call->sections);
        if (blinded.len > 0)
            return refuse(c, output.run_line,
                          str_format(c->arena,
                                     "the checks would have to accept '%.*s', which a NOT forbids",
                                     STR_ARG(blinded)));
        vec_push(c->arena, outputs, output);
    }
    return outputs->len > 0 || refuse(c, 0, STR("no RUN line has a prefix that the mark lists"));
}

static bool had_checks(const Composer *c, const Section *section, StrList prefixes)
{
    StrMap index = old_checks_index(c->arena, &section, 1);
    vec_each (head, &c->heads)
        if (head->kind == CHECK_LABEL && strlist_contains(prefixes, head->prefix) &&
            old_checks_labelled(&index, str_trim(head->rest)))
            return true;
    return false;
}

static bool gets_checks(SharedSections sections, const CheckedOutput *output)
{
    vec_each (section, &sections)
        vec_each (variant, &section->variants)
            if (strlist_contains(output->prefixes, variant->prefix))
                return true;
    return false;
}

/* A function that RUN lines disagree about goes unchecked only if it has been so far. */
static bool note_gaps(const Composer *c, SharedSections sections)
{
    vec_each (shared, &sections) {
        const Section *section = shared->section;
        if (!shared->unchecked || section->kind == SECTION_DEFINITIONS)
            continue;
        size_t line = shared->unchecked->run_line, other = shared->rival->run_line;
        Str subject = section->name.len > 0
                          ? str_format(c->arena, " about '%.*s'", STR_ARG(section->name))
                          : STR("");
        Str gap = str_format(c->arena,
                             "the RUN lines %zu and %zu share their prefixes, but their outputs "
                             "disagree%s; give each its own",
                             MIN_OF(line, other), MAX_OF(line, other), subject.ptr);
        if (section->kind == SECTION_TEXT || !gets_checks(sections, shared->unchecked) ||
            had_checks(c, section, shared->unchecked->prefixes))
            return refuse(c, line, gap);
        vec_push(c->arena, &c->composition->gaps, gap);
    }
    return true;
}

bool compose_test(Arena *arena, const Attempt *attempt, Composition *composition)
{
    *composition = (Composition){0};
    Composer c = {arena, attempt, composition, mark_find(arena, attempt->source.text)};
    if (attempt->code != CODE_PASS || attempt->shell.used_bash) {
        Str objection = tool_output_objection(arena, attempt, NULL);
        return refuse(&c, attempt->shell.line ? attempt->shell.line->line : 0,
                      objection.len > 0 ? objection : STR("the line could not be run"));
    }
    CheckedOutputs outputs = {0};
    if (!find_calls(&c))
        return false;
    choose_prefixes(&c);
    if (!list_outputs(&c, &outputs))
        return false;
    PlacementJob job = {&attempt->source, &attempt->test->config->generate, c.generated,
                        .sections = sharing_decide(arena, outputs)};
    if (!note_gaps(&c, job.sections))
        return false;
    vec_each (head, &c.heads)
        if (strlist_contains(c.generated, head->prefix))
            vec_push(arena, &job.old, *head);
    composition->text = placement_apply(arena, &job);
    return true;
}
