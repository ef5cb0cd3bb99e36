/* Follows a script's mmap events, to learn where the binary was loaded when a sample was taken. */
#ifndef MATCHER_PROFGEN_MAPPING_H
#define MATCHER_PROFGEN_MAPPING_H
#include "matcher/profgen/image.h"

typedef struct {
    int64_t pid;
    uint64_t address, file_offset;
    Str build_id; /* In hex, if perf recorded it. */
    Str path;
} MmapEvent;

typedef struct {
    const Image *image;
    uint64_t base; /* Where the first executable segment is now. */
    bool seen;     /* An event has given the base. Until then it is the preferred one. */
} Mapping;

typedef enum {
    MAPPING_OK,
    MAPPING_OTHER_BUILD,
    MAPPING_SEGMENTS_MOVED,
    MAPPING_BEFORE_CODE,
    MAPPING_PARTS_MOVED,
} MappingFault;

bool mmap_is_event(Str line);
/* The event's slices point into the line. */
bool mmap_parse(Str line, MmapEvent *event);

static inline Mapping mapping_new(const Image *image)
{
    return (Mapping){.image = image, .base = image_preferred_base(image)};
}

/* Ignores the events of files with other names. */
MappingFault mapping_apply(Mapping *mapping, const MmapEvent *event);

/* The link-time address for a sampled one. */
static inline uint64_t mapping_translate(const Mapping *mapping, uint64_t address)
{
    return address - mapping->base + image_preferred_base(mapping->image);
}
#endif
