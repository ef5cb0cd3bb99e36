/* The counts from which on LLVM's loader takes samples for hot. */
#ifndef MATCHER_LOADER_HOT_COUNTS_H
#define MATCHER_LOADER_HOT_COUNTS_H
#include "matcher/ir/module.h"
#include "matcher/sample/read.h"
#include "matcher/sample/summary.h"

/* The one that the file has stored, or else one that is computed. */
const SampleSummary *summary_of_file(Arena *arena, const SampleFile *file);

/* A module that has been given a profile before keeps that profile's summary. */
const SampleSummary *summary_for_module(Arena *arena, const SampleFile *file,
                                        const IrModule *module);

/* The least of the largest counts that make up `cutoff` millionths of all samples. */
uint64_t summary_least_count(const SampleSummary *summary, uint32_t cutoff);
#endif
