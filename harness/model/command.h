/* A RUN line after substitution, and the commands that it parses into. */
#ifndef HARNESS_MODEL_COMMAND_H
#define HARNESS_MODEL_COMMAND_H
#include "base/str.h"

typedef struct {
    Str text;    /* After substitution, with %{readfile:...} still in it. */
    size_t line; /* Where it starts in the test file. */
    bool is_preamble;
} ShellLine;
typedef VEC(ShellLine) ShellLines;

typedef struct {
    Str text;    /* Without its quotes. */
    Str written; /* In the line. */
    bool is_glob;
} ShellWord;
typedef VEC(ShellWord) ShellWords;

typedef enum {
    REDIRECT_INPUT,  /* < */
    REDIRECT_OUTPUT, /* > */
    REDIRECT_APPEND, /* >> */
    REDIRECT_JOIN,   /* >& */
    REDIRECT_BOTH,   /* &> */
    REDIRECT_OTHER,  /* <<, <> and <&, which are read but cannot be run */
} RedirectKind;

enum { REDIRECT_NO_NUMBER = -1 };

typedef struct {
    RedirectKind kind;
    int number;  /* The descriptor before the operator, or REDIRECT_NO_NUMBER. */
    Str written; /* The number and the operator, in the line. */
    ShellWord target;
} ShellRedirect;

typedef struct {
    ShellWords words; /* At least one. */
    VEC(ShellRedirect) redirects;
    Str written;
} ShellCommand;

enum { SHELL_MAX_PIPELINE_COMMANDS = 200 };

typedef enum { JOIN_ALWAYS, JOIN_AND, JOIN_OR, JOIN_BACKGROUND } ShellJoin;

typedef struct {
    ShellJoin join; /* The operator before it; JOIN_ALWAYS for `;` and for the first. */
    VEC(ShellCommand) commands;
    Str written;
} ShellPipeline;

/* The operators have equal rank and group from the left, so a line is a flat list. */
typedef VEC(ShellPipeline) ShellPipelines;
#endif
