#include "harness/builtins/stand_ins.h"

#include "base/path.h"
#include "harness/builtins/builtins.h"

#include <elf.h>

const StandIn builtin_stand_ins[] = {
    {"FileCheck", &check_command, "FILECHECK_OPTS", true},
    {"split-file", &split_command, "no part separator was found", true},
    {"not", &not_command, "unable to find `", true},
    {"count", &count_command, "<expected line count>"},
    {0},
};

const StandIn *stand_in_find(Str tool)
{
    for (const StandIn *row = builtin_stand_ins; row->tool; row++)
        if (str_is(tool, row->tool))
            return row;
    return NULL;
}

unsigned stand_ins_named_in(Str path)
{
    unsigned tools = 0;
    for (Str folders = path_folder(path); folders.len > 0;) {
        const StandIn *row = stand_in_find(str_take_until(&folders, '/'));
        tools |= row ? stand_in_bit(row) : 0;
    }
    return tools;
}

/* A clone of a tool may well have its texts, but not the library's symbols or messages. */
static bool has_llvms_library(Str program)
{
    return str_contains(program, STR("_ZN4llvm")) || str_contains(program, STR("LLVM ERROR"));
}

static bool holds_sign(const StandIn *row, Str program)
{
    Arena scratch = {0};
    FileView view = {0};
    bool holds = file_view_input(&scratch, program, &view) == 0 &&
                 str_starts_with(view.text, STR(ELFMAG)) &&
                 str_contains(view.text, str_from(row->sign)) &&
                 (!row->uses_library || has_llvms_library(view.text));
    file_view_release(&view);
    arena_free(&scratch);
    return holds;
}

bool stand_in_may_replace(StandInFiles *files, const StandIn *row, Str program, unsigned under_test)
{
    struct stat info;
    if (file_stat(program, &info) != 0)
        return program.len == 0 || !(under_test & stand_in_bit(row));
    if (file_output_replaces(program, STR("/proc/self/exe")))
        return true;
    if ((under_test & stand_in_bit(row)) || !S_ISREG(info.st_mode))
        return false;
    const int64_t identity[] = {(int64_t)info.st_dev, (int64_t)info.st_ino, info.st_ctim.tv_sec,
                                info.st_ctim.tv_nsec, stand_in_bit(row)};
    Str key = {(const char *)identity, sizeof identity};
    pthread_mutex_lock(&files->lock);
    if (!strmap_find(&files->verdicts, key))
        strmap_insert(&files->arena, &files->verdicts, str_copy(&files->arena, key), NULL)->number =
            holds_sign(row, program);
    bool is_llvms = strmap_find(&files->verdicts, key)->number;
    pthread_mutex_unlock(&files->lock);
    return is_llvms;
}
