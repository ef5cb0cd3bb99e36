/* The summary and the list of hot functions. */
#include "base/text.h"
#include "matcher/sample/hash_order.h"
#include "matcher/sample/listing.h"

#include <inttypes.h>

static double percent(uint64_t part, uint64_t whole)
{
    return whole > 0 ? (double)part * 100 / (double)whole : 0;
}

void sample_list_summary(Buf *out, const SampleSummary *summary)
{
    buf_printf(out, "Total functions: %" PRIu64 "\n", summary->functions);
    buf_printf(out, "Maximum function count: %" PRIu64 "\n", summary->max_head);
    /* Only instrumentation tells inner blocks from entry blocks. */
    buf_add(out, STR("Maximum internal block count: 0\n"));
    buf_printf(out, "Total number of blocks: %" PRIu64 "\n", summary->counts);
    buf_printf(out, "Total count: %" PRIu64 "\nDetailed summary:\n", summary->total);
    vec_each (entry, &summary->cutoffs) {
        /* In single precision, so that it rounds as LLVM's does. */
        float share =
            summary->counts > 0 ? 100.F * (float)entry->counts / (float)summary->counts : 0;
        buf_printf(out,
                   "%" PRIu64 " blocks (%.2f%%) with count >= %" PRIu64
                   " account for %.6g%% of the total counts.\n",
                   entry->counts, share, entry->min_count,
                   percent(entry->cutoff, SAMPLE_CUTOFF_SCALE));
    }
}

typedef struct {
    const SampleRecord *record;
    uint64_t max_count;
    size_t arrival;
} HotFunction;

typedef struct {
    VEC(HotFunction) functions;
    uint64_t hot_count, hot_total, total;
} HotList;

static uint64_t largest_count(const SampleRecord *record)
{
    uint64_t largest = 0;
    vec_each (line, &record->lines)
        largest = MAX_OF(largest, line->count);
    vec_each (inlinee, &record->inlinees) {
        uint64_t within = largest_count(inlinee->record);
        largest = MAX_OF(largest, within);
    }
    return largest;
}

static int compare_heat(const void *first, const void *second)
{
    const HotFunction *a = first, *b = second;
    return a->record->total != b->record->total ? ORDER_OF(b->record->total, a->record->total)
                                                : ORDER_OF(a->arrival, b->arrival);
}

static HotList find_hot(Arena *arena, const SampleProfile *profile, const SampleSummary *summary)
{
    const SampleCutoff *cutoff = sample_summary_at(summary, SAMPLE_CUTOFF_HOT);
    HotList list = {.hot_count = cutoff ? cutoff->min_count : 0};
    SampleRecords records = sample_hash_order(arena, profile);
    vec_each (record, &records) {
        HotFunction function = {*record, largest_count(*record), list.functions.len};
        saturate_add(&list.total, (*record)->total);
        if (function.max_count < list.hot_count)
            continue;
        saturate_add(&list.hot_total, (*record)->total);
        vec_push(arena, &list.functions, function);
    }
    vec_sort(&list.functions, compare_heat);
    return list;
}

static void add_share(Buf *out, uint64_t part, uint64_t whole, const char *of_what)
{
    buf_printf(out, "%" PRIu64 " out of %" PRIu64 " %s (%.2f%%)", part, whole, of_what,
               percent(part, whole));
}

/* Adds at least one space. */
static void move_to_column(Buf *out, size_t line_start, size_t column)
{
    size_t reached = out->len - line_start;
    buf_add_repeated(out, ' ', reached < column ? column - reached : 1);
}

static void add_figures(Buf *out, const HotFunction *function, uint64_t total, uint64_t entries)
{
    enum { MAX_COLUMN = 24, ENTRY_COLUMN = 42, NAME_COLUMN = 58 };
    size_t start = out->len;
    buf_printf(out, " %" PRIu64 " (%.2f%%)", function->record->total,
               percent(function->record->total, total));
    move_to_column(out, start, MAX_COLUMN);
    buf_add_u64(out, function->max_count);
    move_to_column(out, start, ENTRY_COLUMN);
    buf_add_u64(out, entries);
    move_to_column(out, start, NAME_COLUMN);
}

void sample_list_hot(Buf *out, const SampleProfile *profile, const SampleSummary *summary,
                     size_t most_rows)
{
    Arena scratch = {0};
    HotList list = find_hot(&scratch, profile, summary);
    add_share(out, list.functions.len, profile->records.len, "functions with profile");
    buf_printf(out, " are considered hot functions (max sample >= %" PRIu64 ").\n", list.hot_count);
    add_share(out, list.hot_total, list.total, "profile counts");
    buf_add(out, STR(" are from hot functions.\n"
                     " Total sample (%)       Max sample        Entry sample    Function name\n"));
    if (most_rows > 0)
        list.functions.len = MIN_OF(list.functions.len, most_rows);
    Buf label = buf_new(&scratch);
    vec_each (function, &list.functions) {
        add_figures(out, function, list.total,
                    sample_entry_estimate(function->record, profile->traits.has_contexts));
        text_add_visible(out, sample_record_label(&label, function->record));
        buf_add_byte(out, '\n');
    }
    arena_free(&scratch);
}
