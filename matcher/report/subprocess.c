#include "matcher/report/subprocess.h"

#include "base/buf.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20, PAUSE_MICROSECONDS = 2000 };

static int start(Arena *arena, ToolCommand command, int output, pid_t *child)
{
    char **words = NEW_ARRAY(arena, char *, command.words.len + 1);
    for (size_t i = 0; i < command.words.len; i++)
        words[i] = (char *)str_c(arena, command.words.items[i]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (command.folder.len > 0)
        posix_spawn_file_actions_addchdir_np(&actions, str_c(arena, command.folder));
    int error = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Reads to the end, or up to a line that starts with `last_line`, and sets `was_stopped` then. */
static int read_output(int input, Str last_line, Buf *text, bool *was_stopped)
{
    Str marker = str_concat(text->arena, STR("\n"), last_line);
    for (;;) {
        size_t searched = text->len - MIN_OF(text->len, marker.len);
        ssize_t got = read(input, buf_reserve(text, PIPE_BYTES), PIPE_BYTES);
        if (got <= 0)
            return got < 0 ? errno : 0;
        text->len += (size_t)got;
        size_t found = str_find(str_skip(buf_str(text), searched), marker);
        *was_stopped = last_line.len > 0 && found != STR_NOT_FOUND;
        if (*was_stopped) {
            text->len = searched + found + 1;
            return 0;
        }
        /* clang prints a module token by token. Waking for each would double its time. */
        if (got < PIPE_BUF)
            usleep(PAUSE_MICROSECONDS);
    }
}

static int move_to_file(Arena *arena, Str text, FileView *view)
{
    if (text.len == 0)
        return 0;
    const char *folder = getenv("TMPDIR");
    char *path =
        (char *)str_format(arena, "%s/profmatch-XXXXXX", folder && *folder ? folder : P_tmpdir).ptr;
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return errno;
    unlink(path);
    int error = file_write_all(file, text);
    if (!error)
        error = file_view_fd(file, view);
    close(file);
    return error;
}

static int collect(Arena *arena, ToolCommand command, int input, pid_t child, ToolResult *result)
{
    Buf text = buf_new(arena);
    bool was_stopped = false;
    int status = 0, error = read_output(input, command.last_line, &text, &was_stopped);
    if (error || was_stopped)
        kill(child, SIGKILL);
    if (waitpid(child, &status, 0) < 0)
        return errno;
    result->succeeded = was_stopped || status == 0;
    return error ? error : move_to_file(arena, buf_str(&text), &result->output);
}

int tool_run(ToolCommand command, ToolResult *result)
{
    *result = (ToolResult){0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    Arena arena = {0};
    pid_t child;
    int error = start(&arena, command, ends[1], &child);
    close(ends[1]);
    if (!error)
        error = collect(&arena, command, ends[0], child, result);
    close(ends[0]);
    arena_free(&arena);
    return error;
}
