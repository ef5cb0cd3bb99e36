/* Sketches pick a few likely lines. Each is then tried for real: the best is the one after which
 * the most directives hold, and among those the one that needs the smallest edit. */
#include "harness/update/retarget.h"

#include "harness/update/chain.h"
#include "harness/update/sketch.h"

enum {
    SHORTLIST = 5,
    PINNING_ROWS = 3,
    PINNING_SCORE = 40,
    MIN_RESEMBLANCE = 40,
    COST_MARGIN = 3, /* Fits this close differ only by the chance of a shared letter. */
    NEARBY_NAME_BONUS = 12,
    NEARBY_BYTES = 400,
};

typedef struct {
    Str line;
    unsigned score;
    bool is_pinned; /* By a NEXT that holds below it, or by being the only line there is. */
} Guess;

typedef struct {
    Guess items[SHORTLIST];
    size_t len;
} Shortlist;

typedef struct {
    Str line;
    Rewrite rewrite;
    Str text; /* Of the check file after it. */
    long cost;
    size_t holding;
    bool successor_holds, is_related;
} Trial;
typedef VEC(Trial) Trials;

typedef struct {
    Rewrite *rewrite;
    const CheckEvent *failure;
    const CheckDirective *successor; /* Of the directive's row. */
    bool successor_held;             /* Somewhere in the searched range. */
    VEC(Guess) guesses;
} Search;

static void offer(Shortlist *list, Guess guess)
{
    size_t place = list->len;
    while (place > 0 && list->items[place - 1].score < guess.score)
        place--;
    if (place == SHORTLIST)
        return;
    list->len = MIN_OF(list->len + 1, SHORTLIST);
    memmove(list->items + place + 1, list->items + place, (list->len - place - 1) * sizeof guess);
    list->items[place] = guess;
}

static void add_guesses(Search *s, const Shortlist *list)
{
    for (size_t i = 0; i < list->len; i++) {
        bool is_new = true;
        vec_each (guess, &s->guesses)
            is_new &= guess->line.ptr != list->items[i].line.ptr;
        if (is_new)
            vec_push(s->rewrite->arena, &s->guesses, list->items[i]);
    }
}

static unsigned count_pinning_rows(const Search *s, Str below)
{
    const CheckResult *result = s->rewrite->result;
    unsigned count = 0;
    for (const CheckDirective *row = s->successor;
         row && chain_starts_row(row) && count < PINNING_ROWS && below.len > 0;
         row = chain_after_row(result->file, row)) {
        if (!sketch_may_match(result, row, str_take_until(&below, '\n')))
            break;
        count++;
    }
    return count;
}

/* The likeliest lines of all, and the likeliest before the successor's first match. */
static void guess_lines(Search *s)
{
    const CheckResult *result = s->rewrite->result;
    Sketch pattern = sketch_of_pattern(s->failure->directive);
    Shortlist all = {0}, near = {0};
    bool is_unordered =
        s->failure->directive->kind == CHECK_DAG && s->successor && s->successor->kind == CHECK_DAG;
    bool has_limit = s->successor && !chain_starts_row(s->successor) && !is_unordered;
    Str rest = s->failure->searched;
    bool starts_in_line = rest.ptr > result->input.ptr && rest.ptr[-1] != '\n';
    for (bool is_partial = starts_in_line; rest.len > 0; is_partial = false) {
        Str line = str_take_until(&rest, '\n');
        Sketch sketch = sketch_of_line(line);
        if (sketch.count == 0)
            continue;
        unsigned pins = count_pinning_rows(s, rest), likeness = sketch_likeness(&pattern, &sketch);
        Guess guess = {line, likeness + pins * PINNING_SCORE, pins > 0 && !is_partial};
        offer(&all, guess);
        if (s->successor_held)
            continue;
        s->successor_held = has_limit && sketch_may_match(result, s->successor, line);
        if (!s->successor_held && !is_partial)
            offer(&near, guess);
    }
    if (near.len == 1 && !is_unordered)
        near.items[0].is_pinned = true;
    add_guesses(s, &near);
    add_guesses(s, &all);
}

/* The rest of the line, and the part of it before what the next SAME matches. */
static void guess_parts_of_line(Search *s)
{
    Rewrite *rewrite = s->rewrite;
    const CheckDirective *next = s->failure->directive + 1;
    Str rest = str_head(s->failure->searched, str_find_byte(s->failure->searched, '\n'));
    bool has_next =
        next <= vec_last(&rewrite->result->file->directives) && next->kind == CHECK_SAME;
    if (has_next) {
        s->successor = next;
        CheckEvent found = check_try(rewrite->arena, rewrite->result, next, rest, false);
        s->successor_held = found.outcome == EVENT_MATCHED;
        Str gap = s->successor_held ? str_between(rest.ptr, found.match.ptr) : (Str){0};
        if (str_trim(gap).len > 0)
            vec_push(rewrite->arena, &s->guesses, (Guess){gap, .is_pinned = true});
    }
    if (str_trim(rest).len > 0)
        vec_push(rewrite->arena, &s->guesses, (Guess){rest, .is_pinned = !has_next});
}

/* Without its NOTs: a line is not the right one for keeping clear of a NOT that should fail. */
static const CheckFile *without_nots(Arena *arena, const CheckFile *file)
{
    CheckFile *copy = NEW(arena, CheckFile);
    *copy = *file;
    copy->directives = copy->implicit_nots = (CheckDirectives){0};
    vec_each (directive, &file->directives)
        if (directive->kind != CHECK_NOT)
            vec_push(arena, &copy->directives, *directive);
    return copy;
}

static void run_trial(const Search *s, Trial *trial)
{
    const CheckResult *before = s->rewrite->result;
    Arena arena = {0};
    const CheckFile *file = check_parse(&arena, (Source){before->file->source.name, trial->text},
                                        &before->file->options);
    if (file->state == CHECK_FILE_OK) {
        const CheckResult *result = check_run(&arena, without_nots(&arena, file), before->input,
                                              (CheckRequest){RECORD_MATCHES});
        trial->successor_holds = true;
        vec_each (event, &result->events) {
            bool has_failed = check_event_is_failure(event);
            trial->holding += !has_failed;
            if (has_failed && s->successor && event->directive->line == s->successor->line)
                trial->successor_holds = false;
        }
    }
    arena_free(&arena);
}

static bool is_word_char(char c)
{
    return char_is_alnum(c) || c == '_';
}

/* A label's name is mostly that of the function that is defined beside it. */
static bool is_named_nearby(const Search *s, const Fit *fit)
{
    Str source = s->rewrite->result->file->source.text;
    size_t at = (size_t)(s->failure->directive->written.ptr - source.ptr);
    Str rest = str_slice(source, at - MIN_OF(at, NEARBY_BYTES), at + NEARBY_BYTES);
    for (; fit->differences.len == 1 && rest.len > 0; rest = str_skip(rest, 1)) {
        Str word = str_take_while(&rest, is_word_char);
        if (word.len > 0 && str_eq(word, fit->differences.items[0].line) &&
            str_starts_with(rest, STR("(")))
            return true;
    }
    return false;
}

static int by_place(const void *a, const void *b)
{
    return ORDER_OF(((const Trial *)a)->line.ptr, ((const Trial *)b)->line.ptr);
}

/* In the input's order. A line with nothing in common is the last resort. */
static Trials most_plausible(Trials trials)
{
    size_t related = 0;
    for (size_t i = 0; i < trials.len; i++)
        if (trials.items[i].is_related)
            trials.items[related++] = trials.items[i];
    if (related > 0)
        trials.len = related;
    vec_sort(&trials, by_place);
    return trials;
}

/* Leaves in the search's rewrite why the likeliest line that could not be used was refused. */
static Trials try_guesses(Search *s)
{
    Rewrite *rewrite = s->rewrite, blank = *rewrite;
    const CheckDirective *directive = s->failure->directive;
    Trials trials = {0};
    vec_each (guess, &s->guesses) {
        Fit fit = fit_pattern(rewrite->arena, rewrite->result, directive, guess->line);
        if (!fit.exists || (!guess->is_pinned && fit.resemblance < MIN_RESEMBLANCE &&
                            !(fit.shares_a_word && fit.differences.len == 1)))
            continue;
        Trial trial = {guess->line, blank, .cost = fit.cost,
                       .is_related = !rewrite_is_unrelated(&fit)};
        if (directive->kind == CHECK_LABEL && is_named_nearby(s, &fit))
            trial.cost -= NEARBY_NAME_BONUS;
        if (!rewrite_pattern(&trial.rewrite, directive, guess->line, &fit)) {
            if (!rewrite->refused)
                rewrite_refuse(rewrite, directive, trial.rewrite.refusal);
            continue;
        }
        trial.text = rewrite_text(rewrite->arena, &trial.rewrite);
        run_trial(s, &trial);
        if (trial.successor_holds || !s->successor_held)
            vec_push(rewrite->arena, &trials, trial);
    }
    return most_plausible(trials);
}

static size_t line_number(const Search *s, const Trial *trial)
{
    return str_count_byte(str_between(s->rewrite->result->input.ptr, trial->line.ptr), '\n') + 1;
}

/* While the successor is stale too, the first of equal lines leaves it the others. */
static const Trial *choose(const Search *s, Trials trials)
{
    const Trial *best = trials.items, *first = NULL;
    vec_each (trial, &trials)
        if (trial->holding > best->holding ||
            (trial->holding == best->holding && trial->cost < best->cost))
            best = trial;
    vec_each (trial, &trials) {
        if (trial->holding < best->holding || trial->cost > best->cost + COST_MARGIN)
            continue;
        if (!first)
            first = trial;
        if (first->successor_holds && !str_eq(trial->text, first->text) &&
            line_number(s, first) != line_number(s, trial)) {
            rewrite_refuse(s->rewrite, s->failure->directive,
                           str_format(s->rewrite->arena, "could be meant for input line %zu or %zu",
                                      line_number(s, first), line_number(s, trial)));
            return NULL;
        }
    }
    return first;
}

bool retarget_mend(Rewrite *rewrite, const CheckEvent *failure)
{
    Search search = {rewrite, failure, chain_after_row(rewrite->result->file, failure->directive)};
    if (failure->directive->kind == CHECK_SAME)
        guess_parts_of_line(&search);
    else
        guess_lines(&search);
    Trials trials = try_guesses(&search);
    if (trials.len == 0)
        return !rewrite->refused &&
               rewrite_refuse(rewrite, failure->directive,
                              STR("resembles nothing in the part of the input where it belongs"));
    const Trial *chosen = choose(&search, trials);
    if (chosen)
        *rewrite = chosen->rewrite;
    return chosen;
}
