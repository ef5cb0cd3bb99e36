/* The shell's grammar, and the builtins that read text: echo's escapes and split-file's parts. */
#include "harness/builtins/builtins.h"
#include "harness/builtins/split_parse.h"
#include "harness/script/bash_subset.h"
#include "harness/script/shell_parse.h"

typedef struct {
    Stream stream;
    Buf text;
} BufStream;

static int write_to_memory(Stream *stream, Str data)
{
    buf_add(&((BufStream *)stream)->text, data);
    return 0;
}

static BufStream stream_to_memory(Arena *arena)
{
    return (BufStream){{write_to_memory}, buf_new(arena)};
}

static void require(bool holds)
{
    if (!holds)
        abort();
}

static bool lies_in(Str part, Str whole)
{
    return part.ptr >= whole.ptr && str_end(part) <= str_end(whole);
}

static void echo(Arena *arena, const ShellCommand *command)
{
    BufStream out = stream_to_memory(arena);
    Call call = {arena, .out = &out.stream, .err = &out.stream};
    vec_each (word, &command->words)
        vec_push(arena, &call.args, word->text);
    echo_run(&call);
}

/* What a command says was written must be that command, with nothing around it. */
static void require_sound_command(Arena *arena, const ShellCommand *command, Str line)
{
    ShellPipelines again;
    ShellSyntaxError error;
    require(command->words.len > 0 && lies_in(command->written, line));
    require(shell_parse(arena, command->written, &again, &error));
    require(again.len == 1 && again.items[0].commands.len == 1);
    const ShellCommand *twin = again.items[0].commands.items;
    require(twin->words.len == command->words.len && twin->redirects.len == command->redirects.len);
    for (size_t i = 0; i < twin->words.len; i++)
        require(str_eq(twin->words.items[i].text, command->words.items[i].text));
    echo(arena, command);
}

static void check_parts(Arena *arena, Str text)
{
    SplitParts parts;
    Diag diag = diag_new(arena);
    require(split_parse(arena, &(Source){STR("input"), text}, &parts, &diag) == (diag.errors == 0));
    vec_each (part, &parts)
        require(lies_in(part->name, text) && lies_in(part->body, text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str line = {(const char *)data, size};
    ShellPipelines pipelines;
    ShellSyntaxError error;
    if (shell_parse(&arena, line, &pipelines, &error)) {
        vec_each (pipeline, &pipelines)
            vec_each (command, &pipeline->commands)
                require_sound_command(&arena, command, line);
    } else {
        require(lies_in(error.at, line) && error.message);
    }
    bash_subset_parse(&arena, (ShellLines){&(ShellLine){line}, 1}, &(Env){0}, &pipelines);
    check_parts(&arena, line);
    arena_free(&arena);
    return 0;
}
