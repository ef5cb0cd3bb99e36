#include "harness/debug/stages.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/script/prefix.h"
#include "harness/script/shell_parse.h"
#include "harness/text/word_diff.h"

/* Commands that act on the shell itself, and the words of bash that begin no command. */
static const char shells_own[] = ": . cd pushd popd export unset umask ulimit set source trap wait "
                                 "exit for case done fi esac } [[";
/* A command follows these words of bash. */
static const char bash_openers[] = "if then elif else while until do time exec command { (";
/* Programs that prepare or check, and are seldom the one to debug. */
static const char helpers[] = "echo printf cat rm mkdir cp mv ln touch true split-file "
                              "FileCheck count diff";

static bool is_assignment(Str word)
{
    return str_take_while(&word, char_is_in_word).len > 0 && str_starts_with(word, STR("="));
}

/* The index of the word that names the program, or the number of words. */
static size_t find_program(Arena *arena, ShellWords words, bool is_for_bash)
{
    StrList texts = {0};
    vec_each (word, &words)
        vec_push(arena, &texts, word->text);
    size_t at = 0;
    while (at < texts.len) {
        Str word = texts.items[at];
        if (is_for_bash && is_assignment(word) &&
            (str_contains(word, STR("(")) || str_contains(word, STR("`"))))
            return texts.len;
        size_t length =
            is_for_bash && (is_assignment(word) || text_is_among(word, bash_openers))
                ? 1
                : prefix_read(arena, path_name(word), strlist_skip(texts, at), &(Env){0});
        if (length == 0)
            break;
        at += length;
    }
    return at;
}

static void add_stage(Arena *arena, Str line, const ShellCommand *command, bool is_for_bash,
                      LineStages *stages)
{
    size_t at = find_program(arena, command->words, is_for_bash);
    if (at >= command->words.len)
        return;
    ShellWord word = command->words.items[at];
    while (is_for_bash && str_consume(&word.written, STR("(")))
        str_consume(&word.text, STR("("));
    if (!text_is_among(word.text, shells_own))
        vec_push(arena, stages,
                 (LineStage){path_name(word.text), (size_t)(word.written.ptr - line.ptr)});
}

LineStages stages_of_line(Arena *arena, Str line, bool is_for_bash)
{
    LineStages stages = {0};
    ShellPipelines pipelines;
    ShellSyntaxError error;
    if (!(is_for_bash ? shell_parse_for_bash : shell_parse)(arena, line, &pipelines, &error))
        return stages;
    vec_each (pipeline, &pipelines)
        vec_each (command, &pipeline->commands)
            add_stage(arena, line, command, is_for_bash, &stages);
    return stages;
}

Str stages_list(Arena *arena, LineStages stages)
{
    Buf list = buf_new(arena);
    for (size_t i = 0; i < stages.len; i++)
        buf_printf(&list, "%s%zu %.*s", i ? ", " : "", i + 1, STR_ARG(stages.items[i].name));
    return buf_str(&list);
}

const LineStage *stages_choose(LineStages stages, Str wanted, Diag *diag)
{
    if (stages.len == 0) {
        diag_fail(diag, "relit finds no program in this RUN line; try --shell");
        return NULL;
    }
    uint64_t number;
    if (str_to_u64(wanted, &number) && number >= 1 && number <= stages.len)
        return &stages.items[number - 1];
    vec_each (stage, &stages)
        if (wanted.len ? str_eq(stage->name, wanted) : !text_is_among(stage->name, helpers))
            return stage;
    if (wanted.len == 0)
        return stages.items;
    diag_fail(diag, "this RUN line has no stage '%.*s', only %s", STR_ARG(wanted),
              stages_list(diag->text.arena, stages).ptr);
    return NULL;
}
