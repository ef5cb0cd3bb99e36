#include "matcher/profgen/counts_text.h"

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
    CountsWriter writer = {buf_new(arena), {0}, code, base, counts->has_contexts ? "  " : ""};
    VEC(LabelledTable) tables = {0};
    vec_each (entry, &counts->tables) {
        const CountTable *table = entry->value;
        vec_push(arena, &tables, (LabelledTable){label_of(arena, &writer, &table->calls), table});
    }
    vec_sort(&tables, str_order);
    vec_each (each, &tables) {
        if (counts->has_contexts)
            buf_printf(&writer.out, "[%.*s]\n", STR_ARG(each->label));
        write_pairs(&writer, &each->table->ranges, RANGE_SIGN);
        write_pairs(&writer, &each->table->branches, BRANCH_SIGN);
    }
    arena_free(&writer.scratch);
    return buf_str(&writer.out);
}

typedef struct {
    Arena *arena;
    Lines *lines;
    const Code *code;
    uint64_t base;
    Diag *diag;
    Context calls;
} CountsReader;

static bool fail_expecting(const CountsReader *reader, const char *wanted)
{
    Lines *lines = reader->lines;
    return !lines->failed && diag_error(reader->diag, lines_place(lines), (Str){0}, "expected %s%s",
                                        wanted, lines->at_end ? ", but the file ends" : "");
}

static bool parse_instruction(const CountsReader *reader, Str word, InstructionId *id)
{
    uint64_t written;
    str_consume(&word, STR("0x"));
    if (!str_to_u64_radix(word, 16, &written))
        return fail_expecting(reader, "an address in hex");
    uint64_t address = written + reader->base;
    *id = code_find(reader->code, address);
    return *id != EXTERNAL || address == EXTERNAL_ADDRESS ||
           diag_error(reader->diag, lines_place(reader->lines), (Str){0},
                      "the binary has no instruction at 0x%" PRIx64
                      "; the counts are of another build, or have another base",
                      address);
}

static Str take_until_sign(Str *text, const char *sign)
{
    Str before = str_head(*text, str_find(*text, str_from(sign)));
    *text = str_skip(*text, before.len + strlen(sign));
    return before;
}

static bool read_calls(CountsReader *reader)
{
    Str rest = str_trim(reader->lines->line);
    if (!str_consume(&rest, STR("[")) || !str_consume_suffix(&rest, STR("]")))
        return fail_expecting(reader, "a context in brackets");
    for (reader->calls.len = 0; rest.len > 0;) {
        InstructionId call = EXTERNAL;
        if (!parse_instruction(reader, take_until_sign(&rest, CALL_SIGN), &call))
            return false;
        vec_push(reader->arena, &reader->calls, call);
    }
    lines_advance(reader->lines);
    return true;
}

static bool read_pair(const CountsReader *reader, PairCounts *counts, bool is_range)
{
    Str rest = str_trim(reader->lines->line), pair = str_take_until(&rest, ':');
    Str first_word = take_until_sign(&pair, is_range ? RANGE_SIGN : BRANCH_SIGN);
    uint64_t count;
    if (!str_to_u64(rest, &count))
        return fail_expecting(reader, is_range ? "FIRST-LAST:COUNT" : "FROM->TO:COUNT");
    InstructionId first = EXTERNAL, second = EXTERNAL;
    if (!parse_instruction(reader, first_word, &first) || !parse_instruction(reader, pair, &second))
        return false;
    if (is_range && !code_is_straight(reader->code, first, second))
        return fail_expecting(reader, "a range that the binary can run without a branch");
    pair_counts_add(reader->arena, counts, first, second, count);
    return true;
}

static bool read_pairs(const CountsReader *reader, PairCounts *counts, bool are_ranges)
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

bool counts_read(Arena *arena, Lines *lines, const Code *code, uint64_t base, Counts *counts,
                 Diag *diag)
{
    CountsReader reader = {arena, lines, code, base, diag};
    *counts = (Counts){.has_contexts = lines->at_end || str_starts_with(lines->line, STR("["))};
    while (!lines->at_end) {
        if (counts->has_contexts && !read_calls(&reader))
            return false;
        CountTable *table = counts_table(arena, counts, &reader.calls);
        if (!read_pairs(&reader, &table->ranges, true) ||
            !read_pairs(&reader, &table->branches, false))
            return false;
    }
    return !lines->failed;
}
