#include "harness/shell/system_diff.h"

#include "harness/builtins/builtins.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_missing(const Shell *shell, Str path)
{
    struct stat info;
    return fs_stat(&shell->fs, path, &info) == ENOENT;
}

void system_diff_plan(Shell *shell, Plan *plan, bool reads_pipe)
{
    StrList operands = diff_find_operands(shell->arena, plan->record.args);
    if (operands.len != 2 || str_eq(operands.items[0], operands.items[1]) ||
        call_names_input(operands.items[0]) || call_names_input(operands.items[1]))
        return;
    /* A diff that fails may leave its pipe unread, and then its writer may get SIGPIPE. */
    if (reads_pipe && (!strlist_contains(operands, STR("-")) || plan->record.negated))
        return;
    plan->diff_operands = operands;
    Str file = operands.items[str_is(operands.items[0], "-")];
    if (reads_pipe && is_missing(shell, file))
        plan->diff_lacks = file;
}

static int give_input_back(Plan *plan, Str text)
{
    static const ShellRedirect from_file = {REDIRECT_INPUT};
    Route *route = &plan->routes.of[STDIN_FILENO];
    if (route->fd >= 0)
        close(route->fd);
    *route = (Route){ROUTE_FILE, &from_file, memfd_create("relit-diff", MFD_CLOEXEC)};
    int error = route->fd < 0 ? errno : file_write_all(route->fd, text);
    return error ? error : lseek(route->fd, 0, SEEK_SET) < 0 ? errno : 0;
}

/* Where an edit is being tried, diff must read the draft that relit reads. */
static void name_draft(Shell *shell, Plan *plan, Str operand, Str path)
{
    const FsObserver *observer = shell->fs.observer;
    Str draft =
        observer && observer->read_instead ? observer->read_instead(observer->context, path) : path;
    if (str_eq(draft, path))
        return;
    StrList args = {0};
    vec_each (word, &plan->start_args)
        vec_push(shell->arena, &args, word->ptr == operand.ptr ? draft : *word);
    plan->start_args = args;
}

/* Reading a pipe or a device would take its bytes from diff. */
static bool read_file(Shell *shell, Arena *arena, DiffSide *side)
{
    struct stat info;
    side->missing = fs_stat(&shell->fs, side->path, &info) == ENOENT;
    return side->missing ||
           (S_ISREG(info.st_mode) && fs_read(&shell->fs, arena, side->path, &side->text) == 0);
}

int system_diff_read_sides(Shell *shell, Plan *plan, Arena *arena, Input *in)
{
    DiffNote *note = NEW(arena, DiffNote);
    bool is_whole = true;
    for (size_t i = 0; i < COUNT_OF(note->sides); i++) {
        DiffSide *side = &note->sides[i];
        Str operand = plan->diff_operands.items[i];
        if (str_is(operand, "-")) {
            int error = in->rest(in, arena, &side->text);
            if (error || (error = give_input_back(plan, side->text)))
                return error;
        } else {
            side->path = fs_absolute(&shell->fs, arena, operand);
            name_draft(shell, plan, operand, side->path);
            is_whole &= read_file(shell, arena, side);
        }
    }
    plan->record.notes.diff = is_whole ? note : NULL;
    if (plan->diff_lacks.len > 0 && !is_missing(shell, plan->diff_lacks))
        shell_fail(shell, "diff opens '%.*s' as its pipeline starts, and that file came only later",
                   STR_ARG(plan->diff_lacks));
    return 0;
}
