#include "matcher/profgen/context.h"

#include "matcher/sample/profile.h"

/* A repetition has `period` frames in a row that equal the frame `period` further on. One of them
 * is at a multiple of the period, so few need testing and most periods are ruled out at once. */
static bool may_repeat(const Context *context, size_t period)
{
    for (size_t i = 0; i + period < context->len; i += period) {
        if (context->items[i] == context->items[i + period])
            return true;
    }
    return false;
}

static void fold_period(Context *context, size_t period)
{
    uint32_t *frames = context->items;
    size_t kept = period;
    for (size_t next = period; next < context->len;) {
        if (next + period <= context->len && frames[next] == frames[kept - period] &&
            memcmp(frames + next, frames + kept - period, period * sizeof *frames) == 0)
            next += period;
        else
            frames[kept++] = frames[next++];
    }
    context->len = kept;
}

void context_shorten(Context *context, ContextLimits limits)
{
    for (size_t period = 1; period <= MIN_OF(limits.longest_cycle, context->len / 2); period++) {
        if (may_repeat(context, period))
            fold_period(context, period);
    }
    if (context->len > limits.depth) {
        memmove(context->items, context->items + (context->len - limits.depth),
                limits.depth * sizeof(uint32_t));
        context->len = limits.depth;
    }
}

void context_reverse(Context *context, size_t start)
{
    for (size_t end = context->len; start + 1 < end; start++, end--) {
        uint32_t first = context->items[start];
        context->items[start] = context->items[end - 1];
        context->items[end - 1] = first;
    }
}

bool context_check_depth(size_t frames, Diag *diag)
{
    return frames <= SAMPLE_MAX_DEPTH ||
           diag_fail(diag, "a context has more than %d frames; set --csprof-max-context-depth",
                     SAMPLE_MAX_DEPTH);
}
