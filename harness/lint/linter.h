/* What the rules share while they look at one test. */
#ifndef HARNESS_LINT_LINTER_H
#define HARNESS_LINT_LINTER_H
#include "harness/model/record.h"
#include "harness/script/outline.h"
#include "harness/suite/tests_by_file.h"

typedef enum {
    RULE_MISSING_COLON,
    RULE_MISSPELT_DIRECTIVE,
    RULE_UNUSED_PREFIX,
    RULE_NO_FILECHECK,
    RULE_ONLY_NOT,
    RULE_MISSPELT_FEATURE,
    RULE_KEYWORD_IN_DATA,
    RULE_SHELL_SYNTAX,
} LintRule;

typedef struct {
    LintRule rule;
    const Source *source;
    Str at, problem, fix;
} Finding;

typedef struct {
    Arena *arena;
    TestsByFile *tests_by_file;
    Outline outline;
    SplitParts parts;       /* If the test splits its own file. */
    unsigned allowed_rules; /* A bit for each rule that the test turns off. */
    VEC(Finding) findings;
} Linter;

void linter_add(Linter *linter, Finding finding);
bool linter_is_full(const Linter *linter);

void lint_checks(Linter *linter);
void lint_features(Linter *linter);
void lint_keywords(Linter *linter);
void lint_shell_syntax(Linter *linter);
#endif
