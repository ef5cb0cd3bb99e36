/* What failures that went wrong in the same way have in common. A cause is worked out from one
 * failure alone, so it is the same in every run and on every machine. Nothing in this folder keeps
 * state, and what it returns lives in the given arena. */
#ifndef HARNESS_CAUSE_CAUSE_H
#define HARNESS_CAUSE_CAUSE_H
#include "base/str.h"

#include <inttypes.h>

/* 0 stands for no cause. */
typedef uint32_t CauseId;
#define CAUSE_ID_FORMAT "%08" PRIx32

typedef struct {
    CauseId id;
    Str summary; /* One short line, safe for a terminal. It may differ within a group. */
} Cause;

/* Failures with equal keys are one group. */
Cause cause_new(Arena *arena, Str summary, Str key);
bool cause_parse_id(Str text, CauseId *id);

/* The text without what varies between failures of one cause: "N" stands for each number, and "*"
 * for each %name and each regex or variable of a pattern. */
Str cause_shape(Arena *arena, Str text);
/* A number, or a numbered name like "r12", as opposed to a word that means something by itself. */
bool cause_is_numbered(Str word);
#endif
