#include "matcher/stale/loader.h"

#include "matcher/stale/contexts.h"
#include "matcher/stale/order.h"
#include "matcher/stale/replay.h"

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

static void print_debug(const Loader *loader, const char *words, const Member *member)
{
    if (loader->debug)
        buf_printf(loader->out, "%s%.*s\n", words, STR_ARG(member->ir->name));
}

static bool accepts_probes(const Loader *loader, const Member *member, const SampleRecord *record)
{
    if (!member->descriptor)
        print_debug(loader, "Probe descriptor missing for Function ", member);
    if (!member_checksum_differs(member, record))
        return true;
    print_debug(loader, "Profile is invalid due to CFG mismatch for Function ", member);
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

static const SampleRecord *find_record(Loader *loader, const Member *member)
{
    if (!loader->contexts)
        return sample_lookup_function(&loader->replayer.lookup, member->own_name);
    SampleName name =
        member_is_renamed(member) ? member->rename.from : sample_name(member->own_name);
    return contexts_take(loader->contexts, &loader->scratch, name);
}

static void load_function(Loader *loader, const Member *member)
{
    print_debug(loader, "\n\nProcessing Function ", member);
    const SampleRecord *record = find_record(loader, member);
    if (!record || record->total == 0)
        return;
    bool accepted = loader->match->roster->profile->traits.probe_based
                        ? accepts_probes(loader, member, record)
                        : accepts_lines(loader, member->ir);
    if (accepted && !loader->options->no_inlining)
        replay_contexts(loader, member->ir, record);
}

static Members eligible_among(Arena *arena, Members members)
{
    Members eligible = {0};
    vec_each (member, &members)
        if (member_is_eligible(*member))
            vec_push(arena, &eligible, *member);
    return eligible;
}

static Members processing_order(Arena *arena, const Roster *roster,
                                const SamplePassOptions *options)
{
    if (options->top_down && options->profiled_order)
        return order_by_profile(arena, roster, options->sort_cycles);
    if (options->top_down)
        return eligible_among(arena, order_by_module(arena, roster));
    Members all = {0};
    vec_each (member, &roster->members)
        vec_push(arena, &all, member);
    return eligible_among(arena, all);
}

static bool may_warn(const Roster *roster)
{
    if (roster->profile->traits.probe_based)
        return false;
    vec_each (member, &roster->members)
        if (!member->ir->subprogram && member_is_eligible(member))
            return true;
    return false;
}

void loader_print(Arena *arena, SampleMatch *match, const SamplePassOptions *options, bool debug,
                  Buf *out)
{
    const Roster *roster = match->roster;
    if (!options->top_down && options->profiled_order)
        buf_add_c(out, "WARNING: -use-profiled-call-graph ignored, should be used together with "
                       "-sample-profile-top-down-load.\n");
    if (!debug && !options->inline_remarks && !may_warn(roster))
        return;
    Loader loader = {{0}, match, options, replayer_new(arena, match), NULL, debug, out};
    if (roster->profile->traits.has_contexts)
        loader.contexts = contexts_new(arena, roster->profile);
    Members order = processing_order(arena, roster, options);
    if (debug && options->top_down) {
        buf_add_c(out, "Function processing order:\n");
        vec_each (member, &order)
            print_debug(&loader, "", *member);
    }
    vec_each (member, &order) {
        load_function(&loader, *member);
        arena_reset(&loader.scratch);
    }
    arena_free(&loader.scratch);
}
