/* Asks a GoogleTest program for its cases. Each becomes a test of its own, so that filters, shards
 * and reports treat it like any other. */
#ifndef HARNESS_SUITE_GTEST_LIST_H
#define HARNESS_SUITE_GTEST_LIST_H
#include "harness/suite/lit_bridge.h"

/* Runs the program on the call's worker. It needs no Python. */
void gtest_list(const BridgeCall *call, Catalog *catalog, const Config *config,
                GtestProgram program);
#endif
