/* The test's own program serves as the input. */
#include "base/file.h"
#include "harness/affected/history.h"
#include "harness/binary/compare.h"
#include "harness/binary/decoder.h"
#include "tests/unit/unit.h"

static Libraries libraries;

static Str read_own_program(void)
{
    Str file;
    assert_str(libraries_load(test_arena, &libraries), "");
    assert_int_equal(file_read(test_arena, STR("/proc/self/exe"), &file), 0);
    return file;
}

static CodeMap map_of(Str file)
{
    CodeMap map;
    assert_null(code_map_build(test_arena, &libraries, file, &map));
    return map;
}

static uint32_t find_part(const CodeMap *map, const char *name)
{
    uint32_t index = 0;
    while (index < map->header.part_count && !str_is(code_map_name(map, index), name))
        index++;
    assert_true(index < map->header.part_count);
    return index;
}

/* Random bytes hold every odd prefix and addressing form, and each is soon met again. */
static void remembered_lengths_are_those_of_zydis(void **state)
{
    read_own_program();
    Decoder decoder = decoder_new(test_arena, &libraries);
    ZydisDecoder zydis;
    libraries.init_decoder(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    uint64_t seed = 1;
    for (int round = 0; round < 100000; round++) {
        char code[ZYDIS_MAX_INSTRUCTION_LENGTH];
        for (size_t i = 0; i < sizeof code; i++)
            code[i] = (char)unit_random(&seed, 256);
        ZydisDecodedInstruction full;
        ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
        if (!ZYAN_SUCCESS(libraries.decode(&zydis, code, sizeof code, &full, operands)))
            continue;
        PlacedInstruction found[sizeof code];
        Sweep sweep = {{code, full.length}, found};
        decoder_sweep(&decoder, &sweep, 1);
        assert_int_equal(sweep.last.length, full.length);
        assert_int_equal(decoder_read(&decoder, (Str){code, sizeof code}).length, full.length);
        assert_int_equal(decoder_read(&decoder, (Str){code, full.length - 1u}).length, 0);
        if (full.raw.disp.size >= 32 && sweep.last.flow != FLOW_PADDING)
            assert_int_equal(sweep.last.place_at, full.raw.disp.offset);
    }
}

static void a_file_gives_one_map_and_equals_itself(void **state)
{
    Str file = read_own_program();
    CodeMap first = map_of(file), second = map_of(file);
    assert_true(str_eq(first.bytes, second.bytes));
    assert_true(first.parts[find_part(&first, "compare_maps")].is_probed);
    Comparison comparison = compare_maps(test_arena, &first, &second);
    assert_int_equal(comparison.spread, SPREAD_NONE);
    assert_int_equal(comparison.exports.len, 0);
    for (size_t i = 0; i < first.header.part_count; i++)
        assert_int_equal(comparison.causes[i], NO_PART);
}

static void a_history_dates_each_change(void **state)
{
    CodeMap old = map_of(read_own_program());
    CodeMap now = code_map_view(str_copy(test_arena, old.bytes));
    uint32_t part = find_part(&now, "compare_maps"), id = 0;
    ((Part *)now.parts)[part].hash++;
    for (uint32_t i = 0; i < part; i++)
        id += old.parts[i].is_probed;
    History first = history_begin(test_arena, (Digest){1}, &old, (Str){0});
    History second = history_advance(test_arena, &first, &old, (Digest){2}, &now);
    History third = history_advance(test_arena, &second, &now, (Digest){3}, &now);
    Str bytes = history_encode(test_arena, &third);
    assert_true(history_decode(bytes, &third));
    uint32_t generation, other = id + 1;
    assert_true(history_find_generation(&third, first.versions.items[0], &generation));
    assert_str(history_find_change(test_arena, &third, generation, (FunctionIds){&id, 1}),
               "it executes `compare_maps`, which changed");
    assert_str(history_find_change(test_arena, &third, generation, (FunctionIds){&other, 1}), "");
    assert_str(history_find_change(test_arena, &third, generation + 1, (FunctionIds){&id, 1}), "");
    History rival = history_advance(test_arena, &first, &old, (Digest){3}, &now);
    assert_false(history_find_generation(&third, *vec_last(&rival.versions), &generation));
    assert_false(history_decode(str_head(bytes, bytes.len - 1), &third));
}

static void a_damaged_file_is_mapped_or_refused(void **state)
{
    Str whole;
    read_own_program();
    assert_int_equal(file_read(test_arena, STR("/bin/true"), &whole), 0);
    CodeMap sound = map_of(whole), map;
    uint64_t seed = 2;
    size_t refused = 0, rounds = 200;
    for (size_t round = 0; round < rounds; round++) {
        Arena arena = {0};
        char *bytes = (char *)str_copy(&arena, whole).ptr;
        /* Its tables are near the two ends. */
        for (int i = 0; i < 4; i++) {
            size_t at = unit_random(&seed, round % 3 ? 2048 : whole.len);
            bytes[round % 2 ? at : whole.len - 1 - at] = (char)unit_random(&seed, 256);
        }
        if (code_map_build(&arena, &libraries, (Str){bytes, whole.len}, &map))
            refused++;
        else
            compare_maps(&arena, &sound, &map);
        arena_free(&arena);
    }
    assert_in_range(refused, 1, rounds - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(remembered_lengths_are_those_of_zydis),
        UNIT(a_file_gives_one_map_and_equals_itself),
        UNIT(a_history_dates_each_change),
        UNIT(a_damaged_file_is_mapped_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
