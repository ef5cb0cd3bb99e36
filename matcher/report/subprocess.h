/* Runs one of the user's tools and keeps what it prints. Any thread may call it. */
#ifndef MATCHER_REPORT_SUBPROCESS_H
#define MATCHER_REPORT_SUBPROCESS_H
#include "base/file.h"

typedef struct {
    StrList words; /* The first is looked up in PATH. */
    Str folder;    /* Empty for the current one. */
    Str last_line; /* If not empty, the tool is stopped at a line that starts with this. */
} ToolCommand;

typedef struct {
    /* Both its streams, without the line at which it was stopped. The text is in a temporary file
     * that has no name, so that a whole program's modules need not fit in memory. */
    FileView output;
    bool succeeded; /* It exited with status 0, or was stopped. */
} ToolResult;

/* Returns 0, or the errno value with which the tool could not be run. The caller releases the
 * output. */
int tool_run(ToolCommand command, ToolResult *result);
#endif
