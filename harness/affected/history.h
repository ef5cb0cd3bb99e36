/* One program or library through its rebuilds. A function keeps its id from build to build, and
 * the history says in which generation the behaviour behind each id last changed. So a record of
 * any earlier build can be judged without that build, and none need be rewritten. Touches no
 * files. */
#ifndef HARNESS_AFFECTED_HISTORY_H
#define HARNESS_AFFECTED_HISTORY_H
#include "harness/binary/code_map.h"
#include "harness/cache/digest.h"

typedef VEC(uint32_t) FunctionIds;

/* A text is an offset in `texts`; that at 0 is empty. */
typedef struct {
    uint32_t generation; /* 0 if it has never changed. */
    uint32_t kind;
    uint32_t function, cause; /* Texts. */
} FunctionChange;

typedef struct {
    uint32_t generation, name;
} ExportChange;

typedef struct {
    Digest relit;    /* Another build of relit may cut the file otherwise. */
    Digest contents; /* Of the newest build. */
    Digest map;      /* Of that build's code map. */
    CodeSegment code;
    uint32_t dynamic_address, is_at_fixed_address;
    uint32_t first_generation; /* That of the first of `versions`. */
    /* Texts: why the file cannot be probed; why earlier builds cannot be compared with it; and what
     * the last rebuild changed. */
    uint32_t obstacle, restart_reason, news;
} HistoryHead;

typedef struct {
    HistoryHead head;
    VEC(uint64_t) versions;      /* Each names a build and the way to it. The newest is last. */
    VEC(uint32_t) addresses;     /* Of the probed functions, rising. */
    FunctionIds ids;             /* For each of those. */
    VEC(FunctionChange) changes; /* By id. */
    VEC(ExportChange) exports;
    VEC(char) texts;
} History;

/* The first two begin a history anew. `reason` may be empty. */
History history_of_obstacle(Arena *arena, Digest contents, Str obstacle);
History history_begin(Arena *arena, Digest contents, const CodeMap *map, Str reason);
/* `old_map` is that of the newest build in `old`. The result borrows from none of these. */
History history_advance(Arena *arena, const History *old, const CodeMap *old_map, Digest contents,
                        const CodeMap *map);

Str history_encode(Arena *arena, const History *history);
/* False if the bytes are damaged or of another version. The result borrows from them, and they are
 * aligned as an arena's are. */
bool history_decode(Str bytes, History *history);

static inline Str history_text(const History *history, uint32_t text)
{
    return str_from(history->texts.items + text);
}

/* False if the history does not reach back to that version. */
bool history_find_generation(const History *history, uint64_t version, uint32_t *generation);
/* Says how a test that executed these functions in that generation is affected, as in "it executes
 * `f`, which changed"; empty if it is not. */
Str history_find_change(Arena *arena, const History *history, uint32_t generation, FunctionIds ids);
/* The exported names that have appeared or taken on another meaning since. */
StrList history_changed_exports(Arena *arena, const History *history, uint32_t generation);

/* In backquotes, as the source spells it. */
Str history_quote_symbol(Arena *arena, Str symbol);
#endif
