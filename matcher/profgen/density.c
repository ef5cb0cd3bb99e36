#include "matcher/profgen/density.h"

#include "matcher/sample/summary.h"

/* Of a top-level record, inlinees included. */
typedef struct {
    uint64_t samples, lines;
} Extent;

static void measure_record(const SampleRecord *record, Extent *extent)
{
    extent->lines += record->lines.len;
    vec_each (line, &record->lines)
        saturate_add(&extent->samples, line->count);
    vec_each (inlinee, &record->inlinees)
        measure_record(inlinee->record, extent);
}

static double density_of(const Extent *extent)
{
    return (double)extent->samples / (double)extent->lines;
}

static int order_densest_first(const void *a, const void *b)
{
    const Extent *first = a, *second = b;
    int order = ORDER_OF(density_of(second), density_of(first));
    return order ? order : ORDER_OF(first->samples, second->samples);
}

double density_measure(Arena *arena, const SampleProfile *profile, uint32_t cutoff)
{
    VEC(Extent) extents = {0};
    uint64_t total = 0, taken = 0;
    vec_each (record, &profile->records) {
        Extent extent = {0};
        measure_record(*record, &extent);
        saturate_add(&total, extent.samples);
        if (extent.lines > 0)
            vec_push(arena, &extents, extent);
    }
    vec_sort(&extents, order_densest_first);
    /* Single precision, so that the same record is the last as in LLVM. */
    float wanted = (float)total * (float)cutoff / (float)SAMPLE_CUTOFF_SCALE;
    double density = 0;
    for (size_t i = 0; i < extents.len && (float)taken < wanted; i++) {
        saturate_add(&taken, extents.items[i].samples);
        density = density_of(&extents.items[i]);
    }
    return density;
}

void density_warn(double density, double wanted, Warnings warnings)
{
    if (density == 0)
        warn_always(warnings, "The output profile is empty or the --profile-density-cutoff-hot "
                              "option is set too low. Please check your command.");
    else if (density < wanted)
        warn_always(warnings,
                    "Sample PGO is estimated to optimize better with %.1fx more samples. Please "
                    "consider increasing sampling rate or profiling for longer duration to get "
                    "more samples.",
                    wanted / density);
}
