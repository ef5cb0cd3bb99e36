/* What the rules that run nothing share while they look at one test. */
#ifndef HARNESS_LINT_LINTER_H
#define HARNESS_LINT_LINTER_H
#include "harness/lint/fault.h"
#include "harness/model/record.h"
#include "harness/script/outline.h"
#include "harness/suite/tests_by_file.h"

typedef struct {
    Arena *arena;
    TestsByFile *tests_by_file;
    Outline outline;
    SplitParts parts; /* If the test splits its own file. */
    Faults faults;
} Linter;

/* NULL for a command of the configuration's preamble. */
const Step *linter_step_of(const Linter *linter, const OutlineCommand *command);
/* Where `text` is written in the command's RUN lines, or else their start. */
Str linter_find_written(const Linter *linter, const OutlineCommand *command, Str text);

void lint_checks(Linter *linter);
void lint_continuations(Linter *linter);
void lint_features(Linter *linter);
void lint_keyword_slips(Linter *linter);
void lint_keywords_in_data(Linter *linter);
void lint_pipes(Linter *linter);
void lint_shell_syntax(Linter *linter);

/* Whether the test's configuration defines the feature, or lit's helpers do on some machine. */
bool lint_knows_feature(const Linter *linter, Str name);
#endif
