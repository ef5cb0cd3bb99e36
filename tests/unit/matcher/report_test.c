#include "base/demangle.h"
#include "base/text.h"
#include "matcher/report/build_flags.h"
#include "matcher/report/clang.h"
#include "matcher/report/columns.h"
#include "matcher/report/subprocess.h"
#include "tests/unit/unit.h"

#include <errno.h>

static Report report_with(FateCounts counts, ReportGate gate)
{
    return (Report){.gate = gate, .findings.counts = counts};
}

static void shares_round_down_and_compare_exactly(void **state)
{
    Share almost = {UINT64_MAX - 1, UINT64_MAX};
    assert_str(share_text(test_arena, almost), "99.99%");
    assert_false(share_reaches(almost, 100));
    assert_true(share_reaches((Share){1, 3}, 33.333333));
    assert_false(share_reaches((Share){1, 3}, 33.333334));
    assert_str(share_text(test_arena, (Share){0, 0}), "0.00%");
}

static void the_gate_needs_both_the_fit_and_the_checked_share(void **state)
{
    FateCounts counts = {.total = 100, .recovered = 20, .lost = 10, .unchecked = 100};
    const struct {
        ReportGate gate;
        bool passes;
    } trials[] = {
        {{false, true, 90, 50}, true},  {{false, true, 91, 50}, false},
        {{false, true, 90, 51}, false}, {{true, true, 70, 50}, true},
        {{true, true, 71, 50}, false},  {{true, false, 100, 100}, true},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        Report report = report_with(counts, trials[i].gate);
        assert_int_equal(report_passes(&report), trials[i].passes);
    }
}

static void an_outline_keeps_operators_and_empty_brackets(void **state)
{
    const char *const pairs[][2] = {
        {"a::B<int, C<D> >::f(void (*)(int)) const", "a::B<...>::f(...) const"},
        {"(anonymous namespace)::A::operator->()", "A::operator->()"},
        {"A<&B::operator< >::operator()(int)", "A<...>::operator()(...)"},
        {"f(", "f("},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_str(demangle_outline(test_arena, str_from(pairs[i][0])), pairs[i][1]);
}

static Str random_text(uint64_t *seed, size_t longest)
{
    static const char *const pieces[] = {"a", "bc", " ", "<",  ">",   "(",
                                         ")", "/",  "é", "\n", "\xff"};
    Buf text = buf_new(test_arena);
    for (size_t left = unit_random(seed, longest); left > 0; left--)
        buf_add_c(&text, pieces[unit_random(seed, COUNT_OF(pieces))]);
    return buf_str(&text);
}

static void no_row_is_wider_than_the_width_or_cuts_a_character(void **state)
{
    uint64_t seed = 1;
    for (int run = 0; run < 300; run++) {
        Columns table = {test_arena,
                         40 + unit_random(&seed, 100),
                         {COLUMN_NUMBER, COLUMN_NAME, COLUMN_PATH, COLUMN_REASON}};
        for (int row = 0; row < 4; row++)
            columns_add_row(&table, (Row){{STR("1234"), random_text(&seed, 200),
                                           random_text(&seed, 100), random_text(&seed, 200)}});
        Buf out = buf_new(test_arena);
        columns_print(&table, &out);
        assert_int_equal(text_find_invalid_utf8(buf_str(&out)), STR_NOT_FOUND);
        for (Str rest = str_replace(test_arena, buf_str(&out), STR("é"), STR("e")); rest.len > 0;)
            assert_true(str_take_line(&rest).len <= table.width);
    }
}

static CompileCommand command_of(const char *line)
{
    return (CompileCommand){.words = text_split_words(test_arena, str_from(line))};
}

static void the_printing_command_writes_no_file_of_the_build(void **state)
{
    CompileCommand command =
        command_of("cc -c a.c -o a.o -MMD -MFa.d -MT a.o --coverage -I inc "
                   "-fmemory-profile=x -ftime-trace=t -Xlinker -o -fauto-profile=p");
    StrList words = clang_print_command(test_arena, &command, REPORT_MEMPROF, STR("clang"));
    assert_str(
        str_join(test_arena, words, STR(" ")),
        "clang a.c -I inc -Xlinker -o -fauto-profile=p -fmemory-profile-use=/dev/null -mllvm "
        "-print-before=memprof-use -w -fno-color-diagnostics -S -emit-llvm -o /dev/null");
}

static void a_switch_is_on_only_if_every_command_has_it_on(void **state)
{
    CompileCommand all[] = {command_of("cc -mllvm -s"), command_of("cc -mllvm=--s=1"),
                            command_of("cc -s -mllvm -so"), command_of("cc -mllvm -s=false")};
    assert_true(build_switch_is_on((CompileCommands){all, 2}, "s", false));
    assert_false(build_switch_is_on((CompileCommands){all, 3}, "s", false));
    assert_true(build_switch_is_on((CompileCommands){all, 3}, "s", true));
    assert_false(build_switch_is_on((CompileCommands){all, 4}, "s", true));
}

static void a_tool_is_stopped_at_its_last_line(void **state)
{
    ToolCommand command = {
        command_of("sh -c 'pwd; echo no end >&2; echo end; exec sleep 1000'").words, STR("/"),
        STR("end")};
    ToolResult result;
    assert_int_equal(tool_run(command, &result), 0);
    assert_true(result.succeeded);
    assert_str(result.output.text, "/\nno end\n");
    file_view_release(&result.output);
}

static void a_tool_that_fails_differs_from_one_that_cannot_start(void **state)
{
    ToolResult result;
    assert_int_equal(tool_run((ToolCommand){command_of("false").words}, &result), 0);
    assert_false(result.succeeded);
    assert_int_equal(tool_run((ToolCommand){command_of("./absent").words}, &result), ENOENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(shares_round_down_and_compare_exactly),
        UNIT(the_gate_needs_both_the_fit_and_the_checked_share),
        UNIT(an_outline_keeps_operators_and_empty_brackets),
        UNIT(no_row_is_wider_than_the_width_or_cuts_a_character),
        UNIT(the_printing_command_writes_no_file_of_the_build),
        UNIT(a_switch_is_on_only_if_every_command_has_it_on),
        UNIT(a_tool_is_stopped_at_its_last_line),
        UNIT(a_tool_that_fails_differs_from_one_that_cannot_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
