#include "base/machine.h"

#include "base/file.h"
#include "base/path.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

double machine_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static Str read_setting(Arena *arena, Str folder, Str name)
{
    Str text = {0};
    file_read(arena, path_join(arena, folder, name), &text);
    return str_trim(text);
}

/* The processors' worth of time that one group may use, rounded up. */
static uint64_t group_quota(Arena *arena, Str folder, bool unified)
{
    Str period_text =
        read_setting(arena, folder, unified ? STR("cpu.max") : STR("cpu.cfs_period_us"));
    Str quota_text = unified ? str_take_until(&period_text, ' ')
                             : read_setting(arena, folder, STR("cpu.cfs_quota_us"));
    uint64_t quota, period;
    if (!str_to_u64(quota_text, &quota) || !str_to_u64(period_text, &period) || period == 0)
        return UINT64_MAX;
    return (quota + period - 1) / period;
}

static uint64_t group_memory(Arena *arena, Str folder, bool unified)
{
    uint64_t bytes;
    Str text =
        read_setting(arena, folder, unified ? STR("memory.max") : STR("memory.limit_in_bytes"));
    return str_to_u64(text, &bytes) ? bytes : UINT64_MAX;
}

/* Over this process's groups and those above them. */
static uint64_t least_limit(Str controller, uint64_t (*limit_of)(Arena *, Str folder, bool unified))
{
    Arena *arena = &(Arena){0};
    uint64_t least = UINT64_MAX;
    for (Str groups = read_setting(arena, STR("/proc/self"), STR("cgroup")); groups.len > 0;) {
        Str group = str_take_line(&groups);
        str_take_until(&group, ':');
        StrList controllers = str_split(arena, str_take_until(&group, ':'), ',');
        bool unified = controllers.len == 0;
        if (!unified && !strlist_contains(controllers, controller))
            continue;
        Str root =
            unified ? STR("/sys/fs/cgroup") : str_concat(arena, STR("/sys/fs/cgroup/"), controller);
        for (Str folder = str_concat(arena, root, group); folder.len >= root.len;
             folder = path_folder(folder)) {
            uint64_t limit = limit_of(arena, folder, unified);
            least = MIN_OF(least, limit);
        }
    }
    arena_free(arena);
    return least;
}

unsigned machine_processors(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t quota = least_limit(STR("cpu"), group_quota);
    return count < 1 || quota < 1 ? 1 : (unsigned)MIN_OF((uint64_t)count, quota);
}

uint64_t machine_memory(void)
{
    uint64_t present = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t allowed = least_limit(STR("memory"), group_memory);
    return MIN_OF(present, allowed);
}
