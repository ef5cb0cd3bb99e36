/* Errors and warnings that point at the input. They gather as text, which the owner of the Diag
 * prints; nothing here writes to a stream. Users' bytes are made safe for a terminal. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H
#include "base/buf.h"

/* A slice of `text` is a location. */
typedef struct {
    Str name, text;
} Source;

typedef struct {
    size_t line, column; /* From 1; the column counts bytes. */
    Str line_text;       /* Without its line end. */
} SourcePlace;

typedef struct {
    Buf text;
    size_t errors;
    struct {
        Str at, message; /* `at.ptr` is NULL if it has no place in a source. */
    } first_error;
} Diag;

static inline Diag diag_new(Arena *arena)
{
    return (Diag){.text = buf_new(arena)};
}

/* Takes time in proportion to the offset of `at`, which must lie in the source's text. */
SourcePlace source_locate(const Source *source, const char *at);
/* The text of a line, counted from 1; empty and at the end if there is no such line. */
Str source_line(const Source *source, size_t line);
/* Adds the place's line, and a caret below the `marked` bytes from its column on. */
void source_add_excerpt(Buf *out, SourcePlace place, size_t marked);

/* Adds "file:line:column: error: ...", the line and a caret, and returns false. When `at` is no
 * slice of the source's text the location is the file alone, and without a source there is none. */
bool diag_error(Diag *diag, const Source *source, Str at, const char *format, ...) PRINTF_LIKE(4);
void diag_warning(Diag *diag, const Source *source, Str at, const char *format, ...) PRINTF_LIKE(4);
void diag_note(Diag *diag, const Source *source, Str at, const char *format, ...) PRINTF_LIKE(4);

/* Adds "error: ..." and returns false. */
#define diag_fail(diag, ...) diag_error((diag), NULL, (Str){0}, __VA_ARGS__)

/* Fails if writing `output` would replace `input`; see `file_output_replaces`. An empty path, as of
 * a flag that was not given, is no file. */
bool diag_check_output(Diag *diag, Str output, Str input);

/* Writes what has gathered to standard error and forgets the text. Not for workers. */
void diag_flush(Diag *diag);
#endif
