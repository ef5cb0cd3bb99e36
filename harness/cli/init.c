/* relit init: writes a small suite that passes, to grow one's own from. */
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/cli/commands.h"
#include "harness/run/session.h"
#include "harness/suite/config_file.h"

static const struct {
    const char *path, *text;
} starter_files[] = {
    {SUITE_FILE_NAME, "# Paths are relative to this file.\n"
                      "suffixes: [.test]          # which files are tests\n"
                      "excludes: [Inputs]         # folders that hold only data\n"
                      "expected_root: expected    # %{expected} is a test's own file in here\n"
                      "timeout: 60                # seconds for each test\n"
                      "environment: {LC_ALL: C}\n"
                      "# path: [../build/bin]     # where your programs are\n"
                      "# substitutions: {\"%tool\": my-tool --quiet}\n"
                      "# features: [has-network]  # for REQUIRES and UNSUPPORTED lines\n"},
    {"lines.test",
     "# A test is a file of commands. This one holds the output against the patterns below.\n"
     "# RUN: printf 'pear 3\\napple 12\\nplum 3\\n' | sort | FileCheck %s\n"
     "\n"
     "# CHECK:      apple 12\n"
     "# CHECK-NEXT: pear [[COUNT:[0-9]+]]\n"
     "# CHECK-NEXT: plum [[COUNT]]\n"
     "# CHECK-NOT:  banana\n"},
    {"files.test",
     "# A test can carry its input files, and compare a whole output with a saved one.\n"
     "# After an intended change, 'relit --update' rewrites the saved output.\n"
     "# RUN: split-file %s %t\n"
     "# RUN: sort %t/fruit.txt | diff %{expected} -\n"
     "\n"
     "#--- fruit.txt\n"
     "pear\n"
     "apple\n"
     "plum\n"},
    {"expected/files.test", "apple\npear\nplum\n"},
    {".gitignore", "Output/\n.relit_*\n"},
};

static bool is_optional(const char *path)
{
    return strcmp(path, ".gitignore") == 0;
}

/* A dangling link is taken too. */
static bool is_taken(Str path)
{
    struct stat info;
    return lstat(path.ptr, &info) == 0;
}

static bool check_room(Arena *arena, Str folder, Diag *diag)
{
    StrList lit_names = discover_lit_names(arena, STR("lit"));
    vec_each (name, &lit_names)
        if (is_taken(path_join(arena, folder, *name)))
            return diag_fail(diag, "'%.*s' already has a %s, which relit runs as it is",
                             STR_ARG(folder), name->ptr);
    for (size_t i = 0; i < COUNT_OF(starter_files); i++) {
        Str path = path_join(arena, folder, str_from(starter_files[i].path));
        if (is_taken(path) && !is_optional(starter_files[i].path))
            return diag_fail(diag, "'%s' exists, so nothing was written", path.ptr);
    }
    return true;
}

static bool write_suite(Arena *arena, Str folder, Buf *out, Diag *diag)
{
    for (size_t i = 0; i < COUNT_OF(starter_files); i++) {
        Str path = path_join(arena, folder, str_from(starter_files[i].path));
        if (is_taken(path))
            continue;
        int error = file_make_folders(path_folder(path));
        if (error || (error = file_replace(path, str_from(starter_files[i].text))))
            return diag_fail(diag, "cannot write '%s': %s", path.ptr, file_error(error));
        buf_printf(out, "wrote %s\n", text_visible(arena, path).ptr);
    }
    Buf word = buf_new(arena);
    text_add_shell_word(&word, folder);
    buf_printf(out, "Run the tests with: relit %s\n", text_visible(arena, buf_str(&word)).ptr);
    return true;
}

static int init_main(Arena *arena, StrList args)
{
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &init_command, args, NULL, &parsed, &status))
        return status;
    Diag diag = diag_new(arena);
    Buf out = buf_new(arena);
    Str folder = parsed.operands.len ? parsed.operands.items[0] : STR(".");
    if (parsed.operands.len > 1 || folder.len == 0)
        diag_fail(&diag, "'relit init' takes one folder");
    else if (check_room(arena, folder, &diag))
        write_suite(arena, folder, &out, &diag);
    file_write_output(STR("-"), buf_str(&out));
    diag_flush(&diag);
    return diag.errors ? EXIT_TROUBLE : 0;
}

const CommandSpec init_command = {
    .name = "relit init",
    .operands = "[DIR]",
    .summary = "Write a small working suite",
    .description = "Writes a configuration and two tests into DIR, or into the current folder. "
                   "It never replaces a file.",
    .style = STYLE_GNU,
    .run = init_main,
};
