#include "harness/warm/startup.h"

#include "base/machine.h"
#include "harness/os/inspect.h"
#include "harness/os/program_file.h"
#include "harness/warm/protocol.h"

#include <sys/syscall.h>

#define CANNOT_TRACE "ptrace cannot watch it start"

enum { MAX_CALLS = 100000 };

static const char *find_obstacle_in_file(ProgramFile file, const char *path)
{
    static const char *const signs[] = {"__asan_init", "__hwasan_init",   "__lsan_init",
                                        "liblsan.so",  "__msan_init",     "__rtsan_init",
                                        "__tsan_init", "__ubsan_handle_", "__llvm_prf_cnts"};
    if (file.kind != PROGRAM_NATIVE)
        return file.kind == PROGRAM_UNREADABLE ? "it cannot be read"
               : file.kind == PROGRAM_FOREIGN  ? "it is built for another machine"
                                               : "it is a script";
    if (program_file_gains_privileges(path))
        return "it is set-id or has capabilities";
    if (file.interpreter.len == 0)
        return "it is linked statically";
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (str_contains(file.names, str_from(signs[i])))
            return "it is built with a sanitizer or for profiling";
    bool uses_glibc = str_contains(file.names, STR("__libc_start_main")) &&
                      str_contains(file.names, STR("libc.so.6"));
    return uses_glibc ? NULL : "it does not start through glibc";
}

const char *startup_check_program(Arena *arena, Str path, Footprint *footprint)
{
    Arena scratch = {0};
    footprint_add(arena, footprint, FS_READ, path);
    ProgramFile file = program_file_read(&scratch, path, true);
    const char *obstacle = find_obstacle_in_file(file, str_c(&scratch, path));
    if (!obstacle)
        footprint_add(arena, footprint, FS_READ, file.interpreter);
    arena_free(&scratch);
    return obstacle;
}

static const char *follow_calls(const StartupChecker *checker, Stepper *stepper, double *slept)
{
    double sleep_start = 0;
    for (int stops = 0; stops < 2 * MAX_CALLS; stops++) {
        StepKind step = stepper_step(stepper);
        if (step >= STEP_CRASHED)
            return step == STEP_CRASHED ? "it reads its arguments or the test's name or folder, or "
                                          "crashes, before main"
                   : step == STEP_ENDED ? "it does not get as far as main"
                                        : CANNOT_TRACE;
        *slept += sleep_start > 0 ? machine_now() - sleep_start : 0;
        sleep_start = 0;
        if (step == STEP_LEAVES_CALL)
            continue;
        if (stepper->call == SYS_getpid && stepper->args[0] == WARM_READY_MARK)
            return NULL;
        const char *obstacle = startup_call_check(checker, stepper->call, stepper->args);
        if (obstacle)
            return obstacle;
        if (stepper->call == SYS_nanosleep || stepper->call == SYS_clock_nanosleep)
            sleep_start = machine_now();
    }
    return "it makes too many system calls before main";
}

static bool keeps_files_open(const StartupChecker *checker)
{
    FolderEntries open_files;
    Str folder = str_format(checker->arena, "/proc/%d/fd", checker->pid);
    return file_list(checker->arena, folder, &open_files) != 0 || open_files.len != WARM_SOCKET + 1;
}

const char *startup_watch(const StartupChecker *checker, const Cancel *cancel, double *seconds)
{
    Stepper stepper;
    *seconds = 0;
    bool is_traced = stepper_open(&stepper, checker->pid, cancel);
    const char *obstacle = is_traced ? follow_calls(checker, &stepper, seconds) : CANNOT_TRACE;
    if (!obstacle && keeps_files_open(checker))
        obstacle = "it keeps a file open from before main";
    *seconds += inspect_processor_seconds(checker->pid);
    return stepper_close(&stepper, !obstacle) || obstacle ? obstacle : CANNOT_TRACE;
}
