/* A stand-in for an LLVM program that ends without reading its pipe, in a bash script. Whether the
 * pipe's writer then gets SIGPIPE depends on whether it writes before that program would have
 * ended, so the pipe stays open and unread for about that long. Nor may a launcher make the writer
 * quicker than it is. */
#ifndef HARNESS_SHELL_EARLY_END_H
#define HARNESS_SHELL_EARLY_END_H
#include "harness/shell/stage.h"

typedef struct {
    Watch timer;
    Stage *first, *reader;
} EarlyEnd;
typedef VEC(EarlyEnd *) EarlyEnds;

/* Call before any stage starts, and `early_ends_close` either way. Returns false if it has ended
 * the test. */
bool early_ends_open(Shell *shell, Stage *stages, size_t count, EarlyEnds *ends);
void early_ends_close(EarlyEnds ends);
#endif
