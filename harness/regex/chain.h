/* The shape of nearly every CHECK pattern: texts, anchors, repeated sets, choices among texts and
 * back-references, in a row. Such a pattern needs no compiling, so filling in its variables costs
 * nothing. With only the first three, greedy backtracking is exact: taking the later of each
 * boundary from two matches gives a third, so the first match found is also the longest. With the
 * others, every way to match from the leftmost start is tried. */
#ifndef HARNESS_REGEX_CHAIN_H
#define HARNESS_REGEX_CHAIN_H
#include "base/buf.h"
#include "harness/regex/haystack.h"
#include "harness/regex/tree.h"
#include "harness/regex/verdict.h"

/* A place between two parts of a chain. */
typedef struct {
    size_t links_before, text_length;
} ChainMark;

typedef struct {
    RegexKind kind; /* REGEX_REPEAT is a repeated set. Never a sequence or a group. */
    union {
        size_t text_offset; /* In the chain's `texts`. */
        RegexAnchor anchor;
        const ByteSet *set;
        const StrList *choices;
        const ChainMark *copied; /* The start and the end of what is referred back to. */
    };
    size_t min, max; /* Its length; `max` is SIZE_MAX if unbounded. */
    size_t end;      /* In the subject, while searching and after a match. */
    size_t best_end; /* In the longest match so far. */
} ChainLink;

typedef struct {
    Arena *arena;
    bool ignore_case, has_choices, has_back_references;
    VEC(ChainLink) links;
    Buf texts;
    size_t start; /* Of the last match, in its subject. */
} Chain;

static inline Str chain_link_text(const Chain *chain, const ChainLink *link)
{
    return (Str){chain->texts.data + link->text_offset, link->min};
}

Chain chain_new(Arena *arena, bool ignore_case);
/* Keeps the memory for the next pattern. */
void chain_clear(Chain *chain);

void chain_add_text(Chain *chain, Str text);
void chain_add_anchor(Chain *chain, RegexAnchor anchor);
void chain_add_run(Chain *chain, const ByteSet *set, size_t min, size_t max);
/* Borrows two marks, a start and an end. */
void chain_add_back_reference(Chain *chain, const ChainMark *copied);
void chain_add_chain(Chain *chain, const Chain *more);
/* False if the node has another shape, which leaves the chain unusable. */
bool chain_add_node(Chain *chain, const RegexNode *node);
/* The chain's present end. */
ChainMark chain_mark(const Chain *chain);

/* `subject` is a slice of the haystack. Gives up early, with REGEX_UNDECIDED, where backtracking
 * is the slow way to search; no match then starts before the chain's `start`. */
RegexVerdict chain_search(Chain *chain, Haystack *haystack, Str subject);
/* Where in the subject a mark fell in the last match. */
size_t chain_offset(const Chain *chain, ChainMark mark);
#endif
