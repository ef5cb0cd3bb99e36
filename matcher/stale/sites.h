/* Turns a debug location into the site by which a profile knows it. */
#ifndef MATCHER_STALE_SITES_H
#define MATCHER_STALE_SITES_H
#include "matcher/ir/module.h"
#include "matcher/sample/profile.h"

/* Whether the discriminator holds a call's pseudo probe. */
bool discriminator_is_probe(uint32_t discriminator);
uint32_t discriminator_probe_id(uint32_t discriminator);

/* What tells apart the blocks of one line, without duplication factors and copy numbers. */
uint32_t discriminator_base(uint32_t discriminator);

/* The share of its probe's count that a duplicated call stands for; 1 for any other. */
float discriminator_share(uint32_t discriminator);

/* Of this frame alone, within the function that it lies in. */
SampleSite site_of_frame(SampleTraits traits, const IrLocation *frame);

/* How many of the sorted items, each of which begins with a SampleSite, lie before `site`. */
static inline size_t sites_count_before(const void *items, size_t count, size_t item_size,
                                        SampleSite site)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const SampleSite *there = (const void *)((const char *)items + middle * item_size);
        if (sample_site_key(*there) < sample_site_key(site))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Undoes `sample_site_key`. */
static inline SampleSite site_from_key(uint64_t key)
{
    return (SampleSite){(uint32_t)(key >> 32), (uint32_t)key};
}
#endif
