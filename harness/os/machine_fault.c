#include "harness/os/machine_fault.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/os/process_group_state.h"

#include <signal.h>
#include <sys/auxv.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MAX_NOTE_BYTES = 200 };

static const int faults[] = {EAGAIN, EDQUOT, EFBIG, EIO, EMFILE, ENFILE, ENOMEM, ENOSPC};

bool machine_fault_is(int error)
{
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (error == faults[i])
            return true;
    return false;
}

bool machine_fault_is_on(int fd, int error)
{
    struct stat info;
    return machine_fault_is(error) && !(fstat(fd, &info) == 0 && S_ISCHR(info.st_mode));
}

bool machine_fault_is_disk_full(Str folder)
{
    struct statvfs disk;
    if (statvfs(folder.ptr, &disk) != 0)
        return false;
    return (disk.f_blocks > 0 && (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0) ||
           (disk.f_files > 0 && disk.f_favail == 0);
}

Str machine_fault_find_in_shell_errors(Str errors, Str shell_name)
{
    while (errors.len > 0) {
        Str line = str_take_line(&errors), message = line;
        /* bash waits and tries again after some; a test may write to /dev/full on purpose. */
        if (!str_consume(&message, shell_name) || !str_starts_with(message, STR(": ")) ||
            str_contains(line, STR(": retry: ")) || str_contains(line, STR(": write error: ")))
            continue;
        /* dash gives no reason for these two. */
        if (str_ends_with(line, STR(": Cannot fork")) ||
            str_ends_with(line, STR(": Pipe call failed")))
            return line;
        for (size_t i = 0; i < COUNT_OF(faults); i++)
            if (str_ends_with(line, str_from(file_error(faults[i]))))
                return line;
    }
    return (Str){0};
}

bool machine_fault_is_file_limit(Ending ending, Str errors)
{
    enum { SHELL_SIGNAL_BASE = 128 };
    struct rlimit limit;
    return (ending.signal == SIGXFSZ || ending.code == SHELL_SIGNAL_BASE + SIGXFSZ ||
            str_contains(errors, STR("File size limit exceeded"))) &&
           getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

static Str note_path(Arena *arena, Str temporary, rlim_t mark)
{
    return str_format(arena, "%.*s/fault-%ju", STR_ARG(temporary), (uintmax_t)mark);
}

/* A link holds the text, as making one takes neither a descriptor nor, mostly, a block. */
void machine_fault_leave_note(Arena *arena, Str text)
{
    Str links = path_folder(
        str_from((const char *)getauxval(AT_EXECFN))); // NOLINT(performance-no-int-to-ptr)
    struct rlimit mark;
    if (str_starts_with(path_name(links), STR("bin-")) &&
        str_starts_with(path_name(path_folder(links)), STR("relit-")) &&
        getrlimit(MARK_RESOURCE, &mark) == 0)
        (void)!symlink(str_c(arena, str_head(text, MAX_NOTE_BYTES)),
                       note_path(arena, path_folder(links), mark.rlim_cur).ptr);
}

Str machine_fault_take_note(Arena *arena, Str temporary, const ProcessGroup *worker)
{
    Str path = note_path(arena, temporary, worker->mark.rlim_cur);
    char text[MAX_NOTE_BYTES];
    ssize_t length = readlink(path.ptr, text, sizeof text);
    if (length <= 0)
        return (Str){0};
    unlink(path.ptr);
    return str_copy(arena, (Str){text, (size_t)length});
}
