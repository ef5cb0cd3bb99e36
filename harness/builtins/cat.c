#include "harness/builtins/builtins.h"

#include <unistd.h>

typedef struct {
    Call *call;
    bool show_nonprinting;
    Buf converted;
} Cat;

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

static int copy(Cat *cat, Input *input)
{
    while (!cat->call->out->error) {
        Str chunk;
        int error = input->next(input, &chunk);
        if (error || chunk.len == 0)
            return error;
        cat->converted.len = 0;
        for (size_t i = 0; cat->show_nonprinting && i < chunk.len; i++)
            add_caret_notation(&cat->converted, chunk.ptr[i]);
        stream_write(cat->call->out, cat->show_nonprinting ? buf_str(&cat->converted) : chunk);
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
static int copy_whole(Cat *cat, Input *input)
{
    Str text;
    int error = input->rest(input, cat->call->arena, &text);
    TextInput held = input_from_text(text);
    return error ? error : copy(cat, &held.input);
}

static int copy_file(Cat *cat, Str path, FdInput *source)
{
    if (call_names_input(path))
        return copy(cat, cat->call->in);
    int error = fs_open(cat->call->fs, path, FS_READ, &source->fd);
    if (error)
        return error;
    error = is_own_output(cat->call, source->fd) ? copy_whole(cat, &source->input)
                                                 : copy(cat, &source->input);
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
