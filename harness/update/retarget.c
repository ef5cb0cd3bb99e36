/* Sketches pick a few likely lines. Each is then tried for real: the best is the one after which
 * the most directives hold, and among those the one that needs the smallest edit. */
#include "harness/update/retarget.h"

#include "harness/text/word_diff.h"
#include "harness/update/alignment.h"
#include "harness/update/drift.h"
#include "harness/update/ending.h"
#include "harness/update/label.h"
#include "harness/update/sketch.h"

enum {
    SHORTLIST = 5,
    PINNING_ROWS = 3,
    PINNING_SCORE = 40,
    MIN_RESEMBLANCE = 40,
    COST_MARGIN = 3, /* Fits this close differ only by the chance of a shared letter. */
    NEARBY_NAME_BONUS = 12,
};

typedef struct {
    Str line;
    unsigned score;
    bool is_pinned; /* By a NEXT that holds below it, or by a place or a name in a source. */
    bool is_alone;  /* It is the only line that there is room for. */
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
    bool block_holds; /* Nothing fails below the directive, as far as the next LABEL. */
} Candidate;
typedef VEC(Candidate) Candidates;

typedef struct {
    Rewrite *rewrite;
    const CheckEvent *failure;
    const CheckDirective *successor; /* Of the directive's row. */
    bool successor_held;             /* Somewhere in the searched range. */
    LabelRoom room;                  /* For a LABEL. */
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
         row && row_is_chained(row) && count < PINNING_ROWS && below.len > 0;
         row = row_after(result->file, row)) {
        if (!sketch_may_match(result, row, str_take_until(&below, '\n')))
            break;
        count++;
    }
    return count;
}

/* The line of a source that the directive is about; empty if it names none. */
static Str named_line(const CheckEvent *failure)
{
    vec_each (use, &failure->uses)
        if (str_starts_with(use->name, STR("@LINE")))
            return use->value;
    return reword_line_number(failure->directive->text);
}

/* The likeliest lines of all, and the likeliest before the successor's first match. */
static void guess_lines(Search *s)
{
    const CheckResult *result = s->rewrite->result;
    Sketch pattern = sketch_of_pattern(s->failure->directive);
    Shortlist all = {0}, near = {0};
    bool is_unordered =
        s->failure->directive->kind == CHECK_DAG && s->successor && s->successor->kind == CHECK_DAG;
    bool has_limit = s->successor && !row_is_chained(s->successor) && !is_unordered;
    Str rest = s->failure->searched, source_line = named_line(s->failure);
    bool starts_in_line = rest.ptr > result->input.ptr && rest.ptr[-1] != '\n';
    /* If the chain holds from the first line on, the directive's own line is gone. */
    unsigned pins_of_none =
        count_pinning_rows(s, str_skip(rest, starts_in_line ? str_find_byte(rest, '\n') + 1 : 0));
    for (bool is_partial = starts_in_line; rest.len > 0; is_partial = false) {
        Str line = str_take_until(&rest, '\n');
        Sketch sketch = sketch_of_line(line);
        if (sketch.count == 0)
            continue;
        unsigned pins = count_pinning_rows(s, rest), likeness = sketch_likeness(&pattern, &sketch);
        pins = pins_of_none == PINNING_ROWS ? 0 : pins;
        pins += source_line.len > 0 && str_eq(reword_line_number(line), source_line);
        Guess guess = {line, likeness + pins * PINNING_SCORE, pins > 0 && !is_partial};
        offer(&all, guess);
        if (s->successor_held)
            continue;
        s->successor_held = has_limit && sketch_may_match(result, s->successor, line);
        if (!s->successor_held && !is_partial)
            offer(&near, guess);
    }
    if (near.len == 1 && !is_unordered)
        near.items[0].is_alone = true;
    add_guesses(s, &near);
    add_guesses(s, &all);
}

/* A function's new name need not resemble its old one. */
static void guess_functions_beside(Search *s)
{
    Shortlist beside = {0};
    vec_each (line, &s->room.beside)
        offer(&beside, (Guess){*line, .is_pinned = true});
    add_guesses(s, &beside);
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

static size_t next_label_line(const Search *s)
{
    vec_each (directive, &s->rewrite->result->file->directives)
        if (directive > s->failure->directive && directive->kind == CHECK_LABEL)
            return directive->line;
    return SIZE_MAX;
}

static void try_candidate(const Search *s, Candidate *candidate)
{
    const CheckResult *before = s->rewrite->result;
    Arena arena = {0};
    const CheckFile *file = check_parse_edited(&arena, before->file, candidate->text);
    if (file->state == CHECK_FILE_OK) {
        const CheckResult *result = check_run(&arena, without_nots(&arena, file), before->input,
                                              (CheckRequest){RECORD_MATCHES});
        size_t own = s->failure->directive->line, block_end = next_label_line(s);
        candidate->successor_holds = candidate->block_holds = true;
        vec_each (event, &result->events) {
            bool has_failed = check_event_is_failure(event);
            if (has_failed && event->directive->line > own && event->directive->line < block_end)
                candidate->block_holds = false;
            candidate->holding += !has_failed;
            if (has_failed && s->successor && event->directive->line == s->successor->line)
                candidate->successor_holds = false;
        }
    }
    arena_free(&arena);
}

/* Another name with other contents is another block, and so with a lone word and what follows. */
static bool is_other_block(const Search *s, const Candidate *candidate, const Fit *fit)
{
    const CheckDirective *directive = s->failure->directive;
    return (directive->kind == CHECK_LABEL
                ? !candidate->block_holds
                : drift_keeps_no_word(fit) && !candidate->successor_holds) &&
           ending_swaps_one_word(fit) && !label_keeps_stem(fit) &&
           !label_is_beside_name(s->rewrite, directive, fit);
}

static int by_place(const void *a, const void *b)
{
    return ORDER_OF(((const Candidate *)a)->line.ptr, ((const Candidate *)b)->line.ptr);
}

/* In the input's order. A line with nothing in common is the last resort. */
static Candidates most_plausible(Candidates candidates)
{
    size_t related = 0;
    for (size_t i = 0; i < candidates.len; i++)
        if (candidates.items[i].is_related)
            candidates.items[related++] = candidates.items[i];
    if (related > 0)
        candidates.len = related;
    vec_sort(&candidates, by_place);
    return candidates;
}

/* Variables and signs alone, or with words that merely look alike, fit many lines of code. So do
 * the words of a line whose values are others. */
static bool is_code_of_its_own(const Rewording *rewording)
{
    const Fit *fit = &rewording->fit;
    if (rewording->tokens.len == 0 || fit->differences.len == 0)
        return false;
    /* The directives that use what this one defines will bear out its line. */
    bool is_borne_out = rewording->directive->has_definitions ||
                        str_end(fit->extent) == str_end(str_trim(rewording->line));
    return fit->swaps_a_name ||
           (drift_keeps_no_word(fit) && !(ending_swaps_one_word(fit) && is_borne_out));
}

/* Being the only line left shows little: the directive's own may be gone. It is enough for a lone
 * word, which cannot resemble anything, and for an output of one line. */
static bool is_plausible(const Search *s, const Guess *guess, const Rewording *rewording)
{
    const Fit *fit = &rewording->fit;
    if (!fit->exists || reword_changes_subject(rewording) ||
        drift_leaves_its_value(rewording, s->failure->searched))
        return false;
    if (rewording->directive->kind == CHECK_LABEL &&
        !label_suits_line(s->rewrite, s->room, rewording))
        return false;
    if (!guess->is_pinned && is_code_of_its_own(rewording))
        return false;
    bool is_similar = fit->resemblance >= MIN_RESEMBLANCE || fit->differences.len == 0 ||
                      (fit->shares_a_word && fit->differences.len == 1);
    if (guess->is_pinned || (is_similar && !drift_is_lookalike(rewording, s->failure->searched)))
        return true;
    return guess->is_alone && (!str_contains(rewording->directive->text, STR(" ")) ||
                               !str_contains(str_trim(s->rewrite->result->input), STR("\n")));
}

/* Leaves in the search's rewrite why the likeliest line that could not be used was refused. */
static Candidates try_guesses(Search *s)
{
    Rewrite *rewrite = s->rewrite, blank = *rewrite;
    const CheckDirective *directive = s->failure->directive;
    Candidates candidates = {0};
    vec_each (guess, &s->guesses) {
        Candidate candidate = {guess->line, blank};
        rewrite_begin(&candidate.rewrite,
                      (NameScope){directive, output_line_at(rewrite->output, guess->line.ptr)});
        Rewording rewording = reword_fit(&candidate.rewrite, directive, guess->line, false);
        if (!is_plausible(s, guess, &rewording))
            continue;
        candidate.cost = rewording.fit.cost;
        candidate.is_related = !reword_is_unrelated(&rewording);
        if (directive->kind == CHECK_LABEL &&
            label_is_beside_name(rewrite, directive, &rewording.fit))
            candidate.cost -= NEARBY_NAME_BONUS;
        if (!reword(&candidate.rewrite, &rewording) || candidate.rewrite.edits.len == 0) {
            if (!rewrite->refused && candidate.rewrite.refused)
                rewrite_refuse(rewrite, directive, candidate.rewrite.refusal);
            continue;
        }
        candidate.text = rewrite_text(rewrite->arena, &candidate.rewrite);
        try_candidate(s, &candidate);
        if ((candidate.successor_holds || !s->successor_held) &&
            !is_other_block(s, &candidate, &rewording.fit))
            vec_push(rewrite->arena, &candidates, candidate);
    }
    return most_plausible(candidates);
}

static size_t line_number(const Search *s, const Candidate *candidate)
{
    return str_count_byte(str_between(s->rewrite->result->input.ptr, candidate->line.ptr), '\n') +
           1;
}

static Str first_word(Str text)
{
    while (text.len > 0 && !char_is_in_word(text.ptr[0]))
        text = str_skip(text, 1);
    return str_take_while(&text, char_is_in_word);
}

/* How many directives in a row, from this one on, start with the same word. */
static size_t count_kin(const Search *s)
{
    const CheckDirective *own = s->failure->directive, *next = own;
    size_t count = 1;
    while (count < SHORTLIST && (next = row_after(s->rewrite->result->file, next)) &&
           str_eq(first_word(next->text), first_word(own->text)))
        count++;
    return count;
}

/* While the successor is stale too, the first of equal lines leaves it the others, if there are
 * directives for them all. */
static const Candidate *choose(const Search *s, Candidates candidates)
{
    const Candidate *best = candidates.items, *first = NULL;
    size_t rivals = 0;
    vec_each (candidate, &candidates)
        if (candidate->holding > best->holding ||
            (candidate->holding == best->holding && candidate->cost < best->cost))
            best = candidate;
    vec_each (candidate, &candidates) {
        if (candidate->holding < best->holding || candidate->cost > best->cost + COST_MARGIN)
            continue;
        if (!first)
            first = candidate;
        if (str_eq(candidate->text, first->text) ||
            line_number(s, first) == line_number(s, candidate))
            continue;
        if (first->successor_holds ||
            (s->successor && !row_is_chained(s->successor) && ++rivals == count_kin(s))) {
            rewrite_refuse(s->rewrite, s->failure->directive,
                           str_format(s->rewrite->arena, "could be meant for input line %zu or %zu",
                                      line_number(s, first), line_number(s, candidate)));
            return NULL;
        }
    }
    return first;
}

bool retarget_mend(Rewrite *rewrite, const CheckEvent *failure)
{
    Search search = {rewrite, failure, row_after(rewrite->result->file, failure->directive)};
    if (failure->directive->kind == CHECK_LABEL) {
        search.room = label_room(rewrite, failure);
        guess_functions_beside(&search);
    }
    if (failure->directive->kind == CHECK_SAME)
        guess_parts_of_line(&search);
    else
        guess_lines(&search);
    Candidates candidates = try_guesses(&search);
    if (candidates.len == 0)
        return !rewrite->refused &&
               rewrite_refuse(rewrite, failure->directive,
                              STR("resembles nothing in the part of the input where it belongs"));
    const Candidate *chosen = choose(&search, candidates);
    if (chosen)
        *rewrite = chosen->rewrite;
    return chosen;
}
