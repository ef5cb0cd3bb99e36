#include "base/align.h"

#include <math.h>

/* Tracing back needs the state of every round, which is quadratic. So only stretches of up to
 * KEPT_ROUNDS are kept whole; a longer one is halved, and its rounds are computed again. */
enum { KEPT_ROUNDS = 64 };

typedef ptrdiff_t Index;

/* After round d, how far each diagonal has come along the first list. Diagonals have the parity
 * of d; the cells cover `low`, `low + 2`, ... `high`. */
typedef struct {
    Index round, low, high;
    Index *furthest;
} Front;

typedef struct {
    Index first_count, second_count;
    AlignEqual *equal;
    void *context;
    Arena *arena;
    AlignPairs pairs;                /* Last first. */
    Index goal_round, goal_diagonal; /* Where the stretch in hand must end, at the latest. */
} Search;

enum { UNREACHED = -1 };

static Index reach(const Front *front, Index diagonal)
{
    return diagonal < front->low || diagonal > front->high
               ? UNREACHED
               : front->furthest[(diagonal - front->low) / 2];
}

/* The diagonal from which `diagonal` is entered in the round after `before`. */
static Index origin(const Front *before, Index diagonal)
{
    return reach(before, diagonal - 1) < reach(before, diagonal + 1) ? diagonal + 1 : diagonal - 1;
}

static Index entry_point(const Front *before, Index diagonal)
{
    return MAX_OF(reach(before, diagonal - 1) + 1, reach(before, diagonal + 1));
}

static Index slide(const Search *search, Index first, Index diagonal)
{
    while (first < search->first_count && first - diagonal < search->second_count &&
           search->equal(search->context, (size_t)first, (size_t)(first - diagonal)))
        first++;
    return first;
}

/* Computes the round after `before` into `cells`, stopping if it reaches the end of both lists.
 * A diagonal too far from the goal's to reach it in time is left out. That keeps a short list
 * against a long one linear, and makes the stretches that are computed again narrow. */
static Front advance(const Search *search, const Front *before, Index *cells)
{
    Index round = before->round + 1, last = search->first_count - search->second_count;
    Index slack = search->goal_round - round;
    Front front = {round, MAX_OF(-round, search->goal_diagonal - slack),
                   MIN_OF(round, search->goal_diagonal + slack), cells};
    for (Index diagonal = front.low; diagonal <= front.high; diagonal += 2) {
        Index first = slide(search, entry_point(before, diagonal), diagonal);
        *cells++ = first;
        if (diagonal == last && first >= search->first_count)
            front.high = diagonal;
    }
    return front;
}

static bool is_finished(const Search *search, const Front *front)
{
    return reach(front, search->first_count - search->second_count) >= search->first_count;
}

static Index *new_cells(const Search *search, Arena *scratch, Index round)
{
    Index most = MIN_OF(round, MIN_OF(search->first_count, search->second_count)) + 1;
    return arena_alloc_raw(scratch, (size_t)most * sizeof(Index));
}

/* Goes on from `front` to round `last`, or to the end of the search if that comes sooner. */
static Front run_to(const Search *search, Arena *scratch, Front front, Index last)
{
    Index *cells[] = {new_cells(search, scratch, last), new_cells(search, scratch, last)};
    while (front.round < last && !is_finished(search, &front))
        front = advance(search, &front, cells[front.round & 1]);
    return front;
}

/* Fills `fronts` after its first, up to round `last` or the end, and returns the last index. */
static size_t run_keeping(const Search *search, Arena *scratch, Front *fronts, Index last)
{
    size_t at = 0;
    for (; fronts[at].round < last && !is_finished(search, &fronts[at]); at++)
        fronts[at + 1] =
            advance(search, &fronts[at], new_cells(search, scratch, fronts[at].round + 1));
    return at;
}

/* Collects the pairs on the way back from `diagonal` in `fronts[last]`, and returns the diagonal
 * that the path has in `fronts[0]`. */
static Index trace_kept(Search *search, const Front *fronts, size_t last, Index diagonal)
{
    for (size_t at = last; at > 0; at--) {
        Index start = entry_point(&fronts[at - 1], diagonal);
        for (Index first = reach(&fronts[at], diagonal) - 1; first >= start; first--)
            vec_push(search->arena, &search->pairs,
                     (AlignPair){(size_t)first, (size_t)(first - diagonal)});
        diagonal = origin(&fronts[at - 1], diagonal);
    }
    return diagonal;
}

/* The same for a path that has `diagonal` in round `last`, of which only `start` is known. */
static Index trace(Search *search, const Front *start, Index last, Index diagonal)
{
    Arena scratch = {0};
    search->goal_round = last;
    search->goal_diagonal = diagonal;
    if (last - start->round <= KEPT_ROUNDS) {
        Front fronts[KEPT_ROUNDS + 1];
        fronts[0] = *start;
        diagonal =
            trace_kept(search, fronts, run_keeping(search, &scratch, fronts, last), diagonal);
    } else {
        Front middle = run_to(search, &scratch, *start, (start->round + last) / 2);
        diagonal = trace(search, start, middle.round, trace(search, &middle, last, diagonal));
    }
    arena_free(&scratch);
    return diagonal;
}

/* No round is wider than its number, or than the shorter list. */
static Index last_round_within(const Search *search, size_t steps)
{
    size_t widest = (size_t)MIN_OF(search->first_count, search->second_count) + 1;
    size_t rounds = MAX_OF((size_t)sqrt((double)steps), steps / widest);
    return (Index)MIN_OF(rounds, (size_t)search->goal_round);
}

bool align_lists(Arena *arena, size_t first_count, size_t second_count, AlignEqual *equal,
                 void *context, size_t most_steps, AlignPairs *pairs)
{
    Search search = {(Index)first_count, (Index)second_count, equal, context, arena};
    *pairs = search.pairs;
    if (first_count == 0 || second_count == 0)
        return true;
    Index diagonal = search.goal_diagonal = search.first_count - search.second_count;
    search.goal_round = search.first_count + search.second_count;
    Arena scratch = {0};
    Front fronts[KEPT_ROUNDS + 1];
    fronts[0] = (Front){.round = -1, .low = 0, .high = -1};
    size_t kept = run_keeping(&search, &scratch, fronts, KEPT_ROUNDS - 1);
    bool is_done = is_finished(&search, &fronts[kept]);
    if (!is_done) {
        Front end = run_to(&search, &scratch, fronts[kept], last_round_within(&search, most_steps));
        is_done = is_finished(&search, &end);
        if (is_done)
            diagonal = trace(&search, &fronts[kept], end.round, diagonal);
    }
    if (is_done)
        trace_kept(&search, fronts, kept, diagonal);
    arena_free(&scratch);
    vec_reverse(&search.pairs);
    *pairs = search.pairs;
    return is_done;
}
