#include "matcher/stale/sites.h"

/* The fields of a probe's discriminator. With PROBE_HAS_BASE, the id gives up its top bits. */
enum {
    PROBE_MARK = 7,
    PROBE_ID_SHIFT = 3,
    PROBE_ID_MASK = 0xffff,
    PROBE_SHORT_ID_MASK = 0x1fff,
    PROBE_BASE_SHIFT = 16,
    PROBE_BASE_MASK = 7,
    PROBE_PERCENT_SHIFT = 19,
    PROBE_PERCENT_MASK = 0x7f,
    PROBE_HAS_BASE = 1 << 28,
};

/* An ordinary discriminator begins with its base: a bit for "none", five low bits, a bit for
 * "more", and then seven high bits. */
enum { BASE_ABSENT = 1, BASE_LOW_MASK = 0x1f, BASE_CONTINUES = 0x20, BASE_HIGH_MASK = 0xfe0 };

bool discriminator_is_probe(uint32_t discriminator)
{
    return (discriminator & PROBE_MARK) == PROBE_MARK && discriminator != PROBE_MARK;
}

uint32_t discriminator_probe_id(uint32_t discriminator)
{
    return discriminator >> PROBE_ID_SHIFT &
           (discriminator & PROBE_HAS_BASE ? PROBE_SHORT_ID_MASK : PROBE_ID_MASK);
}

uint32_t discriminator_base(uint32_t discriminator)
{
    if (discriminator_is_probe(discriminator))
        return discriminator & PROBE_HAS_BASE ? discriminator >> PROBE_BASE_SHIFT & PROBE_BASE_MASK
                                              : discriminator_probe_id(discriminator);
    if (discriminator & BASE_ABSENT)
        return 0;
    uint32_t bits = discriminator >> 1;
    return (bits & BASE_LOW_MASK) | (bits & BASE_CONTINUES ? bits >> 1 & BASE_HIGH_MASK : 0);
}

float discriminator_share(uint32_t discriminator)
{
    if (!discriminator_is_probe(discriminator))
        return 1;
    return (float)(discriminator >> PROBE_PERCENT_SHIFT & PROBE_PERCENT_MASK) / 100;
}

SampleSite site_of_frame(SampleTraits traits, const IrLocation *frame)
{
    uint32_t discriminator = frame->scope->discriminator;
    if (traits.probe_based)
        return (SampleSite){discriminator_probe_id(discriminator), 0};
    return (SampleSite){ir_line_offset(frame),
                        traits.flow_sensitive ? discriminator : discriminator_base(discriminator)};
}
