#include "matcher/sample/listing.h"

#include "base/text.h"
#include "matcher/sample/write.h"

enum { ENTRY_INDENT = 2, INLINEE_INDENT = 4 };

typedef struct {
    Buf *out;
    Arena scratch;
    SampleTargetOrder targets;
} Lister;

static void add_indented(Buf *out, size_t indent, Str text)
{
    buf_add_repeated(out, ' ', indent);
    buf_add(out, text);
}

static void start_entry(Buf *out, size_t indent, SampleSite site)
{
    buf_add_repeated(out, ' ', indent + ENTRY_INDENT);
    sample_site_add(out, site);
    buf_add(out, STR(": "));
}

static void add_named_count(Buf *out, SampleName name, uint64_t count)
{
    sample_name_add_visible(out, name);
    buf_add_byte(out, ':');
    buf_add_u64(out, count);
}

static void list_vtables(Buf *out, const SampleRecord *record, SampleSite site, size_t indent)
{
    SampleVtableRun run = sample_vtables_at(record, site);
    if (run.len == 0)
        return;
    start_entry(out, indent, site);
    buf_add(out, STR("vtables: "));
    vec_each (vtable, &run) {
        add_named_count(out, vtable->name, vtable->count);
        buf_add_byte(out, ' ');
    }
    buf_add_byte(out, '\n');
}

static void list_line(Lister *lister, const SampleLine *line, size_t indent)
{
    Buf *out = lister->out;
    start_entry(out, indent, line->site);
    buf_add_u64(out, line->count);
    if (line->targets.len > 0)
        buf_add(out, STR(", calls:"));
    sample_order_targets(&lister->scratch, line, &lister->targets);
    vec_each (target, &lister->targets) {
        buf_add_byte(out, ' ');
        add_named_count(out, (*target)->name, (*target)->count);
    }
    buf_add_byte(out, '\n');
}

static void list_body(Lister *lister, const SampleRecord *record, size_t indent)
{
    Buf *out = lister->out;
    if (record->lines.len == 0) {
        add_indented(out, indent, STR("No samples collected in the function's body\n"));
        return;
    }
    add_indented(out, indent, STR("Samples collected in the function's body {\n"));
    vec_each (line, &record->lines) {
        list_line(lister, line, indent);
        list_vtables(out, record, line->site, indent);
    }
    add_indented(out, indent, STR("}\n"));
}

static void list_totals(Buf *out, const SampleRecord *record)
{
    if (record->checksum != 0) {
        buf_add(out, STR("CFG checksum "));
        buf_add_u64(out, record->checksum);
        buf_add_byte(out, '\n');
    }
    buf_add_u64(out, record->total);
    buf_add(out, STR(", "));
    buf_add_u64(out, record->head);
    buf_add(out, STR(", "));
    buf_add_u64(out, record->lines.len);
    buf_add(out, STR(" sampled lines\n"));
}

static void list_contents(Lister *lister, const SampleRecord *record, size_t indent)
{
    Buf *out = lister->out;
    list_totals(out, record);
    list_body(lister, record, indent);
    if (record->inlinees.len == 0) {
        add_indented(out, indent, STR("No inlined callsites in this function\n"));
        return;
    }
    add_indented(out, indent, STR("Samples collected in inlined callsites {\n"));
    vec_each (inlinee, &record->inlinees) {
        start_entry(out, indent, inlinee->site);
        buf_add(out, STR("inlined callee: "));
        sample_name_add_visible(out, inlinee->record->name);
        buf_add(out, STR(": "));
        list_contents(lister, inlinee->record, indent + INLINEE_INDENT);
        if (sample_ends_site(record, inlinee))
            list_vtables(out, record, inlinee->site, indent);
    }
    add_indented(out, indent, STR("}\n"));
}

static void list_function(Lister *lister, const SampleRecord *record, Buf *label)
{
    buf_add(lister->out, STR("Function: "));
    text_add_visible(lister->out, sample_record_label(label, record));
    buf_add(lister->out, STR(": "));
    list_contents(lister, record, 0);
}

void sample_list_record(Buf *out, const SampleRecord *record)
{
    Lister lister = {.out = out};
    Buf label = buf_new(&lister.scratch);
    list_function(&lister, record, &label);
    arena_free(&lister.scratch);
}

void sample_list_profile(Buf *out, const SampleProfile *profile)
{
    Lister lister = {.out = out};
    Buf label = buf_new(&lister.scratch);
    SampleRecords records = sample_profile_sorted(&lister.scratch, profile);
    vec_each (record, &records)
        list_function(&lister, *record, &label);
    arena_free(&lister.scratch);
}

void sample_list_symbols(Buf *out, const SampleProfile *profile)
{
    Arena scratch = {0};
    StrList symbols = sample_profile_symbols(&scratch, profile);
    buf_add(out, STR("======== Dump profile symbol list ========\n"));
    vec_each (symbol, &symbols) {
        text_add_visible(out, *symbol);
        buf_add_byte(out, '\n');
    }
    arena_free(&scratch);
}
