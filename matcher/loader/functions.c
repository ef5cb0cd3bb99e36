#include "matcher/loader/functions.h"

#include "matcher/loader/profile_order.h"
#include "matcher/loader/remarks.h"
#include "matcher/stale/module_order.h"

#include <inttypes.h>

typedef struct {
    Arena scratch; /* Lasts for one function. */
    const SampleMatch *match;
    const SamplePassOptions *options;
    FunctionRecords records;
    Replayer replayer; /* Without a table if no message depends on what is inlined. */
    bool debug, has_warned_of_costs;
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

static void load_function(Loader *loader, const ModuleFunction *function)
{
    print_debug(loader, "\n\nProcessing Function ", function);
    FunctionRecord record = function_records_take(&loader->records, &loader->scratch, function);
    if (!record.root || record.root->total == 0)
        return;
    bool accepted = loader->match->table->profile->traits.probe_based
                        ? accepts_probes(loader, function, record.root)
                        : accepts_lines(loader, function->ir);
    if (!accepted || !loader->replayer.table)
        return;
    Replay replay = replay_function(&loader->scratch, &loader->replayer, function->ir, record);
    if (loader->options->inline_remarks)
        remarks_print(&replay, function->ir, &loader->has_warned_of_costs, loader->out);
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

static bool may_get_warning(const FunctionTable *table, const ModuleFunction *function)
{
    return !table->profile->traits.probe_based && !function->ir->subprogram &&
           function_is_eligible(function);
}

static bool may_warn(const FunctionTable *table)
{
    vec_each (function, &table->functions) {
        if (may_get_warning(table, function))
            return true;
    }
    return false;
}

/* A function that was only sampled inline has samples if a caller does not inline it. */
static bool warning_depends_on_inlining(const Loader *loader)
{
    const FunctionTable *table = loader->match->table;
    vec_each (function, &table->functions) {
        if (may_get_warning(table, function) && function_table_own_record(table, function) &&
            !sample_lookup_function(&loader->records.lookup, function->own_name))
            return true;
    }
    return false;
}

static Replayer replayer_new(Arena *arena, Loader *loader, Diag *diag)
{
    const FunctionTable *table = loader->match->table;
    const SamplePassOptions *options = loader->options;
    InlinePolicy policy = inline_policy_settle(arena, options->inlining, options->parsed,
                                               table->profile, table->module);
    policy.merges_inlinees &= options->top_down;
    return (Replayer){table, policy, cost_model_new(arena, table->module, diag), &loader->records,
                      function_table_by_profile_name(arena, table)};
}

bool loader_process_functions(Arena *arena, SampleMatch *match, const SamplePassOptions *options,
                              bool debug, Buf *out, Diag *diag)
{
    const FunctionTable *table = match->table;
    if (!options->top_down && options->profiled_order)
        buf_add_c(out, "WARNING: -use-profiled-call-graph ignored, should be used together with "
                       "-sample-profile-top-down-load.\n");
    if (!debug && !options->inline_remarks && !may_warn(table))
        return true;
    Loader loader = {{0},       match, options, function_records_new(arena, match), .debug = debug,
                     .out = out};
    if (debug || options->inline_remarks || warning_depends_on_inlining(&loader))
        loader.replayer = replayer_new(arena, &loader, diag);
    ModuleFunctions order = processing_order(arena, table, options);
    if (debug && options->top_down) {
        buf_add_c(out, "Function processing order:\n");
        vec_each (function, &order)
            print_debug(&loader, "", *function);
    }
    for (size_t i = 0; i < order.len && diag->errors == 0; i++) {
        load_function(&loader, order.items[i]);
        arena_reset(&loader.scratch);
    }
    arena_free(&loader.scratch);
    cost_model_free(&loader.replayer.model);
    return diag->errors == 0;
}
