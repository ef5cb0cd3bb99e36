#include "harness/builtins/builtins.h"

#include <inttypes.h>

enum { COUNT_DIFFERS = 1, COUNT_MISUSED = 2 };

/* As in LLVM's count, a word that does not start with a number means 0. */
static bool read_wanted(Arena *arena, Str word, uint64_t *wanted)
{
    const char *text = str_c(arena, word);
    char *end;
    *wanted = strtoull(text, &end, 10);
    return *end == '\0' || end == text;
}

int count_run(Call *call)
{
    uint64_t wanted, seen = 0;
    if (call->args.len != 2) {
        stream_printf(call->err, "usage: %.*s <expected line count>\n",
                      STR_ARG(call->args.items[0]));
        return COUNT_MISUSED;
    }
    if (!read_wanted(call->arena, call->args.items[1], &wanted))
        return call_fail(call, COUNT_MISUSED, "invalid count argument '%.*s'",
                         STR_ARG(call->args.items[1]));
    for (Str chunk = STR(" "); chunk.len > 0; seen += str_count_byte(chunk, '\n')) {
        int error = call->in->next(call->in, &chunk);
        if (error)
            return call_fail(call, COUNT_MISUSED, "error reading stdin: %s", file_error(error));
    }
    if (seen == wanted)
        return 0;
    stream_printf(call->err, "Expected %" PRIu64 " lines, got %" PRIu64 ".\n", wanted, seen);
    return COUNT_DIFFERS;
}

static int count_main(Arena *arena, StrList args)
{
    int status;
    if (builtin_answer_help(arena, &count_command, args, &status))
        return status;
    return builtin_run_standalone(arena, count_run, STR("count"), args);
}

const CommandSpec count_command = {
    .name = "relit count",
    .operands = "LINES",
    .summary = "Check how many lines standard input has",
    .description = "Counts line feeds. Exits with 0 if there are LINES of them, with 1 if not, and "
                   "with 2 if it is misused.",
    .run = count_main,
};
