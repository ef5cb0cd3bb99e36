/* What the pieces of a pattern point to. */
#ifndef HARNESS_CHECK_PARTS_H
#define HARNESS_CHECK_PARTS_H
#include "harness/check/file.h"
#include "harness/check/format.h"
#include "harness/regex/chain.h"

/* A name can be both used as a number and defined as a string, but never defined as both. */
struct CheckVariable {
    Str name;
    size_t index;        /* In the file's `variables`. */
    bool is_string;      /* Is defined as one somewhere. */
    NumberFormat format; /* Set by the first definition or use as a number. */
    uint32_t first_line; /* Of that, if it is a definition in the check file; otherwise 0. */
    Str preset;          /* From -D; `ptr` is NULL if there is none. */
    /* For the parser: the last pattern to define it as a string, and the group and piece that do.
     */
    size_t defining_pattern;
    uint32_t group, definition;
};

/* A regular expression that is valid by itself. Equal ones are shared. */
struct Fragment {
    Str text;
    size_t group_count;
    bool is_chain;
    Chain chain;
};

typedef enum {
    STEP_LITERAL,
    STEP_VARIABLE,
    STEP_LINE,
    /* These take the two last values. */
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_DIVIDE,
    STEP_MINIMUM,
    STEP_MAXIMUM,
} StepKind;

typedef struct {
    StepKind kind;
    Str name; /* Of a variable or @LINE, in the pattern. */
    union {
        Number literal;
        const CheckVariable *variable;
    };
} Step;

struct CheckNumeric {
    Str text; /* Between the brackets, without the "#". */
    NumberFormat format;
    VEC(Step) steps;          /* The expression, in postfix order. */
    const Fragment *wildcard; /* What is matched if there is no expression. */
};

/* NULL if the piece stands for a text or a back-reference. */
static inline const Fragment *piece_fragment(const CheckPiece *piece)
{
    if (piece->kind == PIECE_NUMBER)
        return piece->numeric->wildcard;
    return piece->kind == PIECE_REGEX || piece->kind == PIECE_STRING_DEFINITION ? piece->regex
                                                                                : NULL;
}

static inline bool piece_is_use(const CheckPiece *piece)
{
    return piece->kind == PIECE_STRING_USE ||
           (piece->kind == PIECE_NUMBER && !piece->numeric->wildcard);
}

static inline bool piece_is_definition(const CheckPiece *piece)
{
    return piece->kind == PIECE_STRING_DEFINITION ||
           (piece->kind == PIECE_NUMBER && piece->variable);
}

/* Whether FileCheck puts the piece in parentheses, which the groups' numbers depend on. `at` is
 * its first byte, and `last_bar` the pattern's last "|" or NULL. */
static inline bool piece_is_grouped(const CheckPiece *piece, const char *at, const char *last_bar)
{
    return piece_is_definition(piece) || (piece->kind == PIECE_REGEX && last_bar && at < last_bar);
}

static inline bool directive_is_anchored(const CheckFile *file, const CheckDirective *directive)
{
    return file->options.match_full_lines && directive->kind != CHECK_NOT && !directive->is_literal;
}
#endif
