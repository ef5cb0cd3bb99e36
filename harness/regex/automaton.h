/* A regular expression as a nondeterministic automaton, which is run in time proportional to its
 * size times the subject's. PCRE2 cannot do this job: it prefers the first alternative to the
 * longest, its DFA matcher gives no captures, and both can take far longer than that. */
#ifndef HARNESS_REGEX_AUTOMATON_H
#define HARNESS_REGEX_AUTOMATON_H
#include "harness/regex/tree.h"

enum { AUTOMATON_MAX_STATES = 1 << 20 };

typedef enum {
    STATE_BYTE,
    STATE_SET,
    STATE_FORK,
    STATE_ANCHOR,
    STATE_BOUNDARY, /* Lies between two elements, or at an end. */
} StateKind;

typedef struct {
    StateKind kind;
    uint32_t next;
    union {
        char bytes[2]; /* A byte in both cases, or twice. */
        const ByteSet *set;
        uint32_t other; /* The second way out of a fork. */
        RegexAnchor anchor;
        uint32_t boundary; /* How many elements precede it in the expression. */
    };
} State;

/* The outermost parts of an expression, with plain parentheses left out. When a match is divided
 * among the groups, each element in turn takes the most that it can. */
typedef struct {
    VEC(RegexNode) nodes;
    struct ElementSpan {
        size_t first, end;
    } * groups;           /* By number; 0 to 0 for one inside an element. */
    ByteSet *group_bytes; /* All that each group can take; group 0 is the whole. */
    bool ignore_case;
} Elements;

typedef struct {
    VEC(State) states;
    uint32_t *boundaries; /* The state of each, in the expression's order. */
    size_t element_count;
    bool is_backward;
} Automaton;

/* The functions below are only for a tree that is not. */
bool automaton_is_too_large(const RegexTree *tree);

Elements automaton_elements(Arena *arena, const RegexTree *tree);

/* A back-reference becomes any run of its group's bytes, so with one the automaton accepts too
 * much. */
void automaton_build(Arena *arena, const Elements *elements, bool is_backward,
                     Automaton *automaton);
#endif
