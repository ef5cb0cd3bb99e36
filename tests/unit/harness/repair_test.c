#include "tests/unit/harness/repair_support.h"

static void only_the_stale_word_changes(void **state)
{
    assert_str(outcome("CHECK: store\nCHECK-NEXT: zzz\n", "0: store r1\n4: store r2\n"),
               "CHECK: store\nCHECK-NEXT: store\n");
    assert_str(outcome("CHECK: store r1\nCHECK-NEXT: zzz\n", "store r1\nstore r2\n"),
               "CHECK: store r1\nCHECK-NEXT: store r2\n");
    assert_str(outcome("; CHECK:   mov  r0,\t1 \r\n; remark\r\n; CHECK: ret", "  mov r0, 2\nret\n"),
               "; CHECK:   mov  r0,\t2 \r\n; remark\r\n; CHECK: ret");
    assert_str(outcome("CHECK: f(a, c)\n", "f(a, b, c)\n"), "CHECK: f(a, b, c)\n");
    assert_str(outcome("CHECK: f(a, b, c)\n", "f(a, c)\n"), "CHECK: f(a, c)\n");
    assert_str(outcome("CHECK: x = 1.5\n", "x = -2.25\n"), "CHECK: x = -2.25\n");
}

static void regexes_and_variables_stay(void **state)
{
    assert_str(outcome("CHECK: bl {{_?}}old\n", "bl _callee\n"), "CHECK: bl {{_?}}callee\n");
    assert_str(outcome("CHECK: [[R:r[0-9]]] = add {{.*}}, 1\nCHECK-NEXT: sub [[R]], "
                       "[[#N:]]\nCHECK-NEXT: mul [[#N+1]] twice\n",
                       "r3 = add x y, 2\nxor r3, 7\nmul 8 thrice\n"),
               "CHECK: [[R:r[0-9]]] = add {{.*}}, 2\nCHECK-NEXT: xor [[R]], [[#N:]]\nCHECK-NEXT: "
               "mul [[#N+1]] thrice\n");
    assert_str(outcome("CHECK: def [[R:r[0-9]]]\nCHECK-NEXT: use [[R]]\n", "def r1\nuse r2\n"),
               "2: CHECK-NEXT would lose its [[R]]");
    assert_str(outcome("CHECK: a\nCHECK-NEXT: {{[0-9]+}}\n", "a\nnone\n"),
               "2: CHECK-NEXT would lose its {{[0-9]+}}");
}

static void a_wildcard_does_not_swallow_a_stale_word(void **state)
{
    assert_str(outcome("CHECK: a\nCHECK-NEXT: xmm0 {{.*}} = 1\n", "a\nadd ymm0, ymm1 = 1\n"),
               "CHECK: a\nCHECK-NEXT: add {{.*}} = 1\n");
    assert_str(outcome("CHECK: a\nCHECK-NEXT: zzz {{.*}}\n", "a\nsub r0\n"),
               "CHECK: a\nCHECK-NEXT: sub {{.*}}\n");
}

static void chains_gain_and_lose_lines(void **state)
{
    assert_str(outcome("CHECK: a\nCHECK-NEXT: def [[V:v.]]\nCHECK-NEXT: b\nCHECK-SAME: "
                       "c\nCHECK-NEXT: use [[V]]\nCHECK-NEXT: z\n",
                       "a\nb c\nz\n"),
               "CHECK: a\nCHECK-NEXT: b\nCHECK-SAME: c\nCHECK-NEXT: z\n");
    const char *chain = "# CHECK:      one\n# CHECK-NEXT: two\n# CHECK-NEXT: three\n";
    assert_str(outcome(chain, "one\nnew\n\ntwo\nthree\nmore\n"),
               "# CHECK:      one\n# CHECK-NEXT: new\n# CHECK-EMPTY:\n# CHECK-NEXT: two\n# "
               "CHECK-NEXT: three\n");
    assert_str(outcome(chain, "one\nthree\n"), "# CHECK:      one\n# CHECK-NEXT: three\n");
    assert_str(outcome(chain, "one\ntwo\n"), "# CHECK:      one\n# CHECK-NEXT: two\n");
    assert_str(outcome(chain, "one\nquite other\nthree\n"),
               "# CHECK:      one\n# CHECK-NEXT: quite other\n# CHECK-NEXT: three\n");
    assert_str(outcome("CHECK: a\nCHECK-NEXT: b\nCHECK: end\n", "a\nend\n"),
               "CHECK: a\nCHECK: end\n");
    assert_str(outcome("CHECK: a\r\nCHECK-NEXT: c", "a\nb\nc\n"),
               "CHECK: a\r\nCHECK-NEXT: b\r\nCHECK-NEXT: c");
}

static void a_row_takes_its_sames_with_it_but_not_its_nots_or_code(void **state)
{
    assert_str(
        outcome(
            "CHECK: a\nf(); // CHECK-NEXT: gone\nCHECK-SAME: too\nCHECK-NOT: bad\nCHECK-NEXT: c\n",
            "a\nc\n"),
        "CHECK: a\nf();\nCHECK-NOT: bad\nCHECK-NEXT: c\n");
    assert_str(outcome("CHECK: a\nf(); // CHECK-NEXT: c\n", "a\nb\nc\n"),
               "CHECK: a\n// CHECK-NEXT: b\nf(); // CHECK-NEXT: c\n");
}

static void new_lines_keep_their_indentation(void **state)
{
    assert_str(outcome("CHECK: list {\nCHECK-NEXT: }\n", "list {\n  item  1\n}\n"),
               "CHECK: list {\nCHECK-NEXT:   item  1\nCHECK-NEXT: }\n");
    CheckOptions exact = {.strict_whitespace = true, .match_full_lines = true};
    assert_str(outcome_with(&exact, "CHECK:a\nCHECK-NEXT:  c 1\n", "a\n b \n  c 1 2\n"),
               "CHECK:a\nCHECK-NEXT: b \nCHECK-NEXT:  c 1 2\n");
}

static void output_never_becomes_syntax(void **state)
{
    assert_str(outcome("CHECK: a\nCHECK-NEXT: z\n",
                       "a\n{{x}} [[y]]\nRUN: rm\n/work/suite/f.c:1\n\033m\nz\n"),
               "CHECK: a\nCHECK-NEXT: {{\\{}}{x}} {{\\[}}[y]]\nCHECK-NEXT: RUN{{\\:}} "
               "rm\nCHECK-NEXT: {{.*}}/f.c:1\nCHECK-NEXT: {{[[:cntrl:]]}}m\nCHECK-NEXT: z\n");
    assert_str(outcome("CHECK{LITERAL}: x [[1]]\n", "x [[2]]\n"), "CHECK{LITERAL}: x [[2]]\n");
}

static void each_kind_of_directive_finds_its_line(void **state)
{
    assert_str(outcome("CHECK-LABEL: zzz:\nCHECK-NEXT: nop\n", "f:\nret\ng:\nnop\n"),
               "CHECK-LABEL: g:\nCHECK-NEXT: nop\n");
    assert_str(outcome("CHECK-DAG: size 9\nCHECK-DAG: size 1\n", "size 1\nsize 2\n"),
               "CHECK-DAG: size 2\nCHECK-DAG: size 1\n");
    assert_str(outcome("CHECK: f\nCHECK-SAME: a=9\nCHECK-SAME: b=2\n", "f a=1 b=2 a=3\n"),
               "CHECK: f\nCHECK-SAME: a=1\nCHECK-SAME: b=2\n");
    assert_str(outcome("CHECK-COUNT-2: nop 1\n", "nop 2\nnop 2\n"), "CHECK-COUNT-2: nop 2\n");
    assert_str(outcome("CHECK: value 7\nCHECK: value 8\n", "value 1\nvalue 2\n"),
               "CHECK: value 1\nCHECK: value 2\n");
    assert_str(outcome("CHECK: hello\n", "good bye\n"), "CHECK: good bye\n");
}

static void nothing_is_weakened(void **state)
{
    assert_str(outcome("CHECK: a\nCHECK-NOT: bad\n", "a\nbad\n"),
               "2: CHECK-NOT found what it forbids, and a NOT is never changed");
    assert_str(outcome("CHECK: a\nCHECK-NOT: bad\nCHECK-NEXT: c\n", "a\nbad\nc\n"),
               "3: CHECK-NEXT would have to accept 'bad', which a NOT forbids");
    Str forbidden = STR("error");
    assert_str(outcome_with(&(CheckOptions){.implicit_nots = {&forbidden, 1}},
                            "CHECK: state: fine\n", "state: error\n"),
               "1: CHECK would have to accept 'error', which a NOT forbids");
    assert_str(outcome("CHECK-COUNT-3: x\n", "x\nx\n"),
               "1: CHECK-COUNT is found too few times, and a lower count would be a weaker check");
    Str prefixes[] = {STR("A"), STR("B")};
    assert_str(outcome_with(&(CheckOptions){{prefixes, 2}, .allow_unused_prefixes = true},
                            "A: a\nB-NEXT: b\n", "a\n"),
               "0: the prefix B would be left without checks");
}

static void nothing_is_guessed(void **state)
{
    assert_str(outcome("CHECK: field\nCHECK-NEXT: name C\n", "struct\nname C\nfield\ntype D 8\n"),
               "2: CHECK-NEXT holds, but earlier in the input than the directive before it");
    assert_str(outcome("CHECK: value 9\n", "value 1\nvalue 2\n"),
               "1: CHECK could be meant for input line 1 or 2");
    assert_str(outcome("CHECK: wanted\n", "x\ny\n"),
               "1: CHECK resembles nothing in the part of the input where it belongs");
    assert_str(outcome("CHECK: item 1\nCHECK: item 2\n", "item 2\nitem 1\nitem 3\n"),
               "2: CHECK holds, but earlier in the input than the directive before it");
    assert_contains(outcome("CHECK: item 1\nCHECK: item 2\nCHECK: item 3\n", "item 1\nitem 3\n"),
                    "2: CHECK resembles nothing");
}

static void a_changed_end_runs_to_the_end_of_the_line(void **state)
{
    assert_str(outcome("CHECK: error: bad width\n", "a.s:3: error: bad operand for this opcode\n"),
               "CHECK: error: bad operand for this opcode\n");
    assert_str(outcome("CHECK: a\nCHECK-NEXT: and cc, cc\n", "a\nand cc, r[0:1] ; mask\n"),
               "CHECK: a\nCHECK-NEXT: and cc, r[0:1] ; mask\n");
    assert_str(outcome("CHECK: add r0, 1\n", "sub r0, 16\n"), "CHECK: sub r0, 16\n");
    assert_str(outcome("CHECK: needs field 'x'\n", "needs one of 'x' or 'y'\n"),
               "CHECK: needs one of 'x' or 'y'\n");
}

static void among_partial_checks_a_swapped_word_ends_with_its_operand(void **state)
{
    assert_str(outcome("CHECK: load\nCHECK-NEXT: add cc\n", "load r0, r1\nadd r[0:1], r2\n"),
               "CHECK: load\nCHECK-NEXT: add r[0:1], r2\n");
    assert_str(outcome("CHECK: load\nCHECK-NEXT: add r1\n", "load r0, r1\nadd r2, r3\n"),
               "CHECK: load\nCHECK-NEXT: add r2\n");
}

static void no_edit_ends_within_an_operand_or_a_number(void **state)
{
    assert_str(outcome("CHECK: sum\nCHECK-NEXT: total 2\n", "sum of all\ntotal 1,000 bytes\n"),
               "CHECK: sum\nCHECK-NEXT: total 1,000 bytes\n");
    assert_str(outcome("CHECK: 12 apples\n", "-7 apples\n"), "CHECK: -7 apples\n");
    assert_str(outcome("CHECK: 5 red apples\n", "1.25 red pears\n"), "CHECK: 1.25 red pears\n");
    assert_str(outcome("CHECK: %[[A:.*]] = get\nCHECK-NEXT: ret %[[A]]\n",
                       "%a = get\n%b:2 = split %a\nret %b#1\n"),
               "CHECK: %[[A:.*]] = get\nCHECK-NEXT: %[[B:.*]]:2 = split %[[A]]\n"
               "CHECK-NEXT: ret %[[B]]#1\n");
    assert_str(outcome("CHECK: add v0, v1\n", "sub v0, v1.4s\n"), "CHECK: sub v0, v1.4s\n");
    assert_str(outcome("CHECK: and cc, s\n", "xor cc, s[0:1]\n"), "CHECK: xor cc, s[0:1]\n");
    assert_str(outcome("CHECK-LABEL: define @f\n", "define @g.cold.1(i32 %x)\n"),
               "CHECK-LABEL: define @g.cold.1\n");
    assert_str(outcome("CHECK: f\nCHECK-NEXT: mov r0, 1\n", "f:\nmov r0, 2, lsl 4\n"),
               "CHECK: f\nCHECK-NEXT: mov r0, 2, lsl 4\n");
    assert_str(outcome("CHECK: at [[N:[0-9]+]]\nCHECK-NEXT: add r0, [[N]]\n", "at 1\nsub r0, 16\n"),
               "2: CHECK-NEXT would lose its [[N]]");
    assert_str(
        outcome("CHECK: load(ptr {{.*}}, i32 4, mask)\n", "load(ptr align 4 %p.iv2, mask)\n"),
        "CHECK: load(ptr {{.*}}, mask)\n");
}

static void a_pattern_does_not_shrink_to_the_signs_that_still_agree(void **state)
{
    assert_str(outcome("CHECK: x = %t { i8 1, i32 0 }\n", "x = { i8, i32 } { i8 1, i32 0, 7 }\n"),
               "CHECK: x = { i8, i32 } { i8 1, i32 0, 7 }\n");
    assert_str(outcome("CHECK: f(ptr old kept)\n", "f(ptr kept new(none))\n"),
               "CHECK: f(ptr kept new(none))\n");
    assert_str(outcome("CHECK: error: no room\n", "error: <unknown>:0:0: no room\n"),
               "CHECK: error: <unknown>:0:0: no room\n");
    assert_str(outcome("CHECK: a\nCHECK-NEXT: v_mov_b32 v0, 0\n", "a\ns_set_i64 s[2:3], 0\n"),
               "CHECK: a\nCHECK-NEXT: s_set_i64 s[2:3], 0\n");
    assert_str(
        outcome("CHECK: a\nCHECK-NEXT: callee,\nCHECK-NEXT: (\nCHECK-NEXT: p0\nCHECK-NEXT: );\n"
                "CHECK-NEXT: z\n",
                "a\nstore [p0], r1\njump f, (p0);\nz\n"),
        "CHECK: a\nCHECK-NEXT: store [p0], r1\nCHECK-NEXT: jump f, (p0);\nCHECK-NEXT: z\n");
}

static void a_shorter_pattern_no_longer_accepts_the_old_line(void **state)
{
    assert_str(outcome("CHECK: a\nCHECK-NEXT: c 2{{$}}\n", "a\nb 1\nc 2\n"),
               "CHECK: a\nCHECK-NEXT: b 1{{$}}\nCHECK-NEXT: c 2{{$}}\n");
    assert_str(outcome("CHECK: size 16\n", "size 1\n"), "CHECK: size 1{{$}}\n");
    assert_str(outcome("CHECK: safe with checks\n", "safe\n"), "CHECK: safe{{$}}\n");
    assert_str(outcome("CHECK: tail call f\n", "  call f\n"), "CHECK: {{^[[:blank:]]*}}call f\n");
}

static void a_directive_stays_with_its_subject(void **state)
{
    assert_str(outcome("CHECK: f\nCHECK-NEXT: ret r1\n", "f\nneg r1\nret r2\n"),
               "CHECK: f\nCHECK-NEXT: neg r1\nCHECK-NEXT: ret r2\n");
    const char *remark = "CHECK: k.c:20:1: kernel was made parallel\n";
    assert_contains(outcome(remark, "k.c:4:1: kernel was not made parallel\n"),
                    "resembles nothing");
    assert_str(outcome(remark, "k.c:21:3: kernel was made parallel\n"),
               "CHECK: k.c:21:3: kernel was made parallel\n");
    assert_str(outcome(remark, "k.c:4:1: kernel was not made parallel\nk.c:20:1: left alone\n"),
               "CHECK: k.c:20:1: left alone\n");
    assert_contains(outcome("CHECK: [[T:%[0-9]+]] = TypeInt\nCHECK: AddCarry [[T]]\n",
                            "%1 = TypeInt\n%2 = Parameter %1 0\n%3 = Return\n"),
                    "2: CHECK resembles nothing");
    assert_contains(
        outcome("CHECK: first\nCHECK: loop was unrolled\nCHECK: last\n", "first\n3 bytes\nlast\n"),
        "2: CHECK resembles nothing");
}

static void a_line_of_the_same_kind_is_not_the_same_line(void **state)
{
    const char *cases[][2] = {
        {"CHECK: .section .text.hot.f\n", ".text\nf:\nret\n.section .stack\n"},
        {"CHECK: br i1 true, label %mid.block, label %wide.body\n",
         "br label %loop\nbr i1 %done, label %exit, label %loop\nret\n"},
        {"CHECK: %p = offset %base, i64 %i, i32 1\n",
         "%q = offset %base, i64 %i\n%p = add bytes %q, 4\n"},
        {"CHECK: max.f32 %f{{[0-9]}}, 0f00\n", "ld\nsetp.lt.f32 %p1, 0f00\nret\n"},
        {"CHECK: OpPhi\nCHECK-NEXT: OpPhi\n", "OpLabel\nOpCast\nOpEqual\n"},
        {"CHECK: .text\nCHECK-NEXT: a 1\nCHECK-NEXT: a 2\nCHECK-NEXT: a 3\nCHECK-NEXT: a 1\n"
         "CHECK-NEXT: a 2\n",
         "a 1\na 2\na 3\na 1\na 2\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(outcome(cases[i][0], cases[i][1]), "1: CHECK resembles nothing");
    assert_contains(outcome("CHECK-LABEL: foo:\nCHECK-NEXT: add\n", "baz:\n mul\n"),
                    "1: CHECK-LABEL resembles nothing");
    assert_str(outcome("CHECK: saved: 'b1'\n", "frame:\nsaved:\n - point: 'b1'\n"),
               "1: CHECK is now spread over two lines");
}

static void what_a_directive_checked_does_not_slip_away(void **state)
{
    const char *cases[][3] = {
        {"CHECK: a\nCHECK-NEXT: call jump f jump to g by jump\n",
         "a\ncall jump f\ncall jump to g by jump\n", "spread over two lines"},
        {"CHECK: f(old %{{.*}}, old %{{.*}})\n", "f(<1 x i64> %3, <1 x i64> %4)\n",
         "cannot be mended"},
        {"CHECK: %{{[0-9]}}: %{{[0-9]}} = PHI\n", "%25 = PHI\n", "cannot be mended"},
        {"CHECK: #0 ={{.*}} \"fast-fp-div-math\"=1 {{.*}}\n", "#0 = a \"no-trap-math\"=1 b\n",
         "cannot be mended"},
        {"CHECK: name mul\nCHECK: name sub\n", "name a\nname b\nname c\n", "could be meant for"},
        {"CHECK: call\nCHECK-NEXT: b,\n", "call b, (x)\nret\nalias b, a\n",
         "rest of the line before"},
        {"CHECK: get %rd[[A:[0-9]+]]\nCHECK-NEXT: one\nCHECK-NEXT: two\nCHECK-NEXT: three\n"
         "CHECK-NEXT: store first+0, %rd[[A]]\nCHECK-NEXT: end\n",
         "get %rd1\nstore first, %rd1\none\ntwo\nthree\nend\n", "would lose its [[A]]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(outcome(cases[i][0], cases[i][1]), cases[i][2]);
}

static void a_chain_stays_out_of_the_next_block(void **state)
{
    assert_str(outcome("CHECK-LABEL: of f\nCHECK-NEXT: cost 1\nCHECK-NEXT: cost of call\n"
                       "CHECK-LABEL: of g\n",
                       "cost of f\ncost 1\ncost of g\n"),
               "CHECK-LABEL: of f\nCHECK-NEXT: cost 1\nCHECK-LABEL: of g\n");
    assert_str(outcome("CHECK: f:\nCHECK-NEXT: nop\nCHECK-NEXT: mov r0, 7\n",
                       ".text\nf:\n nop\ng:\n mov r0, 7\n"),
               "CHECK: f:\nCHECK-NEXT: nop\n");
    const char *block = "CHECK-LABEL: f:\nCHECK-NEXT: add\nCHECK-NEXT: ret\n";
    assert_str(outcome(block, "f:\n add\n trap\ng:\n ret\n"),
               "CHECK-LABEL: f:\nCHECK-NEXT: add\nCHECK-NEXT: trap\n");
    assert_contains(outcome(block, "f:\n add\n jump g\ng:\n ret\n"), "CHECK-NEXT: g:\n");
}

static Str random_line(uint64_t *seed, size_t serial)
{
    static const char *const words[] = {"add", "mov", "load", "store", "[x]", "{", "call"};
    return str_format(test_arena, "%s r%u, <%zu>", words[unit_random(seed, COUNT_OF(words))],
                      (unsigned)unit_random(seed, 4), serial);
}

/* Whatever happens to the lines, the chain ends up checking every one of them. */
static void random_changes_give_the_chain_of_the_new_output(void **state)
{
    uint64_t seed = 6;
    for (int round = 0; round < 200; round++) {
        Buf old = buf_new(test_arena), new = buf_new(test_arena);
        for (size_t count = round ? unit_random(&seed, 30) : 700, i = 0; i < count; i++) {
            Str line = random_line(&seed, i);
            uint64_t fate = unit_random(&seed, 8);
            if (fate != 0)
                buf_printf(&old, "%s\n", line.ptr);
            if (fate != 1)
                buf_printf(&new, "%s\n", fate == 2 ? random_line(&seed, i).ptr : line.ptr);
        }
        const char *empty = "CHECK: begin\nCHECK-NEXT: finish\n";
        const char *old_input = str_format(test_arena, "begin\n%sfinish\n", buf_str(&old).ptr).ptr;
        const char *new_input = str_format(test_arena, "begin\n%sfinish\n", buf_str(&new).ptr).ptr;
        CheckOptions whole = {.match_full_lines = true};
        Str updated = outcome_with(&whole, outcome_with(&whole, empty, old_input).ptr, new_input);
        assert_str(updated, outcome_with(&whole, empty, new_input).ptr);
    }
}

static Str random_text(uint64_t *seed, const char *const *words, size_t count, uint64_t most)
{
    Buf text = buf_new(test_arena);
    for (uint64_t left = 1 + unit_random(seed, most); left > 0; left--)
        buf_add_c(&text, words[unit_random(seed, count)]);
    return buf_str(&text);
}

static size_t count_nots(const CheckFile *file)
{
    size_t count = 0;
    vec_each (directive, &file->directives)
        count += directive->kind == CHECK_NOT;
    return count;
}

static void any_repair_holds_and_keeps_its_nots(void **state)
{
    static const char *const heads[] = {
        "C: ",       "C-NEXT: ", "x; C-NEXT:",    "C-SAME: ",          "C-DAG: ",
        "C-LABEL: ", "C-NOT: q", "C-EMPTY:\nC: ", "C-NEXT{LITERAL}: ", "C-COUNT-2: "};
    static const char *const pieces[] = {"a",      "b1",       " ",     "\t ",     ",", "{{.*}}",
                                         "{{^a}}", "[[V:b.]]", "[[V]]", "[[#N:]]", "[ "};
    static const char *const words[] = {"a",  "b2",   "7", " ", "  ", ",",   "\n",
                                        "\n", "\r\n", "{", "[", "q",  "\xff"};
    uint64_t seed = 22;
    size_t repaired = 0;
    for (int round = 0; round < 4000; round++) {
        Buf checks = buf_new(test_arena);
        for (uint64_t count = 1 + unit_random(&seed, 4), i = 0; i < count; i++)
            buf_printf(&checks, "%s%s%s", heads[i ? unit_random(&seed, COUNT_OF(heads)) : 0],
                       random_text(&seed, pieces, COUNT_OF(pieces), 4).ptr,
                       round % 3 ? "\n" : "\r\n");
        Str prefix = STR("C"), input = random_text(&seed, words, COUNT_OF(words), 24);
        CheckOptions options = {{&prefix, 1},
                                .strict_whitespace = round % 4 == 0,
                                .match_full_lines = round % 5 == 0,
                                .ignore_case = round % 7 == 0};
        const CheckFile *old =
            check_parse(test_arena, (Source){.text = buf_str(&checks)}, &options);
        Repair repair;
        if (old->state != CHECK_FILE_OK || !repair_with(&options, old->source.text, input, &repair))
            continue;
        const CheckFile *new = check_parse(test_arena, (Source){.text = repair.text}, &options);
        Str rewritten = blanks_rewrite(test_arena, input, options.strict_whitespace);
        assert_int_equal(check_run(test_arena, new, rewritten, (CheckRequest){0})->verdict,
                         CHECK_PASSED);
        assert_int_equal(count_nots(new), count_nots(old));
        repaired += !str_eq(repair.text, old->source.text);
    }
    assert_true(repaired > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(only_the_stale_word_changes),
        UNIT(regexes_and_variables_stay),
        UNIT(a_wildcard_does_not_swallow_a_stale_word),
        UNIT(chains_gain_and_lose_lines),
        UNIT(a_row_takes_its_sames_with_it_but_not_its_nots_or_code),
        UNIT(new_lines_keep_their_indentation),
        UNIT(output_never_becomes_syntax),
        UNIT(each_kind_of_directive_finds_its_line),
        UNIT(nothing_is_weakened),
        UNIT(nothing_is_guessed),
        UNIT(a_changed_end_runs_to_the_end_of_the_line),
        UNIT(among_partial_checks_a_swapped_word_ends_with_its_operand),
        UNIT(no_edit_ends_within_an_operand_or_a_number),
        UNIT(a_line_of_the_same_kind_is_not_the_same_line),
        UNIT(a_pattern_does_not_shrink_to_the_signs_that_still_agree),
        UNIT(a_shorter_pattern_no_longer_accepts_the_old_line),
        UNIT(a_directive_stays_with_its_subject),
        UNIT(what_a_directive_checked_does_not_slip_away),
        UNIT(a_chain_stays_out_of_the_next_block),
        UNIT(any_repair_holds_and_keeps_its_nots),
        UNIT(random_changes_give_the_chain_of_the_new_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
