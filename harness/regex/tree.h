/* A regular expression as a tree. */
#ifndef HARNESS_REGEX_TREE_H
#define HARNESS_REGEX_TREE_H
#include "harness/regex/byteset.h"

#define REGEX_UNBOUNDED UINT32_MAX

typedef enum {
    REGEX_TEXT,
    REGEX_SET,
    REGEX_ANCHOR,
    REGEX_BACK_REFERENCE,
    REGEX_SEQUENCE,
    REGEX_CHOICE,
    REGEX_GROUP,  /* Has one child. */
    REGEX_REPEAT, /* Has one child. */
} RegexKind;

typedef enum {
    ANCHOR_LINE_START,
    ANCHOR_LINE_END,
    ANCHOR_WORD_START,
    ANCHOR_WORD_END,
} RegexAnchor;

typedef struct RegexNode RegexNode;
struct RegexNode {
    RegexKind kind;
    union {
        Str text; /* Never empty. */
        const ByteSet *set;
        RegexAnchor anchor;
        size_t group; /* From 1, for a group or a back-reference. */
        struct {
            uint32_t min, max;
        };
    };
    VEC(RegexNode) children;
};

typedef struct {
    Arena *arena;
    bool ignore_case; /* Sets are folded as they are read; texts are compared so. */
    RegexNode root;
    size_t group_count;
    bool has_back_references;
} RegexTree;

static inline bool regex_is_word_byte(char byte)
{
    return char_is_alnum(byte) || byte == '_';
}

/* The ends of the subject count as the ends of a line. */
static inline bool regex_anchor_holds(RegexAnchor anchor, Str subject, size_t at)
{
    char before = (char)(at > 0 ? subject.ptr[at - 1] : '\n');
    char after = (char)(at < subject.len ? subject.ptr[at] : '\n');
    if (anchor == ANCHOR_LINE_START || anchor == ANCHOR_LINE_END)
        return (anchor == ANCHOR_LINE_START ? before : after) == '\n';
    return regex_is_word_byte(before) != regex_is_word_byte(after) &&
           regex_is_word_byte(anchor == ANCHOR_WORD_START ? after : before);
}
#endif
