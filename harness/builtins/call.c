#include "harness/builtins/call.h"

#include "base/path.h"
#include "harness/os/machine_fault.h"

#include <unistd.h>

bool call_names_input(Str path)
{
    return str_is(path, "/dev/stdin") || str_is(path, "/dev/fd/0") ||
           str_is(path, "/proc/self/fd/0");
}

int call_read(Call *call, Str path, Str *text)
{
    if (str_is(path, "-") || call_names_input(path))
        return call->in->rest(call->in, call->arena, text);
    return fs_read(call->fs, call->arena, path, text);
}

int call_read_option_file(void *call, Arena *arena, Str path, Str *text)
{
    return fs_read(((Call *)call)->fs, arena, path, text);
}

int call_fail(Call *call, int status, const char *format, ...)
{
    Buf text = buf_new(call->arena);
    buf_printf(&text, "%.*s: ", STR_ARG(path_name(call->args.items[0])));
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    buf_add_byte(&text, '\n');
    stream_write(call->err, buf_str(&text));
    return status;
}

void call_note_faults(Call *call, const FdInput *in)
{
    int error = *call->fs->fault;
    if (!error && machine_fault_is_on(call->out->file ? *call->out->file : -1, call->out->error))
        error = call->out->error;
    if (in->was_too_large || error == FS_FAULT_TOO_LARGE)
        call->met_limit = STR("cannot hold an input of more than 1 GiB");
    else if (error && call->met_limit.len == 0)
        call->met_limit = str_format(call->arena, "could not do its work: %s", file_error(error));
}

int call_run(Call *call, BuiltinFunction *builtin)
{
    int status = builtin(call);
    if (!call->out->error)
        return status;
    return call_fail(call, status ? status : 1, "cannot write its output: %s",
                     file_error(call->out->error));
}

int builtin_run_standalone(Arena *arena, BuiltinFunction *builtin, Str name, StrList args)
{
    Env env = env_of_process(arena);
    Fs fs = {.fault = &(int){0}};
    FdInput in = input_from_fd(arena, STDIN_FILENO, NULL);
    FdStream out = stream_to_fd(STDOUT_FILENO), err = stream_to_fd(STDERR_FILENO);
    Call call = {arena, .env = &env, .fs = &fs, .in = &in.input, &out.stream, &err.stream};
    vec_push(arena, &call.args, name);
    strlist_append(arena, &call.args, args);
    out.stream.file = &out.fd;
    int status = call_run(&call, builtin);
    call_note_faults(&call, &in);
    if (call.met_limit.len > 0)
        machine_fault_leave_note(arena, str_format(arena, "'%.*s' %.*s", STR_ARG(path_name(name)),
                                                   STR_ARG(call.met_limit)));
    return status;
}
