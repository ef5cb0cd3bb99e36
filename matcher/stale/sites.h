/* Turns a debug location into the site by which a profile knows it. */
#ifndef MATCHER_STALE_SITES_H
#define MATCHER_STALE_SITES_H
#include "matcher/ir/module.h"
#include "matcher/sample/profile.h"

/* Whether the discriminator holds a call's pseudo probe. */
bool discriminator_is_probe(uint32_t discriminator);

/* What tells apart the blocks of one line, without duplication factors and copy numbers. */
uint32_t discriminator_base(uint32_t discriminator);

/* The share of its probe's count that a duplicated call stands for; 1 for any other. */
float discriminator_share(uint32_t discriminator);

/* Of this frame alone, within the function that it lies in. */
SampleSite site_of_frame(SampleTraits traits, const IrLocation *frame);

/* Undoes `sample_site_key`. */
static inline SampleSite site_from_key(uint64_t key)
{
    return (SampleSite){(uint32_t)(key >> 32), (uint32_t)key};
}
#endif
