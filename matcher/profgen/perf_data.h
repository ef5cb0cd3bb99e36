/* Reads perf's own data file, by having the perf on PATH print it as a script. */
#ifndef MATCHER_PROFGEN_PERF_DATA_H
#define MATCHER_PROFGEN_PERF_DATA_H
#include "matcher/profgen/script.h"

/* As `script_read`. Fails too if perf does, whose own messages go to standard error. */
bool perf_data_read(Arena *arena, Str path, const Binary *binary, const ScriptOptions *options,
                    PerfSamples *samples, Warnings warnings);
#endif
