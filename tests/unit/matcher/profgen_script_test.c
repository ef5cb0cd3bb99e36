#include "matcher/profgen/mapping.h"
#include "matcher/profgen/script.h"
#include "tests/unit/matcher/profgen_program.h"
#include "tests/unit/unit.h"

#define LOOP " 0x1010/0x1004/P  0x1012/0x1004/P"

static Diag diag;

/* A line of "COUNT: FRAMES | BRANCHES" for each distinct sample, or else the error. */
static Str samples_of(Str script)
{
    diag = diag_new(test_arena);
    const Binary *binary = program_new(test_arena, &diag);
    LineReader lines = program_lines_of(test_arena, script, &diag);
    PerfSamples samples;
    bool valid =
        script_read(test_arena, &lines, binary, &(ScriptOptions){0}, &samples, (Warnings){&diag});
    lines_close(&lines);
    Buf text = buf_new(test_arena);
    for (size_t index = 0; valid && index < samples_len(&samples); index++) {
        PerfSample sample = samples_at(&samples, index);
        buf_printf(&text, "%lu:", sample.count);
        for (size_t i = 0; i < sample.depth; i++)
            buf_printf(&text, " %lx", code_address(&binary->code, sample.frames[i]));
        buf_add_c(&text, " |");
        for (size_t i = 0; i < sample.branch_count; i++)
            buf_printf(&text, " %lx>%lx", code_address(&binary->code, sample.branches[i].from),
                       code_address(&binary->code, sample.branches[i].to));
        buf_add_byte(&text, '\n');
    }
    return buf_str(valid ? &text : &diag.text);
}

static Str repeated(Str before, Str piece, size_t times, Str after)
{
    Buf text = buf_new(test_arena);
    buf_add(&text, before);
    for (size_t i = 0; i < times; i++)
        buf_add(&text, piece);
    buf_add(&text, after);
    return buf_str(&text);
}

static void equal_samples_add_up_without_overflowing(void **state)
{
    assert_str(samples_of(STR(PROGRAM_EVENT "4\n 1004" LOOP "\n 100a" LOOP "\n")),
               "5: | 1010>1004 1012>1004\n");
    assert_str(samples_of(STR(PROGRAM_EVENT "18446744073709551615\n 1004" LOOP "\n 1004" LOOP)),
               "18446744073709551615: | 1010>1004 1012>1004\n");
}

static void frames_become_calls_and_external_ones_fold(void **state)
{
    assert_str(
        samples_of(STR(PROGRAM_EVENT "\t1035\n\t100a\n\t7f00\n\t7f10\n\t100d\n\t7f20\n"
                                     " 0x1026/0x1030/P  0x7f00/0x7f08/P  0x7f00/0x1020/P\n")),
        "1: 1030 1005 1 100b | 1026>1030 1>1020\n");
    assert_str(buf_str(&diag.text), "");
}

static void a_stack_ends_at_an_address_that_follows_no_call(void **state)
{
    assert_str(samples_of(STR(PROGRAM_EVENT "\t1004\n\t100a\n\t1004\n\t100d\n" LOOP "\n")),
               "1: 1004 1005 | 1010>1004 1012>1004\n");
    assert_contains(buf_str(&diag.text), "100.00%(1/1) of truncated stack samples");
}

static void an_address_may_have_leading_zeros_but_not_more_than_64_bits(void **state)
{
    assert_str(samples_of(STR(PROGRAM_EVENT " 1004 0x000000000000000000100A/0x1004/P"
                                            " 0x10000000000001010/0x1004/P\n")),
               "1: | 100a>1004\n");
    assert_contains(buf_str(&diag.text), "Invalid address in LBR record at line 2");
}

static void damaged_lines_cannot_drive_a_terminal(void **state)
{
    samples_of(STR(PROGRAM_EVENT " 1004" LOOP " \x1b[2J\n"));
    assert_contains(buf_str(&diag.text), "/P \\x1b[2J\n");
}

static void lines_are_whole_across_reads(void **state)
{
    assert_str(
        samples_of(repeated(STR(PROGRAM_EVENT), STR("\t1004\r\n" LOOP "\r\n"), 20000, STR(""))),
        "20000: 1004 | 1010>1004 1012>1004\n");
    assert_str(samples_of(repeated(STR(""), STR("# a header\n"), 30000,
                                   STR(PROGRAM_EVENT "\t1004\n" LOOP))),
               "1: 1004 | 1010>1004 1012>1004\n");
}

static void white_space_at_the_end_of_lines_changes_nothing(void **state)
{
    Str clean = STR(PROGRAM_EVENT "4\n\t1004\n\t100a\n" LOOP "\n\n\t1004\n" LOOP "\n");
    const Str line_ends[] = {STR("\n"), STR("  \n"), STR("\t\n"), STR(" \r\n")};
    for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
        assert_str(samples_of(str_replace(test_arena, clean, STR("\n"), line_ends[i])),
                   "4: 1004 1005 | 1010>1004 1012>1004\n1: 1004 | 1010>1004 1012>1004\n");
        assert_str(buf_str(&diag.text), "");
    }
}

static Str with_frames(size_t count)
{
    return samples_of(repeated(STR(PROGRAM_EVENT), STR("\t100a\n"), count, STR(LOOP)));
}

static Str with_branches(size_t count)
{
    return samples_of(
        repeated(STR(PROGRAM_EVENT " 1004"), STR(" 0x1010/0x1004/P"), count, STR("")));
}

static void a_sample_is_refused_only_past_its_limits(void **state)
{
    assert_contains(with_frames(SAMPLE_MAX_FRAMES), "1: 1004 1005 ");
    assert_str(with_frames(SAMPLE_MAX_FRAMES + 1),
               "script:4098: error: a sample has more than 4096 stack frames\n");
    assert_contains(with_branches(SAMPLE_MAX_BRANCHES), "1: | 1010>1004 ");
    assert_str(with_branches(SAMPLE_MAX_BRANCHES + 1),
               "script:2: error: a sample has more than 1024 branch records\n");
}

static void an_event_keeps_the_spaces_of_its_path(void **state)
{
    MmapEvent event;
    assert_true(mmap_parse(
        STR("app 9 PERF_RECORD_MMAP2 -1/0: [0x5000(0x10) @ 0 <ab12>]: r-xp /my tools/a]: b"),
        &event));
    assert_true(event.pid == -1 && event.address == 0x5000 && event.file_offset == 0);
    assert_str(event.build_id, "ab12");
    assert_str(event.path, "/my tools/a]: b");
    assert_false(mmap_parse(STR("PERF_RECORD_MMAP2 7/7: [0x5000(0x10) @ 0x1000"), &event));
}

static void later_parts_of_a_binary_must_keep_their_distance(void **state)
{
    Image image = {.path = STR("/build/program")};
    vec_push(test_arena, &image.segments, (Segment){0x1000, 0x1000, 0x2000});
    vec_push(test_arena, &image.segments, (Segment){0x9000, 0x4000, 0x1000});
    const struct {
        uint64_t address, file_offset;
        MappingFault fault;
    } events[] = {
        {0x51000, 0x1000, MAPPING_OK},          {0x52000, 0x2000, MAPPING_OK},
        {0x59000, 0x4000, MAPPING_OK},          {0x54000, 0x4000, MAPPING_SEGMENTS_MOVED},
        {0x53000, 0x2000, MAPPING_PARTS_MOVED}, {0x50000, 0, MAPPING_BEFORE_CODE},
    };
    Mapping mapping = mapping_new(test_arena, &image, (MappingOptions){0});
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        MmapEvent event = {7,    events[i].address,        0x1000, events[i].file_offset,
                           true, .path = STR("/x/program")};
        assert_int_equal(mapping_apply(&mapping, &event), events[i].fault);
        assert_int_equal(mapping_translate(&image, mapping.base, 0x51004), 0x1004);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(equal_samples_add_up_without_overflowing),
        UNIT(frames_become_calls_and_external_ones_fold),
        UNIT(a_stack_ends_at_an_address_that_follows_no_call),
        UNIT(an_address_may_have_leading_zeros_but_not_more_than_64_bits),
        UNIT(damaged_lines_cannot_drive_a_terminal),
        UNIT(lines_are_whole_across_reads),
        UNIT(white_space_at_the_end_of_lines_changes_nothing),
        UNIT(a_sample_is_refused_only_past_its_limits),
        UNIT(an_event_keeps_the_spaces_of_its_path),
        UNIT(later_parts_of_a_binary_must_keep_their_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
