/* Reads a file or a pipe line by line, holding little more than the current line. */
#ifndef MATCHER_PROFGEN_LINE_READER_H
#define MATCHER_PROFGEN_LINE_READER_H
#include "base/diag.h"

/* The most text held at once: one line, or all that is kept for a replay. */
enum { LINES_MAX_HELD_BYTES = 256 << 20 };

typedef struct {
    Str path;
    /* The current line, without its end or a BOM, until the next is read. The byte after it may
     * be read, and is a line end or NUL. */
    Str line;
    size_t number; /* From 1. */
    bool at_end;   /* There is no current line: the input is used up, or could not be read. */
    bool failed;   /* The cause has been reported. */

    int fd;
    Diag *diag;
    Buf held;
    size_t next; /* The offset in `held` of the line after the current one. */
    bool drained, keeping;
} LineReader;

/* Reads the first line; "-" is standard input. Call `lines_close` whatever the result. */
bool lines_open(Arena *arena, Str path, LineReader *lines, Diag *diag);
/* The same from a descriptor, which `lines_close` closes. `path` is only for messages. */
bool lines_open_fd(Arena *arena, Str path, int fd, LineReader *lines, Diag *diag);
void lines_close(LineReader *lines);

void lines_advance(LineReader *lines);

/* Keeps every line from the first, which must be the current one, until `lines_replay` goes back
 * to it. That lets a reader look ahead in a pipe. */
void lines_keep(LineReader *lines);
void lines_replay(LineReader *lines);

/* "PATH:LINE", for a message about the current line, or about the last one at the end. */
const Source *lines_place(LineReader *lines);
#endif
