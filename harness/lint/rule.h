/* The rules. Users' tests and baselines hold these names, so a name never changes. */
#ifndef HARNESS_LINT_RULE_H
#define HARNESS_LINT_RULE_H
#include "base/str.h"

typedef enum {
    RULE_UNREADABLE_TEST,
    RULE_MISSING_COLON,
    RULE_MISSPELT_DIRECTIVE,
    RULE_MISSPELT_KEYWORD,
    RULE_LOST_CONTINUATION,
    RULE_OUTPUT_NOT_PIPED,
    RULE_UNUSED_PREFIX,
    RULE_NO_FILECHECK,
    RULE_ONLY_NOT,
    RULE_MISSPELT_FEATURE,
    RULE_KEYWORD_IN_DATA,
    RULE_SHELL_SYNTAX,
    RULE_MISSING_COMMAND,
    /* These read what a passing test's FileCheck calls did. */
    RULE_MATCHES_ITSELF,
    RULE_INPUT_PASSES,
    RULE_EMPTY_NOT,
    RULE_PARTIAL_MATCH,
    RULE_UNCHECKED_FUNCTION,
    RULE_COUNT,
} LintRule;

const char *rule_name(LintRule rule);
const char *rule_summary(LintRule rule); /* One sentence. */
bool rule_from_name(Str name, LintRule *rule);

static inline bool rule_needs_run(LintRule rule)
{
    return rule >= RULE_MATCHES_ITSELF;
}
#endif
