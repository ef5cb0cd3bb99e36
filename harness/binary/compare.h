/* What a rebuild changed. Each old part is paired with at most one new one, and is unchanged if the
 * two have one hash and their links lead to parts that are paired. Code that touches only unchanged
 * parts does in the new file what it did in the old. That holds however the pairs were chosen, so a
 * bad guess at them can only make more seem changed. */
#ifndef HARNESS_BINARY_COMPARE_H
#define HARNESS_BINARY_COMPARE_H
#include "harness/binary/code_map.h"

#define NO_PART UINT32_MAX

/* Why the change may reach any code. */
typedef enum {
    SPREAD_NONE,
    SPREAD_MOVED_IN_STRIPPED,
    SPREAD_DATA_IN_STRIPPED,
    SPREAD_HEADERS,
    SPREAD_LOADING,   /* `spread_name` is used as the file is loaded. */
    SPREAD_UNREACHED, /* Nothing is seen to reach `spread_name`, which may be empty. */
    SPREAD_IMPORT,    /* `spread_name` is newly needed from another file. */
} Spread;

typedef struct {
    Spread spread; /* Unless that is none, the arrays and lists say nothing. */
    Str spread_name;
    /* By old part: its partner, and the changed part that it is or reaches without passing a
     * probe. Either may be NO_PART. */
    uint32_t *partners, *causes;
    /* The exported names that are new, or that mean something else without a probe to show it. */
    StrList exports;
} Comparison;

/* Names borrow from the maps. */
Comparison compare_maps(Arena *arena, const CodeMap *old, const CodeMap *now);
#endif
