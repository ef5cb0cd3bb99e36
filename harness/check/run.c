#include "harness/check/run.h"

#include "harness/check/breaks.h"
#include "harness/check/claims.h"
#include "harness/check/search.h"

typedef struct {
    Arena *arena;
    const CheckFile *file;
    CheckRequest request;
    CheckResult *result;
    Searcher searcher;
    Arena group_arena; /* For one DAG group. */
} Run;

/* The directives from `first` up to `end`. */
typedef struct {
    const CheckDirective *first, *end;
} Directives;

/* NOTs that wait for the next match to bound their region. */
typedef struct {
    bool has_implicit;
    Directives written;
} PendingNots;

typedef struct {
    Str region;
    Claims claims;
    Str extent; /* From the first start to the last end; `ptr` is NULL while there is none. */
    /* For a pattern, the offset from which its next copy may start to search: all earlier matches
     * would be discarded again in just the same way. One map for each value of `is_literal`. */
    StrMap resumptions[2];
} DagGroup;

static bool is_recorded(const Run *run, const CheckEvent *event)
{
    if (check_event_is_failure(event) || run->request.recording == RECORD_EVERYTHING)
        return true;
    return run->request.recording == RECORD_MATCHES && event->outcome == EVENT_MATCHED &&
           event->directive->kind != CHECK_END;
}

/* Must come before the next search. Returns whether the event is no failure. */
static inline bool record(Run *run, CheckEvent *event)
{
    if (is_recorded(run, event) && !cancel_is_raised(run->request.cancel)) {
        searcher_describe(&run->searcher, event);
        vec_push(run->arena, &run->result->events, *event);
    }
    return !check_event_is_failure(event);
}

static inline void search(Run *run, const CheckDirective *directive, Str region, CheckEvent *event)
{
    *event = (CheckEvent){directive, EVENT_INVALID, .round = 1, .searched = region};
    if (cancel_is_raised(run->request.cancel))
        return;
    event->outcome = searcher_find(&run->searcher, directive, region, &event->match);
    if (event->outcome == EVENT_MATCHED)
        searcher_define(&run->searcher, directive);
}

static bool check_each_not(Run *run, Directives nots, Str region)
{
    bool holds = true;
    for (const CheckDirective *directive = nots.first; directive != nots.end; directive++) {
        CheckEvent event;
        search(run, directive, region, &event);
        if (event.outcome != EVENT_INVALID)
            event.outcome = event.outcome == EVENT_MATCHED ? EVENT_EXCLUDED : EVENT_ABSENT;
        holds &= record(run, &event);
    }
    return holds;
}

static Directives all_of(const CheckDirectives *list)
{
    return (Directives){list->items, list->len ? list->items + list->len : list->items};
}

static bool check_nots(Run *run, PendingNots nots, Str region)
{
    bool holds =
        !nots.has_implicit || check_each_not(run, all_of(&run->file->implicit_nots), region);
    return check_each_not(run, nots.written, region) && holds;
}

static Str from(const char *start, Str region)
{
    return str_between(start, str_end(region));
}

/* NULL if the pattern's searches cannot be skipped. */
static uint64_t *resumption_of(Run *run, DagGroup *group, const CheckDirective *directive)
{
    if (directive->has_uses || run->request.recording == RECORD_EVERYTHING)
        return NULL;
    return &strmap_insert(&run->group_arena, &group->resumptions[directive->is_literal],
                          directive->text, NULL)
                ->number;
}

static void claim(Run *run, DagGroup *group, Str match)
{
    if (!run->file->options.allow_dag_overlap)
        claims_add(&run->group_arena, &group->claims, match);
    Str extent = group->extent.ptr ? group->extent : match;
    group->extent =
        str_between(MIN_OF(extent.ptr, match.ptr), MAX_OF(str_end(extent), str_end(match)));
}

static bool check_dag_member(Run *run, DagGroup *group, const CheckDirective *directive)
{
    uint64_t *resumption = resumption_of(run, group, directive);
    CheckEvent event;
    search(run, directive, str_skip(group->region, resumption ? *resumption : 0), &event);
    while (event.outcome == EVENT_MATCHED) {
        if (resumption)
            *resumption = (uint64_t)(event.searched.ptr - group->region.ptr);
        Str overlapped = event.overlapped = claims_find_overlap(&group->claims, event.match);
        if (!overlapped.ptr) {
            claim(run, group, event.match);
            break;
        }
        /* A later claim could come between the two starts, and be the one that is overlapped. */
        if (event.match.ptr < overlapped.ptr)
            resumption = NULL;
        event.outcome = EVENT_DISCARDED;
        record(run, &event);
        search(run, directive, from(str_end(overlapped), group->region), &event);
    }
    return record(run, &event);
}

/* Takes the directives of this kind from the front. */
static Directives take_kind(Directives *rest, CheckKind kind)
{
    const CheckDirective *first = rest->first;
    while (rest->first != rest->end && rest->first->kind == kind)
        rest->first++;
    return (Directives){first, rest->first};
}

static bool check_dag_group(Run *run, Directives members, PendingNots nots, Str *region)
{
    DagGroup group = {.region = *region};
    arena_reset(&run->group_arena);
    for (const CheckDirective *member = members.first; member != members.end; member++)
        if (!check_dag_member(run, &group, member))
            return false;
    *region = from(str_end(group.extent), *region);
    return check_nots(run, nots, str_between(group.region.ptr, group.extent.ptr));
}

static bool is_on_right_line(CheckKind kind, Str skipped)
{
    if (kind == CHECK_SAME)
        return !breaks_skip(&skipped);
    return (kind != CHECK_NEXT && kind != CHECK_EMPTY) ||
           (breaks_skip(&skipped) && !breaks_skip(&skipped));
}

/* Finds all rounds of a directive, and moves the region past them. `*start` is the first one's. */
static bool check_in_order(Run *run, const CheckDirective *directive, Str *region,
                           const char **start)
{
    for (uint32_t round = 1; round <= directive->count; round++) {
        CheckEvent event;
        search(run, directive, *region, &event);
        event.round = round;
        if (event.outcome == EVENT_MATCHED &&
            !is_on_right_line(directive->kind, str_between(region->ptr, event.match.ptr)))
            event.outcome = EVENT_WRONG_LINE;
        if (!record(run, &event))
            return false;
        *start = round == 1 ? event.match.ptr : *start;
        bool is_stationary = str_end(event.match) == region->ptr && !directive->has_uses;
        if (is_stationary && run->request.recording == RECORD_FAILURES)
            break;
        *region = from(str_end(event.match), *region);
    }
    return true;
}

/* Checks the DAGs and NOTs at the front, and then the directive that follows them. */
static bool check_step(Run *run, Directives *rest, Str *region)
{
    PendingNots nots = {run->file->implicit_nots.len > 0, take_kind(rest, CHECK_NOT)};
    while (rest->first != rest->end && rest->first->kind == CHECK_DAG) {
        if (!check_dag_group(run, take_kind(rest, CHECK_DAG), nots, region))
            return false;
        nots = (PendingNots){false, take_kind(rest, CHECK_NOT)};
    }
    const CheckDirective *directive = rest->first != rest->end ? rest->first++ : &run->file->end;
    const char *before = region->ptr, *start = before;
    return check_in_order(run, directive, region, &start) &&
           check_nots(run, nots, str_between(before, start));
}

/* Implicit NOTs also cover what follows the file's last match. */
static bool check_block(Run *run, Directives block, Str region, bool is_last)
{
    bool ends_in_match = true;
    while (block.first != block.end) {
        ends_in_match = block.end[-1].kind != CHECK_DAG && block.end[-1].kind != CHECK_NOT;
        if (!check_step(run, &block, &region))
            return false;
    }
    bool has_tail = is_last && ends_in_match && run->file->implicit_nots.len > 0;
    return !has_tail || check_step(run, &block, &region);
}

static const CheckDirective *find_label(Directives rest)
{
    for (; rest.first != rest.end; rest.first++)
        if (rest.first->kind == CHECK_LABEL)
            return rest.first;
    return NULL;
}

static bool check_blocks(Run *run, Str input)
{
    Directives rest = all_of(&run->file->directives);
    bool holds = true;
    for (bool is_first = true; holds || !run->request.stop_at_failure; is_first = false) {
        const CheckDirective *label = find_label(rest);
        Directives block = {rest.first, label ? label + 1 : rest.end};
        Str region = input;
        const char *label_start = NULL;
        if (label && !check_in_order(run, label, &input, &label_start))
            return false;
        if (label)
            region.len -= input.len;
        if (!is_first && run->file->options.enable_var_scope)
            bindings_leave_scope(run->result->bindings);
        holds &= check_block(run, block, region, !label);
        if (!label)
            break;
        rest.first = block.end;
    }
    return holds;
}

const CheckResult *check_run(Arena *arena, const CheckFile *file, Str input, CheckRequest request)
{
    CheckResult *result = NEW(arena, CheckResult);
    input = input.ptr ? input : STR("");
    *result = (CheckResult){.file = file, .input = input, .bindings = bindings_new(arena, file)};
    Run run = {arena, file, request, result,
               searcher_new(arena, file, result->bindings, input, request.cancel)};
    bool holds = check_blocks(&run, input);
    result->verdict = cancel_is_raised(request.cancel) ? CHECK_CANCELLED
                      : holds                          ? CHECK_PASSED
                                                       : CHECK_FAILED;
    searcher_release(&run.searcher);
    arena_free(&run.group_arena);
    return result;
}

const CheckEvent *check_first_failure(const CheckResult *result)
{
    vec_each (event, &result->events)
        if (check_event_is_failure(event))
            return event;
    return NULL;
}

CheckEvent check_try(Arena *arena, const CheckResult *result, const CheckDirective *directive,
                     Str text, bool define)
{
    text = text.ptr ? text : STR("");
    Searcher searcher = searcher_new(arena, result->file, result->bindings, text, NULL);
    CheckEvent event = {.directive = directive, .round = 1, .searched = text};
    event.outcome = searcher_find(&searcher, directive, text, &event.match);
    searcher_describe(&searcher, &event);
    if (define && event.outcome == EVENT_MATCHED)
        searcher_define(&searcher, directive);
    searcher_release(&searcher);
    return event;
}
