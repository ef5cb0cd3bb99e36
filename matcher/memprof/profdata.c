#include "matcher/memprof/profdata.h"

#include "matcher/memprof/merge.h"
#include "matcher/memprof/yaml.h"

const Option memprof_merge_options[] = {
    {"memprof-version", OPTION_U32, offsetof(MemprofMergeOptions, version), "2|3|4",
     "The version to write. The default is 3, or 4 if an indexed input has that. Only 4 has room "
     "for CalleeGuids and DataAccessProfiles.",
     MEMPROF_OLDEST_VERSION},
    {"memprof-full-schema", OPTION_SWITCH, offsetof(MemprofMergeOptions, full_schema), NULL,
     "Store every field of a MemInfoBlock, and not only the four that matching reads and those "
     "that an indexed input has."},
    {0},
};

static bool read_input(Arena *arena, const Source *source, MemprofProfile *profile, Diag *diag)
{
    MemprofIndex *index;
    bool ok = memprof_read(arena, source, profile, &index, diag);
    if (ok && index && memprof_index_has_counters(index))
        return diag_fail(diag, "%.*s: this profile also holds counters, which merging would lose",
                         STR_ARG(source->name));
    if (ok && (index || profile->records.len > 0 || !memprof_data_is_empty(&profile->data)))
        return true;
    /* LLVM's words, whatever is wrong with the YAML. */
    if (memprof_yaml_detect(source->text))
        diag_warning(diag, NULL, (Str){0}, "%.*s: The profile is empty.", STR_ARG(source->name));
    return false;
}

static bool needs_version_4(const MemprofProfile *profile)
{
    vec_each (entry, &profile->records) {
        const MemprofRecord *record = entry->value;
        vec_each (site, &record->call_sites) {
            if (site->callees.len > 0)
                return true;
        }
    }
    return !memprof_data_is_empty(&profile->data);
}

/* Chooses the version and the schema, and warns of what they leave out. */
static void choose_layout(MemprofProfile *merged, MemprofSchema indexed_fields,
                          const MemprofMergeOptions *options, Diag *diag)
{
    MemprofSchema schema =
        options->full_schema ? MEMPROF_FULL_SCHEMA : MEMPROF_MATCHING_SCHEMA | indexed_fields;
    if (merged->schema & ~schema)
        diag_warning(diag, NULL, (Str){0},
                     "fields that matching does not read, such as %s, are left out; "
                     "--memprof-full-schema keeps them",
                     memprof_fields[__builtin_ctz(merged->schema & ~schema)].name);
    merged->schema = schema;
    merged->version =
        options->version ? options->version : MAX_OF(merged->version, MEMPROF_DEFAULT_VERSION);
    if (merged->version < 4 && needs_version_4(merged))
        diag_warning(diag, NULL, (Str){0},
                     "version %u has no room for CalleeGuids or DataAccessProfiles; "
                     "--memprof-version=4 keeps them",
                     merged->version);
}

bool memprof_merge(Arena *arena, const Source *inputs, size_t count,
                   const MemprofMergeOptions *options, Buf *out, Diag *diag)
{
    if (options->version > MEMPROF_NEWEST_VERSION)
        return diag_fail(diag, "--memprof-version must be 2, 3 or 4");
    MemprofProfile *profiles = NEW_ARRAY(arena, MemprofProfile, count);
    MemprofSchema indexed_fields = 0;
    for (size_t i = 0; i < count; i++) {
        if (!read_input(arena, &inputs[i], &profiles[i], diag))
            return diag_fail(diag, "no profile can be merged");
        indexed_fields |= profiles[i].version ? profiles[i].schema : 0;
    }
    MemprofProfile merged = memprof_unite(arena, profiles, count);
    choose_layout(&merged, indexed_fields, options, diag);
    return memprof_indexed_write(&merged, out, diag);
}

bool memprof_show(Arena *arena, const Source *input, Buf *out, Diag *diag)
{
    MemprofProfile profile;
    MemprofIndex *index;
    if (!memprof_read(arena, input, &profile, &index, diag))
        return false;
    if (!index)
        profile.schema |= MEMPROF_MATCHING_SCHEMA;
    const MemprofSummary *stored = index ? memprof_index_summary(index) : NULL;
    MemprofSummary summary = stored ? *stored : memprof_summarize(&profile);
    memprof_yaml_write(&profile, &summary, out);
    return true;
}
