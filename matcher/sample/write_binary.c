#include "base/bytes.h"
#include "matcher/sample/hash_order.h"
#include "matcher/sample/name_table.h"
#include "matcher/sample/section.h"
#include "matcher/sample/writers.h"

typedef struct {
    uint64_t key, offset;
} RecordOffset;

typedef struct {
    Buf *out;
    Arena scratch;
    const SampleProfile *profile;
    SampleWriteOptions options;
    SampleRecords sorted;
    SampleNameTable names;
    SampleRecords by_context;
    IdMap context_index;       /* From a record's address to its place in `by_context`. */
    VEC(RecordOffset) offsets; /* Within the last section of records. */
    SampleTargetOrder targets;
} Writer;

static void add_number(Writer *writer, uint64_t number)
{
    bytes_add_uleb(writer->out, number);
}

static void add_site(Writer *writer, SampleSite site)
{
    add_number(writer, site.line);
    add_number(writer, site.discriminator);
}

static void add_name(Writer *writer, SampleName name)
{
    add_number(writer, sample_name_index(&writer->names, name));
}

static uint64_t key_of(const Writer *writer, const SampleRecord *record)
{
    if (record->context.len == 0)
        return sample_name_index(&writer->names, record->name);
    return idmap_find(&writer->context_index, (uintptr_t)record)->number;
}

static int compare_contexts(const void *a, const void *b)
{
    return sample_context_compare((*(SampleRecord *const *)a)->context,
                                  (*(SampleRecord *const *)b)->context);
}

static void index_contexts(Writer *writer)
{
    writer->by_context = sample_profile_records(&writer->scratch, writer->profile);
    vec_sort(&writer->by_context, compare_contexts);
    for (size_t i = 0; i < writer->by_context.len; i++) {
        uintptr_t address = (uintptr_t)writer->by_context.items[i];
        idmap_insert(&writer->scratch, &writer->context_index, address, NULL)->number = i;
    }
}

static uint64_t flag_if(bool condition, uint64_t flag)
{
    return condition ? flag : 0;
}

/* Each of the writers of a section returns the section's own flags. */

static uint64_t write_summary(Writer *writer)
{
    const SampleSummary *summary =
        sample_summarize(&writer->scratch, writer->profile, writer->options.summary_scope);
    add_number(writer, summary->total);
    add_number(writer, summary->max_count);
    add_number(writer, summary->max_head);
    add_number(writer, summary->counts);
    add_number(writer, summary->functions);
    add_number(writer, summary->cutoffs.len);
    vec_each (entry, &summary->cutoffs) {
        add_number(writer, entry->cutoff);
        add_number(writer, entry->min_count);
        add_number(writer, entry->counts);
    }
    SampleTraits traits = writer->profile->traits;
    return flag_if(writer->options.partial, SUMMARY_PARTIAL) |
           flag_if(traits.has_contexts, SUMMARY_CONTEXTS) |
           flag_if(traits.flow_sensitive, SUMMARY_FLOW_SENSITIVE) |
           flag_if(traits.preinlined, SUMMARY_PREINLINED) |
           flag_if(writer->options.vtables, SUMMARY_VTABLES);
}

static uint64_t write_names(Writer *writer)
{
    uint64_t flags = flag_if(writer->options.use_md5, NAMES_MD5 | NAMES_FIXED_LENGTH);
    add_number(writer, writer->names.names.len);
    vec_each (name, &writer->names.names) {
        if (writer->options.use_md5) {
            bytes_add_u64(writer->out, sample_name_guid(*name));
        } else {
            sample_name_add(writer->out, *name);
            buf_add_byte(writer->out, '\0');
            flags |= flag_if(str_contains(name->text, STR(".__uniq.")), NAMES_UNIQUE_SUFFIX);
        }
    }
    return flags;
}

static uint64_t write_contexts(Writer *writer)
{
    add_number(writer, writer->by_context.len);
    vec_each (record, &writer->by_context) {
        add_number(writer, (*record)->context.len);
        vec_each (frame, &(*record)->context) {
            add_name(writer, frame->name);
            add_site(writer, frame->site);
        }
    }
    return 0;
}

static void write_line(Writer *writer, const SampleLine *line)
{
    add_site(writer, line->site);
    add_number(writer, line->count);
    add_number(writer, line->targets.len);
    sample_order_targets(&writer->scratch, line, &writer->targets);
    vec_each (target, &writer->targets) {
        add_name(writer, (*target)->name);
        add_number(writer, (*target)->count);
    }
}

static void write_vtables(Writer *writer, const SampleRecord *record)
{
    size_t sites = 0;
    for (size_t i = 0; i < record->vtables.len; sites++)
        i += sample_vtables_at(record, record->vtables.items[i].site).len;
    add_number(writer, sites);
    for (size_t i = 0; i < record->vtables.len;) {
        SampleVtableRun run = sample_vtables_at(record, record->vtables.items[i].site);
        add_site(writer, record->vtables.items[i].site);
        add_number(writer, run.len);
        vec_each (vtable, &run) {
            add_name(writer, vtable->name);
            add_number(writer, vtable->count);
        }
        i += run.len;
    }
}

static void write_body(Writer *writer, const SampleRecord *record)
{
    add_number(writer, record->total);
    add_number(writer, record->lines.len);
    vec_each (line, &record->lines)
        write_line(writer, line);
    add_number(writer, record->inlinees.len);
    vec_each (inlinee, &record->inlinees) {
        add_site(writer, inlinee->site);
        add_name(writer, inlinee->record->name);
        write_body(writer, inlinee->record);
    }
    if (writer->options.vtables)
        write_vtables(writer, record);
}

/* In the split layout, `flat` chooses the records without inlinees or the others. */
static void write_some_records(Writer *writer, bool flat)
{
    size_t start = writer->out->len;
    writer->offsets.len = 0;
    vec_each (record, &writer->sorted) {
        if (writer->options.split_layout && flat != ((*record)->inlinees.len == 0))
            continue;
        RecordOffset entry = {key_of(writer, *record), writer->out->len - start};
        vec_push(&writer->scratch, &writer->offsets, entry);
        add_number(writer, (*record)->head);
        add_number(writer, entry.key);
        write_body(writer, *record);
    }
}

static uint64_t write_records(Writer *writer)
{
    write_some_records(writer, false);
    return 0;
}

static uint64_t write_flat_records(Writer *writer)
{
    write_some_records(writer, true);
    return SECTION_FLAT;
}

static int compare_keys(const void *a, const void *b)
{
    return ORDER_OF(((const RecordOffset *)a)->key, ((const RecordOffset *)b)->key);
}

static uint64_t write_offsets(Writer *writer)
{
    if (writer->profile->traits.has_contexts)
        vec_sort(&writer->offsets, compare_keys);
    add_number(writer, writer->offsets.len);
    vec_each (entry, &writer->offsets) {
        add_number(writer, entry->key);
        add_number(writer, entry->offset);
    }
    return flag_if(writer->profile->traits.has_contexts, OFFSETS_ORDERED);
}

static uint64_t write_flat_offsets(Writer *writer)
{
    return write_offsets(writer) | SECTION_FLAT;
}

static uint64_t write_symbols(Writer *writer)
{
    StrList symbols = sample_profile_symbols(&writer->scratch, writer->profile);
    vec_each (symbol, &symbols) {
        buf_add(writer->out, *symbol);
        buf_add_byte(writer->out, '\0');
    }
    return 0;
}

static void write_record_metadata(Writer *writer, const SampleRecord *record, uint64_t flags)
{
    add_number(writer, key_of(writer, record));
    if (flags & METADATA_CHECKSUMS)
        add_number(writer, record->checksum);
    if (flags & METADATA_ATTRIBUTES)
        add_number(writer, record->attributes);
    if (writer->profile->traits.has_contexts)
        return;
    add_number(writer, record->inlinees.len);
    vec_each (inlinee, &record->inlinees) {
        add_site(writer, inlinee->site);
        write_record_metadata(writer, inlinee->record, flags);
    }
}

static uint64_t write_metadata(Writer *writer)
{
    SampleTraits traits = writer->profile->traits;
    uint64_t flags = flag_if(traits.probe_based, METADATA_CHECKSUMS) |
                     flag_if(traits.has_contexts || traits.preinlined, METADATA_ATTRIBUTES);
    if (flags == 0)
        return 0;
    SampleRecords records = sample_hash_order(&writer->scratch, writer->profile);
    vec_each (record, &records)
        write_record_metadata(writer, *record, flags);
    return flags;
}

typedef struct {
    uint64_t type;
    uint64_t (*write)(Writer *writer);
    /* How far its row in the table of sections is from its place among the data. Offsets are only
     * known after their records, but readers want them first. */
    int row_shift;
} SectionPlan;

typedef VEC(SectionPlan) SectionPlans;

/* In the order of their data. */
static SectionPlans plan_sections(Writer *writer)
{
    Arena *arena = &writer->scratch;
    SectionPlans plans = {0};
    bool split = writer->options.split_layout;
    vec_push(arena, &plans, (SectionPlan){SECTION_SUMMARY, write_summary});
    vec_push(arena, &plans, (SectionPlan){SECTION_NAMES, write_names});
    if (!split || writer->profile->traits.has_contexts)
        vec_push(arena, &plans, (SectionPlan){SECTION_CONTEXTS, write_contexts});
    vec_push(arena, &plans, (SectionPlan){SECTION_RECORDS, write_records, 1});
    if (split) {
        vec_push(arena, &plans, (SectionPlan){SECTION_OFFSETS, write_offsets, -1});
        vec_push(arena, &plans, (SectionPlan){SECTION_RECORDS, write_flat_records, 1});
        vec_push(arena, &plans, (SectionPlan){SECTION_OFFSETS, write_flat_offsets, -1});
        vec_push(arena, &plans, (SectionPlan){SECTION_SYMBOLS, write_symbols});
    } else {
        vec_push(arena, &plans, (SectionPlan){SECTION_SYMBOLS, write_symbols, 1});
        vec_push(arena, &plans, (SectionPlan){SECTION_OFFSETS, write_offsets, -2});
    }
    vec_push(arena, &plans, (SectionPlan){SECTION_METADATA, write_metadata});
    return plans;
}

static void write_section(Writer *writer, const SectionPlan *plan, size_t row_offset)
{
    Buf *out = writer->out;
    size_t start = out->len;
    uint64_t flags = plan->write(writer) | flag_if(writer->options.compress, SECTION_COMPRESSED);
    if (writer->options.compress)
        sample_section_compress(out, start);
    uint64_t row[] = {plan->type, flags, start, out->len - start};
    for (size_t i = 0; i < COUNT_OF(row); i++)
        bytes_patch_u64(out, row_offset + i * sizeof(uint64_t), row[i]);
}

static void write_extensible(Writer *writer)
{
    SectionPlans plans = plan_sections(writer);
    add_number(writer, SAMPLE_EXTBINARY_MAGIC);
    add_number(writer, SAMPLE_VERSION);
    bytes_add_u64(writer->out, plans.len);
    size_t table = writer->out->len;
    buf_add_repeated(writer->out, '\0', plans.len * sizeof(SampleSection));
    vec_each (plan, &plans) {
        size_t row = (size_t)(plan - plans.items + plan->row_shift);
        write_section(writer, plan, table + row * sizeof(SampleSection));
    }
}

static void write_plain(Writer *writer)
{
    add_number(writer, SAMPLE_BINARY_MAGIC);
    add_number(writer, SAMPLE_VERSION);
    write_summary(writer);
    write_names(writer);
    write_records(writer);
}

void sample_write_binary(Buf *out, const SampleProfile *profile, const SampleWriteOptions *options)
{
    Writer writer = {.out = out, .profile = profile, .options = *options};
    if (options->format == SAMPLE_BINARY)
        writer.options = (SampleWriteOptions){.format = SAMPLE_BINARY};
    writer.sorted = sample_profile_sorted(&writer.scratch, profile);
    writer.names = sample_name_table(&writer.scratch, profile, writer.options.vtables);
    if (profile->traits.has_contexts)
        index_contexts(&writer);
    if (options->format == SAMPLE_BINARY)
        write_plain(&writer);
    else
        write_extensible(&writer);
    arena_free(&writer.scratch);
}
