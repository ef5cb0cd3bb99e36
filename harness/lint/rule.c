#include "harness/lint/rule.h"

static const struct {
    const char *name, *summary;
} rules[RULE_COUNT] = {
    [RULE_UNREADABLE_TEST] = {"unreadable-test", "The test or its keywords cannot be read."},
    [RULE_MISSING_COLON] = {"missing-colon", "No colon follows a directive or a keyword."},
    [RULE_MISSPELT_DIRECTIVE] = {"misspelt-directive", "A prefix or its suffix is misspelt."},
    [RULE_MISSPELT_KEYWORD] = {"misspelt-keyword", "RUN, REQUIRES or another keyword is misspelt."},
    [RULE_LOST_CONTINUATION] = {"lost-continuation", "The rest of a RUN line is not joined to it."},
    [RULE_OUTPUT_NOT_PIPED] = {"output-not-piped", "FileCheck never gets the tool's output."},
    [RULE_UNUSED_PREFIX] = {"unused-prefix", "No RUN line uses the prefix of these directives."},
    [RULE_NO_FILECHECK] = {"no-filecheck", "No RUN line gives these directives to FileCheck."},
    [RULE_ONLY_NOT] = {"only-not", "Every check of the test is a NOT."},
    [RULE_MISSPELT_FEATURE] = {"misspelt-feature", "The name of a feature is misspelt."},
    [RULE_KEYWORD_IN_DATA] = {"keyword-in-data", "A keyword in a part applies to the whole test."},
    [RULE_SHELL_SYNTAX] = {"shell-syntax", "The internal shell reads this differently from bash."},
    [RULE_MISSING_COMMAND] = {"missing-command", "An XFAIL test fails only for a missing command."},
    [RULE_MATCHES_ITSELF] = {"matches-itself", "A directive matches its own echoed text."},
    [RULE_INPUT_PASSES] = {"input-passes", "The unprocessed input satisfies the checks too."},
    [RULE_EMPTY_NOT] = {"empty-not", "A NOT has no output to search."},
    [RULE_PARTIAL_MATCH] = {"partial-match", "A number or a word matches the start of another."},
    [RULE_UNCHECKED_FUNCTION] = {"unchecked-function", "One function of the output has no check."},
};

const char *rule_name(LintRule rule)
{
    return rules[rule].name;
}

const char *rule_summary(LintRule rule)
{
    return rules[rule].summary;
}

bool rule_from_name(Str name, LintRule *rule)
{
    for (*rule = 0; *rule < RULE_COUNT; ++*rule)
        if (str_is(name, rules[*rule].name))
            return true;
    return false;
}
