#include "harness/warm/huge_pages.h"

#include "base/file.h"
#include "harness/os/inspect.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Since Linux 6.1. It needs no setting of the system's. */
#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

#define HUGE_PAGE_BYTES (UINT64_C(2) << 20)

/* A library of which the start has touched little is one that the tool hardly uses. */
enum { MIN_PAGES = 2, MIN_RESIDENT_KIB = 1024 };

typedef struct {
    uint64_t start, end, offset, inode, resident_kib, changed_kib;
    char access[sizeof "r-xp"];
    Str path;
} Mapping;
typedef VEC(Mapping) Mappings;

void huge_pages_open(HugePages *pages, uint64_t max_bytes)
{
    *pages = (HugePages){memfd_create("relit-warm-code", MFD_CLOEXEC), .max_bytes = max_bytes,
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    pages->is_off = pages->fd < 0;
}

void huge_pages_close(HugePages *pages)
{
    if (pages->fd >= 0)
        close(pages->fd);
    arena_free(&pages->arena);
}

static uint64_t take_number(Str *text, char separator, unsigned radix)
{
    uint64_t number = 0;
    *text = str_trim_left(*text);
    str_to_u64_radix(str_take_until(text, separator), radix, &number);
    return number;
}

/* "START-END ACCESS OFFSET DEVICE INODE PATH" */
static Mapping parse_mapping(Str line)
{
    Mapping mapping = {.start = take_number(&line, '-', 16)};
    mapping.end = take_number(&line, ' ', 16);
    snprintf(mapping.access, sizeof mapping.access, "%.*s", STR_ARG(str_head(line, 4)));
    str_take_until(&line, ' ');
    mapping.offset = take_number(&line, ' ', 16);
    str_take_until(&line, ' ');
    mapping.inode = take_number(&line, ' ', 10);
    mapping.path = str_trim_left(line);
    return mapping;
}

static Mappings read_mappings(Arena *arena, pid_t server)
{
    Mappings mappings = {0};
    Str text = {0};
    file_read(arena, str_format(arena, "/proc/%d/smaps", server), &text);
    while (text.len > 0) {
        Str line = str_take_line(&text);
        if (line.len > 0 && char_is_in(line.ptr[0], "0123456789abcdef"))
            vec_push(arena, &mappings, parse_mapping(line));
        else if (mappings.len > 0 && str_consume(&line, STR("Rss:")))
            vec_last(&mappings)->resident_kib = take_number(&line, ' ', 10);
        else if (mappings.len > 0 &&
                 (str_consume(&line, STR("Anonymous:")) || str_consume(&line, STR("Swap:"))))
            vec_last(&mappings)->changed_kib += take_number(&line, ' ', 10);
    }
    return mappings;
}

/* The whole huge pages in a mapping that holds just what its file does. The first page stays, so
 * that /proc/PID/maps still shows where the file is. */
static bool choose_region(const Mapping *mapping, WarmRegion *region, struct stat *file)
{
    uint64_t start = (mapping->start / HUGE_PAGE_BYTES + 1) * HUGE_PAGE_BYTES;
    uint64_t end = mapping->end / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    bool is_code = strcmp(mapping->access, "r-xp") == 0;
    *region = (WarmRegion){start, end - start, .protection = PROT_READ | (is_code ? PROT_EXEC : 0)};
    return end >= start + MIN_PAGES * HUGE_PAGE_BYTES && mapping->changed_kib == 0 &&
           (is_code || strcmp(mapping->access, "r--p") == 0) &&
           file_stat(mapping->path, file) == 0 && file->st_ino == mapping->inode;
}

static bool fill(HugePages *pages, pid_t server, const WarmRegion *region, char *place)
{
    if (mmap(place, region->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, pages->fd,
             (off_t)region->offset) == MAP_FAILED)
        return false;
    /* Only a range that has a page can be collapsed. */
    for (uint64_t at = 0; at < region->size; at += HUGE_PAGE_BYTES)
        if (pwrite(pages->fd, "", 1, (off_t)(region->offset + at)) != 1)
            return false;
    return madvise(place, region->size, MADV_COLLAPSE) == 0 &&
           inspect_memory(server, region->address, place, region->size) == 0;
}

static bool copy(HugePages *pages, pid_t server, WarmRegion *region)
{
    size_t room = region->size + HUGE_PAGE_BYTES;
    region->offset = pages->used_bytes;
    char *start = mmap(NULL, room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    bool is_copied = ftruncate(pages->fd, (off_t)(region->offset + region->size)) == 0 &&
                     fill(pages, server, region, start + -(uintptr_t)start % HUGE_PAGE_BYTES);
    munmap(start, room);
    pages->used_bytes += is_copied ? region->size : 0;
    pages->is_off |= ftruncate(pages->fd, (off_t)pages->used_bytes) != 0 || !is_copied;
    return is_copied;
}

static bool find_copy(HugePages *pages, pid_t server, const Mapping *mapping, bool adds,
                      Arena *scratch, WarmRegion *region)
{
    struct stat file;
    if (!choose_region(mapping, region, &file))
        return false;
    Str key =
        str_format(scratch, "%ju %ju %jd.%ld %" PRIu64 " %" PRIu64, (uintmax_t)file.st_dev,
                   (uintmax_t)file.st_ino, (intmax_t)file.st_ctim.tv_sec, file.st_ctim.tv_nsec,
                   mapping->offset + region->address - mapping->start, region->size);
    const StrEntry *entry = strmap_find(&pages->offsets, key);
    if (entry) {
        region->offset = entry->number;
        return true;
    }
    if (!adds || pages->is_off || mapping->resident_kib < MIN_RESIDENT_KIB ||
        pages->used_bytes + region->size > pages->max_bytes || !copy(pages, server, region))
        return false;
    strmap_insert(&pages->arena, &pages->offsets, str_copy(&pages->arena, key), NULL)->number =
        region->offset;
    pages->count++;
    return true;
}

bool huge_pages_match(HugePages *pages, pid_t server, bool adds, WarmMapRequest *request)
{
    *request = (WarmMapRequest){REQUEST_MAP};
    if (pthread_mutex_trylock(&pages->lock) != 0)
        return false;
    Arena scratch = {0};
    Mappings mappings = read_mappings(&scratch, server);
    for (size_t i = 0; i < mappings.len && request->count < WARM_MAX_REGIONS; i++)
        request->count += find_copy(pages, server, &mappings.items[i], adds, &scratch,
                                    &request->regions[request->count]);
    pthread_mutex_unlock(&pages->lock);
    arena_free(&scratch);
    return true;
}
