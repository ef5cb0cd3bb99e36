#include "base/file.h"
#include "base/help.h"
#include "base/path.h"
#include "harness/builtins/builtins.h"
#include "harness/builtins/split_parse.h"

#include <errno.h>

typedef struct {
    bool leading_lines;
} SplitOptions;

static const Option split_options[] = {
    {"leading-lines", OPTION_SWITCH, offsetof(SplitOptions, leading_lines), NULL,
     "Start each part with empty lines, so that its lines keep their numbers."},
    {"no-leading-lines", OPTION_SWITCH_OFF, offsetof(SplitOptions, leading_lines), NULL,
     "The default. Of the two, the last one counts."},
    {0},
};

static int fail_on(Call *call, Str path, const char *reason)
{
    return call_fail(call, 1, "error: %.*s: %s", STR_ARG(path), reason);
}

/* Decided by the text's first CR. */
static Str line_end_of(Str text)
{
    size_t at = str_find_byte(text, '\r');
    if (at == STR_NOT_FOUND)
        return STR("\n");
    if (str_starts_with(str_skip(text, at), STR("\r\n")))
        return STR("\r\n");
    return at > 0 && text.ptr[at - 1] == '\n' ? STR("\n\r") : STR("\r");
}

static bool is_special(const Call *call, Str path)
{
    struct stat info;
    return fs_stat(call->fs, path, &info) == 0 && !S_ISDIR(info.st_mode) && !S_ISREG(info.st_mode);
}

/* Whatever else has the folder's name makes way, a link to a folder included. */
static int make_output_folder(Call *call, Str folder)
{
    int error = fs_make_folder(call->fs, folder);
    struct stat info;
    if (error == EEXIST && fs_stat_link(call->fs, folder, &info) == 0 && !S_ISDIR(info.st_mode))
        fs_remove(call->fs, folder);
    if (error)
        error = fs_make_folders(call->fs, folder);
    return error ? fail_on(call, folder, file_error(error)) : 0;
}

static int write_part(Call *call, Str folder, Str name, Str body)
{
    Str path = str_format(call->arena, "%.*s/%.*s", STR_ARG(folder), STR_ARG(name));
    int error = fs_write(call->fs, path, body);
    if (error == ENOENT && !(error = fs_make_folders(call->fs, path_folder(path))))
        error = fs_write(call->fs, path, body);
    return error ? fail_on(call, path, file_error(error)) : 0;
}

static int write_parts(Call *call, Str folder, const SplitNote *note)
{
    int status = make_output_folder(call, folder);
    Buf padded = buf_new(call->arena);
    Str line_end = note->leading_lines ? line_end_of(note->text) : STR("");
    for (size_t i = 0; i < note->parts.len && !status && !cancel_is_raised(call->cancel); i++) {
        SplitPart part = note->parts.items[i];
        if (note->leading_lines) {
            padded.len = 0;
            for (size_t line = 0; line < part.line; line++)
                buf_add(&padded, line_end);
            buf_add(&padded, part.body);
            part.body = buf_str(&padded);
        }
        status = write_part(call, folder, part.name, part.body);
    }
    return status;
}

/* LLVM's tool would write over its own input. */
static bool would_replace_input(Arena *arena, const SplitNote *note)
{
    vec_each (part, &note->parts)
        if (str_eq(path_name(part->name), path_name(note->path)) &&
            file_output_replaces(path_join(arena, note->folder, part->name), note->path))
            return true;
    return file_output_replaces(note->folder, note->path);
}

static int split(Call *call, Str path, Str folder, bool leading_lines)
{
    SplitNote *note = NEW(call->arena, SplitNote);
    int error = call_read(call, path, &note->text);
    if (error)
        return fail_on(call, path, file_error(error));
    if (is_special(call, folder))
        return fail_on(call, folder, "output cannot be a special file");
    Diag diag = diag_new(call->arena);
    bool parsed = split_parse(call->arena, &(Source){path, note->text}, &note->parts, &diag);
    stream_write(call->err, buf_str(&diag.text));
    if (!parsed)
        return 1;
    if (note->parts.len == 0)
        return fail_on(call, path, "no part separator was found");
    if (!str_is(path, "-") && !call_names_input(path))
        note->path = fs_absolute(call->fs, call->arena, path);
    note->folder = fs_absolute(call->fs, call->arena, folder);
    if (would_replace_input(call->arena, note))
        return fail_on(call, path, "the output would replace this input");
    note->leading_lines = leading_lines;
    call->notes.split = note;
    return write_parts(call, folder, note);
}

static bool parse_arguments(Call *call, SplitOptions *options, ParsedOptions *parsed)
{
    Diag diag = diag_new(call->arena);
    StrList args = strlist_skip(call->args, 1);
    bool good = options_expand_files(call->arena, &args, call_read_option_file, call, &diag) &&
                options_parse(call->arena, &split_command, path_name(call->args.items[0]), args,
                              options, parsed, &diag);
    stream_write(call->err, buf_str(&diag.text));
    return good;
}

int split_run(Call *call)
{
    SplitOptions options = {0};
    ParsedOptions parsed = {0};
    if (!parse_arguments(call, &options, &parsed))
        return 1;
    Buf help = buf_new(call->arena);
    if (help_answer(&help, &split_command, &parsed)) {
        stream_write(call->out, buf_str(&help));
        return 0;
    }
    StrList operands = parsed.operands;
    if (operands.len > 2)
        return call_fail(call, 1, "Too many positional arguments specified!");
    if (operands.len < 1 || operands.items[0].len == 0)
        return call_fail(call, 1, "error: input filename is not specified");
    if (operands.len < 2 || operands.items[1].len == 0)
        return call_fail(call, 1, "error: output directory is not specified");
    return split(call, operands.items[0], operands.items[1], options.leading_lines);
}

static int split_main(Arena *arena, StrList args)
{
    process_ignore_write_signals();
    return builtin_run_standalone(arena, split_run, STR("split-file"), args);
}

const CommandSpec split_command = {
    .name = "relit split",
    .operands = "FILE DIR",
    .summary = "Write the named parts of a file into a folder",
    .description = "A part starts after a line such as '#--- name', where '#' may be any one byte "
                   "or '//', and ends before the next such line. FILE may be '-' for standard "
                   "input. DIR is made if need be, and other files in it are kept.",
    .style = STYLE_LLVM,
    .groups = (const OptionGroup[]){{"Options", split_options}, {0}},
    .run = split_main,
};
