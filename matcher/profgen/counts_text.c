#include "matcher/profgen/counts_text.h"

#include "matcher/sample/read.h"

#include <inttypes.h>

#define RANGE_SIGN "-"
#define BRANCH_SIGN "->"
#define CALL_SIGN " @ "

typedef struct {
    Buf out;
    Arena scratch;
    const Code *code;
    uint64_t base;
    const char *indent;
} CountsWriter;

typedef struct {
    Str label;
    const CountTable *table;
} LabelledTable;

static uint64_t written_address(const CountsWriter *writer, InstructionId id)
{
    return code_address(writer->code, id) - writer->base;
}

static Str label_of(Arena *arena, const CountsWriter *writer, const Context *calls)
{
    Buf label = buf_new(arena);
    for (size_t i = 0; i < calls->len; i++)
        buf_printf(&label, "%s0x%" PRIx64, i > 0 ? CALL_SIGN : "",
                   written_address(writer, calls->items[i]));
    return buf_str(&label);
}

static Str source_label_of(Arena *arena, const Counts *counts, const Context *context)
{
    VEC(SampleFrame) frames = {0};
    vec_each (number, context)
        vec_push(arena, &frames, counts->frames.items[*number]);
    Buf label = buf_new(arena);
    sample_context_add(&label, (SampleContext){frames.items, frames.len});
    return buf_str(&label);
}

static void write_pairs(CountsWriter *writer, const PairCounts *counts, const char *sign)
{
    arena_reset(&writer->scratch);
    SortedPairs pairs = pair_counts_sorted(&writer->scratch, counts);
    buf_printf(&writer->out, "%s%zu\n", writer->indent, pairs.len);
    vec_each (pair, &pairs)
        buf_printf(&writer->out, "%s%" PRIx64 "%s%" PRIx64 ":%" PRIu64 "\n", writer->indent,
                   written_address(writer, pair_first(pair)), sign,
                   written_address(writer, pair_second(pair)), pair->number);
}

Str counts_write(Arena *arena, const Code *code, uint64_t base, const Counts *counts)
{
    CountsWriter writer = {
        buf_new(arena), {0}, code, base, counts->contexts != CONTEXTS_NONE ? "  " : ""};
    VEC(LabelledTable) tables = {0};
    vec_each (entry, &counts->tables) {
        const CountTable *table = entry->value;
        Str label = counts->contexts == CONTEXTS_OF_SOURCE
                        ? source_label_of(arena, counts, &table->context)
                        : label_of(arena, &writer, &table->context);
        vec_push(arena, &tables, (LabelledTable){label, table});
    }
    vec_sort(&tables, str_order);
    vec_each (each, &tables) {
        if (counts->contexts != CONTEXTS_NONE)
            buf_printf(&writer.out, "[%.*s]\n", STR_ARG(each->label));
        write_pairs(&writer, &each->table->ranges, RANGE_SIGN);
        write_pairs(&writer, &each->table->branches, BRANCH_SIGN);
    }
    arena_free(&writer.scratch);
    return buf_str(&writer.out);
}

typedef struct {
    Arena *arena;
    LineReader *lines;
    const Code *code;
    uint64_t base;
    Diag *diag;
    Counts *counts;
    Context context;
    size_t misfits; /* Ranges and branches that the binary cannot have run as they are. */
} CountsReader;

static bool fail_expecting(const CountsReader *reader, const char *wanted)
{
    LineReader *lines = reader->lines;
    return !lines->failed && diag_error(reader->diag, lines_place(lines), (Str){0}, "expected %s%s",
                                        wanted, lines->at_end ? ", but the file ends" : "");
}

static bool parse_address(const CountsReader *reader, Str word, uint64_t *address)
{
    str_consume(&word, STR("0x"));
    if (!str_to_u64_radix(word, 16, address))
        return fail_expecting(reader, "an address in hex");
    *address += reader->base;
    return !code_contains(reader->code, *address) ||
           code_find(reader->code, *address) != EXTERNAL ||
           diag_error(reader->diag, lines_place(reader->lines), (Str){0},
                      "the binary has no instruction at 0x%" PRIx64
                      "; the counts are of another build, or have another base",
                      *address);
}

static Str take_until_sign(Str *text, const char *sign)
{
    Str before = str_head(*text, str_find(*text, str_from(sign)));
    *text = str_skip(*text, before.len + strlen(sign));
    return before;
}

static bool take_frame(CountsReader *reader, Str *rest, uint32_t *frame)
{
    if (reader->counts->contexts == CONTEXTS_OF_SOURCE) {
        *frame = counts_frame_number(reader->arena, reader->counts, sample_take_frame(rest));
        return true;
    }
    uint64_t address = 0;
    bool valid = parse_address(reader, take_until_sign(rest, CALL_SIGN), &address);
    *frame = code_find(reader->code, address);
    return valid;
}

/* The first context that is not empty decides the kind of all. */
static bool read_context(CountsReader *reader)
{
    Counts *counts = reader->counts;
    Str rest = str_trim(reader->lines->line);
    if (!str_consume(&rest, STR("[")) || !str_consume_suffix(&rest, STR("]")))
        return fail_expecting(reader, "a context in brackets");
    bool is_decided = counts->tables.len > (strmap_find(&counts->tables, STR("")) != NULL);
    if (!is_decided && rest.len > 0 && !char_is_digit(rest.ptr[0]))
        counts->contexts = CONTEXTS_OF_SOURCE;
    for (reader->context.len = 0; rest.len > 0;) {
        uint32_t frame;
        if (!take_frame(reader, &rest, &frame))
            return false;
        vec_push(reader->arena, &reader->context, frame);
    }
    lines_advance(reader->lines);
    return true;
}

static void add_range(CountsReader *reader, PairCounts *ranges, uint64_t first, uint64_t last,
                      uint64_t count)
{
    const Code *code = reader->code;
    InstructionRun run = code_between(code, first, last + 1);
    reader->misfits += !code_is_straight(code, code_find(code, first), code_find(code, last));
    if (run.first < run.end)
        pair_counts_add(reader->arena, ranges, run.first, run.end - 1, count);
}

static void add_branch(CountsReader *reader, PairCounts *branches, uint64_t from, uint64_t to,
                       uint64_t count)
{
    InstructionId source = code_find(reader->code, from), target = code_find(reader->code, to);
    reader->misfits +=
        code_address(reader->code, source) != from || code_address(reader->code, target) != to;
    pair_counts_add(reader->arena, branches, source, target, count);
}

static bool read_pair(CountsReader *reader, PairCounts *counts, bool is_range)
{
    Str rest = str_trim(reader->lines->line), pair = str_take_until(&rest, ':');
    Str first_word = take_until_sign(&pair, is_range ? RANGE_SIGN : BRANCH_SIGN);
    uint64_t count, first = 0, second = 0;
    if (!str_to_u64(rest, &count))
        return fail_expecting(reader, is_range ? "FIRST-LAST:COUNT" : "FROM->TO:COUNT");
    if (!parse_address(reader, first_word, &first) || !parse_address(reader, pair, &second))
        return false;
    (is_range ? add_range : add_branch)(reader, counts, first, second, count);
    return true;
}

static bool read_pairs(CountsReader *reader, PairCounts *counts, bool are_ranges)
{
    uint64_t remaining;
    if (!str_to_u64(str_trim(reader->lines->line), &remaining))
        return fail_expecting(reader,
                              are_ranges ? "the number of ranges" : "the number of branches");
    for (lines_advance(reader->lines); remaining > 0; remaining--, lines_advance(reader->lines)) {
        if (!read_pair(reader, counts, are_ranges))
            return false;
    }
    return true;
}

bool counts_read(Arena *arena, LineReader *lines, const Code *code, uint64_t base, Counts *counts,
                 Diag *diag)
{
    CountsReader reader = {arena, lines, code, base, diag, counts};
    bool has_contexts = lines->at_end || str_starts_with(lines->line, STR("["));
    *counts = (Counts){.contexts = has_contexts ? CONTEXTS_OF_CALLS : CONTEXTS_NONE};
    while (!lines->at_end) {
        if (counts->tables.len > 0 && str_trim(lines->line).len == 0) {
            lines_advance(lines);
            continue;
        }
        if (has_contexts && !read_context(&reader))
            return false;
        CountTable *table = counts_table(arena, counts, &reader.context);
        if (!read_pairs(&reader, &table->ranges, true) ||
            !read_pairs(&reader, &table->branches, false))
            return false;
    }
    if (reader.misfits > 0)
        diag_warning(diag, &(Source){.name = lines->path}, (Str){0},
                     "ranges and branches that reach outside the code or run past a jump: %zu; "
                     "the counts may be of another build",
                     reader.misfits);
    return !lines->failed;
}
