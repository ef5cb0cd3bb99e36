/* What discovery finds: suites, each folder's settings, and tests. All of it is fixed before the
 * workers start, and every path is absolute unless its comment says otherwise. */
#ifndef HARNESS_MODEL_TEST_H
#define HARNESS_MODEL_TEST_H
#include "base/diag.h"
#include "harness/cause/cause.h"
#include "harness/model/substitution.h"
#include "harness/os/env.h"

typedef struct Config Config;

typedef struct {
    Str name, source_root, exec_root, expected_root;
    const Config *config; /* Of its top folder. */
    size_t index;         /* In the catalog. */
    bool is_unconfigured; /* Its roots are then whichever folder the user named. */
    Str state_root;       /* Holds Output/ and relit's records: `exec_root`, except under Bazel. */
    Str lit_exec_root;    /* As a lit configuration gave it. */
    Str home;             /* The folder of its configuration. */
} Suite;

typedef enum {
    FORMAT_SHELL,      /* A file with RUN lines. */
    FORMAT_GOOGLETEST, /* One case of a GoogleTest program. */
    FORMAT_PYTHON,     /* Whatever a lit configuration defines, so lit runs it. */
    FORMAT_COUNT,
} TestFormat;

/* At most `limit` of a group's tests run at once. */
typedef struct {
    Str name;
    uint32_t limit;
    size_t index; /* In the catalog. */
} ParallelGroup;

/* A program that rewrites the checks of the tests whose head has `mark`. */
typedef struct {
    Str mark;
    StrList command; /* The test's path is added. */
    Str folder;      /* In which it runs. */
} Generator;
typedef VEC(Generator) Generators;

/* For `relit generate`. What is empty comes from the preset. The regexes are Python's. */
typedef struct {
    Str preset, comment;
    Str block_start, block_end, names, ignore, source_start;
} GenerateSettings;

#define GENERATE_PRESETS "llvm-ir assembly mir mlir text"

struct Config {
    const Suite *suite;
    TestFormat format;
    bool is_lits; /* A lit configuration made these settings. */
    StrList suffixes;
    StrList excludes;   /* Names, or after a slash paths in the suite. Both may have wildcards. */
    bool guesses_tests; /* No suffixes were configured. */
    StrMap features;    /* A set. */
    StrList limit_to_features;
    Substitutions substitutions;
    int64_t recursion_limit; /* Negative for a single pass. */
    StrList preamble;        /* Commands that precede each test's own. */
    Env env;
    StrList tool_folders; /* From --path, if `env` does not have them yet. */
    bool uses_bash, pipefail, builtins, unsupported;
    /* Sets of stand-ins: those whose bare name is relit's, and those that these tests are about. */
    unsigned linked_tools, tools_under_test;
    double timeout; /* Seconds; 0 for none. */
    uint32_t retries;
    const ParallelGroup *group; /* Given to the tests found under these settings. */
    bool cache;
    Str warm; /* As the value of --warm; `ptr` is NULL when off. */
    Generators generators;
    GenerateSettings generate;
};

/* A GoogleTest program. */
typedef struct {
    Str file, path; /* Absolute, and in the suite. */
    StrList command;
    const ParallelGroup *group;
    Str listing_problem; /* If its cases could not be listed, one failing test stands for them. */
} GtestProgram;

/* What --xfail and --xfail-not say of a test. */
typedef enum { EXPECT_AS_WRITTEN, EXPECT_FAILURE, EXPECT_SUCCESS } Expectation;

typedef struct {
    const Config *config;
    Str name; /* "SUITE :: path" */
    Str path; /* In the suite; the end of `name`. */
    Str file; /* The test file, or the program of a GoogleTest case. */
    const ParallelGroup *group;
    const GtestProgram *program;
    Str gtest_case; /* "Suite.Case" */
    size_t index;   /* In the catalog. */
    double previous_seconds;
    bool previously_failed;
    CauseId previous_cause;
    Expectation expectation;
    Str draft_file; /* In a trial, the edited copy of `file` that is read, and that %s names. */
} Test;

typedef VEC(Test *) Tests;

typedef struct {
    VEC(Suite *) suites;
    VEC(Config *) configs;
    VEC(ParallelGroup *) groups;
    Tests tests;
    StrMap test_keys;     /* So that a test named twice is listed once. */
    StrList config_files; /* Each one that was read. */
    StrList folders;      /* Each one that was searched for tests. */
    RegexPool regexes;
} Catalog;

/* A suite with its top folder's settings at their defaults; `name` and the roots are to be set. */
Suite *catalog_add_suite(Arena *arena, Catalog *catalog, Config **config);
/* A copy that may be changed without touching `parent`. */
Config *catalog_add_config(Arena *arena, Catalog *catalog, const Config *parent);
/* NULL if the catalog has the test already. `file` is made from the path if it is empty. */
Test *catalog_add_test(Arena *arena, Catalog *catalog, const Config *config, Str path, Str file);
const ParallelGroup *catalog_group(Arena *arena, Catalog *catalog, Str name, uint32_t limit);
void catalog_free(Catalog *catalog);

static inline bool test_expects_failure(const Test *test, bool is_written_to_fail)
{
    return test->expectation == EXPECT_AS_WRITTEN ? is_written_to_fail
                                                  : test->expectation == EXPECT_FAILURE;
}

/* The value of %s. */
static inline Str test_script_file(const Test *test)
{
    return test->draft_file.len > 0 ? test->draft_file : test->file;
}

/* Reads the test's file as it now is. */
bool test_read(Arena *arena, const Test *test, Source *source, Diag *diag);
/* The path that names the test on a command line, which need not exist. */
Str test_operand(Arena *arena, const Test *test);
/* The folder in which the test starts. */
Str test_exec_folder(Arena *arena, const Test *test);
/* The folder whose Output/ is the test's. */
Str test_state_folder(Arena *arena, const Test *test);
/* The value of %{expected}: the test's path under `expected_root`, or without that root its
 * file with ".expected" added. */
Str test_expected_file(Arena *arena, const Test *test);
#endif
