#include "matcher/sample/writers.h"

static int compare_targets(const void *first, const void *second)
{
    const SampleTarget *a = *(const SampleTarget *const *)first;
    const SampleTarget *b = *(const SampleTarget *const *)second;
    if (a->count != b->count)
        return ORDER_OF(b->count, a->count);
    return sample_name_compare(a->name, b->name);
}

void sample_order_targets(Arena *arena, const SampleLine *line, SampleTargetOrder *order)
{
    order->len = 0;
    vec_each (target, &line->targets)
        vec_push(arena, order, target);
    vec_sort(order, compare_targets);
}

Str sample_write(Arena *arena, SampleProfile *profile, const SampleWriteOptions *options)
{
    Buf out = buf_new(arena);
    sample_profile_settle(profile);
    if (options->format == SAMPLE_TEXT)
        sample_write_text(&out, profile, options);
    else
        sample_write_binary(&out, profile, options);
    return buf_str(&out);
}
