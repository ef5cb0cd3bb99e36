#include "matcher/cli/profdata_files.h"

#include "base/file.h"
#include "base/path.h"
#include "matcher/memprof/profdata.h"

const Option profdata_read_options[] = {
    {"profile-isfs", OPTION_SWITCH, offsetof(SampleReadOptions, text_is_flow_sensitive), NULL,
     "A text profile has flow-sensitive discriminators."},
    {"fs-discriminator-pass", OPTION_CHOICE, offsetof(SampleReadOptions, pass),
     "Base|Pass1|Pass2|Pass3|PassLast",
     "Keep the flow-sensitive discriminator bits up to this pass. The default is PassLast."},
    {0},
};

static bool fail_file(Diag *diag, Str path, int error)
{
    return diag_fail(diag, "%.*s: %s", STR_ARG(path), file_error(error));
}

bool profdata_read(Arena *arena, Str path, Source *source, Diag *diag)
{
    source->name = path;
    int error = file_read_input(arena, path, &source->text);
    return !error || fail_file(diag, path, error);
}

bool profdata_write(Str path, Str contents, Diag *diag)
{
    diag_flush(diag);
    int error = file_write_output(path, contents);
    return !error || fail_file(diag, path, error);
}

bool profdata_read_memprof(Arena *arena, Str path, Source *source, Diag *diag)
{
    if (!profdata_read(arena, path, source, diag))
        return false;
    if (memprof_is_profile(source->text) || !sample_is_profile(source->text))
        return true;
    return diag_fail(diag, "%.*s: this is a sample profile; add --sample", STR_ARG(path));
}

static bool is_link(Arena *arena, Str path)
{
    struct stat info;
    return lstat(str_c(arena, path), &info) == 0 && S_ISLNK(info.st_mode);
}

/* Links to folders are not followed, as they could lead in a circle. */
bool profdata_add_folder(Arena *arena, ProfdataInput folder, ProfdataInputs *inputs, Diag *diag)
{
    FolderEntries entries = {0};
    int error = file_list(arena, folder.path, &entries);
    if (error)
        return fail_file(diag, folder.path, error);
    vec_each (entry, &entries) {
        ProfdataInput input = {path_join(arena, folder.path, entry->name), folder.weight};
        struct stat info;
        if (file_stat(input.path, &info) != 0)
            continue;
        if (S_ISREG(info.st_mode))
            vec_push(arena, inputs, input);
        else if (S_ISDIR(info.st_mode) && !is_link(arena, input.path) &&
                 !profdata_add_folder(arena, input, inputs, diag))
            return false;
    }
    return true;
}

static bool add_input(Arena *arena, ProfdataInput input, ProfdataInputs *inputs, Diag *diag)
{
    struct stat info = {0};
    int error = str_is(input.path, "-") ? 0 : file_stat(input.path, &info);
    if (error)
        return fail_file(diag, input.path, error);
    if (S_ISDIR(info.st_mode))
        return profdata_add_folder(arena, input, inputs, diag);
    vec_push(arena, inputs, input);
    return true;
}

static bool parse_weighted(Str text, ProfdataInput *input, Diag *diag)
{
    input->path = text;
    return (str_to_u64(str_take_until(&input->path, ','), &input->weight) && input->weight > 0) ||
           diag_fail(diag, "input weight must be a positive integer");
}

static bool add_listed(Arena *arena, Str list, ProfdataInputs *inputs, Diag *diag)
{
    Source source;
    if (!profdata_read(arena, list, &source, diag))
        return false;
    for (Str rest = str_skip_bom(source.text); rest.len > 0;) {
        Str line = str_trim(str_take_line(&rest));
        ProfdataInput input = {line, 1};
        if (line.len == 0 || line.ptr[0] == '#')
            continue;
        if ((str_contains(line, STR(",")) && !parse_weighted(line, &input, diag)) ||
            !add_input(arena, input, inputs, diag)) {
            diag_note(diag, &source, line, "listed here");
            return false;
        }
    }
    return true;
}

bool profdata_gather_inputs(Arena *arena, StrList plain, StrList weighted, Str list,
                            ProfdataInputs *inputs, Diag *diag)
{
    vec_each (path, &plain)
        if (!add_input(arena, (ProfdataInput){*path, 1}, inputs, diag))
            return false;
    vec_each (text, &weighted) {
        ProfdataInput input;
        if (!parse_weighted(*text, &input, diag) || !add_input(arena, input, inputs, diag))
            return false;
    }
    if (list.len > 0 && !add_listed(arena, list, inputs, diag))
        return false;
    return inputs->len > 0 ||
           diag_fail(diag, "no input files specified. See llvm-profdata merge -help");
}
