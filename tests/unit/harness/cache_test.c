#include "tests/unit/unit.h"

#include "base/path.h"
#include "harness/cache/entry.h"
#include "harness/cache/path_state_cache.h"
#include "harness/cache/use.h"

#include <unistd.h>

static Pass sample_pass(uint64_t number)
{
    Pass pass = {.microseconds = number, .was_warm = number % 2};
    vec_push(test_arena, &pass.key, (KeyPart){STR("$PATH"), {number, 2}});
    vec_push(test_arena, &pass.facts, (Fact){STR("/a\n\xff"), FACT_LISTING, {3, number}});
    return pass;
}

static void an_entry_keeps_its_newest_passes(void **state)
{
    StrList passes = {0};
    for (uint64_t number = 0; number < 10; number++) {
        Pass pass = sample_pass(number);
        assert_true(entry_split(test_arena, entry_encode(test_arena, &pass, passes), &passes));
    }
    assert_int_equal(passes.len, ENTRY_MAX_PASSES);
    for (size_t i = 0; i < passes.len; i++) {
        Pass pass, wanted = sample_pass(9 - i);
        assert_true(entry_decode_pass(test_arena, passes.items[i], &pass));
        assert_int_equal(pass.microseconds, wanted.microseconds);
        assert_int_equal(pass.was_warm, wanted.was_warm);
        assert_str(key_difference(test_arena, pass.key, wanted.key), "");
        assert_int_equal(pass.facts.len, 1);
        assert_str(pass.facts.items[0].path, "/a\n\xff");
        assert_int_equal(pass.facts.items[0].kind, FACT_LISTING);
        assert_true(digest_eq(pass.facts.items[0].digest, wanted.facts.items[0].digest));
    }
}

static void any_damage_to_an_entry_is_noticed(void **state)
{
    Pass pass = sample_pass(1);
    Str whole = entry_encode(test_arena, &pass, (StrList){0});
    StrList passes;
    for (size_t i = 0; i < whole.len; i++) {
        Str flipped = str_copy(test_arena, whole);
        ((char *)flipped.ptr)[i] ^= 1 << i % 8;
        assert_false(entry_split(test_arena, flipped, &passes));
        assert_false(entry_split(test_arena, str_head(whole, i), &passes));
        assert_int_equal(passes.len, 0);
    }
}

static Key key_of_names(const char *names)
{
    Key key = {0};
    for (Str rest = str_from(names); rest.len > 0;)
        vec_push(test_arena, &key, (KeyPart){str_take_until(&rest, ' ')});
    return key;
}

static void keys_differ_in_any_part_and_in_order(void **state)
{
    static const char *const rows[][3] = {
        {"$A $B", "$A $B", ""},
        {"$A", "$A $B", "$B is now set"},
        {"$A $B", "$B", "$A is no longer set"},
        {"$A $B", "$B $A", "the environment changed"},
        {"$A", "$A $A", "the environment changed"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_str(key_difference(test_arena, key_of_names(rows[i][0]), key_of_names(rows[i][1])),
                   rows[i][2]);
}

static void only_a_tests_own_names_are_scratch(void **state)
{
    ScratchPaths scratch_paths = {STR("/t"),        STR("/t/tmp"),   STR("/t"),
                                  STR("/s/Output"), STR("a.ll.tmp"), .clears_shared = true};
    scratch_paths_claim(&scratch_paths, test_arena, STR("/t/tmp/mine"));
    static const struct {
        const char *path;
        Place place;
    } rows[] = {
        {"/s/Output", PLACE_OUTSIDE},
        {"/s/Outputs/a.ll.tmp", PLACE_OUTSIDE},
        {"/s/Output/a.ll.tmp.dir/x", PLACE_OWN},
        {"/s/Output/b.ll.tmp", PLACE_FREE_KEPT},
        {"/s/Output/plain", PLACE_FREE_CLEARED},
        {"/t/bin/not", PLACE_RELITS},
        {"/t/tmp/mine/x", PLACE_OWN},
        {"/t/tmp/mines", PLACE_FREE_CLEARED},
        {"/tt", PLACE_OUTSIDE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(scratch_paths_place(&scratch_paths, str_from(rows[i].path)),
                         rows[i].place);
}

static Digest digest_of_file(Str path, Str bytes)
{
    Hasher hasher = HASHER_INITIALIZER;
    assert_int_equal(file_replace(path, bytes), 0);
    PathState seen = fact_observe(&hasher, FACT_CONTENTS, path.ptr);
    assert_int_equal(seen.error, 0);
    hasher_clear(&hasher);
    return seen.digest;
}

static void every_part_of_a_large_file_counts(void **state)
{
    enum { SIZE = (4 << 20) + 1 };
    static const size_t places[] = {0, 65535, 65536, (2 << 20) - 1, 2 << 20, SIZE - 1};
    Str path = path_join(test_arena, unit_scratch_folder(), STR("large"));
    char *bytes = NEW_ARRAY(test_arena, char, SIZE);
    Digest zeros = digest_of_file(path, (Str){bytes, SIZE});
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        bytes[places[i]] = 1;
        assert_false(digest_eq(digest_of_file(path, (Str){bytes, SIZE}), zeros));
        bytes[places[i]] = 0;
    }
    assert_false(digest_eq(digest_of_file(path, (Str){bytes, SIZE - 1}), zeros));
    assert_true(digest_eq(digest_of_file(path, (Str){bytes, SIZE}), zeros));
}

/* Relative, and it never climbs above its start. */
static Str random_path(uint64_t *seed, uint64_t depth)
{
    static const char *const names[] = {"a", "b", "a", "b", "a/../b", "./a", "b/"};
    Buf path = buf_new(test_arena);
    for (uint64_t left = 1 + unit_random(seed, depth); left > 0; left--)
        buf_printf(&path, left > 1 ? "%s/" : "%s", names[unit_random(seed, COUNT_OF(names))]);
    return buf_str(&path);
}

static void change_tree(uint64_t *seed, Str root)
{
    static const char *const places[] = {"a", "b", "a/a", "a/b", "b/a", "b/b", "a/a/a", "b/a/b"};
    Str path = path_join(test_arena, root, str_from(places[unit_random(seed, COUNT_OF(places))]));
    Str target = random_path(seed, 2);
    if (!str_eq(path_real(test_arena, path_folder(path)), path_folder(path)))
        return;
    file_remove_tree(path);
    uint64_t kind = unit_random(seed, 8);
    if (kind < 3)
        mkdir(path.ptr, 0777);
    else if (kind < 5)
        file_replace(path, target);
    else if (kind < 7)
        (void)!symlink(kind == 5 ? target.ptr : path_join(test_arena, root, target).ptr, path.ptr);
}

static Str what_the_kernel_gives(Str path)
{
    Str text = {0};
    int error = file_read(test_arena, path, &text);
    return str_format(test_arena, "%d %.*s", error, STR_ARG(text));
}

static void while_its_facts_hold_a_path_reads_the_same(void **state)
{
    Str root = path_real(test_arena, unit_scratch_folder());
    uint64_t seed = 1;
    size_t held = 0, differed = 0;
    for (int round = 0; round < 3000; round++) {
        PathStateCache path_states = PATH_STATE_CACHE_INITIALIZER;
        Recording recording = {.hasher = &path_states.hasher};
        Str path = path_join(test_arena, root, random_path(&seed, 3));
        use_by_builtin(&recording, FS_READ, path);
        assert_str(recording.obstacle, "");
        Str before = what_the_kernel_gives(path);
        change_tree(&seed, root);
        Digest now;
        bool holds = !path_state_cache_find_broken(&path_states,
                                                   recording_facts(test_arena, &recording), &now);
        bool is_same = str_eq(what_the_kernel_gives(path), before);
        assert_true(is_same || !holds);
        held += holds;
        differed += !is_same;
        recording_free(&recording);
        path_state_cache_clear(&path_states);
    }
    assert_true(held > 1000 && differed > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(an_entry_keeps_its_newest_passes),
        UNIT(any_damage_to_an_entry_is_noticed),
        UNIT(keys_differ_in_any_part_and_in_order),
        UNIT(only_a_tests_own_names_are_scratch),
        UNIT(every_part_of_a_large_file_counts),
        UNIT(while_its_facts_hold_a_path_reads_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
