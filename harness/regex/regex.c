#include "harness/regex/regex.h"

#include "harness/regex/clues.h"
#include "harness/regex/pcre.h"

enum {
    /* The JIT costs about as much as the automaton spends on this many bytes. */
    BYTES_BEFORE_SKIMMING = 8 << 10,
    SKIMMED_AT_ONCE = 64 << 10,
    /* PCRE2 can take time in proportion to the square of a line's length. */
    LONGEST_SKIMMED_LINE = 512,
};

struct Regex {
    RegexTree tree;
    Elements elements;
    Simulation *simulation; /* NULL if the expression is too large. */
    Clues clues;
    bool stays_in_line;
    size_t *boundaries;
    Str *groups;
    size_t wasted_bytes; /* Those that the automaton went through without a match. */
    Pcre *skimmer, *backtracker;
    bool is_unfit_for_skimming;
};

Regex *regex_new(const RegexTree *tree)
{
    Arena *arena = tree->arena;
    Regex *regex = NEW(arena, Regex);
    regex->tree = *tree;
    if (automaton_is_too_large(tree))
        return regex;
    regex->elements = automaton_elements(arena, tree);
    regex->simulation = simulation_new(arena, &regex->elements);
    regex->clues = clues_of(tree);
    regex->stays_in_line = !byteset_has(&regex->elements.group_bytes[0], '\n');
    regex->boundaries = NEW_ARRAY(arena, size_t, regex->elements.nodes.len + 1);
    regex->groups = NEW_ARRAY(arena, Str, tree->group_count + 1);
    regex->is_unfit_for_skimming = tree->has_back_references;
    return regex;
}

void regex_release(Regex *regex)
{
    pcre_release(regex->skimmer);
    pcre_release(regex->backtracker);
}

size_t regex_state_count(const Regex *regex)
{
    return regex->simulation ? simulation_state_count(regex->simulation) : 0;
}

static bool has_skimmer(Regex *regex)
{
    if (regex->is_unfit_for_skimming || regex->wasted_bytes < BYTES_BEFORE_SKIMMING)
        return false;
    if (!regex->skimmer)
        regex->skimmer = pcre_new_skimmer(regex->tree.arena, &regex->tree);
    regex->is_unfit_for_skimming = !regex->skimmer;
    return regex->skimmer != NULL;
}

/* The length of the short lines that begin the text, each with its LF. */
static size_t measure_short_lines(Str text)
{
    size_t length = 0;
    while (length < SKIMMED_AT_ONCE) {
        size_t last =
            str_find_last_byte(str_head(str_skip(text, length), LONGEST_SKIMMED_LINE), '\n');
        if (last == STR_NOT_FOUND)
            break;
        length += last + 1;
    }
    return length;
}

/* Moves `*from`, a line's start, past what has no match. True if that was all that it skimmed. */
static bool skim(Regex *regex, Str subject, size_t *from)
{
    Str rest = str_skip(subject, *from);
    size_t length = measure_short_lines(rest), start = 0;
    if (length == 0)
        return false;
    RegexVerdict verdict = pcre_skim(regex->skimmer, str_head(rest, length - 1), &start);
    regex->is_unfit_for_skimming = verdict == REGEX_UNDECIDED;
    *from += verdict == REGEX_NO_MATCH ? length : start;
    return verdict == REGEX_NO_MATCH;
}

/* Moves `*from` to the line of the next clue, if matches stay in a line. False if none is left. */
static bool seek_clue(Regex *regex, const RegexQuery *query, size_t *from)
{
    if (regex->clues.count == 0)
        return true;
    Str rest = str_skip(query->subject, *from);
    const char *clue = clues_find(&regex->clues, query->haystack, rest);
    if (clue && regex->stays_in_line) {
        size_t line_end = str_find_last_byte(str_between(rest.ptr, clue), '\n');
        *from += line_end == STR_NOT_FOUND ? 0 : line_end + 1;
    }
    return clue != NULL;
}

/* The first match that the automaton accepts, from `extent->start` on. */
static RegexVerdict find_extent(Regex *regex, const RegexQuery *query, Extent *extent)
{
    const Cancel *cancel = query->haystack->cancel;
    Str subject = query->subject;
    while (extent->start <= subject.len && !cancel_is_raised(cancel) &&
           seek_clue(regex, query, &extent->start)) {
        if (regex->stays_in_line && regex_anchor_holds(ANCHOR_LINE_START, subject, extent->start) &&
            has_skimmer(regex) && skim(regex, subject, &extent->start))
            continue;
        size_t from = extent->start;
        RegexVerdict verdict =
            simulation_search(regex->simulation, subject, regex->stays_in_line, cancel, extent);
        if (verdict != REGEX_NO_MATCH)
            return verdict;
        regex->wasted_bytes += extent->start - from;
    }
    return cancel_is_raised(cancel) ? REGEX_UNDECIDED : REGEX_NO_MATCH;
}

static RegexVerdict find_groups(Regex *regex, const RegexQuery *query, Extent match)
{
    regex->groups[0] = str_slice(query->subject, match.start, match.end);
    if (!query->wants_groups)
        return REGEX_MATCH;
    if (!simulation_divide(regex->simulation, query->subject, match, query->haystack->cancel,
                           regex->boundaries))
        return REGEX_UNDECIDED;
    for (size_t group = 1; group <= regex->tree.group_count; group++) {
        struct ElementSpan span = regex->elements.groups[group];
        regex->groups[group] =
            str_slice(query->subject, regex->boundaries[span.first], regex->boundaries[span.end]);
    }
    return REGEX_MATCH;
}

static RegexVerdict confirm_back_references(Regex *regex, const RegexQuery *query, Extent bounds)
{
    if (!regex->backtracker)
        regex->backtracker = pcre_new_backtracker(regex->tree.arena, &regex->tree);
    if (!regex->backtracker)
        return REGEX_UNDECIDED;
    return pcre_match_longest(regex->backtracker, query->subject, bounds, query->haystack->cancel,
                              regex->groups);
}

RegexVerdict regex_search(Regex *regex, const RegexQuery *query, const Str **groups)
{
    *groups = regex->groups;
    if (!regex->simulation)
        return REGEX_UNDECIDED;
    for (Extent extent = {.start = query->from};; extent.start++) {
        RegexVerdict verdict = find_extent(regex, query, &extent);
        if (verdict != REGEX_MATCH)
            return verdict;
        if (!regex->tree.has_back_references)
            return find_groups(regex, query, extent);
        verdict = confirm_back_references(regex, query, extent);
        if (verdict != REGEX_NO_MATCH)
            return verdict;
    }
}
