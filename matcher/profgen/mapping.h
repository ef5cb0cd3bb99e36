/* Follows mmap events, to learn where each process loaded the binary. A base is the address of the
 * binary's first executable segment in a process. */
#ifndef MATCHER_PROFGEN_MAPPING_H
#define MATCHER_PROFGEN_MAPPING_H
#include "matcher/profgen/code.h"
#include "matcher/profgen/mmap_event.h"
#include "matcher/profgen/samples.h"

typedef struct {
    bool one_process; /* Use only the events of `pid`. */
    uint32_t pid;
    bool is_kernel;
} MappingOptions;

typedef struct {
    uint64_t base;
    size_t processes; /* How many have the binary there. */
    size_t event;     /* The number of the last event that put it there. */
} Load;

typedef struct {
    Arena *arena;
    const Image *image;
    MappingOptions options;
    StrList names;   /* What perf calls the binary, without folders. */
    uint64_t extent; /* From the base to the end of the last executable segment. */
    IdMap processes;
    VEC(Load) loads;  /* By base. */
    size_t events;    /* How many have loaded the binary. */
    uint64_t base;    /* From the last of those; until then, the preferred one. */
    bool has_overlap; /* Some process mapped another file where one has the binary. */
} Mapping;

typedef enum {
    MAPPING_OK,
    MAPPING_OTHER_BUILD,
    MAPPING_SEGMENTS_MOVED,
    MAPPING_BEFORE_CODE,
    MAPPING_PARTS_MOVED,
} MappingFault;

Mapping mapping_new(Arena *arena, const Image *image, MappingOptions options);

MappingFault mapping_apply(Mapping *mapping, const MmapEvent *event);

/* Whether a path that perf printed is the binary's. */
bool mapping_is_binary(const Mapping *mapping, Str path);

/* Finds the base of the process that the sample came from: by its ID if the sample has one, and
 * else by its addresses. False if that process was running something else, or is not wanted. */
bool mapping_find_base(const Mapping *mapping, const Code *code, const RawSample *sample,
                       uint64_t *base);

/* The link-time address for a sampled one. */
static inline uint64_t mapping_translate(const Image *image, uint64_t base, uint64_t address)
{
    return address - base + image_preferred_base(image);
}
#endif
