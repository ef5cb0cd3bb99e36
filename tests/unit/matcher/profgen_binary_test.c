#include "tests/unit/matcher/profgen_program.h"
#include "tests/unit/unit.h"

static Diag diag;

static Binary *new_program(void)
{
    diag = diag_new(test_arena);
    return program_new(test_arena, &diag);
}

static InstructionId at(const Binary *binary, uint64_t address)
{
    return code_find(&binary->code, address);
}

/* With main and leaf sampled, but not relay. */
static bool load_probes(Binary *binary, Str section)
{
    Counts counts = {0};
    pair_counts_add(test_arena, &counts_table(test_arena, &counts, &(Context){0})->branches,
                    at(binary, 0x1005), at(binary, 0x1030), 1);
    binary->image.probes = section;
    return binary_load_probes(test_arena, binary, &counts, &diag);
}

static Str listed_probes(const Binary *binary)
{
    Buf text = buf_new(test_arena);
    ProbeRun run = probes_between(&binary->probes, 0, binary->code.instructions.len);
    for (size_t i = 0; i < run.len; i++) {
        const Probe *probe = run.items[i];
        buf_printf(&text, "%lx=%.*s:%u.%u ", code_address(&binary->code, probe->instruction),
                   STR_ARG(probe->body->function->name), probe->index, probe->discriminator);
    }
    return buf_str(&text);
}

static void only_the_starts_of_instructions_are_code(void **state)
{
    const Binary *binary = new_program();
    Buf starts = buf_new(test_arena);
    for (uint64_t address = 0xff0; address < 0x1014; address++) {
        if (at(binary, address) != EXTERNAL)
            buf_printf(&starts, "%lx ", code_address(&binary->code, at(binary, address)));
    }
    assert_str(buf_str(&starts), "1000 1001 1004 1005 100a 100b 100d 100e 1010 1012 ");
    assert_int_equal(at(binary, 0x1039), EXTERNAL);
    assert_int_equal(at(binary, UINT64_MAX), EXTERNAL);
}

static void calls_returns_and_direct_jumps_end_a_straight_range(void **state)
{
    const Binary *binary = new_program();
    const struct {
        uint64_t first, last;
        bool straight;
    } ranges[] = {
        {0x1000, 0x1005, true},  {0x1000, 0x100a, false}, {0x100d, 0x1012, true},
        {0x1012, 0x1020, false}, {0x102b, 0x1030, true},  {0x1004, 0x1000, false},
        {0x0900, 0x1000, false},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        assert_int_equal(code_is_straight(&binary->code, at(binary, ranges[i].first),
                                          at(binary, ranges[i].last)),
                         ranges[i].straight);
}

static void prologues_and_epilogues_are_two_instructions(void **state)
{
    const Binary *binary = new_program();
    Buf marked = buf_new(test_arena);
    vec_each (instruction, &binary->code.instructions) {
        if (instruction->in_prologue_or_epilogue)
            buf_printf(&marked, "%lx ", instruction->address);
    }
    assert_str(buf_str(&marked), "1000 1001 1020 1021 1030 1031 1037 1038 ");
}

static void names_lose_the_suffixes_that_profiles_lack(void **state)
{
    assert_str(functions_profile_name(STR("f.__uniq.12.llvm.34")), "f.__uniq.12");
    assert_str(functions_profile_name(STR("f.part.1.llvm.2")), "f");
    assert_str(functions_profile_name(STR("f.llvm.1.x")), "f.llvm.1.x");
    assert_str(functions_profile_name(STR("f.cold")), "f.cold");
    assert_str(functions_source_name(&(Symbol){STR("f.isra.0.cold"), 16, 1, true}), "f");
}

static void only_the_probes_of_sampled_functions_are_kept(void **state)
{
    Binary *binary = new_program();
    assert_true(load_probes(binary, binary->image.probes));
    assert_str(listed_probes(binary),
               "1004=main:1.0 1005=main:2.0 100a=main:3.0 1034=leaf:1.0 1035=inner:1.0 ");
    assert_int_equal(probes_call_at(&binary->probes, at(binary, 0x1005))->index, 2);
    assert_null(probes_call_at(&binary->probes, at(binary, 0x1004)));
}

static void sentinels_absolute_addresses_and_backward_steps_move_the_address(void **state)
{
    Binary *binary = new_program();
    Buf section = buf_new(test_arena);
    program_add_body(&section, "main", STR("\4\0\0\x20"));
    program_add_body(&section, "leaf", STR("\7\xc0\4\x09\x08\0"));
    bytes_add_u64(&section, 0x1005);
    buf_add(&section, STR("\x09" PROGRAM_BLOCK "\x7f"));
    assert_true(load_probes(binary, buf_str(&section)));
    assert_str(listed_probes(binary), "1004=main:9.0 1005=main:8.0 1034=main:7.9 ");
}

static void probes_of_an_undescribed_function_are_left_out_with_a_warning(void **state)
{
    Binary *binary = new_program();
    Buf section = buf_new(test_arena);
    program_add_body(&section, "main", STR("\1\1\1" PROGRAM_BLOCK "\4\2"));
    program_add_body(&section, "unknown", STR("\1\0\1" PROGRAM_BLOCK "\1"));
    assert_true(load_probes(binary, buf_str(&section)));
    assert_str(listed_probes(binary), "1004=main:1.0 ");
    assert_contains(buf_str(&diag.text), "program: warning: probes are left out");
}

static void a_section_cut_inside_a_body_is_refused(void **state)
{
    Str whole = program_probes(test_arena);
    size_t accepted = 0;
    for (size_t length = 1; length < whole.len; length++) {
        if (load_probes(new_program(), str_copy(test_arena, str_head(whole, length))))
            accepted++;
        else
            assert_contains(buf_str(&diag.text), ": it ends early");
    }
    assert_int_equal(accepted, 2); /* After main, and after relay. */
}

static bool loads_inlinees(size_t depth)
{
    Buf section = buf_new(test_arena);
    for (size_t i = 0; i < depth; i++)
        program_add_body(&section, "main", STR("\0\1\2"));
    program_add_body(&section, "main", STR("\0\0"));
    return load_probes(new_program(), buf_str(&section));
}

static void inlining_is_refused_only_past_its_limit(void **state)
{
    assert_true(loads_inlinees(PROBES_MAX_INLINE_DEPTH));
    assert_false(loads_inlinees(PROBES_MAX_INLINE_DEPTH + 1));
    assert_contains(buf_str(&diag.text), "probes are inlined more than 1024 deep");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(only_the_starts_of_instructions_are_code),
        UNIT(calls_returns_and_direct_jumps_end_a_straight_range),
        UNIT(prologues_and_epilogues_are_two_instructions),
        UNIT(names_lose_the_suffixes_that_profiles_lack),
        UNIT(only_the_probes_of_sampled_functions_are_kept),
        UNIT(sentinels_absolute_addresses_and_backward_steps_move_the_address),
        UNIT(probes_of_an_undescribed_function_are_left_out_with_a_warning),
        UNIT(a_section_cut_inside_a_body_is_refused),
        UNIT(inlining_is_refused_only_past_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
