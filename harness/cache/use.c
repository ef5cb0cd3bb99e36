#include "harness/cache/use.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/cache/times.h"
#include "harness/os/program_file.h"

enum { MAX_INTERPRETERS = 6 }; /* The kernel allows five scripts, and then the loader. */

static bool is_within_any(Str path, const char *const *folders)
{
    for (; *folders; folders++)
        if (path_is_within(path, str_from(*folders), NULL))
            return true;
    return false;
}

static bool is_kernels(Str path)
{
    return is_within_any(path, (const char *const[]){"/proc", "/sys", NULL});
}

/* The parts of /proc and /sys that can be read without effect and compared as files are. */
static bool is_kernel_setting(Str path)
{
    static const char *const settings[] = {"/proc/filesystems",
                                           "/proc/self",
                                           "/proc/sys",
                                           "/proc/version",
                                           "/sys/devices/system/cpu",
                                           "/sys/fs/cgroup",
                                           "/sys/kernel/mm",
                                           "/sys/devices/system/node",
                                           NULL};
    return is_within_any(path, settings);
}

/* These hold nothing. A test's processes are in the background, so they cannot read a terminal;
 * bash opens it all the same. */
static bool is_inert_device(const Destination *end)
{
    static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", NULL};
    return S_ISCHR(end->mode) && is_within_any(end->path, devices);
}

static void note_inside(Recording *recording, const Destination *end, Use use)
{
    FactKind kind = S_ISDIR(end->mode) ? FACT_LISTING : FACT_CONTENTS;
    /* The processor is part of every key, without the speed that this file also gives. */
    if (str_is(end->path, "/proc/cpuinfo"))
        return;
    if (!is_kernels(end->path) || is_kernel_setting(end->path))
        recording_note(recording, kind, end->path);
    else if (use & (USE_OPENS | USE_LISTS))
        recording_refuse(recording, "it read '%s', which tells the machine's state", end->text);
}

static bool has_effect(const Destination *end, Use use)
{
    if (!end->mode)
        return use & USE_CREATES;
    return (use & USE_CHANGES) && (!(use & USE_OPENS) || S_ISREG(end->mode));
}

static void note_outside(Recording *recording, const Destination *end, Use use)
{
    Dependency *input = recording_find(recording, end->path);
    bool changes = has_effect(end, use);
    if (input) {
        input->was_changed |= changes;
        input->opens += (use & USE_OPENS) && (use & USE_READS);
        /* Only a plain write goes the same way whatever was there. */
        input->was_consulted |=
            !changes || (use & USE_READS) || !(use & USE_CREATES) || !(use & USE_CHANGES);
    }
    /* relit itself adds to the folders above the scratch space, so their times say nothing. */
    if (input && !path_is_within(recording->scratch_paths.output_folder, end->path, NULL) &&
        !path_is_within(recording->scratch_paths.temporary, end->path, NULL)) {
        input->was_asked_about |= (use & USE_TIMES) != 0;
        input->was_run |= (use & USE_RUNS) != 0;
    }
    if (changes)
        recording_refuse(recording, "it wrote to '%s', outside its scratch space", end->text);
    else if (end->place == PLACE_RELITS || !end->mode)
        return;
    else if (S_ISREG(end->mode) ? use & USE_READS : S_ISDIR(end->mode) && (use & USE_LISTS))
        note_inside(recording, end, use);
    else if ((use & USE_OPENS) && !S_ISREG(end->mode) && !S_ISDIR(end->mode) &&
             !S_ISLNK(end->mode) && !is_inert_device(end))
        recording_refuse(recording, "it opened the %s '%s'",
                         S_ISFIFO(end->mode)   ? "pipe"
                         : S_ISSOCK(end->mode) ? "socket"
                                               : "device",
                         end->text);
}

static void arrive(Recording *recording, const Destination *end, Use use)
{
    bool is_free = end->place == PLACE_FREE_CLEARED || end->place == PLACE_FREE_KEPT;
    bool is_device = S_ISCHR(end->mode) || S_ISBLK(end->mode);
    if (!end->arrived || (end->place == PLACE_OWN && !is_device))
        return;
    if ((use & USE_LISTS) && scratch_paths_is_common_folder(&recording->scratch_paths, end->path))
        recording_refuse(recording, "it listed '%s', which it shares with other tests", end->text);
    else if (!is_free)
        note_outside(recording, end, use);
    else if (!end->mode && (use & USE_CREATES))
        scratch_paths_claim(&recording->scratch_paths, &recording->arena, end->path);
}

void use_path(Recording *recording, pid_t caller, Str path, Use use)
{
    Destination end;
    walk_path(recording, caller, path, use & USE_FOLLOWS, &end);
    arrive(recording, &end, use);
}

/* A traced program gains no privileges, so it does not do what it would untraced. */
static void check_privileges(Recording *recording, const Destination *program)
{
    if (!program_file_gains_privileges(program->text))
        return;
    recording_refuse(recording, "it ran '%s', which takes on privileges", program->text);
    recording->is_skewed = true;
}

/* Returns the absolute path of its interpreter, if it has one. */
static Str use_one_program(Recording *recording, Arena *arena, pid_t caller, Str path)
{
    Destination end;
    walk_path(recording, caller, path, true, &end);
    arrive(recording, &end, USE_READS | USE_OPENS | USE_RUNS);
    if (!end.arrived && str_is(end.path, "/proc"))
        recording_refuse(recording, "it ran a program that has no name");
    if (!end.arrived || !S_ISREG(end.mode) || !(end.mode & (S_IXUSR | S_IXGRP | S_IXOTH)))
        return (Str){0};
    check_privileges(recording, &end);
    recording->compares_times |= times_are_read_by_program(path);
    ProgramFile file = program_file_read(arena, str_from(end.text), false);
    Str interpreter = file.interpreter;
    if (file.kind != PROGRAM_SCRIPT && file.kind != PROGRAM_NATIVE)
        recording_refuse(recording,
                         "it ran '%s', which is neither a script with a '#!' line nor a readable "
                         "program for this machine",
                         end.text);
    return interpreter.len > 0 ? path_join(arena, STR("/proc/self/cwd"), interpreter) : interpreter;
}

void use_program(Recording *recording, pid_t caller, Str path)
{
    Arena arena = {0};
    for (int depth = 0; path.len > 0 && depth <= MAX_INTERPRETERS; depth++)
        path = use_one_program(recording, &arena, caller, path);
    arena_free(&arena);
}

void use_by_builtin(Recording *recording, FsAccess access, Str path)
{
    static const Use uses[] = {
        [FS_READ] = USE_FOLLOWS | USE_OPENS | USE_READS,
        [FS_LOOK_UP] = USE_FOLLOWS,
        [FS_LOOK_UP_LINK] = 0,
        [FS_RESOLVE] = USE_FOLLOWS,
        [FS_LIST] = USE_FOLLOWS | USE_LISTS,
        [FS_WRITE] = USE_FOLLOWS | USE_OPENS | USE_CREATES | USE_CHANGES,
        [FS_APPEND] = USE_FOLLOWS | USE_OPENS | USE_CREATES | USE_CHANGES,
        [FS_MAKE_FOLDER] = USE_CREATES,
        [FS_REMOVE] = USE_CHANGES,
    };
    use_path(recording, CALLER_BUILTIN, path, uses[access]);
}
