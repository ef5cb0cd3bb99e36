/* Keeps the expressions that were compiled last, for one thread. */
#ifndef HARNESS_REGEX_CACHE_H
#define HARNESS_REGEX_CACHE_H
#include "base/map.h"
#include "harness/regex/regex.h"

/* Zeroed, it is empty and heeds case. */
typedef struct {
    bool ignore_case;
    Arena arena;
    StrMap regexes;
    size_t weight;
} RegexCache;

/* Takes what `regex_parse` does, though never NULL. Returns NULL or what is wrong. `*regex` is
 * valid until the next call. */
const char *regex_cache_get(RegexCache *cache, Arena *scratch, Str written,
                            const IdMap *far_references, Regex **regex);
void regex_cache_release(RegexCache *cache);
#endif
