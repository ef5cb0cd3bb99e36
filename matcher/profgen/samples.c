#include "matcher/profgen/samples.h"

#include "matcher/sample/profile.h"

static Str pack(Buf *key, const PerfSample *sample)
{
    uint32_t depth = (uint32_t)sample->depth;
    key->len = 0;
    buf_add(key, (Str){(const char *)&depth, sizeof depth});
    buf_add(key, (Str){(const char *)sample->frames, depth * sizeof(InstructionId)});
    buf_add(key, (Str){(const char *)sample->branches, sample->branch_count * sizeof(Branch)});
    return buf_str(key);
}

void samples_add(Arena *arena, PerfSamples *samples, const PerfSample *sample)
{
    samples->key.arena = arena;
    bool added;
    StrEntry *entry = strmap_insert(arena, &samples->counts, pack(&samples->key, sample), &added);
    if (added)
        entry->key = str_copy(arena, entry->key);
    saturate_add(&entry->number, sample->count);
}

PerfSample samples_at(const PerfSamples *samples, size_t index)
{
    const StrEntry *entry = &samples->counts.items[index];
    const uint32_t *words = (const uint32_t *)entry->key.ptr;
    size_t depth = words[0], branch_bytes = entry->key.len - (1 + depth) * sizeof(uint32_t);
    return (PerfSample){.frames = words + 1,
                        .depth = depth,
                        .branches = (const Branch *)(words + 1 + depth),
                        .branch_count = branch_bytes / sizeof(Branch),
                        .count = entry->number};
}
