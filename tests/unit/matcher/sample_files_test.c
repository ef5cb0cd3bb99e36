#include "base/bytes.h"
#include "matcher/sample/read.h"
#include "matcher/sample/write.h"
#include "tests/unit/unit.h"

#define PROBES                   \
    "main:100:1\n"               \
    " 1: 40 step:7 exit:1\n"     \
    " 1: vtables _ZTV1A:7 \n"    \
    " 2.3: step:60\n"            \
    "  1: 60\n"                  \
    "  !CFGChecksum: 7\n"        \
    "  !Attributes: 2\n"         \
    " !CFGChecksum: 11\n"        \
    "step:30:30\n"               \
    " 1: 18446744073709551615\n" \
    " !CFGChecksum: 7\n"
#define CONTEXTS "[main:2.1 @ lex]:9:3\n 1: 9\n !Attributes: 1\n[main]:5:1\n 2.1: 5 lex:3\n"

static const SampleReadOptions whole = {.pass = SAMPLE_PASS_LAST};

static SampleFile parsed(Str bytes)
{
    SampleFile file;
    SampleError error;
    if (!sample_parse(test_arena, bytes, whole, &file, &error))
        fail_msg("%.*s", STR_ARG(error.message));
    return file;
}

static Str rewritten(Str bytes, SampleWriteOptions options)
{
    SampleFile file = parsed(bytes);
    return sample_write(test_arena, &file.profile, &options);
}

static Str as_text(Str bytes)
{
    return rewritten(bytes, (SampleWriteOptions){SAMPLE_TEXT});
}

static Str refusal(Str bytes)
{
    SampleFile file;
    SampleError error;
    Diag diag = diag_new(test_arena);
    assert_false(sample_parse(test_arena, bytes, whole, &file, &error));
    sample_error_report(&diag, STR("p"), &error, SAMPLE_WORDS_OF_PROFDATA);
    return buf_str(&diag.text);
}

static void every_layout_of_the_extensible_format_keeps_all(void **state)
{
    for (int flags = 0; flags < 4; flags++) {
        SampleWriteOptions options = {
            .split_layout = flags & 1, .compress = flags & 2, .vtables = true};
        assert_str(as_text(rewritten(STR(PROBES), options)), PROBES);
        assert_str(as_text(rewritten(STR(CONTEXTS), options)), CONTEXTS);
    }
}

static void a_byte_order_mark_and_other_line_ends_change_nothing(void **state)
{
    Str windows = str_replace(test_arena, STR("\xEF\xBB\xBF" PROBES), STR("\n"), STR("\r\n"));
    assert_str(as_text(windows), PROBES);
    assert_str(as_text(str_trim(windows)), PROBES);
}

static void an_md5_record_is_found_by_its_real_name(void **state)
{
    SampleFile file = parsed(rewritten(STR(PROBES), (SampleWriteOptions){.use_md5 = true}));
    assert_int_equal(sample_find_function(&file.profile, sample_name(STR("step")))->total, 30);
    assert_null(sample_find_function(&file.profile, sample_name(STR("exit"))));
}

static void every_truncation_of_a_binary_file_is_refused_with_its_place(void **state)
{
    enum { MAGIC_BYTES = 9 };
    for (int compress = 0; compress < 2; compress++) {
        Str file = rewritten(STR(PROBES), (SampleWriteOptions){.compress = compress});
        for (size_t length = MAGIC_BYTES; length < file.len; length++)
            assert_contains(
                refusal(str_head(file, length)),
                "p: Truncated profile data\nnote: the data ends within the item at byte");
    }
}

static void a_damaged_stream_is_refused(void **state)
{
    Str file = rewritten(STR(PROBES), (SampleWriteOptions){.compress = true});
    ((char *)file.ptr)[file.len - 1] ^= 1;
    assert_contains(refusal(file), "p: Uncompress failure");
    assert_contains(refusal(file), "in FunctionMetadata");
}

static void faults_of_text_name_their_line(void **state)
{
    assert_contains(refusal(STR("a:1:1\n 65536: 1\n")), "p:2: Expected 'NUM[.NUM]");
    assert_contains(refusal(STR("a:1:1\n\n[a]:1:1\n")), "p:3: Found contexts and plain names");
    assert_contains(refusal(STR("a:1:1\n 1: 1 b\0:1\n")), "p:2: Found a NUL byte");
    assert_contains(refusal(STR("a:18446744073709551615:0\na:1:0\n")), "2^64 - 1 at line 2");
    assert_contains(refusal(STR("a:1:1\n 1: \x1b[2J\n")), "found  1: \\x1b[2J");
}

static void faults_that_cannot_be_seen_are_named(void **state)
{
    assert_contains(refusal(STR("# only this\n")), "note: the file has no records");
    assert_contains(refusal(STR("a:1:1 \n")), "note: the first header has white space");
    assert_contains(refusal(STR("a:1:1\n 1: 1 \n")), "note: the line ends in white space");
    assert_contains(refusal(STR("a:1:1\r 1: 1\r")), "note: lines must end in LF or CRLF");
    assert_contains(refusal(STR("\xFF\xFEm\0:\0")), "note: the file is UTF-16");
}

static Str nested(size_t depth)
{
    Buf text = buf_new(test_arena);
    buf_add_c(&text, "f:1:1\n");
    for (size_t level = 1; level <= depth; level++) {
        buf_add_repeated(&text, ' ', level);
        buf_add_c(&text, "1: f:1\n");
    }
    return buf_str(&text);
}

static void inlinees_nest_as_deep_as_the_limit_and_no_deeper(void **state)
{
    Str deepest = nested(SAMPLE_MAX_DEPTH);
    assert_true(str_eq(as_text(rewritten(deepest, (SampleWriteOptions){0})), deepest));
    assert_contains(refusal(nested(SAMPLE_MAX_DEPTH + 1)), "p:4098: More than 4096 inlinees");
}

static void add_words(Buf *out, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes_add_u32(out, words[i]);
}
#define ADD_WORDS(out, ...) \
    add_words((out), (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static void totals_are_derived_for_gcc(void **state)
{
    Buf file = buf_new(test_arena);
    buf_add(&file, STR("adcg*704\0\0\0\0"));
    ADD_WORDS(&file, 0xaa000000, 0, 2, 2);
    buf_add(&file, STR("main\0\0\0\0\1\0\0\0lex\0"));
    ADD_WORDS(&file, 0xac000000, 0, 1, /* head */ 1, 0, /* name, lines, inlinees */ 0, 1, 1);
    ADD_WORDS(&file, 1 << 16 | 2, 1, 10, 0, /* a target */ 7, 1, 0, 4, 0);
    ADD_WORDS(&file, 3 << 16, 1, 1, 0, /* its line */ 1 << 16, 0, 5, 0);
    assert_str(as_text(buf_str(&file)), "main:15:1\n 1.2: 10 lex:4\n 3: lex:5\n  1: 5\n");
    assert_contains(refusal(str_head(buf_str(&file), file.len - 1)), "Truncated profile data");
}

static void lines_add_up_and_come_out_sorted_in_any_order_of_arrival(void **state)
{
    enum { SITES = 2000 };
    uint64_t seed = 1, sums[SITES] = {0};
    Buf shuffled = buf_new(test_arena), sorted = buf_new(test_arena);
    buf_add_c(&shuffled, "f:1:1\n");
    buf_add_c(&sorted, "f:1:1\n");
    for (size_t i = 0; i < 2 * (size_t)SITES; i++) {
        size_t site = unit_random(&seed, SITES);
        sums[site] += i + 1;
        buf_printf(&shuffled, " %zu: %zu\n", site, i + 1);
    }
    for (size_t site = 0; site < SITES; site++)
        if (sums[site] > 0)
            buf_printf(&sorted, " %zu: %zu\n", site, (size_t)sums[site]);
    assert_str(as_text(buf_str(&shuffled)), buf_str(&sorted).ptr);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(every_layout_of_the_extensible_format_keeps_all),
        UNIT(a_byte_order_mark_and_other_line_ends_change_nothing),
        UNIT(an_md5_record_is_found_by_its_real_name),
        UNIT(every_truncation_of_a_binary_file_is_refused_with_its_place),
        UNIT(a_damaged_stream_is_refused),
        UNIT(faults_of_text_name_their_line),
        UNIT(faults_that_cannot_be_seen_are_named),
        UNIT(inlinees_nest_as_deep_as_the_limit_and_no_deeper),
        UNIT(totals_are_derived_for_gcc),
        UNIT(lines_add_up_and_come_out_sorted_in_any_order_of_arrival),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
