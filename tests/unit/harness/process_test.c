#include "base/file.h"
#include "harness/os/inspect.h"
#include "harness/os/program_file.h"
#include "tests/unit/harness/fixture.h"

#include <errno.h>
#include <unistd.h>

static const CommandRecord *run(const char *text)
{
    const Attempt *attempt = fixture_attempt(text, (AttemptHooks){0});
    return vec_last(&attempt->shell.commands);
}

static void an_exit_and_a_signal_are_told_apart(void **state)
{
    assert_int_equal(run("RUN: sh -c 'exit 7'")->exit_code, 7);
    const CommandRecord *killed = run("RUN: sh -c 'kill -TERM $$'");
    assert_int_equal(killed->signal, SIGTERM);
    assert_int_equal(killed->exit_code, 0);
}

static void a_child_has_default_signals_and_only_its_three_streams(void **state)
{
    assert_str(run("RUN: grep -E 'Sig(Blk|Ign):.*[1-9a-f]' /proc/self/status")->out, "");
    assert_str(run("RUN: sh -c 'ls /proc/$$/fd; true'")->out, "0\n1\n2\n");
}

static void what_a_test_leaves_running_is_killed(void **state)
{
    LeakedProcesses leaked =
        fixture_attempt("RUN: sh -c 'setsid sleep 999 >/dev/null 2>&1 &'", (AttemptHooks){0})
            ->shell.leaked;
    assert_int_equal(leaked.len, 1);
    assert_int_equal(kill(leaked.items[0].pid, 0), -1);
}

static void the_clock_ends_a_program_that_does_not(void **state)
{
    fixture_write("relit.yaml", "timeout: 0.01\n");
    assert_int_equal(fixture_attempt("RUN: sleep 999", (AttemptHooks){0})->code, CODE_TIMEOUT);
}

static void a_programs_file_names_its_interpreter(void **state)
{
    ProgramFile script =
        program_file_read(test_arena, fixture_write("a", "#! /bin/sh -e\n"), false);
    assert_int_equal(script.kind, PROGRAM_SCRIPT);
    assert_str(script.interpreter, "/bin/sh");
    ProgramFile own = program_file_read(test_arena, STR("/proc/self/exe"), true);
    assert_int_equal(own.kind, PROGRAM_NATIVE);
    assert_true(file_exists(own.interpreter) && str_contains(own.names, STR("libc.so.6")));
    assert_int_equal(program_file_read(test_arena, fixture_write("b", "\177ELF"), true).kind,
                     PROGRAM_UNKNOWN);
}

static void a_path_is_read_from_a_process_up_to_its_end(void **state)
{
    static char text[2 * PATH_MAX] = "/a/b";
    char path[PATH_MAX];
    assert_int_equal(inspect_path(getpid(), (uintptr_t)text, path), 0);
    assert_string_equal(path, "/a/b");
    memset(text, 'x', sizeof text);
    assert_int_equal(inspect_path(getpid(), (uintptr_t)text, path), ENAMETOOLONG);
    assert_int_equal(inspect_path(getpid(), 8, path), EFAULT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(an_exit_and_a_signal_are_told_apart),
        WITH_FIXTURE(a_child_has_default_signals_and_only_its_three_streams),
        WITH_FIXTURE(what_a_test_leaves_running_is_killed),
        WITH_FIXTURE(the_clock_ends_a_program_that_does_not),
        WITH_FIXTURE(a_programs_file_names_its_interpreter),
        WITH_FIXTURE(a_path_is_read_from_a_process_up_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
