#include "base/text.h"
#include "matcher/report/demangle.h"
#include "matcher/report/print.h"

#include <inttypes.h>

/* A longer cell pushes the rest of its own row aside, and not of all rows. */
enum { WIDEST_COLUMN = 48, MOST_COLUMNS = 8 };

typedef struct {
    Str cells[MOST_COLUMNS];
    Str below; /* Whole lines that follow the row. */
} Row;

typedef struct {
    Arena *arena;
    const char *alignment; /* An 'l' or an 'r' for each column. */
    VEC(Row) rows;
} Table;

static size_t width_of(Str text)
{
    size_t width = 0;
    for (size_t i = 0; i < text.len; i++)
        width += (text.ptr[i] & 0xC0) != 0x80;
    return width;
}

static void add_row(Table *table, Row row)
{
    for (size_t i = 0; table->alignment[i]; i++) {
        Buf safe = buf_new(table->arena);
        text_add_one_line(&safe, row.cells[i]);
        row.cells[i] = buf_str(&safe);
    }
    vec_push(table->arena, &table->rows, row);
}

static void print_row(const Table *table, const Row *row, const size_t *widths, Buf *out)
{
    for (size_t i = 0; table->alignment[i]; i++) {
        size_t padding = widths[i] - MIN_OF(widths[i], width_of(row->cells[i]));
        size_t before = table->alignment[i] == 'r' ? padding : 0;
        buf_add_repeated(out, ' ', before);
        buf_add(out, row->cells[i]);
        buf_add_repeated(out, ' ', padding - before + 2);
    }
    out->len = str_trim_right(buf_str(out)).len;
    buf_add_byte(out, '\n');
    buf_add(out, row->below);
}

/* A table that has only its heading prints nothing. */
static void print_table(const Table *table, Buf *out)
{
    if (table->rows.len < 2)
        return;
    size_t widths[MOST_COLUMNS] = {0};
    vec_each (row, &table->rows) {
        for (size_t i = 0; table->alignment[i]; i++)
            widths[i] = MAX_OF(widths[i], MIN_OF(width_of(row->cells[i]), WIDEST_COLUMN));
    }
    vec_each (row, &table->rows)
        print_row(table, row, widths, out);
    buf_add_byte(out, '\n');
}

static Str number_text(Arena *arena, uint64_t number)
{
    return str_format(arena, "%" PRIu64, number);
}

static Str unit_heading(const Report *report)
{
    return report->kind == REPORT_MEMPROF ? STR("BYTES") : STR("SAMPLES");
}

/* Without debug information, the module stands for the source. */
static Str source_text(Arena *arena, const ReportFunction *function)
{
    const IrSubprogram *subprogram = function->definition->subprogram;
    if (!subprogram || subprogram->file->name.len == 0)
        return function->module->source.name;
    return str_format(arena, "%.*s:%u", STR_ARG(subprogram->file->name), subprogram->line);
}

static Str reason_text(Arena *arena, const ReportFunction *function)
{
    if (function->state != REPORT_RENAMED)
        return function->reason;
    Str former = demangle_symbol(arena, function->former_symbol);
    return str_format(arena, "renamed from %.*s: %.*s", STR_ARG(former), STR_ARG(function->reason));
}

static void print_functions(const Report *report, const ReportView *view, Buf *out)
{
    Arena *arena = out->arena;
    Table table = {arena, "lrrrlll"};
    add_row(&table, (Row){{STR("STATE"), STR("AT RISK"), STR("LOST"), unit_heading(report),
                           STR("FUNCTION"), STR("SOURCE"), STR("REASON")}});
    vec_each (function, &report->functions) {
        if (view->hide_fresh && function->state == REPORT_FRESH)
            continue;
        add_row(&table, (Row){{str_from(report_state_name(function->state)),
                               number_text(arena, report_at_risk(function->counts)),
                               number_text(arena, function->counts.lost),
                               number_text(arena, function->counts.total),
                               demangle_symbol(arena, function->definition->name),
                               source_text(arena, function), reason_text(arena, function)}});
    }
    print_table(&table, out);
}

static Str miss_state(const ReportMiss *miss)
{
    return miss->is_lost ? STR("lost") : STR("unchecked");
}

static void print_entries(const Report *report, Buf *out)
{
    Arena *arena = out->arena;
    Table table = {arena, "lrll"};
    add_row(&table,
            (Row){{STR("STATE"), unit_heading(report), STR("UNMATCHED ENTRY"), STR("REASON")}});
    vec_each (entry, &report->entries)
        add_row(&table, (Row){{miss_state(&entry->miss), number_text(arena, entry->miss.amount),
                               demangle_symbol(arena, entry->symbol), entry->miss.reason}});
    print_table(&table, out);
}

static Str stack_text(Arena *arena, const ReportContext *context)
{
    Buf lines = buf_new(arena);
    vec_each (frame, &context->frames) {
        buf_printf(&lines, "    %td. ", frame - context->frames.items + 1);
        text_add_one_line(&lines, demangle_symbol(arena, frame->symbol));
        buf_printf(&lines, " +%u:%u\n", frame->line_offset, frame->column);
    }
    return buf_str(&lines);
}

static void print_contexts(const Report *report, Buf *out)
{
    Arena *arena = out->arena;
    Table table = {arena, "lrlll"};
    add_row(&table, (Row){{STR("STATE"), unit_heading(report), STR("UNMATCHED CONTEXT"),
                           STR("HINT"), STR("REASON")}});
    vec_each (context, &report->contexts)
        add_row(&table, (Row){{miss_state(&context->miss), number_text(arena, context->miss.amount),
                               number_text(arena, context->id), str_from(context->hint),
                               context->miss.reason},
                              stack_text(arena, context)});
    print_table(&table, out);
}

Str report_percent_text(Arena *arena, ReportFit fit)
{
    unsigned hundredths = report_fit_hundredths(fit);
    return str_format(arena, "%u.%02u%%", hundredths / 100, hundredths % 100);
}

static void print_summary(const Report *report, const ReportView *view, Buf *out)
{
    ReportCounts counts = report->counts;
    buf_printf(out, "%" PRIu64 " %s checked in %zu module%s: ", counts.total, report_unit(report),
               report->module_count, report->module_count == 1 ? "" : "s");
    buf_printf(out, "%" PRIu64 " fresh, %" PRIu64 " recovered, %" PRIu64 " lost",
               report_fresh(counts), counts.recovered, counts.lost);
    if (report->unchecked > 0)
        buf_printf(out, "; %" PRIu64 " more could not be checked", report->unchecked);
    buf_printf(out, "\nFit: %s (%s)\n",
               report_percent_text(out->arena, report_fit(report, view->fresh_only)).ptr,
               view->fresh_only ? "fresh" : "fresh or recovered");
}

void report_print_table(const Report *report, const ReportView *view, Buf *out)
{
    print_functions(report, view, out);
    print_entries(report, out);
    print_contexts(report, out);
    print_summary(report, view, out);
}
