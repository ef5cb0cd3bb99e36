#include "matcher/loader/functions.h"

#include "matcher/loader/contexts.h"
#include "matcher/loader/profile_order.h"
#include "matcher/loader/replay.h"
#include "matcher/stale/module_order.h"

#include <inttypes.h>

typedef struct {
    Arena scratch; /* Lasts for one function. */
    const SampleMatch *match;
    const SamplePassOptions *options;
    Replayer replayer;
    Contexts *contexts; /* NULL unless the profile has them. */
    bool debug;
    Buf *out;
} Loader;

static void print_debug(const Loader *loader, const char *words, const ModuleFunction *function)
{
    if (loader->debug)
        buf_printf(loader->out, "%s%.*s\n", words, STR_ARG(function->ir->name));
}

static bool accepts_probes(const Loader *loader, const ModuleFunction *function,
                           const SampleRecord *record)
{
    if (!function->descriptor)
        print_debug(loader, "Probe descriptor missing for Function ", function);
    if (!function_checksum_differs(function, record))
        return true;
    print_debug(loader, "Profile is invalid due to CFG mismatch for Function ", function);
    return loader->match->settings.salvage_sites;
}

static bool accepts_lines(const Loader *loader, const IrFunction *function)
{
    if (!function->subprogram && !loader->options->no_unused_warning)
        buf_printf(loader->out,
                   "warning: No debug information found in function %.*s: Function profile not "
                   "used\n",
                   STR_ARG(function->name));
    if (!function->subprogram || function->subprogram->line == 0)
        return false;
    if (loader->debug)
        buf_printf(loader->out, "Line number for the first instruction in %.*s: %" PRIu32 "\n",
                   STR_ARG(function->name), function->subprogram->line);
    return true;
}

static void mark_replayed(Loader *loader, const Replay *replay)
{
    IdMap replayed = {0};
    vec_each (inlining, &replay->inlinings)
        idmap_insert(&loader->scratch, &replayed, (uintptr_t)(*inlining)->record, NULL);
    contexts_mark_replayed(loader->contexts, &replayed);
}

static void replay_contexts(Loader *loader, const IrFunction *function, const SampleRecord *record)
{
    Replay replay = replay_function(&loader->scratch, &loader->replayer, function, record);
    if (loader->contexts)
        mark_replayed(loader, &replay);
    if (!loader->options->inline_remarks)
        return;
    replay_print(&replay, function, loader->out);
    if (replay.is_cut_short)
        buf_printf(loader->out,
                   "warning: the inline contexts of %.*s have more than %d frames in all; the rest "
                   "are not shown\n",
                   STR_ARG(function->name), REPLAY_MAX_FRAMES);
}

static const SampleRecord *find_record(Loader *loader, const ModuleFunction *function)
{
    if (!loader->contexts)
        return sample_lookup_function(&loader->replayer.lookup, function->own_name);
    SampleName name =
        function_is_renamed(function) ? function->rename.from : sample_name(function->own_name);
    return contexts_take(loader->contexts, &loader->scratch, name);
}

static void load_function(Loader *loader, const ModuleFunction *function)
{
    print_debug(loader, "\n\nProcessing Function ", function);
    const SampleRecord *record = find_record(loader, function);
    if (!record || record->total == 0)
        return;
    bool accepted = loader->match->table->profile->traits.probe_based
                        ? accepts_probes(loader, function, record)
                        : accepts_lines(loader, function->ir);
    if (accepted && !loader->options->no_inlining)
        replay_contexts(loader, function->ir, record);
}

static ModuleFunctions eligible_among(Arena *arena, ModuleFunctions functions)
{
    ModuleFunctions eligible = {0};
    vec_each (function, &functions)
        if (function_is_eligible(*function))
            vec_push(arena, &eligible, *function);
    return eligible;
}

static ModuleFunctions processing_order(Arena *arena, const FunctionTable *table,
                                        const SamplePassOptions *options)
{
    if (options->top_down && options->profiled_order)
        return order_by_profile(arena, table, options->sort_cycles);
    if (options->top_down)
        return eligible_among(arena, order_by_module(arena, table));
    ModuleFunctions all = {0};
    vec_each (function, &table->functions)
        vec_push(arena, &all, function);
    return eligible_among(arena, all);
}

static bool may_warn(const FunctionTable *table)
{
    if (table->profile->traits.probe_based)
        return false;
    vec_each (function, &table->functions)
        if (!function->ir->subprogram && function_is_eligible(function))
            return true;
    return false;
}

void loader_process_functions(Arena *arena, SampleMatch *match, const SamplePassOptions *options,
                              bool debug, Buf *out)
{
    const FunctionTable *table = match->table;
    if (!options->top_down && options->profiled_order)
        buf_add_c(out, "WARNING: -use-profiled-call-graph ignored, should be used together with "
                       "-sample-profile-top-down-load.\n");
    if (!debug && !options->inline_remarks && !may_warn(table))
        return;
    Loader loader = {{0}, match, options, replayer_new(arena, match), NULL, debug, out};
    if (table->profile->traits.has_contexts)
        loader.contexts = contexts_new(arena, table->profile);
    ModuleFunctions order = processing_order(arena, table, options);
    if (debug && options->top_down) {
        buf_add_c(out, "Function processing order:\n");
        vec_each (function, &order)
            print_debug(&loader, "", *function);
    }
    vec_each (function, &order) {
        load_function(&loader, *function);
        arena_reset(&loader.scratch);
    }
    arena_free(&loader.scratch);
}
