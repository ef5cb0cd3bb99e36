/* LLVM's words for the calls that were inlined. */
#ifndef MATCHER_LOADER_REMARKS_H
#define MATCHER_LOADER_REMARKS_H
#include "matcher/loader/replay.h"

/* Before the first remark that lacks a cost, adds a warning and sets `has_warned`. */
void remarks_print(const Replay *replay, const IrFunction *caller, bool *has_warned, Buf *out);
#endif
