/* Whether a profile has enough samples for the size of its hot code. */
#ifndef MATCHER_PROFGEN_DENSITY_H
#define MATCHER_PROFGEN_DENSITY_H
#include "matcher/profgen/warnings.h"
#include "matcher/sample/profile.h"

/* The samples for each line of the sparsest record among the densest ones that together hold
 * `cutoff` millionths of all samples. 0 if there is none. */
double density_measure(Arena *arena, const SampleProfile *profile, uint32_t cutoff);

void density_warn(double density, double wanted, Warnings warnings);
#endif
