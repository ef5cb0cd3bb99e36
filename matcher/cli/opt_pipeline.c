#include "matcher/cli/opt_pipeline.h"

static bool read_memprof_parameters(Str parameters, PipelinePass *pass, Diag *diag)
{
    while (parameters.len > 0) {
        Str parameter = str_take_until(&parameters, ';');
        if (!str_consume(&parameter, STR("profile-filename=")))
            return diag_fail(diag, "invalid MemProfUse pass parameter '%.*s'", STR_ARG(parameter));
        pass->profile_path = parameter;
    }
    return pass->profile_path.len > 0 ||
           diag_fail(diag, "name the profile: -passes='memprof-use<profile-filename=FILE>'");
}

static bool add_pass(Arena *arena, Str text, Pipeline *pipeline, Diag *diag)
{
    if (str_is(text, "verify") || str_is(text, "no-op-module"))
        return true;
    PipelinePass pass = {PASS_SAMPLE_PROFILE};
    Str parameters = text;
    if (str_is(str_take_until(&parameters, '<'), "memprof-use") &&
        (str_is(text, "memprof-use") || str_consume_suffix(&parameters, STR(">")))) {
        pass.kind = PASS_MEMPROF_USE;
        if (!read_memprof_parameters(parameters, &pass, diag))
            return false;
    } else if (!str_is(text, "sample-profile")) {
        return diag_fail(diag,
                         "unknown pass name '%.*s'; the passes are sample-profile and "
                         "memprof-use<profile-filename=FILE>. Run any other with LLVM's opt first",
                         STR_ARG(text));
    }
    vec_push(arena, pipeline, pass);
    return true;
}

/* Takes what precedes the next comma or closing parenthesis outside angle brackets. */
static Str take_pass(Str *rest)
{
    size_t length = 0;
    for (bool is_inside = false; length < rest->len; length++) {
        char byte = rest->ptr[length];
        if (!is_inside && (byte == ',' || byte == ')'))
            break;
        is_inside = byte == '<' || (is_inside && byte != '>');
    }
    Str pass = str_head(*rest, length);
    *rest = str_skip(*rest, length);
    return pass;
}

bool pipeline_parse(Arena *arena, Str text, Pipeline *pipeline, Diag *diag)
{
    Str rest = text;
    size_t depth = 0;
    for (bool more = rest.len > 0; more; more = str_consume(&rest, STR(","))) {
        while (str_consume(&rest, STR("module(")))
            depth++;
        if (!add_pass(arena, take_pass(&rest), pipeline, diag))
            return false;
        while (depth > 0 && str_consume(&rest, STR(")")))
            depth--;
    }
    return (rest.len == 0 && depth == 0) ||
           diag_fail(diag, "invalid pipeline '%.*s'", STR_ARG(text));
}
