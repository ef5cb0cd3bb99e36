#include "base/demangle.h"
#include "matcher/report/columns.h"
#include "matcher/report/print.h"

#include <inttypes.h>

/* Of a name within a reason, if the tables have a width. */
enum { WIDEST_QUOTED_NAME = 60 };

static Str number_text(Arena *arena, uint64_t number)
{
    return str_format(arena, "%" PRIu64, number);
}

static Str unit_heading(const Report *report)
{
    return report->kind == REPORT_MEMPROF ? STR("BYTES") : STR("SAMPLES");
}

/* Without debug information, the module stands for the source. */
static Str source_text(Arena *arena, const FunctionFinding *function)
{
    const IrSubprogram *subprogram = function->subprogram;
    if (!subprogram || subprogram->file->name.len == 0)
        return function->module->source.name;
    return str_format(arena, "%.*s:%u", STR_ARG(subprogram->file->name), subprogram->line);
}

/* A reason may name a function by its symbol. */
static Str with_source_names(Arena *arena, Str reason, size_t width)
{
    StrList words = str_split(arena, reason, ' ');
    vec_each (word, &words)
        *word = columns_fit_name(arena, demangle_symbol(arena, *word),
                                 width == SIZE_MAX ? width : WIDEST_QUOTED_NAME);
    return str_join(arena, words, STR(" "));
}

static Str reason_text(Arena *arena, const FunctionFinding *function, size_t width)
{
    Str reason = with_source_names(arena, function->reason, width);
    if (function->state != FUNCTION_RENAMED)
        return reason;
    Str former = with_source_names(arena, function->former_symbol, width);
    return str_format(arena, "renamed from %.*s: %.*s", STR_ARG(former), STR_ARG(reason));
}

static void print_functions(const Report *report, bool hide_fresh, size_t width, Buf *out)
{
    Arena *arena = out->arena;
    Columns table = {arena,
                     width,
                     {COLUMN_WORD, COLUMN_NUMBER, COLUMN_NUMBER, COLUMN_NUMBER, COLUMN_NAME,
                      COLUMN_PATH, COLUMN_REASON}};
    columns_add_row(&table, (Row){{STR("STATE"), STR("AT RISK"), STR("LOST"), unit_heading(report),
                                   STR("FUNCTION"), STR("SOURCE"), STR("REASON")}});
    vec_each (function, &report->findings.functions) {
        if (hide_fresh && function->state == FUNCTION_FRESH)
            continue;
        columns_add_row(&table,
                        (Row){{str_from(report_state_name(function->state)),
                               number_text(arena, counts_at_risk(function->counts)),
                               number_text(arena, function->counts.lost),
                               number_text(arena, function->counts.total),
                               demangle_symbol(arena, function->symbol),
                               source_text(arena, function), reason_text(arena, function, width)}});
    }
    columns_print(&table, out);
}

static void print_entries(const Report *report, size_t width, Buf *out)
{
    Arena *arena = out->arena;
    Columns table = {arena, width, {COLUMN_WORD, COLUMN_NUMBER, COLUMN_NAME, COLUMN_REASON}};
    columns_add_row(
        &table, (Row){{STR("STATE"), unit_heading(report), STR("UNMATCHED ENTRY"), STR("REASON")}});
    vec_each (entry, &report->findings.entries)
        columns_add_row(&table, (Row){{str_from(report_miss_state_name(&entry->miss)),
                                       number_text(arena, entry->miss.amount),
                                       demangle_symbol(arena, entry->symbol),
                                       with_source_names(arena, entry->miss.reason, width)}});
    columns_print(&table, out);
}

static Str stack_text(Arena *arena, const UnmatchedContext *context, size_t width)
{
    Buf lines = buf_new(arena);
    vec_each (frame, &context->frames) {
        Str number = str_format(arena, "    %td. ", frame - context->frames.items + 1);
        Str place = str_format(arena, " +%u:%u", frame->line_offset, frame->column);
        Str name = columns_fit_name(arena, demangle_symbol(arena, frame->symbol),
                                    width - MIN_OF(width, number.len + place.len));
        buf_printf(&lines, "%s%.*s%s\n", number.ptr, STR_ARG(name), place.ptr);
    }
    return buf_str(&lines);
}

static void print_contexts(const Report *report, size_t width, Buf *out)
{
    Arena *arena = out->arena;
    Columns table = {
        arena, width, {COLUMN_WORD, COLUMN_NUMBER, COLUMN_WORD, COLUMN_WORD, COLUMN_REASON}};
    columns_add_row(&table, (Row){{STR("STATE"), unit_heading(report), STR("UNMATCHED CONTEXT"),
                                   STR("HINT"), STR("REASON")}});
    vec_each (context, &report->findings.contexts)
        columns_add_row(&table, (Row){{str_from(report_miss_state_name(&context->miss)),
                                       number_text(arena, context->miss.amount),
                                       number_text(arena, context->id), str_from(context->hint),
                                       context->miss.reason},
                                      stack_text(arena, context, width)});
    columns_print(&table, out);
}

static void print_applied(const Report *report, Buf *out)
{
    Share applied = report_applied(report);
    buf_printf(out, "The compiler applies %" PRIu64 " of %" PRIu64 " %s (%s)", applied.part,
               applied.whole, report_unit(report), share_text(out->arena, applied).ptr);
    if (report->findings.misapplied > 0)
        buf_printf(out, ", %" PRIu64 " of them to code that has changed",
                   report->findings.misapplied);
    buf_add_byte(out, '\n');
}

static void print_summary(const Report *report, Buf *out)
{
    FateCounts counts = report->findings.counts;
    if (report->knows_applied)
        print_applied(report, out);
    buf_printf(out, "%" PRIu64 " %s checked in %zu module%s: ", counts.total, report_unit(report),
               report->module_count, report->module_count == 1 ? "" : "s");
    buf_printf(out, "%" PRIu64 " fresh, %" PRIu64 " recovered, %" PRIu64 " lost",
               counts_fresh(counts), counts.recovered, counts.lost);
    if (counts.unchecked > 0)
        buf_printf(out, "; %" PRIu64 " more could not be checked", counts.unchecked);
    buf_printf(out, "\nFit: %s (%s)\n", share_text(out->arena, report_fit(report)).ptr,
               report->gate.fresh_only ? "fresh" : "fresh or recovered");
}

void report_print_tables(const Report *report, ReportView view, Buf *out)
{
    size_t width = view.width ? view.width : SIZE_MAX;
    print_functions(report, view.hide_fresh, width, out);
    print_entries(report, width, out);
    print_contexts(report, width, out);
    print_summary(report, out);
}
