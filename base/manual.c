#include "base/manual.h"

#include "base/file.h"

static const struct {
    const char *name;
    void (*add)(Buf *out, const Manual *manual);
} forms[] = {
    {"man", manual_add_page},
    {"bash", manual_add_bash_completion},
    {"zsh", manual_add_zsh_completion},
};

Str manual_program_name(const Manual *manual)
{
    Str name = str_from(manual->program->name);
    return str_take_until(&name, ' ');
}

int manual_run(Arena *arena, const Manual *manual, const CommandSpec *self, StrList args)
{
    ParsedOptions parsed = {0};
    int status;
    if (!options_parse_main(arena, self, args, NULL, &parsed, &status))
        return status;
    Buf out = buf_new(arena);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (parsed.operands.len == 1 && str_is(parsed.operands.items[0], forms[i].name))
            forms[i].add(&out, manual);
    Diag diag = diag_new(arena);
    int error = file_write_output(STR("-"), buf_str(&out));
    if (out.len == 0)
        diag_fail(&diag, "'%s' takes one of man, bash and zsh", self->name);
    else if (error)
        diag_fail(&diag, "cannot write to standard output: %s", file_error(error));
    diag_flush(&diag);
    return diag.errors ? 2 : 0;
}
