/* Finds the tests under the paths that the user named, with their settings. */
#ifndef HARNESS_SUITE_DISCOVER_H
#define HARNESS_SUITE_DISCOVER_H
#include "harness/model/test.h"
#include "harness/os/workers.h"

enum { DISCOVER_MAX_DEPTH = 100 };

typedef enum { DIAGNOSE_ERRORS, DIAGNOSE_WARNINGS, DIAGNOSE_NOTES } DiagnosticLevel;

typedef struct {
    StrList paths;
    StrList tool_folders;     /* --path */
    StrList params;           /* NAME=VALUE, for lit configurations. */
    StrList passed_variables; /* --pass-env */
    Str state_folder;         /* Under Bazel, the one place where relit may write; else empty. */
    Str config_prefix;        /* "lit" if empty. */
    Str lit;                  /* A lit or llvm-lit script whose package and config map to use. */
    uint32_t retries;         /* Where neither the configuration nor the test sets a number. */
    double timeout;           /* In place of the configuration's, unless it is negative. */
    double slow_after; /* Seconds after which a running test or listing is named; 0 for never. */
    DiagnosticLevel diagnostics;
    bool debug, no_builtins;
    bool updates_tests; /* Lit configurations register their updaters only then. */
    /* Names, and paths in a suite, separated by semicolons. */
    Str xfail, xfail_not, unsupported, unsupported_not;
} DiscoverOptions;

/* What a command line with no flags gives. */
#define DISCOVER_DEFAULTS                                              \
    {                                                                  \
        .timeout = -1, .slow_after = 10, .diagnostics = DIAGNOSE_NOTES \
    }

/* In seconds, or 0 for none. */
static inline double discover_timeout(const DiscoverOptions *options, const Config *config)
{
    return options->timeout >= 0 ? options->timeout : config->timeout;
}

typedef struct LitBridge LitBridge;

/* The worker lists the cases of GoogleTest programs. Warnings gather in `diag` as well as errors.
 */
bool discover(Arena *arena, Worker *worker, LitBridge *bridge, Catalog *catalog, Diag *diag);

/* The names of the files that mark a lit suite. */
StrList discover_lit_names(Arena *arena, Str prefix);
#endif
