#include "harness/regex/simulation.h"

#define NOWHERE SIZE_MAX
#define MAX_TABLE_WORDS ((size_t)1 << 25)

/* A path that waits for a byte. Lists keep the paths with earlier starts first. */
typedef struct {
    const State *state;
    size_t start;
} Path;

typedef struct {
    Path *items;
    size_t len;
} Paths;

/* For each boundary, a bit for each place in a match from which the rest can reach its end. */
typedef struct {
    uint64_t *bits;
    size_t first_place, row_words;
} Table;

struct Simulation {
    Arena *arena;
    const Elements *elements;
    Automaton forward, backward;
    ByteSet first_bytes; /* Those that can start a match. */
    bool can_be_empty;
    Paths paths, earlier_paths;
    uint32_t *pending;
    uint64_t *visits, visit; /* A state is visited once for each place. */

    /* The present run. */
    const State *states;
    Str subject;
    size_t at;
    uint32_t goal;     /* The boundary at which paths end. */
    size_t goal_start; /* Of the first path to end at this place, or NOWHERE. */
    Table *table;      /* Filled in if not NULL. */
    bool ignores_anchors;
};

static uint64_t *table_word(const Table *table, size_t boundary, size_t place)
{
    return &table->bits[boundary * table->row_words + (place - table->first_place) / 64];
}

static uint64_t table_bit(const Table *table, size_t place)
{
    return (uint64_t)1 << (place - table->first_place) % 64;
}

/* Whether a path goes on through a state that takes no byte. */
static inline bool pass(Simulation *s, const State *state, size_t start)
{
    if (state->kind == STATE_ANCHOR)
        return s->ignores_anchors || regex_anchor_holds(state->anchor, s->subject, s->at);
    if (s->table)
        *table_word(s->table, state->boundary, s->at) |= table_bit(s->table, s->at);
    if (state->boundary == s->goal)
        s->goal_start = start;
    return state->boundary != s->goal;
}

/* Adds the paths that lead from a state to the next byte. */
static inline void follow(Simulation *s, uint32_t index, size_t start)
{
    for (size_t pending = 0;;) {
        const State *state = &s->states[index];
        if (s->visits[index] != s->visit) {
            s->visits[index] = s->visit;
            if (state->kind == STATE_FORK)
                s->pending[pending++] = state->other;
            if (state->kind <= STATE_SET) {
                s->paths.items[s->paths.len++] = (Path){state, start};
            } else if (state->kind == STATE_FORK || pass(s, state, start)) {
                index = state->next;
                continue;
            }
        }
        if (pending == 0)
            return;
        index = s->pending[--pending];
    }
}

static void move_to(Simulation *s, size_t at)
{
    s->at = at;
    s->visit++;
    s->paths.len = 0;
    s->goal_start = NOWHERE;
}

static void begin_run(Simulation *s, const Automaton *automaton, size_t goal, size_t at)
{
    s->states = automaton->states.items;
    s->goal = (uint32_t)goal;
    move_to(s, at);
}

static inline bool takes(const State *state, char byte)
{
    return state->kind == STATE_SET ? byteset_has(state->set, byte)
                                    : byte == state->bytes[0] || byte == state->bytes[1];
}

/* Moves the paths that began by `last_start` over one byte, to the place `to` on its far side. */
static void step(Simulation *s, size_t to, size_t last_start)
{
    char byte = s->subject.ptr[MIN_OF(s->at, to)];
    Paths waiting = s->paths;
    s->paths = s->earlier_paths;
    s->earlier_paths = waiting;
    move_to(s, to);
    for (const Path *path = waiting.items; path < waiting.items + waiting.len; path++)
        if (takes(path->state, byte) && path->start <= last_start)
            follow(s, path->state->next, path->start);
}

static void find_first_bytes(Simulation *s)
{
    s->ignores_anchors = true;
    begin_run(s, &s->forward, s->forward.element_count, 0);
    follow(s, s->forward.boundaries[0], 0);
    s->ignores_anchors = false;
    s->can_be_empty = s->goal_start != NOWHERE;
    for (size_t i = 0; i < s->paths.len; i++) {
        const State *state = s->paths.items[i].state;
        if (state->kind == STATE_SET)
            byteset_add_set(&s->first_bytes, state->set);
        else
            byteset_add_text(&s->first_bytes, (Str){state->bytes, sizeof state->bytes}, false);
    }
}

Simulation *simulation_new(Arena *arena, const Elements *elements)
{
    Simulation *s = NEW(arena, Simulation);
    *s = (Simulation){.arena = arena, .elements = elements};
    automaton_build(arena, elements, false, &s->forward);
    size_t count = s->forward.states.len;
    s->paths.items = arena_alloc_raw(arena, count * sizeof(Path));
    s->earlier_paths.items = arena_alloc_raw(arena, count * sizeof(Path));
    s->pending = arena_alloc_raw(arena, count * sizeof(uint32_t));
    s->visits = NEW_ARRAY(arena, uint64_t, count);
    find_first_bytes(s);
    return s;
}

size_t simulation_state_count(const Simulation *s)
{
    return s->forward.states.len;
}

static void skip_hopeless_starts(Simulation *s, bool one_line)
{
    size_t at = s->at;
    while (at < s->subject.len && !byteset_has(&s->first_bytes, s->subject.ptr[at]) &&
           !(one_line && s->subject.ptr[at] == '\n'))
        at++;
    move_to(s, at);
}

RegexVerdict simulation_search(Simulation *s, Str subject, bool one_line, const Cancel *cancel,
                               Extent *extent)
{
    s->subject = subject;
    begin_run(s, &s->forward, s->forward.element_count, extent->start);
    Extent best = {NOWHERE, NOWHERE};
    for (;; step(s, s->at + 1, best.start)) {
        if (cancel_is_raised(cancel))
            return REGEX_UNDECIDED;
        if (best.start == NOWHERE && s->goal_start == NOWHERE) {
            if (s->paths.len == 0 && !s->can_be_empty)
                skip_hopeless_starts(s, one_line);
            follow(s, s->forward.boundaries[0], s->at);
        }
        if (s->goal_start != NOWHERE)
            best = (Extent){s->goal_start, s->at};
        if (s->at == subject.len || (best.start != NOWHERE && s->paths.len == 0) ||
            (one_line && subject.ptr[s->at] == '\n'))
            break;
    }
    *extent = best.start == NOWHERE ? (Extent){s->at + 1, s->at + 1} : best;
    return best.start == NOWHERE ? REGEX_NO_MATCH : REGEX_MATCH;
}

static void fill_table(Simulation *s, Table *table, Extent match, const Cancel *cancel)
{
    s->table = table;
    begin_run(s, &s->backward, 0, match.end);
    follow(s, s->backward.boundaries[s->backward.element_count], 0);
    while (s->at > match.start && !cancel_is_raised(cancel))
        step(s, s->at - 1, NOWHERE);
    s->table = NULL;
}

/* The furthest that an element can go from `rest.start` with the others still reaching the end. */
static size_t longest_share(Simulation *s, const Table *table, size_t element, Extent rest,
                            const Cancel *cancel)
{
    begin_run(s, &s->forward, element + 1, rest.start);
    follow(s, s->forward.boundaries[element], 0);
    for (size_t end = rest.start;; step(s, s->at + 1, NOWHERE)) {
        if (s->goal_start != NOWHERE &&
            *table_word(table, element + 1, s->at) & table_bit(table, s->at))
            end = s->at;
        if (s->at == rest.end || s->paths.len == 0 || cancel_is_raised(cancel))
            return end;
    }
}

bool simulation_divide(Simulation *s, Str subject, Extent match, const Cancel *cancel,
                       size_t *boundaries)
{
    size_t count = s->forward.element_count;
    Table table = {.first_place = match.start, .row_words = (match.end - match.start) / 64 + 1};
    if (table.row_words > MAX_TABLE_WORDS / (count + 1))
        return false;
    if (!s->backward.boundaries)
        automaton_build(s->arena, s->elements, true, &s->backward);
    table.bits = calloc(table.row_words * (count + 1), sizeof(uint64_t));
    if (!table.bits)
        out_of_memory();
    s->subject = subject;
    fill_table(s, &table, match, cancel);
    boundaries[0] = match.start;
    for (size_t i = 0; i < count; i++)
        boundaries[i + 1] = longest_share(s, &table, i, (Extent){boundaries[i], match.end}, cancel);
    free(table.bits);
    return !cancel_is_raised(cancel);
}
