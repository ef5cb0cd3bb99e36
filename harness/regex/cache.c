#include "harness/regex/cache.h"

#include "base/buf.h"
#include "harness/regex/syntax.h"

/* An expression weighs as much as it has bytes and states. */
enum { MOST_WEIGHT = 4 << 10 };

static void forget_all(RegexCache *cache)
{
    vec_each (entry, &cache->regexes)
        regex_release(entry->value);
    arena_reset(&cache->arena);
    cache->regexes = (StrMap){0};
    cache->weight = 0;
}

void regex_cache_release(RegexCache *cache)
{
    forget_all(cache);
    arena_free(&cache->arena);
}

/* The text's length comes first, so that no text can pass for another's references. */
static Str key_of(Arena *arena, Str written, const IdMap *far_references)
{
    Buf key = buf_new(arena);
    buf_add(&key, (Str){(const char *)&written.len, sizeof written.len});
    buf_add(&key, written);
    buf_add(&key,
            (Str){(const char *)far_references->items, far_references->len * sizeof(IdEntry)});
    return buf_str(&key);
}

static const char *compile(RegexCache *cache, Str key, Str written, const IdMap *far_references,
                           Regex **regex)
{
    if (cache->weight > MOST_WEIGHT)
        forget_all(cache);
    cache->weight += written.len;
    RegexTree tree;
    const char *error =
        regex_parse(&cache->arena, written, cache->ignore_case, far_references, &tree);
    if (error)
        return error;
    *regex = regex_new(&tree);
    cache->weight += regex_state_count(*regex);
    strmap_insert(&cache->arena, &cache->regexes, str_copy(&cache->arena, key), NULL)->value =
        *regex;
    return NULL;
}

const char *regex_cache_get(RegexCache *cache, Arena *scratch, Str written,
                            const IdMap *far_references, Regex **regex)
{
    Str key = key_of(scratch, written, far_references);
    *regex = strmap_get(&cache->regexes, key);
    return *regex ? NULL : compile(cache, key, written, far_references, regex);
}
