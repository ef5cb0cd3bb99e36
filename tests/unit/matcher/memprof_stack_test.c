#include "matcher/ir/guid.h"
#include "matcher/memprof/blake3.h"
#include "matcher/memprof/stack.h"
#include "tests/unit/unit.h"

/* The digests are b3sum's, of bytes that count from 0 to 250 over and over. */
static void blake3_agrees_with_b3sum_across_blocks_and_chunks(void **state)
{
    static const struct {
        size_t length;
        uint64_t digest;
    } vectors[] = {
        {0, 0xa6a1f9f5b94913af},      {1, 0xf1611bf1dfde3a2d},    {16, 0x30a817559692a4a6},
        {64, 0xd45c4aea4171ed4e},     {65, 0x6ddf70bea05f1ede},   {1023, 0xb93edaee70891010},
        {1024, 0x06a495f039472142},   {1025, 0xb327eb47ae7802d0}, {2048, 0x2ad27c8c02b676e7},
        {2049, 0x825f7a0df4724d5f},   {3072, 0x03be2336ffb08cb9}, {5000, 0xf13dde7020d978ee},
        {160000, 0xa1487e01c60e3ad8},
    };
    Buf input = buf_new(test_arena);
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        while (input.len < vectors[i].length)
            buf_add_byte(&input, (char)(input.len % 251));
        assert_int_equal(blake3_u64(buf_str(&input)), vectors[i].digest);
    }
}

static void ids_are_those_that_llvm_prints(void **state)
{
    MemprofFrame frames[] = {{guid_of(STR("_Z2f3v")), 0, 47},
                             {guid_of(STR("_ZL2f2v")), 0, 28, .is_inline = true},
                             {guid_of(STR("_ZL2f1v")), 0, 54},
                             {guid_of(STR("main")), 1, 3}};
    assert_int_equal(frames[0].function, 2771528421763978342U);
    assert_int_equal(memprof_frame_id(&frames[1]), 4745611964195289084U);
    assert_int_equal(memprof_stack_id((MemprofStack){frames, 4}), 3894143216621363392U);
}

static void stacks_sort_by_frames_with_a_prefix_first(void **state)
{
    MemprofFrame frames[] = {{1, 2, 3}, {1, 2, 4}, {1, 2, 3, .is_inline = true}, {1, 3, 0}};
    assert_int_equal(
        memprof_stack_compare((MemprofStack){frames, 1}, (MemprofStack){frames + 2, 1}), 0);
    assert_true(memprof_stack_compare((MemprofStack){frames, 1}, (MemprofStack){frames, 2}) < 0);
    assert_true(memprof_stack_compare((MemprofStack){frames + 2, 2}, (MemprofStack){frames, 3}) >
                0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(blake3_agrees_with_b3sum_across_blocks_and_chunks),
        UNIT(ids_are_those_that_llvm_prints),
        UNIT(stacks_sort_by_frames_with_a_prefix_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
