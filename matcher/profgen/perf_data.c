#include "matcher/profgen/perf_data.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns 0 or an errno value. With the process and the file of each address, nothing is left for
 * the reader to infer. */
static int start_perf(Arena *arena, Str path, pid_t *child, int *output)
{
    const char *words[] = {"perf",
                           "script",
                           "--show-mmap-events",
                           "-F",
                           "pid,ip,dso,brstack",
                           "-i",
                           str_c(arena, path),
                           NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int error = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error)
        close(ends[0]);
    *output = ends[0];
    return error;
}

bool perf_data_read(Arena *arena, Str path, const Binary *binary, const ScriptOptions *options,
                    PerfSamples *samples, Warnings warnings)
{
    const Source *data = &(Source){.name = path};
    pid_t child = 0;
    int output = -1, status = 0, error = start_perf(arena, path, &child, &output);
    if (error)
        return diag_error(warnings.diag, data, (Str){0}, "cannot run perf to read it: %s",
                          file_error(error));
    LineReader lines;
    bool valid = lines_open_fd(arena, path, output, &lines, warnings.diag) &&
                 script_read(arena, &lines, binary, options, samples, warnings);
    bool stopped_early = !lines.at_end;
    lines_close(&lines);
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (status != 0 && !stopped_early)
        return diag_error(warnings.diag, data, (Str){0}, "'perf script' failed on this file");
    return valid;
}
