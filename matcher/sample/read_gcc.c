/* GCC's AutoFDO format: little-endian 32-bit words, in a table of names and a list of functions.
 * It stores no totals, so each count is added to its record and to all that enclose it. */
#include "base/bytes.h"
#include "matcher/sample/readers.h"

#define GCC_MAGIC "adcg*704"
#define TAG_NAMES UINT32_C(0xaa000000)
#define TAG_FUNCTIONS UINT32_C(0xac000000)
enum { WORD_BYTES = 4, HISTOGRAM_OF_CALL_TARGETS = 7, DISCRIMINATOR_BITS = 16 };

typedef struct {
    Arena *arena;
    Str bytes;
    ByteCursor in;
    StrList names;
    SampleError *error;
} Reader;

bool sample_is_gcc(Str bytes)
{
    return str_starts_with(bytes, STR(GCC_MAGIC "\0"));
}

/* Keeps the first fault, and makes every later read give zero. */
static void fail(Reader *reader, const char *message, const char *cause)
{
    if (reader->error->message.len > 0)
        return;
    bool is_truncated = reader->in.fault;
    reader->error->message = str_from(is_truncated ? SAMPLE_TRUNCATED : message);
    reader->error->note = str_format(reader->arena, "%s at byte %td",
                                     is_truncated ? "the data ends within the item" : cause,
                                     reader->in.rest.ptr - reader->bytes.ptr);
    reader->in = (ByteCursor){.fault = BYTES_TRUNCATED};
}

static size_t take_count(Reader *reader)
{
    return bytes_bound_count(&reader->in, bytes_take_u32(&reader->in), WORD_BYTES);
}

/* Returns how many items the section has. */
static size_t take_section_start(Reader *reader, uint32_t tag)
{
    if (bytes_take_u32(&reader->in) != tag)
        fail(reader, SAMPLE_MALFORMED, "an unexpected section tag ends");
    bytes_take_u32(&reader->in); /* The section's length. */
    return take_count(reader);
}

static SampleName name_at(Reader *reader, uint64_t index)
{
    if (index < reader->names.len)
        return sample_name(reader->names.items[index]);
    fail(reader, SAMPLE_BAD_NAME, "an index past the name table ends");
    return sample_name(STR(""));
}

static SampleSite take_site(Reader *reader)
{
    uint32_t word = bytes_take_u32(&reader->in);
    return (SampleSite){word >> DISCRIMINATOR_BITS, word & ((1U << DISCRIMINATOR_BITS) - 1)};
}

/* Returns the line's count. */
static uint64_t read_line(Reader *reader, SampleRecord *record)
{
    SampleLine *line = sample_add_line(reader->arena, record, take_site(reader));
    size_t targets = take_count(reader);
    uint64_t count = bytes_take_u64(&reader->in);
    saturate_add(&line->count, count);
    for (; targets > 0 && !reader->in.fault; targets--) {
        if (bytes_take_u32(&reader->in) != HISTOGRAM_OF_CALL_TARGETS)
            fail(reader, SAMPLE_MALFORMED, "a histogram type other than call targets ends");
        SampleName name = name_at(reader, bytes_take_u64(&reader->in));
        SampleTarget *target = sample_add_target(reader->arena, line, name);
        saturate_add(&target->count, bytes_take_u64(&reader->in));
    }
    return count;
}

/* Returns the sum of the counts read, at every depth. */
static uint64_t read_body(Reader *reader, SampleRecord *record, size_t depth)
{
    uint64_t sum = 0;
    size_t lines = take_count(reader), inlinees = take_count(reader);
    if (inlinees > 0 && depth == SAMPLE_MAX_DEPTH)
        fail(reader, SAMPLE_MALFORMED, "inlinees are nested too deeply");
    for (; lines > 0 && !reader->in.fault; lines--)
        saturate_add(&sum, read_line(reader, record));
    for (; inlinees > 0 && !reader->in.fault; inlinees--) {
        SampleSite site = take_site(reader);
        SampleName name = name_at(reader, bytes_take_u32(&reader->in));
        SampleRecord *inlinee = sample_add_inlinee(reader->arena, record, site, name);
        saturate_add(&sum, read_body(reader, inlinee, depth + 1));
    }
    saturate_add(&record->total, sum);
    return sum;
}

/* A function is listed again for each of its aliases. Only the first listing with samples counts.
 */
static void read_function(Reader *reader, SampleProfile *profile)
{
    uint64_t head = bytes_take_u64(&reader->in);
    SampleName name = name_at(reader, bytes_take_u32(&reader->in));
    SampleRecord *record = sample_add_function(reader->arena, profile, name), repeated = {0};
    saturate_add(&record->head, head);
    read_body(reader, record->total > 0 ? &repeated : record, 0);
}

bool sample_parse_gcc(Arena *arena, Str bytes, SampleFile *file, SampleError *error)
{
    Reader reader = {.arena = arena, .bytes = bytes, .in = bytes_cursor(bytes), .error = error};
    bytes_take(&reader.in, strlen(GCC_MAGIC) + WORD_BYTES);
    for (size_t left = take_section_start(&reader, TAG_NAMES); left > 0; left--) {
        Str padded = bytes_take(&reader.in, take_count(&reader) * WORD_BYTES);
        vec_push(arena, &reader.names, str_take_until(&padded, '\0'));
    }
    size_t left = take_section_start(&reader, TAG_FUNCTIONS);
    for (; left > 0 && !reader.in.fault; left--)
        read_function(&reader, &file->profile);
    if (reader.in.fault)
        fail(&reader, SAMPLE_TRUNCATED, "");
    return !reader.in.fault;
}
