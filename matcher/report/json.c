#include "matcher/report/json.h"

#include "base/demangle.h"
#include "base/text.h"
#include "matcher/report/print.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 1 };

json_t *json_of_text(Arena *arena, Str text)
{
    Str safe = text_visible(arena, text);
    return json_stringn(safe.ptr, safe.len);
}

static json_t *string_or_null(Arena *arena, Str text)
{
    return text.len ? json_of_text(arena, text) : json_null();
}

static json_t *name_of(Arena *arena, Str symbol)
{
    return json_of_text(arena, demangle_symbol(arena, symbol));
}

/* Jansson's integers are signed. */
static json_t *amount_of(uint64_t amount)
{
    return amount > INT64_MAX ? json_real((double)amount) : json_integer((json_int_t)amount);
}

json_t *json_with_counts(json_t *object, FateCounts counts)
{
    json_object_set_new(object, "total", amount_of(counts.total));
    json_object_set_new(object, "fresh", amount_of(counts_fresh(counts)));
    json_object_set_new(object, "recovered", amount_of(counts.recovered));
    json_object_set_new(object, "lost", amount_of(counts.lost));
    json_object_set_new(object, "unchecked", amount_of(counts.unchecked));
    return object;
}

static json_t *with_miss(Arena *arena, json_t *object, const Miss *miss)
{
    json_object_set_new(object, "state", json_string(report_miss_state_name(miss)));
    json_object_set_new(object, "reason", json_of_text(arena, miss->reason));
    json_object_set_new(object, "total", amount_of(miss->amount));
    return object;
}

static json_t *function_of(Arena *arena, const FunctionFinding *function)
{
    const IrSubprogram *subprogram = function->subprogram;
    Str symbol = function->symbol;
    json_t *object = json_object();
    json_object_set_new(object, "name", name_of(arena, symbol));
    json_object_set_new(object, "symbol", json_of_text(arena, symbol));
    json_object_set_new(object, "module", json_of_text(arena, function->module->source.name));
    json_object_set_new(object, "file",
                        subprogram ? string_or_null(arena, subprogram->file->name) : json_null());
    json_object_set_new(object, "line", subprogram ? json_integer(subprogram->line) : json_null());
    json_object_set_new(object, "only_inlined", json_boolean(function->is_only_inlined));
    json_object_set_new(object, "state", json_string(report_state_name(function->state)));
    json_object_set_new(object, "renamed_from", string_or_null(arena, function->former_symbol));
    json_object_set_new(object, "reason", string_or_null(arena, function->reason));
    return json_with_counts(object, function->counts);
}

static json_t *entry_of(Arena *arena, const UnmatchedEntry *entry)
{
    json_t *object = json_pack("{so so}", "name", name_of(arena, entry->symbol), "symbol",
                               json_of_text(arena, entry->symbol));
    return with_miss(arena, object, &entry->miss);
}

/* The id is a string, since many readers would round a number of 64 bits. */
static json_t *context_of(Arena *arena, const UnmatchedContext *context)
{
    json_t *frames = json_array();
    vec_each (frame, &context->frames)
        json_array_append_new(
            frames, json_pack("{so so sI sI}", "name", name_of(arena, frame->symbol), "symbol",
                              json_of_text(arena, frame->symbol), "line_offset",
                              (json_int_t)frame->line_offset, "column", (json_int_t)frame->column));
    json_t *object = json_pack("{so ss so}", "id", json_sprintf("%" PRIu64, context->id), "hint",
                               context->hint, "frames", frames);
    return with_miss(arena, object, &context->miss);
}

static json_t *percent_of(Share share)
{
    return json_real(share_hundredths(share) / 100.0);
}

/* Sets the key to null unless the value is known. */
static void set_if(bool is_known, json_t *object, const char *key, json_t *value)
{
    json_object_set(object, key, is_known ? value : json_null());
    json_decref(value);
}

static json_t *summary_of(const Report *report)
{
    const Findings *findings = &report->findings;
    ReportGate gate = report->gate;
    json_t *summary = json_with_counts(json_object(), findings->counts);
    json_object_set_new(summary, "fit_percent", percent_of(report_fit(report)));
    json_object_set_new(summary, "checked_percent", percent_of(report_checked(report)));
    set_if(report->knows_applied, summary, "applied", amount_of(findings->applied));
    set_if(report->knows_applied, summary, "applied_percent", percent_of(report_applied(report)));
    set_if(report->knows_applied, summary, "misapplied", amount_of(findings->misapplied));
    json_object_set_new(summary, "fresh_only", json_boolean(gate.fresh_only));
    set_if(gate.has_gate, summary, "fail_under", json_real(gate.fail_under));
    set_if(gate.has_gate, summary, "min_checked", json_real(gate.min_checked));
    set_if(gate.has_gate, summary, "passed", json_boolean(report_passes(report)));
    return summary;
}

json_t *json_of_report(Arena *arena, const Report *report, bool hide_fresh)
{
    json_t *functions = json_array(), *entries = json_array(), *contexts = json_array();
    vec_each (function, &report->findings.functions) {
        if (!hide_fresh || function->state != FUNCTION_FRESH)
            json_array_append_new(functions, function_of(arena, function));
    }
    vec_each (entry, &report->findings.entries)
        json_array_append_new(entries, entry_of(arena, entry));
    vec_each (context, &report->findings.contexts)
        json_array_append_new(contexts, context_of(arena, context));
    return json_pack("{si so ss ss sI so so so so}", "format", FORMAT_VERSION, "profile",
                     json_of_text(arena, report->profile_path), "kind",
                     report->kind == REPORT_MEMPROF ? "memprof" : "sample", "unit",
                     report_unit(report), "modules", (json_int_t)report->module_count, "summary",
                     summary_of(report), "functions", functions, "unmatched_entries", entries,
                     "unmatched_contexts", contexts);
}

static int add_piece(const char *piece, size_t length, void *out)
{
    buf_add(out, (Str){piece, length});
    return 0;
}

void json_add_and_release(Buf *out, json_t *value, size_t flags)
{
    if (!value || json_dump_callback(value, add_piece, out, flags | JSON_REAL_PRECISION(15)))
        out_of_memory();
    json_decref(value);
}

void report_print_json(const Report *report, ReportView view, Buf *out)
{
    json_add_and_release(out, json_of_report(out->arena, report, view.hide_fresh), JSON_INDENT(2));
    buf_add_byte(out, '\n');
}
