#include "harness/cause/change.h"
#include "harness/cause/errors.h"
#include "harness/cause/output.h"
#include "harness/cause/stack.h"
#include "tests/unit/unit.h"

static Str summary_of(const char *expected, const char *actual)
{
    return cause_of_lines(test_arena, str_from(expected), str_from(actual)).summary;
}

static void a_change_is_named_without_what_varies(void **state)
{
    assert_str(summary_of("call f(i64 40, ptr %a)", "call f(ptr %a)"), "'i64 N,' is missing");
    assert_str(summary_of("%r = add i32", "%1 = sub i32"), "'add' became 'sub'");
    assert_str(summary_of("store, align 4", "store, align 8"), "'4' became '8' after 'align'");
    assert_str(summary_of("3 files", "4 files"), "'3' became '4' before 'files'");
    assert_str(summary_of("0x10 42", NULL), "'0x10 42' is missing");
    assert_str(summary_of(NULL, " mov r12, #-16"), "'mov rN, #N' is new");
    assert_str(summary_of("[[X:%.*]] = load {{.*}}", NULL), "'* = load *' is missing");
}

static void the_first_error_is_no_warning_and_no_quoted_source(void **state)
{
    assert_str(errors_find_first(STR("a.c:1: warning: error: is an odd label\n"
                                     "  2 | error: goto error;\n"
                                     "    | ^~~~~\n"
                                     "a.c:3: error: first\na.c:4: error: second\n")),
               "a.c:3: error: first");
    assert_str(errors_find_first(STR("starting\ntool: unknown option\nusage: tool\n")),
               "tool: unknown option");
    assert_null(errors_find_first(STR("0 errors, and not one warning\n")).ptr);
}

static Str top_of(const char *trace)
{
    return str_join(test_arena, stack_top_functions(test_arena, str_from(trace)), STR(" < "));
}

static void traces_are_read_in_each_layout(void **state)
{
    assert_str(top_of("    #0 0x4f in __asan_memcpy (/t/a+0x4f)\n"
                      "    #1 0x5a in copy_name /src/a.c:3:5\n"
                      "    #2 0x6b in main /src/a.c:9\n\n"
                      "    #0 0x7c in malloc\n"),
               "copy_name < main");
    assert_str(top_of("0  opt       0x00007f5a75ab8786 llvm::sys::RunSignalHandlers() + 54\n"
                      "1  libc.so.6 0x00007f5a7065a050\n"
                      "2  opt       0x00007f5a76345cb5 llvm::Fold<void (int)>::run(int) + 9\n"),
               "llvm::Fold<void (int)>::run");
}

static void a_log_in_lits_layout_has_the_cause_of_its_last_line(void **state)
{
    Str log = STR("# RUN: at line 1\n# | error: expected by the test\n"
                  "# RUN: at line 2\n# | /x/a.s:3:1: error: no widget\n"
                  "# error: command failed with exit status: 1\n");
    assert_str(cause_of_log(test_arena, log, (CauseNames){0}).summary, "no widget");
}

static Str random_text(uint64_t *seed)
{
    static const char *const pieces[] = {"a",  "r1", " ",  "\n", "[[", "]]", "{{",     "%",
                                         "#1", "0x", ":3", "/",  "(",  "!",  "error:", "\033"};
    Buf text = buf_new(test_arena);
    for (uint64_t count = unit_random(seed, 24); count > 0; count--)
        buf_add_c(&text, pieces[unit_random(seed, COUNT_OF(pieces))]);
    return buf_str(&text);
}

static void any_changes_turn_the_old_line_into_the_new(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        Str old = random_text(&seed), new = random_text(&seed);
        WordChanges changes = word_diff(test_arena, old, new);
        Buf made = buf_new(test_arena);
        const char *at = old.ptr;
        vec_each (change, &changes) {
            buf_add(&made, str_between(at, change->sides[0].ptr));
            buf_add(&made, change->sides[1]);
            at = str_end(change->sides[0]);
        }
        buf_add(&made, str_between(at, str_end(old)));
        assert_str(buf_str(&made), new.ptr);
    }
}

static void any_summary_is_one_safe_line(void **state)
{
    uint64_t seed = 2;
    for (int i = 0; i < 2000; i++) {
        Str first = random_text(&seed), second = random_text(&seed);
        Str both =
            str_concat(test_arena, cause_of_lines(test_arena, first, second).summary,
                       cause_of_log(test_arena, first, (CauseNames){STR("a"), STR("r1")}).summary);
        assert_false(str_contains(both, STR("\n")) || str_contains(both, STR("\033")));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_change_is_named_without_what_varies),
        UNIT(the_first_error_is_no_warning_and_no_quoted_source),
        UNIT(traces_are_read_in_each_layout),
        UNIT(a_log_in_lits_layout_has_the_cause_of_its_last_line),
        UNIT(any_changes_turn_the_old_line_into_the_new),
        UNIT(any_summary_is_one_safe_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
