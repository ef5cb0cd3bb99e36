#include "matcher/memprof/read.h"

#include "matcher/memprof/yaml.h"

static bool is_raw_memprof(Str contents)
{
    return str_starts_with(contents, STR("\x81rforpm\xff"));
}

static bool is_raw_counters(Str contents)
{
    return str_starts_with(contents, STR("\x81rforpl\xff")) ||
           str_starts_with(contents, STR("\x81Rforpl\xff"));
}

static bool is_utf16_yaml(Str contents)
{
    return str_starts_with(contents, STR("\xff\xfe-\0")) ||
           str_starts_with(contents, STR("\xfe\xff\0-"));
}

bool memprof_is_profile(Str contents)
{
    return memprof_indexed_detect(contents) || is_raw_memprof(contents) ||
           is_raw_counters(contents) || is_utf16_yaml(contents) || memprof_yaml_detect(contents);
}

bool memprof_read(Arena *arena, const Source *source, MemprofProfile *profile, MemprofIndex **index,
                  Diag *diag)
{
    *index = NULL;
    if (memprof_yaml_detect(source->text))
        return memprof_yaml_read(arena, source, profile, diag);
    if (is_raw_memprof(source->text))
        return diag_fail(diag,
                         "%.*s: this is a raw MemProf profile; index it first with 'llvm-profdata "
                         "merge --profiled-binary'",
                         STR_ARG(source->name));
    if (is_raw_counters(source->text))
        return diag_fail(diag, "%.*s: this is a profile of counters, which only LLVM reads",
                         STR_ARG(source->name));
    if (is_utf16_yaml(source->text))
        return diag_fail(diag, "%.*s: this is UTF-16; YAML must be UTF-8", STR_ARG(source->name));
    *index = memprof_index_open(arena, source, diag);
    return *index && memprof_index_read_all(*index, profile);
}
