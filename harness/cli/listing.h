/* --show-suites, --show-tests and --show-used-features, in lit's layout. */
#ifndef HARNESS_CLI_LISTING_H
#define HARNESS_CLI_LISTING_H
#include "base/diag.h"
#include "harness/model/test.h"

typedef struct {
    bool suites, tests, features;
} ListingOptions;

/* Returns false if a test's features could not be read. */
bool listing_add(Buf *out, const ListingOptions *options, const Catalog *catalog, Diag *diag);
#endif
