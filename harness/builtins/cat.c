#include "base/text.h"
#include "harness/builtins/builtins.h"

#include <unistd.h>

enum { LONGEST_CHARACTER_BYTES = 4 };

typedef struct {
    Call *call;
    bool show_nonprinting;
    Buf converted;
    char *scanned; /* Room for one chunk. */
} Cat;

typedef enum { FILE_UNDECIDED, FILE_TEXT, FILE_BINARY } FileKind;

static const Option cat_options[] = {
    {"v show-nonprinting", OPTION_SWITCH, offsetof(Cat, show_nonprinting)}, {0}};

static void add_caret_notation(Buf *out, char byte)
{
    char low = (char)(byte & 0x7f);
    if (low != byte)
        buf_add_c(out, "M-");
    if ((low < ' ' && byte != '\t' && byte != '\n') || low == 0x7f) {
        buf_add_byte(out, '^');
        low ^= 0x40;
    }
    buf_add_byte(out, low);
}

/* Reads at offsets, so that a large file need not be held; a pipe therefore counts as binary. */
static FileKind decide_kind(Cat *cat, int fd)
{
    if (!cat->scanned)
        cat->scanned = arena_alloc_raw(cat->call->arena, STREAM_CHUNK_BYTES);
    for (off_t offset = 0; !cancel_is_raised(cat->call->cancel);) {
        ssize_t got = pread(fd, cat->scanned, STREAM_CHUNK_BYTES, offset);
        if (got <= 0)
            return got == 0 ? FILE_TEXT : FILE_BINARY;
        size_t valid =
            MIN_OF(text_find_invalid_utf8((Str){cat->scanned, (size_t)got}), (size_t)got);
        if (valid == 0 || (size_t)got - valid >= LONGEST_CHARACTER_BYTES)
            break;
        offset += (off_t)valid;
    }
    return FILE_BINARY;
}

/* `after_return` carries a CR over from one chunk to the next. */
static Str convert(Cat *cat, Str chunk, bool folds_line_ends, bool *after_return)
{
    cat->converted.len = 0;
    for (size_t i = 0; i < chunk.len; i++) {
        char byte = chunk.ptr[i];
        bool is_second_half = byte == '\n' && *after_return;
        *after_return = folds_line_ends && byte == '\r';
        if (is_second_half)
            continue;
        if (*after_return)
            byte = '\n';
        if (cat->show_nonprinting)
            add_caret_notation(&cat->converted, byte);
        else
            buf_add_byte(&cat->converted, byte);
    }
    return buf_str(&cat->converted);
}

/* lit's cat turns CRLF and CR into LF in a named file that is valid UTF-8. `fd` is that file's, or
 * negative for standard input. */
static int copy(Cat *cat, Input *input, int fd)
{
    FileKind kind = fd < 0 ? FILE_BINARY : FILE_UNDECIDED;
    bool after_return = false;
    while (!cat->call->out->error) {
        Str chunk;
        int error = input->next(input, &chunk);
        if (error || chunk.len == 0)
            return error;
        if (kind == FILE_UNDECIDED && str_find_byte(chunk, '\r') != STR_NOT_FOUND)
            kind = decide_kind(cat, fd);
        if (kind == FILE_TEXT || cat->show_nonprinting)
            chunk = convert(cat, chunk, kind == FILE_TEXT, &after_return);
        stream_write(cat->call->out, chunk);
    }
    return 0;
}

/* Copying a file onto its own end would go on until the disk is full. */
static bool is_own_output(const Call *call, int fd)
{
    struct stat input, output;
    return call->out->file && fstat(fd, &input) == 0 && S_ISREG(input.st_mode) &&
           input.st_size > 0 && fstat(*call->out->file, &output) == 0 &&
           input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

/* Takes a private copy first. */
static int copy_whole(Cat *cat, Input *input, int fd)
{
    Str text;
    int error = input->rest(input, cat->call->arena, &text);
    TextInput held = input_from_text(text);
    return error ? error : copy(cat, &held.input, fd);
}

static int copy_file(Cat *cat, Str path, FdInput *source)
{
    if (call_names_input(path))
        return copy(cat, cat->call->in, -1);
    int error = fs_open(cat->call->fs, path, FS_READ, &source->fd);
    if (error)
        return error;
    error = is_own_output(cat->call, source->fd) ? copy_whole(cat, &source->input, source->fd)
                                                 : copy(cat, &source->input, source->fd);
    close(source->fd);
    return error;
}

int cat_run(Call *call)
{
    Cat cat = {call, .converted = buf_new(call->arena)};
    StrList paths;
    Str problem;
    if (!builtin_parse_flags(call, cat_options, &cat, &paths, &problem)) {
        stream_printf(call->err, "%s\n", problem.ptr);
        return 1;
    }
    if (paths.len == 0) {
        cat.show_nonprinting = false;
        vec_push(call->arena, &paths, STR("/dev/stdin"));
    }
    FdInput source = input_from_fd(call->arena, -1, call->cancel);
    vec_each (path, &paths) {
        int error = copy_file(&cat, *path, &source);
        if (error) {
            stream_printf(call->err, "[Errno %d] %s: '%.*s'", error, file_error(error),
                          STR_ARG(*path));
            return 1;
        }
    }
    return 0;
}
