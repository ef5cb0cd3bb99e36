#include "matcher/sample/writers.h"

typedef struct {
    Buf *out;
    Arena scratch;
    SampleTargetOrder targets;
    bool probe_based;
} Writer;

static void start_entry(Buf *out, size_t depth, SampleSite site)
{
    buf_add_repeated(out, ' ', depth);
    sample_site_add(out, site);
    buf_add(out, STR(": "));
}

static void add_named_count(Buf *out, SampleName name, uint64_t count)
{
    sample_name_add(out, name);
    buf_add_byte(out, ':');
    buf_add_u64(out, count);
}

static void write_vtables(Buf *out, const SampleRecord *record, SampleSite site, size_t depth)
{
    SampleVtableRun run = sample_vtables_at(record, site);
    if (run.len == 0)
        return;
    start_entry(out, depth, site);
    buf_add(out, STR("vtables "));
    vec_each (vtable, &run) {
        add_named_count(out, vtable->name, vtable->count);
        buf_add_byte(out, ' ');
    }
    buf_add_byte(out, '\n');
}

/* Those at sites that have neither a line nor an inlinee to follow. */
static void write_lone_vtables(Buf *out, const SampleRecord *record, size_t depth)
{
    for (size_t i = 0; i < record->vtables.len;) {
        SampleSite site = record->vtables.items[i].site;
        if (!sample_find_line(record, site) && sample_inlinees_at(record, site).len == 0)
            write_vtables(out, record, site, depth);
        i += sample_vtables_at(record, site).len;
    }
}

static void write_line(Writer *writer, const SampleLine *line, size_t depth)
{
    start_entry(writer->out, depth, line->site);
    buf_add_u64(writer->out, line->count);
    sample_order_targets(&writer->scratch, line, &writer->targets);
    vec_each (target, &writer->targets) {
        buf_add_byte(writer->out, ' ');
        add_named_count(writer->out, (*target)->name, (*target)->count);
    }
    buf_add_byte(writer->out, '\n');
}

static void write_metadata(Buf *out, size_t depth, Str key, uint64_t value)
{
    buf_add_repeated(out, ' ', depth);
    buf_add(out, key);
    buf_add_u64(out, value);
    buf_add_byte(out, '\n');
}

static void write_contents(Writer *writer, const SampleRecord *record, size_t depth)
{
    Buf *out = writer->out;
    vec_each (line, &record->lines) {
        write_line(writer, line, depth);
        write_vtables(out, record, line->site, depth);
    }
    write_lone_vtables(out, record, depth);
    vec_each (inlinee, &record->inlinees) {
        start_entry(out, depth, inlinee->site);
        add_named_count(out, inlinee->record->name, inlinee->record->total);
        buf_add_byte(out, '\n');
        write_contents(writer, inlinee->record, depth + 1);
        if (sample_ends_site(record, inlinee) && !sample_find_line(record, inlinee->site))
            write_vtables(out, record, inlinee->site, depth);
    }
    if (writer->probe_based)
        write_metadata(out, depth, STR("!CFGChecksum: "), record->checksum);
    if (record->attributes != 0)
        write_metadata(out, depth, STR("!Attributes: "), record->attributes);
}

static void write_header(Buf *out, const SampleRecord *record)
{
    buf_add(out, record->context.len ? STR("[") : STR(""));
    sample_record_add_label(out, record);
    buf_add(out, record->context.len ? STR("]:") : STR(":"));
    buf_add_u64(out, record->total);
    buf_add_byte(out, ':');
    buf_add_u64(out, record->head);
    buf_add_byte(out, '\n');
}

void sample_write_text(Buf *out, const SampleProfile *profile, const SampleWriteOptions *options)
{
    Writer writer = {.out = out, .probe_based = profile->traits.probe_based};
    SampleRecords records = sample_profile_sorted(&writer.scratch, profile);
    vec_each (record, &records) {
        write_header(out, *record);
        write_contents(&writer, *record, 1);
        if (options->split_layout && (*record)->inlinees.len == 0)
            buf_add(out, STR(" !Flat\n"));
    }
    arena_free(&writer.scratch);
}
