#include "base/text.h"
#include "matcher/report/demangle.h"
#include "matcher/report/print.h"

#include <inttypes.h>
#include <jansson.h>

enum { FORMAT_VERSION = 1 };

static json_t *string_of(Arena *arena, Str text)
{
    Str safe = text_visible(arena, text);
    return json_stringn(safe.ptr, safe.len);
}

static json_t *string_or_null(Arena *arena, Str text)
{
    return text.len ? string_of(arena, text) : json_null();
}

static json_t *name_of(Arena *arena, Str symbol)
{
    return string_of(arena, demangle_symbol(arena, symbol));
}

/* Jansson's integers are signed. */
static json_t *amount_of(uint64_t amount)
{
    return amount > INT64_MAX ? json_real((double)amount) : json_integer((json_int_t)amount);
}

static json_t *with_counts(json_t *object, ReportCounts counts)
{
    json_object_set_new(object, "total", amount_of(counts.total));
    json_object_set_new(object, "fresh", amount_of(report_fresh(counts)));
    json_object_set_new(object, "recovered", amount_of(counts.recovered));
    json_object_set_new(object, "lost", amount_of(counts.lost));
    return object;
}

static json_t *with_miss(Arena *arena, json_t *object, const ReportMiss *miss)
{
    json_object_set_new(object, "state", json_string(miss->is_lost ? "lost" : "unchecked"));
    json_object_set_new(object, "reason", string_of(arena, miss->reason));
    json_object_set_new(object, "total", amount_of(miss->amount));
    return object;
}

static json_t *function_of(Arena *arena, const ReportFunction *function)
{
    const IrSubprogram *subprogram = function->definition->subprogram;
    Str symbol = function->definition->name;
    json_t *object = json_object();
    json_object_set_new(object, "name", name_of(arena, symbol));
    json_object_set_new(object, "symbol", string_of(arena, symbol));
    json_object_set_new(object, "module", string_of(arena, function->module->source.name));
    json_object_set_new(object, "file",
                        subprogram ? string_or_null(arena, subprogram->file->name) : json_null());
    json_object_set_new(object, "line", subprogram ? json_integer(subprogram->line) : json_null());
    json_object_set_new(object, "state", json_string(report_state_name(function->state)));
    json_object_set_new(object, "renamed_from", string_or_null(arena, function->former_symbol));
    json_object_set_new(object, "reason", string_or_null(arena, function->reason));
    return with_counts(object, function->counts);
}

static json_t *entry_of(Arena *arena, const ReportEntry *entry)
{
    json_t *object = json_pack("{so so}", "name", name_of(arena, entry->symbol), "symbol",
                               string_of(arena, entry->symbol));
    return with_miss(arena, object, &entry->miss);
}

/* The id is a string, since many readers would round a number of 64 bits. */
static json_t *context_of(Arena *arena, const ReportContext *context)
{
    json_t *frames = json_array();
    vec_each (frame, &context->frames)
        json_array_append_new(
            frames, json_pack("{so so sI sI}", "name", name_of(arena, frame->symbol), "symbol",
                              string_of(arena, frame->symbol), "line_offset",
                              (json_int_t)frame->line_offset, "column", (json_int_t)frame->column));
    json_t *object = json_pack("{so ss so}", "id", json_sprintf("%" PRIu64, context->id), "hint",
                               context->hint, "frames", frames);
    return with_miss(arena, object, &context->miss);
}

static json_t *summary_of(const Report *report, const ReportView *view)
{
    json_t *summary = with_counts(json_object(), report->counts);
    unsigned hundredths = report_fit_hundredths(report_fit(report, view->fresh_only));
    json_object_set_new(summary, "unchecked", amount_of(report->unchecked));
    json_object_set_new(summary, "fit_percent", json_real(hundredths / 100.0));
    json_object_set_new(summary, "fresh_only", json_boolean(view->fresh_only));
    json_object_set_new(summary, "fail_under",
                        view->has_gate ? json_real(view->fail_under) : json_null());
    json_object_set_new(summary, "passed",
                        view->has_gate ? json_boolean(report_passes(report, view)) : json_null());
    return summary;
}

static int add_piece(const char *piece, size_t length, void *out)
{
    buf_add(out, (Str){piece, length});
    return 0;
}

void report_print_json(const Report *report, const ReportView *view, Buf *out)
{
    Arena *arena = out->arena;
    json_t *functions = json_array(), *entries = json_array(), *contexts = json_array();
    vec_each (function, &report->functions) {
        if (!view->hide_fresh || function->state != REPORT_FRESH)
            json_array_append_new(functions, function_of(arena, function));
    }
    vec_each (entry, &report->entries)
        json_array_append_new(entries, entry_of(arena, entry));
    vec_each (context, &report->contexts)
        json_array_append_new(contexts, context_of(arena, context));
    json_t *root = json_pack("{si so ss ss sI so so so so}", "format", FORMAT_VERSION, "profile",
                             string_of(arena, report->profile_path), "kind",
                             report->kind == REPORT_MEMPROF ? "memprof" : "sample", "unit",
                             report_unit(report), "modules", (json_int_t)report->module_count,
                             "summary", summary_of(report, view), "functions", functions,
                             "unmatched_entries", entries, "unmatched_contexts", contexts);
    if (!root || json_dump_callback(root, add_piece, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15)))
        out_of_memory();
    json_decref(root);
    buf_add_byte(out, '\n');
}
