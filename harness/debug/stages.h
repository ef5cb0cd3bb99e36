/* The programs that one RUN line starts. */
#ifndef HARNESS_DEBUG_STAGES_H
#define HARNESS_DEBUG_STAGES_H
#include "base/diag.h"

typedef struct {
    Str name;      /* Without its folder. */
    size_t offset; /* In the line, of the program's word: after any `env` and `not`. */
} LineStage;
typedef VEC(LineStage) LineStages;

/* From left to right. None if the line cannot be parsed. */
LineStages stages_of_line(Arena *arena, Str line, bool is_for_bash);

/* `wanted` is a number from 1 or a name. If it is empty, the first stage is chosen that does more
 * than supply the input. Reports a stage that there is not, and returns NULL. */
const LineStage *stages_choose(LineStages stages, Str wanted, Diag *diag);
/* "1 cat, 2 opt, 3 FileCheck" */
Str stages_list(Arena *arena, LineStages stages);
#endif
