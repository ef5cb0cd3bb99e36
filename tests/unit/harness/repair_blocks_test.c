#include "tests/unit/harness/repair_support.h"

static void values_get_the_right_variables(void **state)
{
    assert_str(outcome("CHECK: [[A:%.*]] = load\nCHECK-NEXT: ret [[A]]\n",
                       "%1 = load\n%sum = add %1, %x\nret %sum\n"),
               "CHECK: [[A:%.*]] = load\nCHECK-NEXT: [[SUM:%.*]] = add [[A]], %x\n"
               "CHECK-NEXT: ret [[SUM]]\n");
    assert_str(outcome("CHECK: %[[#A:]] = Load\nCHECK-NEXT: Ret %[[#A]]\n",
                       "%1 = Load\n%2 = Not %1\nRet %2\n"),
               "CHECK: %[[#A:]] = Load\nCHECK-NEXT: %[[#NOT:]] = Not %[[#A]]\n"
               "CHECK-NEXT: Ret %[[#NOT]]\n");
    assert_str(
        outcome("CHECK: ld [[A:r[0-9]+]]\nCHECK-NEXT: st [[A]]\n", "ld r1\nneg r2, r1\nst r2\n"),
        "CHECK: ld [[A:r[0-9]+]]\nCHECK-NEXT: neg [[R2:r[0-9]+]], [[A]]\nCHECK-NEXT: st [[R2]]\n");
    assert_str(
        outcome("CHECK: [[A:%.*]] = load\nCHECK: ret [[A]]\n", "%1 = load\n%2 = mul\nret %2\n"),
        "2: CHECK would lose its [[A]]");
}

#define BEFORE_SWAP \
    GENERATED "CHECK-LABEL: @f(\nCHECK-NEXT: [[N:%.*]] = load\nCHECK-NEXT: [[R:%.*]] = "

static void operands_that_change_places_take_their_variables_along(void **state)
{
    assert_str(outcome(BEFORE_SWAP "lt [[N]], [[A:%.*]]\nCHECK-NEXT: ret [[R]], [[A]]\n",
                       "define i1 @f(i8 %a) {\n %n = load\n %r = gt %a, %n\n ret %r, %a\n}\n"),
               BEFORE_SWAP "gt [[A:%.*]], [[N]]\nCHECK-NEXT: ret [[R]], [[A]]\n");
    assert_str(outcome(BEFORE_SWAP "lt [[A:%.*]], [[N]]\nCHECK-NEXT: ret [[R]], [[A]]\n",
                       "define i1 @f(i8 %a) {\n %n = load\n %r = gt %n, %a\n ret %r, %a\n}\n"),
               BEFORE_SWAP "gt [[N]], [[A:%.*]]\nCHECK-NEXT: ret [[R]], [[A]]\n");
}

static void a_row_with_a_variable_finds_its_line_further_down(void **state)
{
    assert_str(
        outcome("; CHECK: 00 [[ID:ab cd]]\n\n; The text.\n; CHECK-NEXT: 10 text of [[ID]] ff\n",
                "00 ab cd\n10 text of 00 00 ff\n20 text of ab cd ff\n"),
        "; CHECK: 00 [[ID:ab cd]]\n; CHECK-NEXT: 10 text of 00 00 ff\n\n; The text.\n"
        "; CHECK-NEXT: 20 text of [[ID]] ff\n");
}

static void a_new_block_within_a_checked_function_is_checked(void **state)
{
    assert_str(
        outcome("CHECK-LABEL: @f(\nCHECK-NEXT: entry:\nCHECK-NEXT:   br label %exit\n"
                "CHECK:      exit:\nCHECK-NEXT:   ret void\n",
                "define void @f() {\nentry:\n  br label %mid\n\nmid:  ; preds = %entry\n"
                "  br label %exit\n\nexit:\n  ret void\n}\n"),
        "CHECK-LABEL: @f(\nCHECK-NEXT: entry:\nCHECK-NEXT:   br label %mid\nCHECK:      mid:\n"
        "CHECK-NEXT:   br label %exit\nCHECK:      exit:\nCHECK-NEXT:   ret void\n");
    assert_str(outcome(GENERATED
                       "CHECK-LABEL: f:\nCHECK:       # %bb.0:\nCHECK-NEXT:    je .LBB0_1\n"
                       "CHECK-NEXT:    ret\n",
                       "\t.text\nf:\n\t.cfi_startproc\n# %bb.0:\n\tjne\t.LBB0_1\n\tret\n.LBB0_1:\n"
                       "\tud2\n.Lfunc_end0:\n"),
               GENERATED "CHECK-LABEL: f:\nCHECK:       # %bb.0:\nCHECK-NEXT:    jne .LBB0_1\n"
                         "CHECK-NEXT:    ret\nCHECK-NEXT:  .LBB0_1:\nCHECK-NEXT:    ud2\n");
}

static void a_generated_block_is_rewritten_in_its_own_style(void **state)
{
    assert_str(outcome(GENERATED "CHECK-LABEL: define i32 @f(\n"
                                 "CHECK-SAME: i32 [[X:%.*]]) {\n"
                                 "CHECK-NEXT:  [[ENTRY:.*:]]\n"
                                 "CHECK-NEXT:    [[TMP0:%.*]] = mul i32 [[X]], 3\n"
                                 "CHECK-NEXT:    br label %[[EXIT:.*]], !prof [[PROF0:![0-9]+]]\n"
                                 "CHECK:       [[EXIT]]:\n"
                                 "CHECK-NEXT:    ret i32 [[TMP0]]\n"
                                 "\n"
                                 "CHECK: [[PROF0]] = !{i32 1}\n",
                       "define i32 @f(i32 %x) {\nentry:\n  br label %loop\n\nloop:\n"
                       "  %i = phi i32 [ %x, %entry ], [ %i, %loop ]\n"
                       "  br label %exit, !prof !0\n\nexit:\n  ret i32 %i\n}\n"
                       "!0 = !{!1}\n!1 = !{i32 2}\n"),
               GENERATED
               "CHECK-LABEL: define i32 @f(\n"
               "CHECK-SAME: i32 [[X:%.*]]) {\n"
               "CHECK-NEXT:  [[ENTRY:.*]]:\n"
               "CHECK-NEXT:    br label %[[LOOP:.*]]\n"
               "CHECK:       [[LOOP]]:\n"
               "CHECK-NEXT:    [[I:%.*]] = phi i32 [ [[X]], %[[ENTRY]] ], [ [[I]], %[[LOOP]] ]\n"
               "CHECK-NEXT:    br label %[[EXIT:.*]], !prof [[PROF0:![0-9]+]]\n"
               "CHECK:       [[EXIT]]:\n"
               "CHECK-NEXT:    ret i32 [[I]]\n"
               "\n"
               "CHECK: [[PROF0]] = !{[[META:![0-9]+]]}\n"
               "CHECK: [[META]] = !{i32 2}\n");
}

static void what_was_added_to_a_generated_block_is_not_lost(void **state)
{
    assert_str(outcome(GENERATED "CHECK-LABEL: f:\nCHECK-NEXT: ret\nCHECK: registers used 3\n",
                       ".text\nf:\n ret\n.Lfunc_end0:\n; registers used 4\n"),
               GENERATED "CHECK-LABEL: f:\nCHECK-NEXT: ret\nCHECK: registers used 4\n");
    assert_str(outcome(GENERATED
                       "CHECK-LABEL: @f(\nCHECK-NEXT: [[P:%.*]] = alloca [[T:%.*]], align 4\n",
                       "%t = type {}\ndefine void @f() {\n  %p = alloca %t, align 8\n}\n"),
               GENERATED "CHECK-LABEL: @f(\nCHECK-NEXT: [[P:%.*]] = alloca [[T:%.*]], align 8\n");
}

static void checks_of_a_functions_head_do_not_grow_into_its_body(void **state)
{
    assert_str(
        outcome("CHECK-LABEL: name: f\nCHECK: regs:\nCHECK-NEXT: - { 0 }\nCHECK-NEXT: - { 1 }\n",
                "name: f\nregs:\n - { 0, new }\n - { 1, new }\nframe:\nbody: |\n  bb.0:\n    "
                "RET\n...\n"),
        "CHECK-LABEL: name: f\nCHECK: regs:\nCHECK-NEXT: - { 0, new }\nCHECK-NEXT: - { 1, new }\n");
}

static void a_register_that_is_set_again_keeps_its_variable(void **state)
{
    assert_str(outcome(GENERATED "CHECK-LABEL: name: f\nCHECK: [[A:%[0-9]+]]:r = DEF\n"
                                 "CHECK-NEXT: [[A:%[0-9]+]]:r = ADD [[A]], 1\nCHECK-NEXT: RET\n",
                       "name: f\nbody: |\n  bb.0:\n    %1:r = DEF\n    NOP\n    %1:r = ADD %1, 2\n"
                       "    RET\n...\n"),
               GENERATED "CHECK-LABEL: name: f\nCHECK: [[A:%[0-9]+]]:r = DEF\nCHECK-NEXT: NOP\n"
                         "CHECK-NEXT: [[A:%[0-9]+]]:r = ADD [[A]], 2\nCHECK-NEXT: RET\n");
}

static void a_generated_list_is_aligned_as_a_whole(void **state)
{
    assert_str(outcome(GENERATED "CHECK: fma lit(7) a\nCHECK: fma lit(7) a b\nCHECK: end\n",
                       "fma 7 a\nfma lit(7) a b\nend\n"),
               GENERATED "CHECK: fma 7 a\nCHECK: fma lit(7) a b\nCHECK: end\n");
}

/* Each value is used by the next line, and the last is returned. */
static Str random_function(uint64_t *seed)
{
    static const char *const operations[] = {"add", "mul nuw", "xor", "shl"};
    Buf text = buf_new(test_arena);
    buf_add_c(&text, "define i32 @f(i32 %0) {\nentry:\n");
    unsigned count = 1 + (unsigned)unit_random(seed, 9);
    for (unsigned value = 1; value <= count; value++) {
        if (unit_random(seed, 4) == 0)
            buf_printf(&text, "  br label %%b%u\n\nb%u:\n", value, value);
        buf_printf(&text, "  %%%u = %s i32 %%%u, %%%u\n", value, operations[unit_random(seed, 4)],
                   value - 1, (unsigned)unit_random(seed, value));
    }
    buf_printf(&text, "  ret i32 %%%u\n}\n", count);
    return buf_str(&text);
}

static bool accepts(Str checks, Str input)
{
    const CheckFile *file = check_parse(test_arena, (Source){.text = checks}, &(CheckOptions){0});
    assert_int_equal(file->state, CHECK_FILE_OK);
    return check_run(test_arena, file, blanks_rewrite(test_arena, input, false), (CheckRequest){0})
               ->verdict == CHECK_PASSED;
}

/* However often it is rewritten, a block ignores the names, and notices any other operand. */
static void a_rewritten_block_pins_every_operand(void **state)
{
    uint64_t seed = 14;
    Str checks = STR(GENERATED "CHECK-LABEL: @f(\nCHECK-SAME: i32 [[TMP0:%.*]]) {\n"
                               "CHECK-NEXT:  entry:\nCHECK-NEXT:    ret i32 [[TMP0]]\n");
    for (int round = 0; round < 150; round++) {
        Str function = random_function(&seed);
        checks = outcome(checks.ptr, function.ptr);
        assert_true(accepts(checks, str_replace(test_arena, function, STR("%"), STR("%v"))));
        for (size_t at = str_find(function, STR("entry")); at + 2 < function.len; at++) {
            if (!str_starts_with(str_skip(function, at), STR(", %")))
                continue;
            Str damaged = str_copy(test_arena, function);
            ((char *)damaged.ptr)[at + 3] ^= 1;
            assert_false(accepts(checks, damaged));
        }
    }
}

#define ASSEMBLY(name) "\t.globl " name "\n" name ":\n\t.cfi_startproc\n# %bb.0:\n"
#define FUNCTION_END(number) "\tret\n.Lfunc_end" number ":\n"
#define BLOCK(name, opcode) \
    "; CHECK-LABEL: " name ":\n; CHECK: # %bb.0:\n; CHECK-NEXT: " opcode "\n; CHECK-NEXT: ret\n"

#define RENAMED(name) "; CHECK-LABEL: f1:\ndefine void @total() {\n; CHECK-LABEL: " name ":\n"

static void a_label_follows_its_renamed_function(void **state)
{
    const char *output =
        ASSEMBLY("f1") "\tadd\n" FUNCTION_END("0") ASSEMBLY("total") "\tmul\n" FUNCTION_END("1");
    assert_str(outcome(BLOCK("f1", "add") "define void @total() {\n" BLOCK("f2", "sub"), output),
               BLOCK("f1", "add") "define void @total() {\n" BLOCK("total", "mul"));
    assert_str(outcome(RENAMED("func_mul") "; CHECK: mul\n", output),
               RENAMED("total") "; CHECK: mul\n");
}

static void a_label_whose_function_is_gone_takes_no_other_line(void **state)
{
    const char *output =
        ASSEMBLY("f1") "\tadd\n" FUNCTION_END("0") ASSEMBLY("f3") "\tmul\n" FUNCTION_END("1");
    assert_contains(outcome(BLOCK("f1", "add") BLOCK("f2", "sub") BLOCK("f3", "mul"), output),
                    "5: CHECK-LABEL resembles nothing");
    assert_contains(outcome(BLOCK("f1", "add") BLOCK("f2", "sub"), output),
                    "5: CHECK-LABEL resembles nothing");
    assert_contains(outcome("CHECK-LABEL: @f(\nCHECK-NEXT: call\nCHECK-NEXT: ret\n"
                            "CHECK-LABEL: @g(\nCHECK-NEXT: ret\n",
                            "define void @f() {\n call void @h()\n ret void\n}\n"),
                    "4: CHECK-LABEL resembles nothing");
    assert_contains(outcome("CHECK-LABEL: 'f'\nCHECK-NEXT: cost 1 of add\nCHECK-NEXT: cost 0\n"
                            "CHECK-LABEL: 'g'\nCHECK-NEXT: cost 0\n",
                            "costs of 'f'\ncost 1 of add\ncost 0\n"),
                    "4: CHECK-LABEL resembles nothing");
}

#define HEAD_WITHOUT_BRACE \
    GENERATED "CHECK-LABEL: define i8 @f\nCHECK-SAME: (i8 [[A:%.*]])\nCHECK-NEXT: entry:\n"

static void one_stale_word_leaves_the_rest_of_a_generated_block(void **state)
{
    assert_str(outcome(HEAD_WITHOUT_BRACE "CHECK-NEXT: ret i16 [[A]]\n",
                       "define i8 @f(i8 %a) {\nentry:\n ret i8 %a\n}\n"),
               HEAD_WITHOUT_BRACE "CHECK-NEXT: ret i8 [[A]]\n");
}

static void a_row_does_not_lose_its_line_to_a_scrap_below(void **state)
{
    assert_str(outcome("CHECK-LABEL: f:\nCHECK-NEXT: add x0\nCHECK-NEXT: stp x0, [sp]\n"
                       "CHECK-NEXT: sp\n",
                       "\t.text\nf:\n\tadd x0\n\tstp x0, [sp]\n\tret\n"),
               "CHECK-LABEL: f:\nCHECK-NEXT: add x0\nCHECK-NEXT: stp x0, [sp]\nCHECK-NEXT: ret\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(values_get_the_right_variables),
        UNIT(operands_that_change_places_take_their_variables_along),
        UNIT(a_row_with_a_variable_finds_its_line_further_down),
        UNIT(a_new_block_within_a_checked_function_is_checked),
        UNIT(a_generated_block_is_rewritten_in_its_own_style),
        UNIT(what_was_added_to_a_generated_block_is_not_lost),
        UNIT(checks_of_a_functions_head_do_not_grow_into_its_body),
        UNIT(a_register_that_is_set_again_keeps_its_variable),
        UNIT(a_generated_list_is_aligned_as_a_whole),
        UNIT(a_rewritten_block_pins_every_operand),
        UNIT(a_label_follows_its_renamed_function),
        UNIT(a_label_whose_function_is_gone_takes_no_other_line),
        UNIT(one_stale_word_leaves_the_rest_of_a_generated_block),
        UNIT(a_row_does_not_lose_its_line_to_a_scrap_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
