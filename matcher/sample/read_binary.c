/* LLVM's two binary formats. The extensible one has a table of sections; the older one is a
 * summary, a name table and records, in the same encodings, one after the other. */
#include "base/bytes.h"
#include "matcher/sample/readers.h"
#include "matcher/sample/section.h"
#include "matcher/sample/summary.h"

typedef struct {
    Arena *arena;
    SampleFile *file;
    SampleError *error;
    SamplePass pass;
    Str bytes;                    /* The whole file. */
    const SampleSection *section; /* The one being read, if any. */
    const char *origin;           /* Of the offsets in messages. */
    ByteCursor in;
    VEC(SampleContext) contexts;
    bool has_vtables, has_attributes;
} Reader;

/* The least that an item of each list can take. */
enum { LINE_BYTES = 4, TARGET_BYTES = 2, INLINEE_BYTES = 6, FRAME_BYTES = 3, CUTOFF_BYTES = 3 };

static bool is_sound(const Reader *reader)
{
    return !reader->in.fault;
}

static void set_error(Reader *reader, const char *message, const char *cause)
{
    Buf note = buf_new(reader->arena);
    buf_printf(&note, "%s at byte %td", cause, reader->in.rest.ptr - reader->origin);
    if (reader->section)
        buf_printf(&note, reader->origin == reader->bytes.ptr ? ", in %s" : " of the expanded %s",
                   sample_section_name(reader->section->type));
    reader->error->message = str_from(message);
    reader->error->note = buf_str(&note);
}

/* Keeps the first fault, and makes every later read give zero. */
static void fail(Reader *reader, const char *message, const char *cause)
{
    if (!is_sound(reader))
        return;
    set_error(reader, message, cause);
    reader->in = (ByteCursor){str_head(reader->in.rest, 0), BYTES_TRUNCATED};
}

/* Turns a fault of the cursor into LLVM's message for it. */
static bool finish(Reader *reader)
{
    if (is_sound(reader) || reader->error->message.len > 0)
        return is_sound(reader);
    if (reader->in.fault == BYTES_TRUNCATED)
        set_error(reader, SAMPLE_TRUNCATED, "the data ends within the item");
    else
        set_error(reader, SAMPLE_MALFORMED, "a number has more than 64 bits");
    return false;
}

static uint64_t take_number(Reader *reader)
{
    return bytes_take_uleb(&reader->in);
}

static uint32_t take_u32(Reader *reader)
{
    uint64_t number = take_number(reader);
    if (number > UINT32_MAX)
        fail(reader, SAMPLE_MALFORMED, "a number with more than 32 bits ends");
    return (uint32_t)number;
}

static size_t take_count(Reader *reader, size_t item_bytes)
{
    return bytes_bound_count(&reader->in, take_number(reader), item_bytes);
}

static SampleSite take_whole_site(Reader *reader)
{
    uint32_t line = take_u32(reader);
    return (SampleSite){line, take_u32(reader)};
}

static SampleSite take_site(Reader *reader)
{
    SampleSite site = take_whole_site(reader);
    bool flow_sensitive = reader->file->profile.traits.flow_sensitive;
    site.discriminator &= sample_discriminator_mask(flow_sensitive, reader->pass);
    return site;
}

static SampleName take_name(Reader *reader)
{
    uint64_t index = take_number(reader);
    if (index < reader->file->name_table.len)
        return reader->file->name_table.items[index];
    fail(reader, SAMPLE_BAD_NAME, "an index past the name table ends");
    return sample_name(STR(""));
}

/* The name or context of a top-level record, as a record that has nothing else. */
static SampleRecord take_key(Reader *reader)
{
    if (!reader->file->profile.traits.has_contexts)
        return (SampleRecord){.name = take_name(reader)};
    uint64_t index = take_number(reader);
    if (index >= reader->contexts.len) {
        fail(reader, SAMPLE_BAD_NAME, "an index past the context table ends");
        return (SampleRecord){0};
    }
    SampleContext context = reader->contexts.items[index];
    return (SampleRecord){.name = vec_last(&context)->name, .context = context};
}

static void read_summary(Reader *reader)
{
    SampleSummary *summary = NEW(reader->arena, SampleSummary);
    summary->total = take_number(reader);
    summary->max_count = take_number(reader);
    summary->max_head = take_number(reader);
    summary->counts = take_number(reader);
    summary->functions = take_number(reader);
    for (size_t left = take_count(reader, CUTOFF_BYTES); left > 0; left--) {
        SampleCutoff entry = {.cutoff = take_u32(reader)};
        entry.min_count = take_number(reader);
        entry.counts = take_number(reader);
        vec_push(reader->arena, &summary->cutoffs, entry);
    }
    reader->file->summary = summary;
}

static void read_summary_flags(Reader *reader, uint64_t flags)
{
    SampleTraits *traits = &reader->file->profile.traits;
    if (reader->file->profile.records.len > 0)
        fail(reader, SAMPLE_MALFORMED, "a summary follows the records");
    traits->has_contexts = flags & SUMMARY_CONTEXTS;
    traits->flow_sensitive = flags & SUMMARY_FLOW_SENSITIVE;
    traits->preinlined = flags & SUMMARY_PREINLINED;
    reader->file->profile.traits.partial = flags & SUMMARY_PARTIAL;
    reader->has_vtables = flags & SUMMARY_VTABLES;
}

static SampleName take_table_name(Reader *reader, uint64_t flags)
{
    if (flags & NAMES_FIXED_LENGTH)
        return sample_name_from_md5(bytes_take_u64(&reader->in));
    if (flags & NAMES_MD5)
        return sample_name_from_md5(take_number(reader));
    return sample_name(bytes_take_c_string(&reader->in));
}

/* A later table replaces an earlier one. */
static void read_names(Reader *reader, uint64_t flags)
{
    SampleFile *file = reader->file;
    file->has_unique_suffixes = flags & NAMES_UNIQUE_SUFFIX;
    if ((flags & (NAMES_MD5 | NAMES_FIXED_LENGTH)) && !file->profile.traits.md5_names) {
        file->profile.traits.md5_names = true;
        sample_profile_set_records(reader->arena, &file->profile, file->profile.records);
    }
    size_t count = take_count(reader, flags & NAMES_FIXED_LENGTH ? sizeof(uint64_t) : 1);
    file->name_table.len = 0;
    vec_reserve(reader->arena, &file->name_table, count);
    while (file->name_table.len < count)
        file->name_table.items[file->name_table.len++] = take_table_name(reader, flags);
}

static SampleContext take_context(Reader *reader)
{
    size_t count = take_count(reader, FRAME_BYTES);
    if (count == 0 || count > SAMPLE_MAX_DEPTH) {
        fail(reader, SAMPLE_MALFORMED, "a context has no frames or too many");
        return (SampleContext){0};
    }
    SampleFrame *frames = NEW_ARRAY(reader->arena, SampleFrame, count);
    for (size_t i = 0; i < count; i++) {
        frames[i].name = take_name(reader);
        frames[i].site = take_whole_site(reader);
    }
    frames[count - 1].site = (SampleSite){0};
    return (SampleContext){frames, count};
}

static void read_contexts(Reader *reader)
{
    reader->contexts.len = 0;
    for (size_t left = take_count(reader, 1); left > 0 && is_sound(reader); left--)
        vec_push(reader->arena, &reader->contexts, take_context(reader));
}

/* Takes a list's length, and gives a table that is still empty room for it. */
static size_t take_table_count(Reader *reader, Table *table, size_t item_size, size_t item_bytes)
{
    size_t count = take_count(reader, item_bytes);
    if (table->len == 0)
        table_reserve(reader->arena, table, item_size, count);
    return count;
}

static void read_line(Reader *reader, SampleRecord *record)
{
    SampleSite site = take_site(reader);
    if (site.line > SAMPLE_MAX_LINE)
        fail(reader, "Illegal line offset in sample profile data",
             "a line offset above 65535 ends");
    SampleLine *line = sample_add_line(reader->arena, record, site);
    saturate_add(&line->count, take_number(reader));
    size_t left = take_table_count(reader, &line->targets.any, sizeof(SampleTarget), TARGET_BYTES);
    for (; left > 0 && is_sound(reader); left--) {
        SampleTarget *target = sample_add_target(reader->arena, line, take_name(reader));
        saturate_add(&target->count, take_number(reader));
    }
}

static void read_vtables(Reader *reader, SampleRecord *record)
{
    for (size_t sites = take_count(reader, 1); sites > 0 && is_sound(reader); sites--) {
        SampleSite site = take_site(reader);
        for (size_t left = take_count(reader, TARGET_BYTES); left > 0 && is_sound(reader); left--) {
            SampleVtable *vtable =
                sample_add_vtable(reader->arena, record, site, take_name(reader));
            saturate_add(&vtable->count, take_number(reader));
        }
    }
}

static size_t take_inlinee_count(Reader *reader, size_t item_bytes, size_t depth)
{
    size_t count = take_count(reader, item_bytes);
    if (count > 0 && depth == SAMPLE_MAX_DEPTH)
        fail(reader, SAMPLE_MALFORMED, "inlinees are nested too deeply");
    return count;
}

static void read_body(Reader *reader, SampleRecord *record, size_t depth)
{
    saturate_add(&record->total, take_number(reader));
    size_t left = take_table_count(reader, &record->lines.any, sizeof(SampleLine), LINE_BYTES);
    for (; left > 0 && is_sound(reader); left--)
        read_line(reader, record);
    left = take_inlinee_count(reader, INLINEE_BYTES, depth);
    for (; left > 0 && is_sound(reader); left--) {
        SampleSite site = take_site(reader);
        SampleName name = take_name(reader);
        read_body(reader, sample_add_inlinee(reader->arena, record, site, name), depth + 1);
    }
    if (reader->has_vtables)
        read_vtables(reader, record);
}

static void read_records(Reader *reader)
{
    while (reader->in.rest.len > 0) {
        uint64_t head = take_number(reader);
        SampleRecord key = take_key(reader);
        SampleRecord *record = sample_add_like(reader->arena, &reader->file->profile, &key);
        saturate_add(&record->head, head);
        read_body(reader, record, 0);
    }
}

/* `record` is NULL if the profile has none by this name. */
static void read_record_metadata(Reader *reader, SampleRecord *record, size_t depth)
{
    SampleTraits traits = reader->file->profile.traits;
    uint64_t checksum = traits.probe_based ? take_number(reader) : 0;
    uint32_t attributes = reader->has_attributes ? take_u32(reader) : 0;
    if (record) {
        record->checksum = checksum;
        record->attributes = attributes;
    }
    size_t left = traits.has_contexts ? 0 : take_inlinee_count(reader, 1, depth);
    for (; left > 0 && is_sound(reader); left--) {
        SampleSite site = take_site(reader);
        SampleName name = take_name(reader);
        SampleRecord *inlinee = record ? sample_find_inlinee(record, site, name) : NULL;
        read_record_metadata(reader, inlinee, depth + 1);
    }
}

static void read_metadata(Reader *reader, uint64_t flags)
{
    SampleProfile *profile = &reader->file->profile;
    profile->traits.probe_based = flags & METADATA_CHECKSUMS;
    reader->has_attributes = flags & METADATA_ATTRIBUTES;
    while (reader->in.rest.len > 0) {
        SampleRecord key = take_key(reader);
        read_record_metadata(reader,
                             key.context.len ? sample_find_context(profile, key.context)
                                             : sample_find_function(profile, key.name),
                             0);
    }
}

/* All records are read in any case, so the offsets are only checked for their form. */
static void read_offsets(Reader *reader)
{
    for (size_t left = take_count(reader, 2); left > 0 && is_sound(reader); left--) {
        take_key(reader);
        take_number(reader);
    }
}

static void read_symbols(Reader *reader)
{
    while (reader->in.rest.len > 0)
        vec_push(reader->arena, &reader->file->profile.symbols, bytes_take_c_string(&reader->in));
}

static void read_contents(Reader *reader, const SampleSection *section)
{
    switch (section->type) {
    case SECTION_SUMMARY:
        read_summary_flags(reader, section->flags);
        read_summary(reader);
        break;
    case SECTION_NAMES:
        read_names(reader, section->flags);
        break;
    case SECTION_CONTEXTS:
        read_contexts(reader);
        break;
    case SECTION_OFFSETS:
        read_offsets(reader);
        break;
    case SECTION_RECORDS:
        read_records(reader);
        break;
    case SECTION_SYMBOLS:
        read_symbols(reader);
        break;
    case SECTION_METADATA:
        read_metadata(reader, section->flags);
        break;
    default:
        bytes_take(&reader->in, reader->in.rest.len);
    }
    if (reader->in.rest.len > 0)
        fail(reader, SAMPLE_MALFORMED, "bytes are left over");
}

static void expand_section(Reader *reader)
{
    uint64_t size = take_number(reader);
    Str stream = bytes_take(&reader->in, take_number(reader)), expanded;
    if (!is_sound(reader))
        return;
    if (!sample_section_expand(reader->arena, stream, size, &expanded)) {
        fail(reader, "Uncompress failure", "a damaged zlib stream ends");
        return;
    }
    reader->origin = expanded.ptr;
    reader->in = bytes_cursor(expanded);
}

static void read_section(Reader *reader, const SampleSection *section)
{
    reader->section = section;
    reader->origin = reader->bytes.ptr;
    reader->in = bytes_cursor(reader->bytes);
    bytes_take(&reader->in, section->offset);
    Str contents = bytes_take(&reader->in, section->size);
    if (!is_sound(reader))
        return;
    reader->in = bytes_cursor(contents);
    if (section->flags & SECTION_COMPRESSED)
        expand_section(reader);
    if (is_sound(reader))
        read_contents(reader, section);
}

static void read_section_table(Reader *reader)
{
    ByteCursor *in = &reader->in;
    size_t count = bytes_bound_count(in, bytes_take_u64(in), sizeof(SampleSection));
    for (; count > 0; count--) {
        SampleSection section = {.type = bytes_take_u64(in)};
        section.flags = bytes_take_u64(in);
        section.offset = bytes_take_u64(in);
        section.size = bytes_take_u64(in);
        vec_push(reader->arena, &reader->file->sections, section);
    }
}

static bool read_sections(Reader *reader)
{
    uint64_t unclaimed = reader->bytes.len;
    vec_each (section, &reader->file->sections) {
        if (section->size == 0)
            continue;
        read_section(reader, section);
        /* Sections that shared their bytes could make a small file take any time to read. */
        if (__builtin_sub_overflow(unclaimed, section->size, &unclaimed))
            fail(reader, SAMPLE_MALFORMED, "sections overlap");
        if (!finish(reader))
            return false;
    }
    return true;
}

static bool read_header(Reader *reader)
{
    take_number(reader); /* The magic number. */
    if (take_number(reader) != SAMPLE_VERSION)
        fail(reader, SAMPLE_BAD_VERSION, "a version other than 103 ends");
    if (reader->file->format == SAMPLE_EXTBINARY) {
        read_section_table(reader);
    } else {
        read_summary(reader);
        read_names(reader, 0);
    }
    reader->error->unopened = !is_sound(reader);
    return finish(reader);
}

bool sample_parse_binary(Arena *arena, Str bytes, SampleReadOptions options, SampleFile *file,
                         SampleError *error)
{
    Reader reader = {.arena = arena, .file = file, .error = error, .pass = options.pass};
    reader.bytes = bytes;
    reader.origin = bytes.ptr;
    reader.in = bytes_cursor(bytes);
    if (!read_header(&reader))
        return false;
    if (file->format == SAMPLE_EXTBINARY)
        return read_sections(&reader);
    file->profile.traits.flow_sensitive = options.text_is_flow_sensitive;
    read_records(&reader);
    return finish(&reader);
}
