/* A MemProf profile in memory: for each function, the allocation contexts and the call sites that
 * were seen in it. Records may share stacks. */
#ifndef MATCHER_MEMPROF_PROFILE_H
#define MATCHER_MEMPROF_PROFILE_H
#include "base/map.h"
#include "matcher/memprof/stack.h"

/* The measurements of a context, by the tags that indexed files give them. Tags start at 1. */
enum {
    MEMPROF_ALLOC_COUNT = 1,
    MEMPROF_TOTAL_SIZE = 5,
    MEMPROF_TOTAL_LIFETIME = 10,
    MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY = 23,
    MEMPROF_TAG_END = 28,
};

typedef struct {
    const char *name;
    size_t bytes;
} MemprofField;
extern const MemprofField memprof_fields[MEMPROF_TAG_END];

/* A set of fields, with bit N for tag N. */
typedef uint32_t MemprofSchema;
enum {
    MEMPROF_FULL_SCHEMA = (1 << MEMPROF_TAG_END) - 2,
    MEMPROF_MATCHING_SCHEMA = 1 << MEMPROF_ALLOC_COUNT | 1 << MEMPROF_TOTAL_SIZE |
                              1 << MEMPROF_TOTAL_LIFETIME |
                              1 << MEMPROF_TOTAL_LIFETIME_ACCESS_DENSITY,
};
static inline bool memprof_schema_has(MemprofSchema schema, size_t tag)
{
    return schema >> tag & 1;
}

typedef struct {
    MemprofStack stack;     /* Never empty. */
    const uint64_t *values; /* By tag. */
} MemprofContext;

typedef VEC(uint64_t) MemprofIds;

typedef struct {
    MemprofStack stack;
    MemprofIds callees;
} MemprofCallSite;

typedef struct {
    uint64_t guid;
    VEC(MemprofContext) contexts;
    VEC(MemprofCallSite) call_sites;
} MemprofRecord;

typedef struct {
    Str file;
    uint32_t line;
} MemprofDataLocation;

/* A variable by its symbol or, if that is empty, a string literal by its hash. */
typedef struct {
    Str symbol;
    uint64_t hash, count;
    VEC(MemprofDataLocation) locations;
} MemprofDataRecord;

/* Accesses to static data. Files carry them along; matching does not read them. */
typedef struct {
    VEC(MemprofDataRecord) records;
    StrList cold_symbols;
    MemprofIds cold_hashes;
} MemprofData;

static inline bool memprof_data_is_empty(const MemprofData *data)
{
    return data->records.len + data->cold_symbols.len + data->cold_hashes.len == 0;
}

typedef struct {
    IdMap records; /* Each MemprofRecord by its GUID, in the file's order. */
    MemprofData data;
    MemprofSchema schema; /* The fields that the file stores or, in YAML, sets to other than 0. */
    uint32_t version;     /* Of an indexed file; 0 for YAML. */
    IdMap names;          /* The Str of each GUID that YAML spelt as a name. */
} MemprofProfile;

typedef enum { MEMPROF_NOT_COLD, MEMPROF_COLD, MEMPROF_HOT } MemprofHint;

typedef struct {
    double cold_density;
    uint32_t cold_seconds, hot_density;
    bool use_hot;
} MemprofThresholds;

MemprofThresholds memprof_thresholds_default(void);
MemprofHint memprof_hint(const MemprofContext *context, const MemprofThresholds *thresholds);
const char *memprof_hint_name(MemprofHint hint);

static inline uint64_t memprof_bytes(const MemprofContext *context)
{
    return context->values[MEMPROF_TOTAL_SIZE];
}

/* Of the distinct contexts, under the default thresholds. The arrays go by MemprofHint. */
typedef struct {
    uint64_t contexts;
    uint64_t counts[3], largest[3];
} MemprofSummary;

MemprofSummary memprof_summarize(const MemprofProfile *profile);
#endif
