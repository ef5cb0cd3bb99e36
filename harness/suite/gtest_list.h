/* Asks a GoogleTest program for its cases. Each becomes a test of its own, so that filters, shards
 * and reports treat it like any other. */
#ifndef HARNESS_SUITE_GTEST_LIST_H
#define HARNESS_SUITE_GTEST_LIST_H
#include "harness/suite/discover.h"

void gtest_list(Arena *arena, Worker *worker, Catalog *catalog, const Config *config,
                GtestProgram program, double timeout);
#endif
