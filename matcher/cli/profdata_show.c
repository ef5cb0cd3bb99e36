#include "base/file.h"
#include "matcher/cli/commands.h"
#include "matcher/cli/profdata_files.h"
#include "matcher/memprof/profdata.h"
#include "matcher/sample/listing.h"
#include "matcher/sample/section.h"

#include <inttypes.h>

typedef enum { SHOW_COUNTERS, SHOW_SAMPLES, SHOW_MEMPROF } ShowKind;
typedef enum { SHOW_TEXT, SHOW_JSON, SHOW_YAML } ShowFormat;

typedef struct {
    ShowKind kind;
    ShowFormat format;
    Str output, function;
    bool json, all_functions, symbols, summary, hot_list, sections, contextless_summary;
    uint32_t most_rows;
    SampleReadOptions read;
} ShowOptions;

#define FIELD(name) offsetof(ShowOptions, name)

static const Option file_options[] = {
    {"sample", OPTION_CONSTANT, FIELD(kind), NULL, "Show a sample profile.", SHOW_SAMPLES},
    {"memory", OPTION_CONSTANT, FIELD(kind), NULL, "Show a MemProf profile, as YAML.",
     SHOW_MEMPROF},
    {"instr", OPTION_REFUSED, 0, NULL, "Profiles of instrumented counters are not read."},
    {"o output", OPTION_TEXT, FIELD(output), "FILE", "Write here, and not to standard output."},
    {0},
};

static const Option sample_options[] = {
    {"function", OPTION_TEXT, FIELD(function), "NAME",
     "List only this function, or this context without its brackets."},
    {"all-functions", OPTION_SWITCH, FIELD(all_functions), NULL,
     "List every function, even with --function."},
    {"show-format", OPTION_CHOICE, FIELD(format), "text|json|yaml",
     "The form of the listing. Sample profiles have no YAML form."},
    {"json", OPTION_SWITCH, FIELD(json), NULL, "The same as --show-format=json."},
    {"show-prof-sym-list", OPTION_SWITCH, FIELD(symbols), NULL, "Add the profile's symbol list."},
    {"detailed-summary", OPTION_SWITCH, FIELD(summary), NULL,
     "Add how the counts are distributed."},
    {"profile-summary-contextless", OPTION_SWITCH, FIELD(contextless_summary), NULL,
     "Merge the contexts of a text profile by function before counting. On by default."},
    {"hot-func-list", OPTION_SWITCH, FIELD(hot_list), NULL, "Add a table of the hot functions."},
    {"topn", OPTION_U32, FIELD(most_rows), "N", "Add the first N rows of that table."},
    {"show-sec-info-only", OPTION_SWITCH, FIELD(sections), NULL,
     "List the sections of an extensible binary file, and nothing else."},
    {"counts ic-targets showcs show-vtables text", OPTION_NO_EFFECT, 0, NULL,
     "The listing is text, and always has counts, targets, contexts and vtables."},
    {0},
};

static const OptionGroup groups[] = {
    {"Files", file_options},
    {"Reading sample profiles", profdata_read_options, FIELD(read)},
    {"Listing sample profiles", sample_options},
    {0},
};

static void list_sections(Buf *out, const SampleFile *file, size_t file_size, Diag *diag)
{
    if (file->format != SAMPLE_EXTBINARY) {
        diag_warning(diag, NULL, (Str){0},
                     "-show-sec-info-only is only supported for sample profile in extbinary format "
                     "and is ignored for other formats.");
        return;
    }
    uint64_t total = 0;
    vec_each (section, &file->sections) {
        buf_printf(out, "%s - Offset: %" PRIu64 ", Size: %" PRIu64 ", Flags: ",
                   sample_section_name(section->type), section->offset, section->size);
        sample_section_add_flags(out, section);
        buf_add_byte(out, '\n');
        total += section->size;
    }
    buf_printf(out, "Header Size: %" PRIu64 "\nTotal Sections Size: %" PRIu64 "\nFile Size: %zu\n",
               file->sections.len > 0 ? file->sections.items[0].offset : file_size, total,
               file_size);
}

/* As in LLVM, a name that the profile lacks gives an empty record. */
static void list_function(Buf *out, const SampleProfile *profile, Str name)
{
    const SampleRecord *found = sample_find_function(profile, sample_name(name));
    Buf room = buf_new(out->arena);
    vec_each (record, &profile->records)
        if (!found && str_eq(sample_record_label(&room, *record), name))
            found = *record;
    sample_list_record(out, found ? found : &(SampleRecord){.name = sample_name(STR(""))});
}

static bool list_records(Buf *out, const SampleProfile *profile, const ShowOptions *options,
                         Diag *diag)
{
    bool is_json = options->json || options->format == SHOW_JSON;
    bool lists_all = options->all_functions || options->function.len == 0;
    if (is_json && !lists_all)
        return diag_fail(diag,
                         "the JSON format is supported only when all functions are to be printed");
    if (is_json)
        sample_list_json(out, profile);
    else if (lists_all)
        sample_list_profile(out, profile);
    else
        list_function(out, profile, options->function);
    return true;
}

static void list_statistics(Buf *out, const SampleFile *file, const ShowOptions *options)
{
    bool has_hot_list = options->hot_list || options->most_rows > 0;
    if (!options->summary && !has_hot_list)
        return;
    const SampleSummary *summary = file->summary;
    if (!summary)
        summary = sample_summarize(out->arena, &file->profile,
                                   options->contextless_summary ? SAMPLE_SUMMARY_BY_FUNCTION
                                                                : SAMPLE_SUMMARY_BY_RECORD);
    if (options->summary)
        sample_list_summary(out, summary);
    if (has_hot_list)
        sample_list_hot(out, &file->profile, summary, options->most_rows);
}

static bool show_samples(Buf *out, Str path, const ShowOptions *options, Diag *diag)
{
    Source source;
    SampleFile file;
    SampleError error;
    if (options->format == SHOW_YAML && !options->json)
        return diag_fail(diag, "YAML output is not supported for sample profiles");
    if (!profdata_read(out->arena, path, &source, diag))
        return false;
    bool is_sound = sample_parse(out->arena, source.text, options->read, &file, &error);
    /* The table of sections is most wanted when one of them is damaged. */
    if (options->sections && (is_sound || !error.unopened)) {
        list_sections(out, &file, source.text.len, diag);
        return true;
    }
    if (!is_sound)
        return sample_error_report(diag, path, &error, SAMPLE_WORDS_OF_PROFDATA);
    if (!list_records(out, &file.profile, options, diag))
        return false;
    if (options->symbols)
        sample_list_symbols(out, &file.profile);
    list_statistics(out, &file, options);
    return true;
}

static bool show_memprof(Buf *out, Str path, const ShowOptions *options, Diag *diag)
{
    Source source;
    if (!profdata_read_memprof(out->arena, path, &source, diag))
        return false;
    if (options->kind != SHOW_MEMPROF)
        return diag_fail(diag,
                         "%.*s: profiles of instrumented counters are not read; add --sample or "
                         "--memory",
                         STR_ARG(path));
    if (options->json || options->format == SHOW_JSON)
        return diag_fail(diag, "JSON output is not supported for MemProf");
    return memprof_show(out->arena, &source, out, diag);
}

static bool show(Arena *arena, StrList operands, const ShowOptions *options, Diag *diag)
{
    if (operands.len != 1)
        return diag_fail(diag, "show takes one profile, but was given %zu", operands.len);
    Str path = operands.items[0];
    if (file_output_replaces(options->output, path))
        return diag_fail(diag, "Input file name cannot be the same as the output file name!");
    Buf out = buf_new(arena);
    bool listed = options->kind == SHOW_SAMPLES ? show_samples(&out, path, options, diag)
                                                : show_memprof(&out, path, options, diag);
    return listed && profdata_write(options->output, buf_str(&out), diag);
}

static int run_show(Arena *arena, StrList args)
{
    ShowOptions options = {
        .output = STR("-"), .contextless_summary = true, .read = {.pass = SAMPLE_PASS_LAST}};
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, &profdata_show_command, args, &options, &parsed, &status))
        return status;
    Diag diag = diag_new(arena);
    bool shown = show(arena, parsed.operands, &options, &diag);
    diag_flush(&diag);
    return !shown;
}

const CommandSpec profdata_show_command = {
    .name = "profmatch profdata show",
    .operands = "--sample|--memory [FLAGS] FILE",
    .summary = "Print a profile, as llvm-profdata show does.",
    .style = STYLE_LLVM,
    .groups = groups,
    .run = run_show,
};
