/* Numbers Itanium manglings by their structure, so that two get one number exactly if they are
 * equal once substitutions are expanded and fragments that were declared equivalent identified. */
#ifndef MATCHER_SAMPLE_MANGLING_H
#define MATCHER_SAMPLE_MANGLING_H
#include "base/map.h"

/* The demangler takes stack in proportion to its input. Longer symbols count as unmangled. */
enum { MANGLING_MAX_LENGTH = 8192 };

/* 0 stands for a mangling that is invalid or unknown. */
typedef uint64_t ManglingId;

/* Set `arena`, and zero the rest. */
typedef struct {
    Arena *arena;
    StrMap nodes; /* From a node's kind, contents and children to its ManglingId. */
} Manglings;

typedef enum { FRAGMENT_NAME, FRAGMENT_TYPE, FRAGMENT_ENCODING } FragmentKind;

typedef enum {
    FRAGMENTS_EQUATED,
    FRAGMENTS_FIRST_INVALID,
    FRAGMENTS_SECOND_INVALID,
    FRAGMENTS_BOTH_IN_USE, /* Each is part of something that has its number already. */
} FragmentsResult;

/* Must precede every `manglings_add`. */
FragmentsResult manglings_equate(Manglings *manglings, FragmentKind kind, Str first, Str second);

/* A symbol that is not mangled counts as the encoding of a global of that name. */
ManglingId manglings_add(Manglings *manglings, Str symbol);
/* Changes nothing, and may give 0 for a symbol that is like none added. */
ManglingId manglings_find(const Manglings *manglings, Str symbol);
#endif
