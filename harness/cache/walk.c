#include "harness/cache/walk.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <unistd.h>

enum { MAX_LINKS_FOLLOWED = 40 }; /* The kernel's limit. */

typedef struct {
    Recording *recording;
    Arena arena;
    pid_t caller;
    bool follows_last;
    Str rest; /* Still to be walked. */
    unsigned links;
    Destination *at; /* The root's path is empty until the end. */
} Walk;

/* Empty if there is no such link, as for a descriptor that is not open. */
static Str read_link(Walk *walk, const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    if (length < 0 && errno != ENOENT)
        recording_refuse(walk->recording, "'%s' cannot be examined: %s", path, file_error(errno));
    return str_copy(&walk->arena, (Str){target, length > 0 ? (size_t)length : 0});
}

static bool is_slash(char c)
{
    return c == '/';
}

static bool is_in_name(char c)
{
    return c != '/';
}

/* Leaves the slash that follows, since a path that ends in one has its last link followed. */
static Str take_name(Str *rest)
{
    str_take_while(rest, is_slash);
    return str_take_while(rest, is_in_name);
}

static bool has_more_names(Str rest)
{
    return take_name(&rest).len > 0;
}

static void shorten(Destination *at, size_t length)
{
    at->path.len = length;
    at->text[length] = '\0';
    at->mode = S_IFDIR;
}

static void leave_folder(Destination *at)
{
    shorten(at, at->path.len > 0 ? str_find_last_byte(at->path, '/') : 0);
}

static bool append_name(Walk *walk, Str name)
{
    Destination *at = walk->at;
    if (at->path.len + 1 + name.len >= sizeof at->text) {
        recording_refuse(walk->recording, "it used a path of more than %d bytes", PATH_MAX - 1);
        return false;
    }
    at->text[at->path.len] = '/';
    *(char *)mempcpy(at->text + at->path.len + 1, name.ptr, name.len) = '\0';
    at->path.len += 1 + name.len;
    return true;
}

/* The way to the run's temporary folder differs between runs, and is none of the test's doing. */
static void start_at_root(Walk *walk)
{
    const ScratchPaths *scratch_paths = &walk->recording->scratch_paths;
    shorten(walk->at, 0);
    if (scratch_paths->temporary.len == 0)
        return;
    Str name = path_is_within(walk->rest, scratch_paths->temporary, NULL)
                   ? scratch_paths->temporary
                   : scratch_paths->temporary_alias;
    if (path_is_within(walk->rest, name, NULL)) {
        walk->rest = str_skip(walk->rest, name.len);
        append_name(walk, str_skip(scratch_paths->temporary, 1));
    }
}

/* The walk stands in the link's folder. */
static bool follow(Walk *walk, Str target)
{
    walk->rest = str_concat(&walk->arena, target, walk->rest);
    if (path_is_absolute(target))
        start_at_root(walk);
    return target.len > 0 && ++walk->links <= MAX_LINKS_FOLLOWED;
}

static bool wants_link_followed(const Walk *walk)
{
    return walk->follows_last || walk->rest.len > 0;
}

static mode_t look(Walk *walk)
{
    Recording *recording = walk->recording;
    Str path = walk->at->path;
    Place place = scratch_paths_place(&recording->scratch_paths, path);
    if (place == PLACE_OUTSIDE || place == PLACE_FREE_KEPT) {
        const Dependency *input = recording_find(recording, path);
        if (!input || !S_ISDIR(input->seen.mode))
            input = recording_note(recording, FACT_STATUS, path);
        return input ? input->seen.mode : 0;
    }
    struct stat info;
    return lstat(path.ptr, &info) == 0 ? info.st_mode : 0;
}

/* Each of the steps returns whether the walk goes on. */
static bool step_to(Walk *walk, Str name)
{
    Destination *at = walk->at;
    if (!append_name(walk, name))
        return false;
    at->mode = look(walk);
    Place place = scratch_paths_place(&walk->recording->scratch_paths, at->path);
    if (at->mode && (place == PLACE_FREE_CLEARED || place == PLACE_FREE_KEPT))
        recording_refuse(walk->recording,
                         "it used '%s', which another test or an earlier run left there", at->text);
    if (S_ISLNK(at->mode) && wants_link_followed(walk)) {
        Str target = read_link(walk, at->text);
        leave_folder(at);
        return follow(walk, target);
    }
    return S_ISDIR(at->mode) || !has_more_names(walk->rest);
}

/* `name` is such as "cwd" or "fd/3". Pipes and deleted files have no path to go on with. */
static bool step_through_process_link(Walk *walk, pid_t thread, Str name)
{
    if (!wants_link_followed(walk))
        return false;
    Str target =
        read_link(walk, str_format(&walk->arena, "/proc/%d/%.*s", thread, STR_ARG(name)).ptr);
    if (!str_ends_with(target, STR(" (deleted)")))
        return path_is_absolute(target) && follow(walk, target);
    if (has_more_names(walk->rest))
        recording_refuse(walk->recording, "it worked in a folder that had been removed");
    return false;
}

/* What /proc says of the test's own processes is of its own making, but for what they inherit from
 * relit, which can be read in relit's own folder there. */
static bool step_into_process(Walk *walk, pid_t thread)
{
    Str name = take_name(&walk->rest);
    if (str_is(name, "task") && has_more_names(walk->rest)) {
        take_name(&walk->rest);
        name = take_name(&walk->rest);
    }
    if (str_is(name, "cwd") || str_is(name, "root") || str_is(name, "exe"))
        return step_through_process_link(walk, thread, name);
    if ((str_is(name, "fd") || str_is(name, "map_files")) && has_more_names(walk->rest))
        return step_through_process_link(walk, thread,
                                         str_between(name.ptr, str_end(take_name(&walk->rest))));
    if (str_is(name, "mounts") || str_is(name, "mountinfo") || str_is(name, "cgroup"))
        return append_name(walk, STR("self")) && step_to(walk, name);
    if (str_is(name, "net") || str_is(name, "..") || str_is(name, ".") ||
        str_contains(walk->rest, STR("..")))
        recording_refuse(walk->recording, "it used '/proc/self/%.*s%.*s'", STR_ARG(name),
                         STR_ARG(walk->rest));
    return false;
}

static bool step_in_proc(Walk *walk, Str name)
{
    uint32_t thread = (uint32_t)walk->caller;
    if (!str_is(name, "self") && !str_is(name, "thread-self") && !str_to_u32(name, &thread))
        return step_to(walk, name);
    if (idmap_find(&walk->recording->threads, thread))
        return step_into_process(walk, (pid_t)thread);
    recording_refuse(walk->recording, "it used '/proc/%.*s', which is not a process of its own",
                     STR_ARG(name));
    return false;
}

static bool step(Walk *walk, Str name)
{
    if (str_is(name, ".."))
        leave_folder(walk->at);
    else if (!str_is(name, "."))
        return str_is(walk->at->path, "/proc") ? step_in_proc(walk, name) : step_to(walk, name);
    return true;
}

void walk_path(Recording *recording, pid_t caller, Str path, bool follows_last, Destination *end)
{
    Walk walk = {recording, .caller = caller, .follows_last = follows_last, .rest = path,
                 .at = end};
    end->path = (Str){end->text, 0};
    end->arrived = true;
    start_at_root(&walk);
    while (end->arrived && has_more_names(walk.rest))
        end->arrived = step(&walk, take_name(&walk.rest));
    if (end->path.len == 0)
        append_name(&walk, STR(""));
    end->place = scratch_paths_place(&recording->scratch_paths, end->path);
    arena_free(&walk.arena);
}
