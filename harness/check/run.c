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

/* As much of an event as it takes to go on; most are never recorded. */
typedef struct {
    const CheckDirective *directive;
    CheckOutcome outcome;
    uint32_t round;
    Str searched, match, overlapped;
} Search;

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

static bool is_recorded(const Run *run, const Search *search)
{
    if (search->outcome >= EVENT_NOT_FOUND || run->request.recording == RECORD_EVERYTHING)
        return true;
    Str part = run->request.of_interest;
    if (part.ptr && search->directive->kind != CHECK_LABEL &&
        (str_end(search->match) < part.ptr || str_end(search->match) > str_end(part)))
        return false;
    return run->request.recording == RECORD_MATCHES && search->outcome == EVENT_MATCHED &&
           search->directive->kind != CHECK_END;
}

static void add_event(Run *run, const Search *search)
{
    if (cancel_is_raised(run->request.cancel))
        return;
    if (run->searcher.is_undecided && !check_first_failure(run->result))
        run->result->undecided = search->directive;
    vec_push(run->arena, &run->result->events,
             (CheckEvent){search->directive, search->outcome, search->round, search->searched,
                          search->match, .overlapped = search->overlapped});
    searcher_describe(&run->searcher, vec_last(&run->result->events));
}

/* Must come before the next search. Returns whether the outcome is no failure. */
static inline bool record(Run *run, const Search *search)
{
    if (is_recorded(run, search))
        add_event(run, search);
    return search->outcome < EVENT_NOT_FOUND;
}

static inline void look_for(Run *run, const CheckDirective *directive, Str region, Search *search)
{
    *search = (Search){directive, EVENT_INVALID, .round = 1, .searched = region};
    if (cancel_is_raised(run->request.cancel))
        return;
    search->outcome = searcher_find(&run->searcher, directive, region, &search->match);
    if (search->outcome == EVENT_MATCHED && directive->has_definitions)
        searcher_define(&run->searcher, directive);
}

static bool check_each_not(Run *run, Directives nots, Str region)
{
    bool holds = true;
    for (const CheckDirective *directive = nots.first; directive != nots.end; directive++) {
        Search search;
        look_for(run, directive, region, &search);
        if (search.outcome != EVENT_INVALID)
            search.outcome = search.outcome == EVENT_MATCHED ? EVENT_EXCLUDED : EVENT_ABSENT;
        holds &= record(run, &search);
    }
    return holds;
}

static Directives all_of(const CheckDirectives *list)
{
    return (Directives){list->items, list->len ? list->items + list->len : list->items};
}

static inline bool check_nots(Run *run, PendingNots nots, Str region)
{
    if (!nots.has_implicit && nots.written.first == nots.written.end)
        return true;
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
    Search search;
    look_for(run, directive, str_skip(group->region, resumption ? *resumption : 0), &search);
    while (search.outcome == EVENT_MATCHED) {
        if (resumption)
            *resumption = (uint64_t)(search.searched.ptr - group->region.ptr);
        Str overlapped = search.overlapped = claims_find_overlap(&group->claims, search.match);
        if (!overlapped.ptr) {
            claim(run, group, search.match);
            break;
        }
        /* A later claim could come between the two starts, and be the one that is overlapped. */
        if (search.match.ptr < overlapped.ptr)
            resumption = NULL;
        search.outcome = EVENT_DISCARDED;
        record(run, &search);
        look_for(run, directive, from(str_end(overlapped), group->region), &search);
    }
    return record(run, &search);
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
    return (kind != CHECK_NEXT && kind != CHECK_EMPTY) || str_is(skipped, "\n") ||
           str_is(skipped, "\n ") || (breaks_skip(&skipped) && !breaks_skip(&skipped));
}

/* Finds all rounds of a directive, and moves the region past them. `*start` is the first one's. */
static bool check_in_order(Run *run, const CheckDirective *directive, Str *region,
                           const char **start)
{
    for (uint32_t round = 1; round <= directive->count; round++) {
        Search search;
        look_for(run, directive, *region, &search);
        search.round = round;
        if (search.outcome == EVENT_MATCHED &&
            !is_on_right_line(directive->kind, str_between(region->ptr, search.match.ptr)))
            search.outcome = EVENT_WRONG_LINE;
        if (!record(run, &search))
            return false;
        *start = round == 1 ? search.match.ptr : *start;
        bool is_stationary = str_end(search.match) == region->ptr && !directive->has_uses;
        if (is_stationary &&
            (run->request.recording == RECORD_FAILURES || run->request.of_interest.ptr))
            break;
        *region = from(str_end(search.match), *region);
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
