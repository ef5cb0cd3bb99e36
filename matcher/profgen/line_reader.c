#include "matcher/profgen/line_reader.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { READ_BYTES = 128 << 10 };

static bool fail_to_read(LineReader *lines, const char *cause)
{
    lines->failed = lines->at_end = true;
    lines->line = STR("");
    return diag_error(lines->diag, &(Source){.name = lines->path}, (Str){0}, "cannot read: %s",
                      cause);
}

static void drop_earlier_lines(LineReader *lines)
{
    if (lines->keeping || lines->next == 0)
        return;
    lines->held.len -= lines->next;
    memmove(lines->held.data, lines->held.data + lines->next, lines->held.len);
    lines->next = 0;
}

static bool read_more(LineReader *lines)
{
    drop_earlier_lines(lines);
    if (lines->held.len > LINES_MAX_HELD_BYTES)
        return fail_to_read(lines, lines->keeping ? "the first 256 MiB hold no sample"
                                                  : "a line is longer than 256 MiB");
    char *space = buf_reserve(&lines->held, READ_BYTES);
    ssize_t count = TEMP_FAILURE_RETRY(read(lines->fd, space, READ_BYTES));
    if (count < 0)
        return fail_to_read(lines, file_error(errno));
    space[count] = '\0';
    lines->held.len += (size_t)count;
    lines->drained = count == 0;
    return true;
}

/* The next line with its LF, if it has one; empty at the end of the input and after a failure. */
static Str find_line(LineReader *lines)
{
    for (size_t searched = 0;;) {
        Str rest = {lines->held.data + lines->next, lines->held.len - lines->next};
        const char *end = memchr(rest.ptr + searched, '\n', rest.len - searched);
        if (end || lines->drained)
            return end ? str_between(rest.ptr, end + 1) : rest;
        searched = rest.len;
        if (!read_more(lines))
            return STR("");
    }
}

void lines_advance(LineReader *lines)
{
    if (lines->at_end)
        return;
    Str line = find_line(lines);
    lines->next += line.len;
    lines->at_end = line.len == 0;
    lines->number += !lines->at_end;
    line.len -= line.len > 0 && line.ptr[line.len - 1] == '\n';
    line.len -= line.len > 0 && line.ptr[line.len - 1] == '\r';
    lines->line = lines->number == 1 ? str_skip_bom(line) : line;
}

bool lines_open(Arena *arena, Str path, LineReader *lines, Diag *diag)
{
    int fd = str_is(path, "-") ? dup(STDIN_FILENO) : open(str_c(arena, path), O_RDONLY | O_CLOEXEC);
    if (fd >= 0)
        return lines_open_fd(arena, path, fd, lines, diag);
    *lines = (LineReader){.path = path, .fd = fd, .diag = diag};
    return fail_to_read(lines, file_error(errno));
}

bool lines_open_fd(Arena *arena, Str path, int fd, LineReader *lines, Diag *diag)
{
    *lines = (LineReader){.path = path, .fd = fd, .diag = diag, .held = buf_new(arena)};
    buf_reserve(&lines->held, READ_BYTES);
    lines_advance(lines);
    if (str_starts_with(lines->line, STR("PERFILE2")))
        return fail_to_read(lines, "this is perf's own data file; give it with --perfdata");
    if (str_contains(str_trim(lines->line), STR("\r")))
        return fail_to_read(lines, "lines must end in LF or CRLF, not in CR");
    return !lines->failed;
}

void lines_close(LineReader *lines)
{
    if (lines->fd >= 0)
        close(lines->fd);
}

void lines_keep(LineReader *lines)
{
    lines->keeping = true;
}

void lines_replay(LineReader *lines)
{
    lines->keeping = false;
    lines->at_end = lines->failed;
    lines->next = lines->number = 0;
    lines_advance(lines);
}

const Source *lines_place(LineReader *lines)
{
    Source *place = NEW(lines->held.arena, Source);
    place->name =
        str_format(lines->held.arena, "%.*s:%zu", STR_ARG(lines->path), MAX_OF(lines->number, 1));
    return place;
}
