#include "harness/builtins/builtins.h"

#include <errno.h>

bool builtin_parse_flags(Call *call, const Option *options, void *target, StrList *operands,
                         Str *problem)
{
    const OptionGroup groups[] = {{.options = options}, {0}};
    const CommandSpec spec = {.style = STYLE_GNU, .groups = groups};
    ParsedOptions parsed = {0};
    Diag diag = diag_new(call->arena);
    Str name = call->args.items[0];
    if (options_parse(call->arena, &spec, name, strlist_skip(call->args, 1), target, &parsed,
                      &diag) &&
        !parsed.help && !parsed.version) {
        *operands = parsed.operands;
        return true;
    }
    Buf text = buf_new(call->arena);
    buf_printf(&text, "Unsupported: '%.*s': the built-in command takes only", STR_ARG(name));
    for (const Option *option = options; option->names; option++) {
        Str names = str_from(option->names), flag = str_take_until(&names, ' ');
        buf_printf(&text, " %s%.*s", flag.len == 1 ? "-" : "--", STR_ARG(flag));
        if (option->value)
            buf_printf(&text, " %s", option->value);
    }
    *problem = buf_str(&text);
    return false;
}

bool builtin_answer_help(Arena *arena, const CommandSpec *spec, StrList args, int *status)
{
    Str linked_name = str_concat(arena, STR(" "), str_from(program_invocation_short_name));
    if (str_ends_with(str_from(spec->name), linked_name) || args.len != 1)
        return false;
    Str word = args.items[0];
    ParsedOptions parsed = {0};
    return (str_is(word, "--help") || str_is(word, "-h") || str_is(word, "--version")) &&
           !options_parse_main(arena, spec, args, NULL, &parsed, status);
}

int env_run(Call *call)
{
    Env env = env_copy(call->arena, call->env);
    vec_sort(&env.entries, str_order);
    Buf text = buf_new(call->arena);
    vec_each (entry, &env.entries) {
        buf_add(&text, *entry);
        buf_add_byte(&text, '\n');
    }
    stream_write(call->out, buf_str(&text));
    return 0;
}
