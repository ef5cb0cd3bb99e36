/* Calling contexts as lists of numbers, outermost first, and how they are kept short. */
#ifndef MATCHER_PROFGEN_CONTEXT_H
#define MATCHER_PROFGEN_CONTEXT_H
#include "base/diag.h"

typedef VEC(uint32_t) Context;

#define CONTEXT_UNLIMITED SIZE_MAX

typedef struct {
    size_t longest_cycle; /* The most frames of a recursion that is folded; 0 folds none. */
    size_t depth;         /* How many of the innermost frames are kept. */
} ContextLimits;

/* Folds each immediate repetition of 1, then 2, and so on frames, so that "a a b a b c" becomes
 * "a b c". Then drops the outer frames past the depth. */
void context_shorten(Context *context, ContextLimits limits);

/* Reverses the frames from `start` on, for a context that was gathered from the inside. */
void context_reverse(Context *context, size_t start);

/* Fails if a profile cannot have a context of that many frames. */
bool context_check_depth(size_t frames, Diag *diag);

/* The frames as the key of a map. */
static inline Str context_key(const Context *context)
{
    return (Str){(const char *)context->items, context->len * sizeof(uint32_t)};
}
#endif
