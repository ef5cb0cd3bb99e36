/* Puts back the frames that tail calls leave out of a stack. Where a call was never seen to enter
 * the function that a stack shows under it, and exactly one chain of sampled tail calls leads
 * there, that chain is taken to have run. */
#ifndef MATCHER_PROFGEN_TAIL_CALLS_H
#define MATCHER_PROFGEN_TAIL_CALLS_H
#include "matcher/profgen/binary.h"
#include "matcher/profgen/counts.h"

/* It remembers its answers, in its arena. */
typedef struct TailCalls TailCalls;

TailCalls *tail_calls_learn(Arena *arena, const Binary *binary, const Counts *counts,
                            size_t longest_chain);

/* Appends the jumps that lie between `call` and `callee`, if they can be told. `out` grows in the
 * arena of `tail_calls`, and `callee` may be NULL. */
void tail_calls_infer(TailCalls *tail_calls, InstructionId call, const BinaryFunction *callee,
                      Context *out);
#endif
