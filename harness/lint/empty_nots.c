/* A NOT searches only between the matches around it. That this region is empty is often just what
 * the test wants. It is a fault if the region could hold no line, or if the forbidden text is there
 * all the same, out of its reach. */
#include "base/text.h"
#include "harness/lint/passed_checks.h"

/* Words that may turn up inside a line, which a NOT before a NEXT does search. */
static const char modifiers[] = "tail musttail nsw nuw exact inbounds volatile atomic fast align";

/* How much of the output beside a NOT is searched for its text. */
enum { MAX_SEARCHED_BYTES = 64 << 10 };

typedef struct {
    Arena *arena;
    Arena scratch;
    const Attempt *attempt;
} Finder;

static Str find(Finder *f, const PassedCheck *call, const HeldDirective *held, Str text)
{
    CheckEvent event = check_try(&f->scratch, call->result, held->directive, text, false);
    return event.outcome == EVENT_MATCHED ? event.match : (Str){0};
}

/* The next pattern begins with a wildcard, so it would take in whatever came before it. */
static bool is_swallowed(Finder *f, const PassedCheck *call, const HeldDirective *held)
{
    const HeldDirective *next = held->next;
    if (!next || held->extent.len > 0 || next->directive->kind == CHECK_LABEL ||
        next->directive->kind == CHECK_EMPTY)
        return false;
    Str longer = str_concat(&f->scratch, STR("~ text ~ "), next->extent);
    return find(f, call, next, longer).ptr == longer.ptr &&
           find(f, call, held, STR("~")).ptr == NULL;
}

static bool is_before_next_line(Finder *f, const PassedCheck *call, const HeldDirective *held)
{
    const CheckDirective *own = held->directive;
    /* A NOT with a prefix of its own mirrors what another RUN line expects here. */
    if (!held->next || !held->previous || held->next->directive->kind != CHECK_NEXT ||
        held->next->directive->prefix != own->prefix)
        return false;
    /* One that repeats the match before it says "and no more of these". */
    return char_is_alpha(own->text.ptr[0]) && !text_is_among(own->text, modifiers) &&
           !find(f, call, held, passed_check_lines(call, held->previous->last_match)).ptr;
}

static bool is_checked(const PassedCheck *call, Str line)
{
    vec_each (held, &call->directives)
        if (held->last_match.ptr && held->extent.ptr <= str_end(line) &&
            str_end(held->extent) >= line.ptr)
            return true;
    return false;
}

/* For a NOT before or after all else. Text that a directive expects is not what it forbids. */
static Str find_out_of_reach(Finder *f, const PassedCheck *call, const HeldDirective *held)
{
    if ((held->previous && held->next) || !held->directive->is_fixed)
        return (Str){0};
    Str rest = held->next ? str_head(held->block, MAX_SEARCHED_BYTES)
                          : str_tail(held->block, MAX_SEARCHED_BYTES);
    Str first = find(f, call, held, rest);
    for (Str match = first; match.len > 0;
         match = find(f, call, held, str_between(str_end(match), str_end(rest))))
        if (is_checked(call, passed_check_lines(call, match)))
            return (Str){0};
    return first;
}

static bool is_in_standard_error(Finder *f, const PassedCheck *call, const HeldDirective *held)
{
    const CommandRecord *first = &f->attempt->shell.commands.items[call->record->pipeline_start];
    if (held->previous || held->next || !held->directive->is_fixed)
        return false;
    for (const CommandRecord *record = first; record < call->record; record++)
        if (find(f, call, held, record->err).len > 0)
            return true;
    return false;
}

static bool is_empty(void *context, const PassedCheck *call, const HeldDirective *held,
                     Fault *fault)
{
    Finder *f = context;
    if (held->directive->kind != CHECK_NOT || str_trim(held->extent).len > 0)
        return false;
    arena_reset(&f->scratch);
    Str missed;
    fault->rule = RULE_EMPTY_NOT;
    if (is_swallowed(f, call, held)) {
        fault->problem = STR("this searches nothing, as the pattern after it takes in any text");
        fault->fix = STR("begin the next pattern with text of its own");
    } else if ((missed = find_out_of_reach(f, call, held)).len > 0) {
        fault->problem =
            str_format(f->arena, "this searches nothing, and elsewhere the output has '%.*s'",
                       STR_ARG(str_head(str_trim(passed_check_lines(call, missed)), 80)));
        fault->fix = STR("move it to where the text would be, or forbid the text everywhere with "
                         "--implicit-check-not");
    } else if (is_in_standard_error(f, call, held)) {
        fault->problem =
            STR("this searches nothing, and the tool wrote its text to standard error");
        fault->fix = STR("write '2>&1' before the pipe");
    } else if (is_before_next_line(f, call, held)) {
        fault->problem = STR("this searches nothing, as the NEXT after it leaves room for no line");
        fault->fix = STR("move it to where the text would be, or forbid the text everywhere with "
                         "--implicit-check-not");
    }
    return fault->problem.len > 0;
}

void lint_empty_nots(PassedChecks *checks)
{
    Finder f = {checks->arena, .attempt = checks->attempt};
    passed_checks_apply(checks, is_empty, &f);
    arena_free(&f.scratch);
}
