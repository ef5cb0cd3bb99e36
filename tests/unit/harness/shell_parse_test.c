#include "base/text.h"
#include "harness/script/shell_parse.h"
#include "tests/unit/unit.h"

static void describe_command(Buf *out, const ShellCommand *command)
{
    vec_each (word, &command->words)
        buf_printf(out, word->is_glob ? "{%.*s}" : "[%.*s]", STR_ARG(word->text));
    vec_each (redirect, &command->redirects)
        buf_printf(out, " %.*s(%.*s)", STR_ARG(redirect->written), STR_ARG(redirect->target.text));
}

/* Words in brackets, globs in braces; or the error's column and message. */
static Str parsed(const char *line)
{
    static const char *const joins[] = {" ; ", " && ", " || ", " & "};
    ShellPipelines pipelines;
    ShellSyntaxError error;
    if (!shell_parse(test_arena, str_from(line), &pipelines, &error))
        return str_format(test_arena, "%td: %s", error.at.ptr - line + 1, error.message);
    Buf out = buf_new(test_arena);
    vec_each (pipeline, &pipelines) {
        buf_add_c(&out, pipeline == pipelines.items ? "" : joins[pipeline->join]);
        vec_each (command, &pipeline->commands) {
            buf_add_c(&out, command == pipeline->commands.items ? "" : " | ");
            describe_command(&out, command);
        }
    }
    return buf_str(&out);
}

static void operators_need_no_blanks(void **state)
{
    assert_str(parsed(" \t"), "");
    assert_str(parsed("a|b&&c||d;e&f"), "[a] | [b] && [c] || [d] ; [e] & [f]");
    assert_str(parsed("a<i x2>o 2>>e 2>&1 y&>b"), "[a][x2][y] <(i) >(o) 2>>(e) 2>&(1) &>(b)");
}

static void quotes_and_escapes_are_lits(void **state)
{
    assert_str(parsed("a '' 'b \\' \"\\\"\\$\\n\" c\\ d \\e"), "[a][][b \\][\"$\\n][c d][\\e]");
}

static void only_unquoted_wildcards_make_a_glob(void **state)
{
    assert_str(parsed("a *.c '*' b\\* [ab] 'x y'? c*|d"), "[a]{*.c}[*][b*][[ab]]{x y?}{c*} | [d]");
}

static void errors_point_at_their_cause(void **state)
{
    assert_str(parsed("a 'b"), "3: this quote is never closed");
    assert_str(parsed("a b\\"), "4: this backslash has nothing to escape");
    assert_str(parsed("a &&"), "5: a command must follow the last operator");
    assert_str(parsed("a |& b"), "4: a command must come before this operator");
    assert_str(parsed("a 2> | b"), "3: a file name must follow this redirect");
    assert_str(parsed("< f a"), "1: a redirect cannot come before the command's name");
}

static void a_pipeline_has_a_limit(void **state)
{
    Buf line = buf_new(test_arena);
    for (int i = 0; i < SHELL_MAX_PIPELINE_COMMANDS; i++)
        buf_add_c(&line, i ? "|a" : "a");
    assert_contains(parsed(buf_str(&line).ptr), "[a] | [a]");
    buf_add_c(&line, "|a");
    assert_contains(parsed(buf_str(&line).ptr), "at most 200 commands");
}

static void any_quoted_word_is_read_back(void **state)
{
    static const char alphabet[] = "a2 '\"\\|&;<>*$\n";
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        Buf word = buf_new(test_arena), line = buf_new(test_arena);
        for (uint64_t length = unit_random(&seed, 6); length > 0; length--)
            buf_add_byte(&word, alphabet[unit_random(&seed, sizeof alphabet - 1)]);
        buf_add_c(&line, "x ");
        text_add_shell_word(&line, buf_str(&word));
        assert_str(parsed(buf_str(&line).ptr),
                   str_format(test_arena, "[x][%s]", buf_str(&word).ptr).ptr);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(operators_need_no_blanks),
        UNIT(quotes_and_escapes_are_lits),
        UNIT(only_unquoted_wildcards_make_a_glob),
        UNIT(errors_point_at_their_cause),
        UNIT(a_pipeline_has_a_limit),
        UNIT(any_quoted_word_is_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
