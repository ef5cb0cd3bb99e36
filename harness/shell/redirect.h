/* Where a command's three streams lead. */
#ifndef HARNESS_SHELL_REDIRECT_H
#define HARNESS_SHELL_REDIRECT_H
#include "harness/shell/state.h"

typedef enum {
    ROUTE_PIPE, /* The neighbouring command; at the pipeline's ends, nothing and the log. */
    ROUTE_LOG,  /* For standard input, nothing. */
    ROUTE_FILE,
} RouteKind;

typedef struct {
    RouteKind kind;
    const ShellRedirect *redirect; /* Two streams that have the same one share `fd`. */
    int fd;                        /* Once a file is open; else negative. It does not block. */
} Route;

typedef struct {
    Route of[3]; /* By descriptor. */
} Routes;

Routes redirect_none(void);
/* Applies the redirects of the record's command, opens the files and notes them in the record, or
 * ends the test. Call `redirect_close` either way. */
bool redirect_open(Shell *shell, CommandRecord *record, Routes *routes);
/* The same by bash's rules, which open every file in its turn. Returns false if one cannot be
 * opened or is a named pipe, whose other end may be yet to start. Only a machine fault ends the
 * test. */
bool redirect_open_as_bash(Shell *shell, CommandRecord *record, Routes *routes);
/* A program expects its files to block. */
void redirect_make_blocking(const Routes *routes);
void redirect_close(Routes *routes);
#endif
