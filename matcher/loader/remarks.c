#include "matcher/loader/remarks.h"

#include "matcher/stale/sites.h"

#include <inttypes.h>

static void print_frame(const IrLocation *frame, Buf *out)
{
    const IrSubprogram *subprogram = frame->scope->subprogram;
    uint32_t discriminator = discriminator_base(frame->scope->discriminator);
    buf_printf(out, "%.*s:%" PRIu32 ":%" PRIu32, STR_ARG(subprogram->name),
               frame->line - subprogram->line, frame->column);
    if (discriminator)
        buf_printf(out, ".%" PRIu32, discriminator);
}

static void print_cost(const InlinedCall *inlined, Buf *out)
{
    if (inlined->cost.may_be_far_off)
        return;
    if (inlined->is_preinlined)
        buf_add_c(out, " with (cost=always): preinliner");
    else if (inlined->cost.verdict == INLINE_ALWAYS)
        buf_add_c(out, " with (cost=always): always inline attribute");
    else if (inlined->cost.verdict == INLINE_AT_COST)
        buf_printf(out, " with (cost=%d, threshold=%d)", inlined->cost.cost, inlined->threshold);
}

static void print_remark(const InlinedCall *inlined, const IrFunction *caller, Buf *out)
{
    const IrLocation *call = inlined->location;
    const IrFile *file = call->scope->file;
    if (file->name.ptr)
        buf_printf(out, "remark: %.*s:%" PRIu32 ":%" PRIu32, STR_ARG(file->name), call->line,
                   call->column);
    else
        buf_add_c(out, "remark: <unknown>:0:0");
    buf_printf(out, ": '%.*s' inlined into '%.*s' to match profiling context",
               STR_ARG(inlined->callee->name), STR_ARG(caller->name));
    print_cost(inlined, out);
    buf_add_c(out, " at callsite ");
    for (const IrLocation *frame = call; frame; frame = frame->inlined_at) {
        print_frame(frame, out);
        buf_add_c(out, frame->inlined_at ? " @ " : ";\n");
    }
}

static void warn_once(Str unknown, bool *has_warned, Buf *out)
{
    if (unknown.len == 0 || *has_warned)
        return;
    buf_printf(out,
               "warning: the inline cost model does not know %.*s; such calls are decided on an "
               "estimate and shown without a cost, and LLVM may decide otherwise\n",
               STR_ARG(unknown));
    *has_warned = true;
}

void remarks_print(const Replay *replay, const IrFunction *caller, bool *has_warned, Buf *out)
{
    vec_each (inlined, &replay->inlined) {
        if (!inlined->is_preinlined || inlined->cost.may_be_far_off)
            warn_once(inlined->cost.unknown, has_warned, out);
        print_remark(inlined, caller, out);
    }
    warn_once(replay->unknown, has_warned, out);
    if (replay->is_cut_short)
        buf_printf(
            out,
            "warning: inlining into %.*s adds more than %d frames or %d instructions; the rest "
            "is not shown\n",
            STR_ARG(caller->name), REPLAY_MAX_FRAMES, REPLAY_MAX_INSTRUCTIONS);
}
