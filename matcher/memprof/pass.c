#include "matcher/memprof/pass.h"

#include "matcher/memprof/indexed.h"
#include "matcher/memprof/match.h"
#include "matcher/memprof/undrift.h"

#include <inttypes.h>

/* What is printed of a context. It comes from the first function that matched its id. */
typedef struct {
    const char *hint;
    uint64_t bytes;
    MemprofIds frames; /* Only if stacks are printed. */
} MatchedContext;

typedef struct {
    uint64_t id;
    size_t frame_count;
    const MatchedContext *context;
} ContextLine;

typedef struct {
    Arena *arena, scratch; /* The second lasts for one function. */
    const MemprofPassOptions *options;
    Buf *out;
    MemprofIndex *index;
    MemprofCalls calls;
    MemprofDrift drift;
    IdMap contexts; /* Each MatchedContext by its id. */
    VEC(ContextLine) context_lines;
    VEC(MemprofIds) call_site_lines;
} Pass;

static const char *hint_of(const Pass *pass, const MemprofContext *context)
{
    return memprof_hint_name(memprof_hint(context, &pass->options->settings.thresholds));
}

static Buf *start_remark(const Pass *pass, const IrFunction *function, const IrCall *call)
{
    static const char *const opcodes[] = {"call", "invoke", "callbr"};
    Buf *out = pass->out;
    buf_add(out, STR("remark: "));
    buf_add(out, call->location->scope->file->name);
    buf_printf(out, ":%u:%u: %s in function ", call->location->line, call->location->column,
               opcodes[call->opcode]);
    Str name = function->name;
    str_consume(&name, STR("\1"));
    buf_add(out, name);
    return out;
}

static void print_remarks(const Pass *pass, const IrFunction *function, const MemprofRecord *record,
                          const MemprofMatch *match)
{
    if (match->kind == MEMPROF_MATCH_CALL_SITE)
        buf_printf(start_remark(pass, function, match->call),
                   " matched callsite with frame count %zu\n", match->frame_count);
    if (match->kind != MEMPROF_MATCH_ALLOCATION)
        return;
    vec_each (candidate, &match->candidates) {
        const MemprofContext *context = &record->contexts.items[candidate->index];
        buf_printf(start_remark(pass, function, match->call),
                   " matched alloc context with alloc type %s total size %" PRIu64
                   " full context id %" PRIu64 " frame count %zu\n",
                   hint_of(pass, context), memprof_bytes(context), memprof_stack_id(context->stack),
                   match->frame_count);
    }
}

static MemprofIds frame_ids(Arena *arena, MemprofStack stack)
{
    MemprofIds ids = {NEW_ARRAY(arena, uint64_t, stack.len), stack.len, stack.len};
    for (size_t i = 0; i < stack.len; i++)
        ids.items[i] = memprof_frame_id(&stack.items[i]);
    return ids;
}

static MatchedContext *matched_context_new(const Pass *pass, const MemprofContext *context)
{
    MatchedContext *matched = NEW(pass->arena, MatchedContext);
    *matched = (MatchedContext){hint_of(pass, context), memprof_bytes(context)};
    if (pass->options->print_stacks)
        matched->frames = frame_ids(pass->arena, context->stack);
    return matched;
}

static void note_contexts(Pass *pass, const MemprofRecord *record, const MemprofMatch *match)
{
    vec_each (candidate, &match->candidates) {
        IdEntry *first =
            idmap_insert(pass->arena, &pass->contexts, memprof_stack_id(candidate->stack), NULL);
        if (!first->value)
            first->value = matched_context_new(pass, &record->contexts.items[candidate->index]);
        vec_push(pass->arena, &pass->context_lines,
                 (ContextLine){first->key, match->frame_count, first->value});
    }
}

static void note_match(Pass *pass, const MemprofRecord *record, const MemprofMatch *match)
{
    MemprofStack key = memprof_stack_head(match->candidates.items[0].stack, match->frame_count);
    if (match->kind == MEMPROF_MATCH_CALL_SITE)
        vec_push(pass->arena, &pass->call_site_lines, frame_ids(pass->arena, key));
    else if (match->kind == MEMPROF_MATCH_ALLOCATION)
        note_contexts(pass, record, match);
}

static void match_record(Pass *pass, const IrFunction *function, const MemprofRecord *record)
{
    const MemprofPassOptions *options = pass->options;
    if (options->undrift)
        record = memprof_undrift(&pass->scratch, &pass->drift, record);
    MemprofMatches matches = memprof_match(&pass->scratch, &pass->calls, function, record,
                                           &options->settings.thresholds);
    vec_each (match, &matches) {
        if (options->remarks)
            print_remarks(pass, function, record, match);
        if (options->print_matches && !match->is_repeat)
            note_match(pass, record, match);
    }
}

static void warn_of_missing_record(const Pass *pass, const IrFunction *function, uint64_t guid)
{
    buf_printf(pass->out,
               "warning: %.*s: no profile data available for function: memprof record not found "
               "for function hash %" PRIu64 " %.*s Hash = %" PRIu64 "\n",
               STR_ARG(pass->calls.module->source.name), guid, STR_ARG(function->name), guid);
}

static bool match_function(Pass *pass, const IrFunction *function)
{
    Buf *out = pass->out;
    uint64_t guid = memprof_exact_guid(&pass->calls, &function->name);
    if (pass->options->print_guids) {
        buf_printf(out, "MemProf: Function GUID %" PRIu64 " is ", guid);
        buf_add(out, function->name);
        buf_add_byte(out, '\n');
    }
    const MemprofRecord *record;
    arena_reset(&pass->scratch);
    if (!memprof_index_find(&pass->scratch, pass->index, guid, &record))
        return false;
    if (record)
        match_record(pass, function, record);
    else if (pass->options->warn_missing)
        warn_of_missing_record(pass, function, guid);
    return true;
}

static int order_context_lines(const void *a, const void *b)
{
    const ContextLine *first = a, *second = b;
    return first->id != second->id ? ORDER_OF(first->id, second->id)
                                   : ORDER_OF(first->frame_count, second->frame_count);
}

static int order_call_site_lines(const void *a, const void *b)
{
    const MemprofIds *first = a, *second = b;
    for (size_t i = 0; i < first->len && i < second->len; i++) {
        if (first->items[i] != second->items[i])
            return ORDER_OF(first->items[i], second->items[i]);
    }
    return ORDER_OF(first->len, second->len);
}

static void print_ids(Buf *out, const char *lead, MemprofIds ids)
{
    buf_add_c(out, lead);
    vec_each (id, &ids) {
        buf_add_byte(out, ' ');
        buf_add_u64(out, *id);
    }
}

static void print_context_line(const Pass *pass, const ContextLine *line, Buf *out)
{
    buf_printf(out,
               "MemProf %s context with id %" PRIu64 " has total profiled size %" PRIu64
               " is matched with %zu frames",
               line->context->hint, line->id, line->context->bytes, line->frame_count);
    if (pass->options->print_stacks)
        print_ids(out, " and call stack", line->context->frames);
    buf_add_byte(out, '\n');
}

static void print_matches(Pass *pass, Buf *out)
{
    vec_sort(&pass->context_lines, order_context_lines);
    vec_each (line, &pass->context_lines) {
        if (line == pass->context_lines.items || order_context_lines(line - 1, line) != 0)
            print_context_line(pass, line, out);
    }
    vec_sort(&pass->call_site_lines, order_call_site_lines);
    vec_each (line, &pass->call_site_lines) {
        if (line == pass->call_site_lines.items || order_call_site_lines(line - 1, line) != 0) {
            print_ids(out, "MemProf callsite match for inline call stack", *line);
            buf_add_byte(out, '\n');
        }
    }
}

static bool measure_drift(Pass *pass)
{
    MemprofAnchors anchors;
    if (!memprof_index_anchors(&pass->scratch, pass->index, &anchors))
        return false;
    pass->drift = memprof_measure_drift(pass->arena, &anchors, &pass->calls);
    return true;
}

static bool match_module(Pass *pass)
{
    if (pass->options->undrift && !measure_drift(pass))
        return false;
    vec_each (function, &pass->calls.module->functions) {
        if ((*function)->is_definition && !match_function(pass, *function))
            return false;
    }
    print_matches(pass, pass->out);
    return true;
}

bool memprof_pass_run(Arena *arena, const MemprofPassOptions *options, Str profile_path,
                      const IrModule *module, Buf *out, Diag *diag)
{
    /* LLVM does not even open the profile for a module without globals. */
    if (module->constant_count == 0)
        return true;
    FileView file;
    int error = file_view_input(arena, profile_path, &file);
    if (error)
        return diag_fail(diag, "%.*s: %s", STR_ARG(profile_path), file_error(error));
    MemprofIndex *index = memprof_index_open(arena, &(Source){profile_path, file.text}, diag);
    Pass pass = {arena, {0}, options, out, index, {arena, module, options->settings.rehint}};
    bool ok = index && match_module(&pass);
    arena_free(&pass.scratch);
    file_view_release(&file);
    return ok;
}
