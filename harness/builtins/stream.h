/* A builtin's standard streams. What is behind them is up to whoever calls the builtin. */
#ifndef HARNESS_BUILTINS_STREAM_H
#define HARNESS_BUILTINS_STREAM_H
#include "base/buf.h"
#include "base/cancel.h"

/* What a pipe holds, and so the most that one read asks for. */
enum { STREAM_CHUNK_BYTES = 64 << 10 };

typedef struct Input Input;
struct Input {
    /* Gives the next bytes, valid until the next call, or none at the end. Returns 0 or errno. */
    int (*next)(Input *input, Str *chunk);
    /* Gives all that is left, followed by a NUL and the caller's to change. Returns 0 or errno. */
    int (*rest)(Input *input, Arena *arena, Str *text);
};

typedef struct Stream Stream;
struct Stream {
    int (*write)(Stream *stream, Str data); /* Returns 0 or errno. */
    int error;       /* The first failure. Later writes are dropped, and the command fails. */
    const int *file; /* The descriptor behind it, if a redirect opened one. */
};

/* Not buffered: gather small pieces in a Buf first. */
void stream_write(Stream *stream, Str data);
void stream_printf(Stream *stream, const char *format, ...) PRINTF_LIKE(2);

/* Each of these has its interface as the first member. Descriptors stay the caller's. */
typedef struct {
    Stream stream;
    int fd;
} FdStream;
FdStream stream_to_fd(int fd);

typedef struct {
    Input input;
    Str text;
} TextInput;
TextInput input_from_text(Str text);

typedef struct {
    Input input;
    Arena *arena;
    int fd;
    const Cancel *cancel;
    char *chunk;
    bool was_too_large; /* For `rest`. */
} FdInput;
FdInput input_from_fd(Arena *arena, int fd, const Cancel *cancel);
#endif
