#include "matcher/report/warnings.h"

#include "matcher/stale/names.h"

#include <inttypes.h>

static bool is_short(uint64_t listed, uint64_t stated)
{
    return listed < stated / 2;
}

/* Returns the samples on the lines of the record and its inlinees. Counts the short ones among
 * those records that have no inlinees. */
static uint64_t count_listed(const SampleRecord *record, size_t *short_leaves)
{
    uint64_t listed = 0;
    vec_each (line, &record->lines)
        saturate_add(&listed, line->count);
    vec_each (inlinee, &record->inlinees)
        saturate_add(&listed, count_listed(inlinee->record, short_leaves));
    *short_leaves += record->inlinees.len == 0 && is_short(listed, record->total);
    return listed;
}

/* A cut leaves at most one innermost record short. Where more are, the totals of a line-based
 * profile count each byte of code, as llvm-profgen's do, and say nothing about what should be
 * listed. */
void warn_if_cut_short(Str path, const SampleFile *file, Diag *diag)
{
    size_t short_leaves = 0;
    const SampleRecord *worst = NULL;
    uint64_t most_missing = 0;
    vec_each (record, &file->profile.records) {
        uint64_t listed = count_listed(*record, &short_leaves), stated = (*record)->total;
        if (is_short(listed, stated) && stated - listed > most_missing) {
            worst = *record;
            most_missing = stated - listed;
        }
    }
    bool counts_bytes = !file->profile.traits.probe_based && short_leaves > 1;
    if (file->format != SAMPLE_TEXT || !worst || counts_bytes)
        return;
    Buf label = buf_new(diag->text.arena);
    diag_warning(diag, NULL, (Str){0},
                 "%.*s: '%s' lists %" PRIu64 " of the %" PRIu64
                 " samples that its header states; was the file cut short?",
                 STR_ARG(path), sample_record_label(&label, worst).ptr, worst->total - most_missing,
                 worst->total);
}

static bool is_mangled(Str symbol)
{
    return str_starts_with(symbol, STR("_Z"));
}

static Str without_template_arguments(Str name)
{
    return str_starts_with(name, STR("operator")) ? name : str_take_until(&name, '<');
}

/* Some C++ function without an entry whose source name is a lost entry, or NULL. */
static const IrFunction *find_unmangled_entry(Arena *arena, const Report *report,
                                              const Program *program)
{
    StrMap lost = {0}, profiled = {0};
    vec_each (function, &report->findings.functions)
        strmap_insert(arena, &profiled, function->symbol, NULL);
    vec_each (entry, &report->findings.entries)
        if (entry->miss.is_lost && !is_mangled(entry->symbol))
            strmap_insert(arena, &lost, without_template_arguments(entry->symbol), NULL);
    for (size_t i = 0; lost.len > 0 && i < program->count; i++)
        vec_each (function, &program->modules[i].functions)
            if ((*function)->is_definition && !strmap_find(&profiled, (*function)->name) &&
                strmap_find(&lost, name_base(arena, (*function)->name)))
                return *function;
    return NULL;
}

/* Some module whose debug information has no linkage names, or NULL. */
static const IrModule *find_unmangled_module(const Program *program)
{
    for (size_t i = 0; i < program->count; i++)
        vec_each (function, &program->modules[i].functions) {
            const IrSubprogram *subprogram = (*function)->subprogram;
            if (subprogram && is_mangled((*function)->name) && subprogram->name.len > 0 &&
                !is_mangled(subprogram->name))
                return &program->modules[i];
        }
    return NULL;
}

void warn_if_unmangled(const Report *report, const Program *program, Diag *diag)
{
    if (report->findings.counts.lost == 0)
        return;
    Arena scratch = {0};
    const IrFunction *function = find_unmangled_entry(&scratch, report, program);
    const IrModule *module = find_unmangled_module(program);
    if (function)
        diag_warning(diag, NULL, (Str){0},
                     "%.*s: C++ names are not mangled, as in '%s' for '%.*s'; build the program "
                     "that is profiled with -fdebug-info-for-profiling",
                     STR_ARG(report->profile_path), name_base(&scratch, function->name).ptr,
                     STR_ARG(function->name));
    else if (module)
        diag_warning(diag, NULL, (Str){0},
                     "%.*s: the debug information has no mangled names; compile with "
                     "-fdebug-info-for-profiling",
                     STR_ARG(module->source.name));
    arena_free(&scratch);
}
