/* Reads the JSON in which a GoogleTest program lists its cases, or tells what became of them. */
#ifndef HARNESS_SUITE_GTEST_REPORT_H
#define HARNESS_SUITE_GTEST_REPORT_H
#include "base/str.h"

typedef struct {
    Str fixture, name;
    Str full_name; /* "Fixture.Name" */
    bool is_decided, is_skipped;
    double seconds;
    StrList failures; /* Each starts with a line "FILE:LINE". */
} GtestCase;
typedef VEC(GtestCase) GtestCases;

/* Removes the file, too. Returns false if it is missing or no whole JSON. */
bool gtest_report_take(Arena *arena, Str path, GtestCases *cases);
#endif
