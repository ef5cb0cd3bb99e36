/* GitHub Actions' workflow command that puts an error beside its line in a pull request. */
#ifndef HARNESS_TEXT_GITHUB_ANNOTATION_H
#define HARNESS_TEXT_GITHUB_ANNOTATION_H
#include "base/buf.h"

/* GitHub keeps no more of a message. */
enum { GITHUB_MAX_MESSAGE_BYTES = 4096 };

typedef struct {
    Str file;            /* Absolute; may be empty. */
    size_t line, column; /* From 1; 0 if unknown. */
    Str title, message;  /* Any bytes. */
} GithubAnnotation;

/* The folder that GitHub's paths start from: GITHUB_WORKSPACE, or else the process's. */
Str github_workspace(Arena *arena);

/* The lines, changed so that GitHub takes none of them for a command. */
Str github_keep_as_text(Arena *arena, Str lines);

/* Adds one whole line. */
void github_add_annotation(Buf *out, Str workspace, GithubAnnotation annotation);
#endif
