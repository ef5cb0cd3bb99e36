#include "harness/builtins/stream.h"

#include "harness/builtins/fs.h"

#include <errno.h>
#include <unistd.h>

void stream_write(Stream *stream, Str data)
{
    if (!stream->error && data.len > 0)
        stream->error = stream->write(stream, data);
}

void stream_printf(Stream *stream, const char *format, ...)
{
    Arena arena = {0};
    Buf text = buf_new(&arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    stream_write(stream, buf_str(&text));
    arena_free(&arena);
}

static int write_to_fd(Stream *stream, Str data)
{
    return file_write_all(((FdStream *)stream)->fd, data);
}

FdStream stream_to_fd(int fd)
{
    return (FdStream){{write_to_fd}, fd};
}

static int next_of_text(Input *input, Str *chunk)
{
    TextInput *source = (TextInput *)input;
    *chunk = source->text;
    source->text = (Str){0};
    return 0;
}

static int rest_of_text(Input *input, Arena *arena, Str *text)
{
    next_of_text(input, text);
    *text = str_copy(arena, *text);
    return 0;
}

TextInput input_from_text(Str text)
{
    return (TextInput){{next_of_text, rest_of_text}, text};
}

static int read_some(const FdInput *source, char *into, size_t room, size_t *count)
{
    while (!cancel_is_raised(source->cancel)) {
        ssize_t got = read(source->fd, into, room);
        if (got >= 0) {
            *count = (size_t)got;
            return 0;
        }
        if (errno != EAGAIN && errno != EINTR)
            return errno;
        cancel_wait(source->cancel, source->fd, -1);
    }
    return ECANCELED;
}

static int next_of_fd(Input *input, Str *chunk)
{
    FdInput *source = (FdInput *)input;
    if (!source->chunk)
        source->chunk = arena_alloc_raw(source->arena, STREAM_CHUNK_BYTES);
    *chunk = (Str){source->chunk, 0};
    return read_some(source, source->chunk, STREAM_CHUNK_BYTES, &chunk->len);
}

static int read_to_end(const FdInput *source, Arena *arena, Str *text)
{
    struct stat info;
    if (fstat(source->fd, &info) != 0)
        return errno;
    size_t expected = S_ISREG(info.st_mode) ? (size_t)info.st_size : STREAM_CHUNK_BYTES;
    if (expected > FS_MAX_READ_BYTES)
        return EFBIG;
    Buf data = buf_new(arena);
    arena_will_fill(buf_reserve(&data, expected + 1), expected);
    for (size_t count = 1; count > 0; data.len += count) {
        char *end = buf_reserve(&data, 1);
        size_t room = MIN_OF(data.cap - 1, FS_MAX_READ_BYTES + 1) - data.len;
        int error = data.len > FS_MAX_READ_BYTES ? EFBIG : read_some(source, end, room, &count);
        if (error)
            return error;
    }
    *text = buf_str(&data);
    return 0;
}

static int rest_of_fd(Input *input, Arena *arena, Str *text)
{
    FdInput *source = (FdInput *)input;
    int error = read_to_end(source, arena, text);
    source->was_too_large |= error == EFBIG;
    return error;
}

FdInput input_from_fd(Arena *arena, int fd, const Cancel *cancel)
{
    return (FdInput){{next_of_fd, rest_of_fd}, arena, fd, cancel};
}
