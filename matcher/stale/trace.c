#include "matcher/stale/trace.h"

static void print_move(const Step *step, Buf *out)
{
    buf_add_c(out, " from ");
    sample_site_add(out, step->move.from);
    buf_add_c(out, " to ");
    sample_site_add(out, step->move.to);
}

static void print_step(const Step *step, Buf *out)
{
    Str ir = step->ir_name, profile = step->profile_name.text;
    switch (step->kind) {
    case STEP_NEW_FUNCTION:
        buf_printf(out, "Function %.*s is not in profile or profile symbol list.", STR_ARG(ir));
        break;
    case STEP_BEGIN_FUNCTION:
        buf_printf(out, "Run stale profile matching for %.*s", STR_ARG(ir));
        break;
    case STEP_TOO_MANY_CALLS:
        buf_printf(out,
                   "Skip stale profile matching for %.*s because the number of callsites in the IR "
                   "is %zu and in the profile is %zu",
                   STR_ARG(ir), step->calls.in_ir, step->calls.in_profile);
        break;
    case STEP_SAME_BASE_NAME:
        buf_printf(out, "The functions %.*s(IR) and %.*s(Profile) share the same base name: %.*s.",
                   STR_ARG(ir), STR_ARG(profile), STR_ARG(step->base_name));
        break;
    case STEP_READ_RECORD:
        buf_printf(out, "Read top-level function %.*s for call-graph matching", STR_ARG(profile));
        break;
    case STEP_SAME_CHECKSUM:
        buf_printf(out, "The checksums for %.*s(IR) and %.*s(Profile) match.", STR_ARG(ir),
                   STR_ARG(profile));
        break;
    case STEP_SIMILARITY:
        buf_printf(out, "The similarity between %.*s(IR) and %.*s(profile) is %.2f", STR_ARG(ir),
                   STR_ARG(profile), (double)step->similarity);
        break;
    case STEP_RENAME:
        buf_printf(out, "Function:%.*s matches profile:%.*s", STR_ARG(ir), STR_ARG(profile));
        break;
    case STEP_CALL_PAIRED:
        buf_printf(out, "Callsite with callee:%.*s is matched", STR_ARG(ir));
        print_move(step, out);
        break;
    case STEP_SITE_SHIFTED:
        buf_add_c(out, "Location is matched");
        print_move(step, out);
        break;
    case STEP_SITE_RESHIFTED:
        buf_add_c(out, "Location is rematched backwards");
        print_move(step, out);
        break;
    }
    buf_add_byte(out, '\n');
}

void trace_print(const Trace *trace, Buf *out)
{
    vec_each (step, &trace->steps)
        print_step(step, out);
}
