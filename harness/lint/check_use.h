/* Which files a test hands to FileCheck, and with which prefixes. */
#ifndef HARNESS_LINT_CHECK_USE_H
#define HARNESS_LINT_CHECK_USE_H
#include "harness/builtins/filecheck.h"
#include "harness/builtins/fs.h"
#include "harness/lint/linter.h"

typedef struct {
    Source source;
    StrList prefixes, comment_prefixes; /* Of all the calls that read it. */
} CheckedFile;

typedef struct {
    VEC(CheckedFile *) files; /* The test's own comes first, even if no call reads it. */
    /* Something that cannot be seen into may call FileCheck, or a call's file or flags are unknown.
     */
    bool is_uncertain;
    bool tests_filecheck; /* A call is negated, or its check file is its input too. */
} CheckUse;

CheckUse check_use_read(Arena *arena, const Outline *outline, SplitParts parts);

/* Whether the command is FileCheck. If so, its `args` then begin with one word for the name. */
bool check_use_is_call(OutlineCommand *command);
/* Returns false unless the words, with the name, are a call that reads a check file. */
bool check_use_arguments(Arena *arena, StrList args, FileCheckArguments *arguments);
#endif
