/* Properties of the sample audit, on random programs whose every line is sampled. */
#include "matcher/audit/sample_audit.h"
#include "matcher/ir/reader.h"
#include "tests/unit/unit.h"

enum { FUNCTIONS = 4, LINES = 6, PLAIN = FUNCTIONS };

/* Each line calls the function of that number, or is PLAIN. */
typedef struct {
    unsigned lines[FUNCTIONS][LINES];
} TestProgram;

static TestProgram random_program(uint64_t *seed)
{
    TestProgram program;
    for (size_t function = 0; function < FUNCTIONS; function++)
        for (size_t line = 0; line < LINES; line++)
            program.lines[function][line] = unit_random(seed, FUNCTIONS + 1);
    return program;
}

/* The first function has `gap` lines without code at its start. */
static IrModule module_of(const TestProgram *program, unsigned gap)
{
    Buf text = buf_new(test_arena);
    for (unsigned function = 0; function < FUNCTIONS; function++, gap = 0) {
        buf_printf(&text, "define void @f%u() !dbg !%u {\n", function, function);
        for (unsigned line = 0; line < LINES; line++) {
            if (program->lines[function][line] == PLAIN)
                buf_add_c(&text, "  fence seq_cst");
            else
                buf_printf(&text, "  call void @f%u()", program->lines[function][line]);
            buf_printf(&text, ", !dbg !DILocation(line: %u, scope: !%u)\n", line + gap + 2,
                       function);
        }
        buf_printf(&text, "  ret void\n}\n!%u = !DISubprogram(name: \"f%u\", line: 1)\n", function,
                   function);
    }
    buf_add_c(&text, "!llvm.module.flags = !{!9}\n!9 = !{i32 2, !\"Debug Info Version\", i32 3}\n");
    IrModule module;
    Diag diag = diag_new(test_arena);
    assert_true(ir_module_parse(test_arena, &(Source){STR("a.ll"), buf_str(&text)},
                                IR_READ_INSTRUCTIONS, &module, &diag));
    return module;
}

/* One sample on each line. Some callees are inlined, and `total` counts their lines too. */
static void add_lines(uint64_t *seed, const TestProgram *program, unsigned function, int depth,
                      Buf *text, uint64_t *total)
{
    for (unsigned line = 0; line < LINES; line++) {
        unsigned callee = program->lines[function][line];
        buf_printf(text, "%*s%u: ", depth, "", line + 1);
        if (callee != PLAIN && depth < 3 && unit_random(seed, 3) == 0) {
            buf_printf(text, "f%u:1\n", callee);
            add_lines(seed, program, callee, depth + 1, text, total);
            continue;
        }
        buf_printf(text, callee == PLAIN ? "1\n" : "1 f%u:1\n", callee);
        ++*total;
    }
}

static SampleFile profile_of(uint64_t *seed, const TestProgram *program, uint64_t *total)
{
    Buf text = buf_new(test_arena);
    *total = 0;
    for (unsigned function = 0; function < FUNCTIONS; function++) {
        buf_printf(&text, "f%u:1:1\n", function);
        add_lines(seed, program, function, 1, &text, total);
    }
    SampleFile file;
    assert_true(
        sample_parse(test_arena, buf_str(&text), (SampleReadOptions){0}, &file, &(SampleError){0}));
    return file;
}

static Findings findings_of(const SampleFile *file, const IrModule *module)
{
    AuditSettings settings = {.at_matching_point = true, .keeps_lines = true};
    SampleAudit *audit =
        sample_audit_new(test_arena, file, sample_thresholds_default(), settings, module, 1);
    sample_audit_find_renames(test_arena, audit, 0);
    sample_audit_join_renames(audit);
    sample_audit_fit(test_arena, audit, 0);
    return sample_audit_conclude(audit);
}

static void an_unedited_program_is_fresh_and_applied(void **state)
{
    uint64_t seed = 1, total;
    for (int run = 0; run < 100; run++) {
        TestProgram program = random_program(&seed);
        SampleFile file = profile_of(&seed, &program, &total);
        IrModule module = module_of(&program, 0);
        Findings findings = findings_of(&file, &module);
        assert_int_equal(counts_fresh(findings.counts), total);
        assert_int_equal(findings.applied, total);
    }
}

static void each_sample_is_on_one_line_of_one_function(void **state)
{
    uint64_t seed = 2, total;
    for (int run = 0; run < 100; run++) {
        TestProgram before = random_program(&seed), now = random_program(&seed);
        SampleFile file = profile_of(&seed, &before, &total);
        IrModule module = module_of(&now, unit_random(&seed, 3));
        Findings findings = findings_of(&file, &module);
        uint64_t on_lines = 0, lost = 0;
        vec_each (function, &findings.functions) {
            lost += function->counts.lost;
            vec_each (line, &function->lines)
                on_lines += ((const FateCounts *)line->value)->total;
        }
        assert_int_equal(findings.counts.total, total);
        assert_int_equal(on_lines, total);
        assert_int_equal(lost, findings.counts.lost);
    }
}

static void nothing_below_an_insertion_is_fresh(void **state)
{
    uint64_t seed = 3, total;
    for (int run = 0; run < 300; run++) {
        TestProgram program = random_program(&seed);
        SampleFile file = profile_of(&seed, &program, &total);
        IrModule module = module_of(&program, 1 + unit_random(&seed, LINES + 1));
        const FunctionFinding *edited = findings_of(&file, &module).functions.items;
        assert_str(edited->symbol, "f0");
        assert_int_equal(counts_fresh(edited->counts), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(an_unedited_program_is_fresh_and_applied),
        UNIT(each_sample_is_on_one_line_of_one_function),
        UNIT(nothing_below_an_insertion_is_fresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
