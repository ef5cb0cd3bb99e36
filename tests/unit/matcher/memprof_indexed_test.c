#include "matcher/memprof/read.h"
#include "tests/unit/unit.h"

static Diag diag;

/* Frames come from a small pool, so that stacks share their outer parts. */
static MemprofStack random_stack(uint64_t *seed, size_t least)
{
    size_t length = least + unit_random(seed, 6);
    MemprofFrame *frames = NEW_ARRAY(test_arena, MemprofFrame, length);
    for (size_t i = 0; i < length; i++)
        frames[i] = (MemprofFrame){unit_random(seed, 2), 1, 0, unit_random(seed, 5) == 0};
    return (MemprofStack){frames, length};
}

static MemprofRecord *add_record(MemprofProfile *profile, uint64_t guid)
{
    MemprofRecord *record = NEW(test_arena, MemprofRecord);
    record->guid = guid;
    return idmap_insert(test_arena, &profile->records, guid, NULL)->value = record;
}

static void add_context(MemprofRecord *record, MemprofStack stack, uint64_t bytes)
{
    uint64_t *values = NEW_ARRAY(test_arena, uint64_t, MEMPROF_TAG_END);
    values[MEMPROF_TOTAL_SIZE] = bytes;
    vec_push(test_arena, &record->contexts, (MemprofContext){stack, values});
}

static MemprofProfile random_profile(uint64_t *seed, uint32_t version, size_t records)
{
    MemprofProfile profile = {.schema = MEMPROF_MATCHING_SCHEMA, .version = version};
    while (profile.records.len < records) {
        MemprofRecord *record = add_record(&profile, unit_random(seed, UINT64_MAX));
        for (uint64_t n = unit_random(seed, 4); n > 0; n--)
            add_context(record, random_stack(seed, 1), unit_random(seed, UINT64_MAX));
        for (uint64_t n = unit_random(seed, 4); n > 0; n--)
            vec_push(test_arena, &record->call_sites, (MemprofCallSite){random_stack(seed, 0)});
    }
    return profile;
}

static Source written(const MemprofProfile *profile)
{
    Buf file = buf_new(test_arena);
    diag = diag_new(test_arena);
    assert_true(memprof_indexed_write(profile, &file, &diag));
    return (Source){STR("profile"), buf_str(&file)};
}

static bool reads(Source source)
{
    diag = diag_new(test_arena);
    return memprof_read(test_arena, &source, &(MemprofProfile){0}, &(MemprofIndex *){NULL}, &diag);
}

static void assert_same_stack(MemprofStack a, MemprofStack b)
{
    assert_int_equal(memprof_stack_compare(a, b), 0);
    for (size_t i = 0; i < a.len; i++)
        assert_int_equal(a.items[i].is_inline, b.items[i].is_inline);
}

static void assert_finds(MemprofIndex *index, const MemprofRecord *wanted)
{
    const MemprofRecord *found;
    assert_true(memprof_index_find(test_arena, index, wanted->guid, &found));
    assert_int_equal(found->contexts.len, wanted->contexts.len);
    assert_int_equal(found->call_sites.len, wanted->call_sites.len);
    for (size_t i = 0; i < wanted->contexts.len; i++) {
        assert_same_stack(found->contexts.items[i].stack, wanted->contexts.items[i].stack);
        assert_int_equal(memprof_bytes(&found->contexts.items[i]),
                         memprof_bytes(&wanted->contexts.items[i]));
    }
    for (size_t i = 0; i < wanted->call_sites.len; i++)
        assert_same_stack(found->call_sites.items[i].stack, wanted->call_sites.items[i].stack);
    assert_true(memprof_index_find(test_arena, index, wanted->guid + 1, &found));
    assert_null(found);
}

static void every_record_is_found_again_in_every_version(void **state)
{
    uint64_t seed = 1;
    for (size_t records = 0; records < 150; records++) {
        MemprofProfile profile =
            random_profile(&seed, MEMPROF_OLDEST_VERSION + records % 3, records);
        Source source = written(&profile);
        MemprofIndex *index = memprof_index_open(test_arena, &source, &diag);
        vec_each (entry, &profile.records)
            assert_finds(index, entry->value);
    }
}

/* The last two words of a file are the sizes of sections that MemProf does not use. */
static void a_file_that_is_cut_anywhere_is_refused(void **state)
{
    uint64_t seed = 2;
    for (uint32_t version = MEMPROF_OLDEST_VERSION; version <= MEMPROF_NEWEST_VERSION; version++) {
        MemprofProfile profile = random_profile(&seed, version, 3);
        vec_push(test_arena, &profile.data.cold_symbols, STR("unused"));
        Source whole = written(&profile);
        assert_true(reads(whole));
        for (size_t length = 0; length < whole.text.len - 2 * sizeof(uint64_t); length++) {
            assert_false(reads((Source){whole.name, str_head(whole.text, length)}));
            assert_contains(buf_str(&diag.text), "error: profile: ");
        }
    }
}

/* Each stack is one frame shorter than the last, and takes two words in the file. */
static bool reads_nested_stacks(size_t longest, size_t count)
{
    MemprofProfile profile = {.version = MEMPROF_DEFAULT_VERSION};
    MemprofRecord *record = add_record(&profile, 1);
    MemprofStack stack = {NEW_ARRAY(test_arena, MemprofFrame, longest), longest};
    for (size_t i = 0; i < count; i++)
        add_context(record, memprof_stack_skip(stack, i), 0);
    return reads(written(&profile));
}

static void stacks_are_refused_only_past_their_limits(void **state)
{
    assert_true(reads_nested_stacks(MEMPROF_MAX_FRAMES, 10));
    assert_false(reads_nested_stacks(MEMPROF_MAX_FRAMES + 1, 1));
    assert_contains(buf_str(&diag.text), "a stack has more than 10000 frames");
    assert_false(reads_nested_stacks(MEMPROF_MAX_FRAMES, 300));
    assert_contains(buf_str(&diag.text), "too many frames for a file of this size");
}

static void raw_profiles_are_told_how_to_become_indexed(void **state)
{
    assert_false(reads((Source){STR("raw"), STR("\x81rforpm\xff\4\0\0\0")}));
    assert_contains(buf_str(&diag.text), "--profiled-binary");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(every_record_is_found_again_in_every_version),
        UNIT(a_file_that_is_cut_anywhere_is_refused),
        UNIT(stacks_are_refused_only_past_their_limits),
        UNIT(raw_profiles_are_told_how_to_become_indexed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
