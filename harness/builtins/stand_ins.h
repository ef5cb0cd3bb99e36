/* The tools of LLVM that relit can stand in for, and how to tell them from a program under test. */
#ifndef HARNESS_BUILTINS_STAND_INS_H
#define HARNESS_BUILTINS_STAND_INS_H
#include "base/map.h"
#include "base/options.h"

#include <pthread.h>

typedef struct {
    const char *tool;
    const CommandSpec *command; /* What relit is when it is called by that name. */
    const char *sign;           /* Text that LLVM's program holds. */
    bool uses_library;          /* LLVM's program is linked with LLVM's Support library. */
} StandIn;

/* Ends with a zeroed row. */
extern const StandIn builtin_stand_ins[];
/* NULL if relit does not stand in for a tool of this name. */
const StandIn *stand_in_find(Str tool);

/* Sets of these tools have a bit for each row. */
static inline unsigned stand_in_bit(const StandIn *row)
{
    return 1u << (row - builtin_stand_ins);
}

/* The tools that folders along this path are named after. */
unsigned stand_ins_named_in(Str path);

/* Which files have turned out to be LLVM's. Any thread may use it. */
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    StrMap verdicts;
} StandInFiles;

/* Whether relit may stand in for this file. It may if `program` is empty or relit itself. Otherwise
 * the file must be missing or LLVM's, and the tool not in the set `under_test`. */
bool stand_in_may_replace(StandInFiles *files, const StandIn *row, Str program,
                          unsigned under_test);
#endif
