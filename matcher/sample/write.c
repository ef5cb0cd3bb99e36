#include "matcher/sample/writers.h"

#include <math.h>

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

/* Hot records tend to be the large ones, so the share kept is the square of the share that fits. */
static size_t records_to_try(size_t records, size_t size, uint64_t limit)
{
    double fitting = (double)limit / (double)size;
    size_t kept = (size_t)round((double)records * fitting * fitting);
    return MIN_OF(kept, records - 1);
}

bool sample_write_within(Arena *arena, SampleProfile *profile, const SampleWriteOptions *options,
                         uint64_t limit, Str *file)
{
    Arena attempt = {0};
    SampleRecords hottest = sample_profile_sorted(arena, profile);
    while (hottest.len > 0) {
        Str written = sample_write(&attempt, profile, options);
        if (written.len <= limit) {
            *file = str_copy(arena, written);
            break;
        }
        hottest.len = records_to_try(hottest.len, written.len, limit);
        sample_profile_set_records(arena, profile, hottest);
        arena_reset(&attempt);
    }
    arena_free(&attempt);
    return hottest.len > 0;
}
