#include "harness/os/file_watcher.h"

#include "base/machine.h"
#include "base/path.h"

#include <errno.h>
#include <poll.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <unistd.h>

enum {
    QUIET_MILLISECONDS = 150,
    MAX_SETTLING_SECONDS = 3, /* A folder that is never quiet must not hold up the tests. */
    EVENTS = IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF |
             IN_MOVE_SELF | IN_ONLYDIR,
};

int file_watcher_open(FileWatcher *watcher)
{
    *watcher = (FileWatcher){inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    return watcher->fd < 0 ? errno : 0;
}

void file_watcher_close(FileWatcher *watcher)
{
    if (watcher->fd >= 0)
        close(watcher->fd);
    arena_free(&watcher->arena);
}

static int add_watch(const FileWatcher *watcher, Str folder)
{
    Arena scratch = {0};
    int descriptor = inotify_add_watch(watcher->fd, str_c(&scratch, folder), EVENTS), error = errno;
    arena_free(&scratch);
    return descriptor < 0 ? -error : descriptor;
}

int file_watcher_add(FileWatcher *watcher, Str folder)
{
    int descriptor;
    while (((descriptor = add_watch(watcher, folder)) == -ENOENT || descriptor == -ENOTDIR) &&
           folder.len > 1)
        folder = path_folder(folder);
    if (descriptor < 0)
        return descriptor == -EACCES || descriptor == -ENAMETOOLONG || descriptor == -ELOOP
                   ? 0
                   : -descriptor;
    IdEntry *entry = idmap_insert(&watcher->arena, &watcher->folders, (uint64_t)descriptor, NULL);
    if (!entry->value)
        entry->value = NEW(&watcher->arena, StrList);
    StrList *names = entry->value;
    if (!strlist_contains(*names, folder))
        vec_push(&watcher->arena, names, str_copy(&watcher->arena, folder));
    return 0;
}

static void add_event(Arena *arena, const FileWatcher *watcher, const struct inotify_event *event,
                      FileChanges *changes)
{
    changes->has_gaps |= (event->mask & IN_Q_OVERFLOW) != 0;
    const StrList *names = idmap_get(&watcher->folders, (uint64_t)event->wd);
    for (size_t i = 0; names && i < names->len; i++) {
        Str folder = names->items[i];
        strmap_insert(arena, &changes->paths,
                      event->len ? path_join(arena, folder, str_from(event->name)) : folder, NULL);
    }
}

static int drain(Arena *arena, const FileWatcher *watcher, FileChanges *changes)
{
    alignas(struct inotify_event) char bytes[1 << 14];
    for (ssize_t count; (count = read(watcher->fd, bytes, sizeof bytes)) > 0;) {
        for (const char *at = bytes; at < bytes + count;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            add_event(arena, watcher, event, changes);
            at += sizeof *event + event->len;
        }
    }
    return errno == EAGAIN ? 0 : errno;
}

int file_watcher_read(Arena *arena, FileWatcher *watcher, FileWatcherWait wait,
                      FileChanges *changes)
{
    struct pollfd readable = {watcher->fd, POLLIN};
    if (wait == WAIT_FOR_CHANGE && poll(&readable, 1, -1) < 0 && errno != EINTR)
        return errno;
    double latest = machine_now() + (double)MAX_SETTLING_SECONDS;
    int error;
    while (!(error = drain(arena, watcher, changes)) && wait != WAIT_NOT &&
           machine_now() < latest && poll(&readable, 1, QUIET_MILLISECONDS) > 0)
        continue;
    return error;
}
