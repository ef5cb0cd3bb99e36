#include "base/file.h"
#include "harness/shell/capture.h"
#include "harness/shell/spool.h"
#include "tests/unit/unit.h"

static Str random_text(uint64_t *seed, size_t length)
{
    char *text = arena_alloc_raw(test_arena, length);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)('a' + unit_random(seed, 26));
    return (Str){text, length};
}

static Str take_piece(uint64_t *seed, Str *text, size_t most)
{
    Str piece = str_head(*text, unit_random(seed, most));
    *text = str_skip(*text, piece.len);
    return piece;
}

static void a_capture_keeps_both_ends_however_it_is_fed(void **state)
{
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        Str text = random_text(&seed, unit_random(&seed, 200));
        size_t limit = 1 + unit_random(&seed, 60), shown = 1 + unit_random(&seed, limit);
        Capture capture = capture_new(test_arena, limit);
        for (Str rest = text; rest.len > 0;)
            capture_add(&capture, take_piece(&seed, &rest, 40));
        Str wanted = text.len <= shown
                         ? str_copy(test_arena, text)
                         : str_format(test_arena, "%.*s\n[relit: left out %zu bytes]\n%.*s",
                                      STR_ARG(str_head(text, shown - shown / 2)), text.len - shown,
                                      STR_ARG(str_tail(text, shown / 2)));
        assert_str(capture_text(test_arena, &capture, shown), wanted.ptr);
    }
}

static void a_spool_keeps_its_order_through_a_file_with_no_name(void **state)
{
    uint64_t seed = 2;
    Str text = random_text(&seed, 20 << 20), folder = unit_scratch_folder(), taken;
    Spool spool = spool_new(test_arena, folder);
    Buf read = buf_new(test_arena);
    bool has_spilled = false;
    for (Str rest = text; rest.len > 0;) {
        assert_int_equal(spool_add(&spool, take_piece(&seed, &rest, 1 << 20)), 0);
        has_spilled |= spool.fd >= 0;
        if (has_spilled || read.len == 0) {
            assert_int_equal(spool_take(&spool, &taken), 0);
            buf_add(&read, taken);
        }
    }
    FolderEntries entries;
    assert_int_equal(file_list(test_arena, folder, &entries), 0);
    assert_true(has_spilled && entries.len == 0);
    assert_int_equal(spool_take_all(&spool, test_arena, &taken), 0);
    buf_add(&read, taken);
    assert_true(str_eq(buf_str(&read), text));
    assert_int_equal(spool_size(&spool), 0);
    spool_close(&spool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_capture_keeps_both_ends_however_it_is_fed),
        UNIT(a_spool_keeps_its_order_through_a_file_with_no_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
