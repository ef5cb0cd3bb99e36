#include "matcher/ir/debuginfo.h"
#include "matcher/ir/reader.h"
#include "matcher/ir/scan.h"
#include "tests/unit/unit.h"

#define VERSION_3 "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n"

static const char printed[] =
    "define internal void @f(ptr %p) #0 !dbg !2 {\n"
    "  call void @llvm.pseudoprobe(i64 -7, i64 3, i32 0, i64 -1), !dbg !5\n"
    "    #dbg_value(ptr %p, !2, !DIExpression(), !5)\n"
    "  %a = add i32 1, 2 ; call void @f(ptr null)\n"
    "  %b = invoke i32 (ptr, ...) @g(ptr %p, i32 %a)\n"
    "          to label %next unwind label %next, !dbg !6\n"
    "next:\n"
    "  call void %p(), !dbg !5\n"
    "  ret void\n"
    "}\n"
    "declare i32 @g(ptr, ...)\n"
    "attributes #0 = { noinline \"key\"=\"a;b\" }\n" VERSION_3
    "!1 = !DIFile(filename: \"a(.c\", directory: \"\")\n"
    "!2 = distinct !DISubprogram(name: \"f\", file: !1, line: 10)\n"
    "!3 = distinct !DILexicalBlock(scope: !2, file: !1, line: 11, column: 1)\n"
    "!4 = !DILexicalBlockFile(scope: !3, file: !1, discriminator: 9)\n"
    "!5 = !DILocation(line: 12, column: 4, scope: !4, atomGroup: 1, atomRank: 2)\n"
    "!6 = !DILocation(line: 9, scope: !2, inlinedAt: !5)\n";

static Diag diag;
static IrModule module;

/* The copy has no terminator, so that a sanitizer sees any read past its end. */
static bool parses(Str text)
{
    Source source = {STR("m.ll"),
                     {memcpy(arena_alloc_raw(test_arena, text.len), text.ptr, text.len), text.len}};
    diag = diag_new(test_arena);
    return ir_module_parse(test_arena, &source, IR_READ_INLININGS, &module, &diag);
}

static void assert_is_the_printed_module(void)
{
    const IrFunction *f = ir_module_function(&module, STR("f"));
    Str value;
    assert_true(f->linkage == IR_LINKAGE_LOCAL && f->block_count == 2);
    assert_true(ir_function_attribute(f, STR("key"), &value));
    assert_str(value, "a;b");
    assert_int_equal(f->calls.len, 3);
    const IrCall *probe = &f->calls.items[0], *invoke = probe + 1, *indirect = probe + 2;
    assert_true(probe->kind == IR_CALL_PROBE && probe->probe_id == 3);
    assert_true(ir_line_offset(probe->location) == 2 && probe->location->column == 4);
    assert_int_equal(probe->location->scope->discriminator, 9);
    assert_str(probe->location->scope->file->name, "a(.c");
    assert_true(invoke->opcode == OP_INVOKE && invoke->callee == module.functions.items[1]);
    assert_int_equal(ir_line_offset(invoke->location), 65535);
    assert_ptr_equal(invoke->location->inlined_at, probe->location);
    assert_true(indirect->kind == IR_CALL_INDIRECT && indirect->location == probe->location);
}

static void spacing_and_line_ends_do_not_matter(void **state)
{
    static const char *const changes[][2] = {
        {"\n", "\n"},
        {"\n", "\r\n"},
        {"\n", " ; (\"\n"},
        {"  ", "\t"},
        {", ", " ,  "},
        {", ", ",\n"},
        {" = ", "="},
        {"define", "\xEF\xBB\xBF"
                   "define"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        Str text = str_replace(test_arena, str_from(printed), str_from(changes[i][0]),
                               str_from(changes[i][1]));
        assert_true(parses(str_trim_right(text)));
        assert_is_the_printed_module();
    }
}

static void any_gap_may_stand_between_any_tokens(void **state)
{
    static const char *const gaps[] = {" ", "\n", " ; ret\n", " /* br */ ", "                  "};
    const char *end = printed + sizeof printed - 1;
    for (unsigned seed = 1; seed <= 300; seed++) {
        Buf text = buf_new(test_arena);
        unsigned random = seed;
        for (Token token = token_after((Str){printed, 0}, end); token.kind != TOKEN_END;
             token = token_after(token.text, end)) {
            bool is_uniform = seed <= COUNT_OF(gaps);
            size_t choice = is_uniform ? seed - 1 : (size_t)rand_r(&random) % 16;
            buf_add(&text, token.text);
            buf_add_c(&text, gaps[choice < COUNT_OF(gaps) ? choice : 0]);
        }
        assert_true(parses(buf_str(&text)));
        assert_is_the_printed_module();
    }
}

static void a_module_that_is_cut_anywhere_is_refused(void **state)
{
    for (size_t length = 1; length < sizeof printed - 2; length++) {
        assert_false(parses((Str){printed, length}));
        assert_contains(buf_str(&diag.text), "m.ll:");
    }
}

static void a_call_is_direct_only_to_a_function_of_its_type(void **state)
{
    assert_true(parses(STR("@alias = alias void (i8*), void (i8*)* @f\n"
                           "define void @f(i8* noundef %p) {\n"
                           "  call void @f(i8* nonnull null)\n"
                           "  call void bitcast (void (i8*)* @f to void (i32*)*)(i32* null)\n"
                           "  call void @f(i64 0)\n"
                           "  call void @alias(i8* null)\n"
                           "  call void asm \"call f\", \"\"()\n"
                           "  call void @llvm.trap()\n"
                           "  ret void\n"
                           "}\n")));
    IrCalls calls = module.functions.items[0]->calls;
    assert_str(module.functions.items[0]->type, "void(ptr)");
    assert_int_equal(calls.len, 5);
    for (size_t i = 0; i < calls.len; i++)
        assert_int_equal(calls.items[i].kind, i < 2 ? IR_CALL_DIRECT : IR_CALL_INDIRECT);
}

static void names_are_decoded(void **state)
{
    assert_true(
        parses(STR("declare void @\"a\\22\\\\ b\"()\ndeclare void @0()\ndeclare void @\"0\"()")));
    assert_str(module.functions.items[0]->name, "a\"\\ b");
    assert_str(module.functions.items[1]->name, "");
    assert_str(module.functions.items[2]->name, "0");
}

static void the_width_of_size_t_comes_from_the_layout_or_the_triple(void **state)
{
    assert_true(parses(STR("target triple = \"i686-linux\"")));
    assert_int_equal(module.size_bits, 32);
    assert_true(parses(STR("target datalayout = \"e-p270:32:32-p:128:128:128:16\"\n"
                           "target triple = \"i686-linux\"")));
    assert_int_equal(module.size_bits, 16);
}

static bool parses_nesting(size_t depth)
{
    Buf text = buf_new(test_arena);
    buf_add_c(&text, "%deep = type ");
    buf_add_repeated(&text, '{', depth);
    buf_add_repeated(&text, '}', depth);
    return parses(buf_str(&text));
}

static bool parses_inline_frames(size_t frames)
{
    Buf text = buf_new(test_arena);
    buf_printf(&text, "define void @f() {\n call void @f(), !dbg !%zu\n ret void\n}\n", frames + 1);
    buf_add_c(&text, VERSION_3 "!1 = !DISubprogram(name: \"f\")\n!2 = !DILocation(scope: !1)\n");
    for (size_t id = 3; id <= frames + 1; id++)
        buf_printf(&text, "!%zu = !DILocation(scope: !1, inlinedAt: !%zu)\n", id, id - 1);
    return parses(buf_str(&text));
}

static void depth_is_refused_only_past_its_limits(void **state)
{
    assert_true(parses_nesting(IR_MAX_NESTING));
    assert_false(parses_nesting(IR_MAX_NESTING + 1));
    assert_contains(buf_str(&diag.text), "brackets nest more than 256 deep");
    assert_true(parses_inline_frames(IR_MAX_INLINE_FRAMES));
    assert_false(parses_inline_frames(IR_MAX_INLINE_FRAMES + 1));
    assert_contains(buf_str(&diag.text), "more than 10000 inline frames");
}

static void numbers_of_every_length_are_read(void **state)
{
    static const char *const endings[] = {"", ")", "/:      ", ", column: 5)", "\xB0\xFF      "};
    for (uint64_t wanted = 7; wanted < 100000000000; wanted = wanted * 10 + wanted % 9 + 1) {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            Str text = str_format(test_arena, "%ju%s", (uintmax_t)wanted, endings[i]);
            TextCursor rest = {text.ptr, str_end(text)};
            uint32_t number;
            assert_int_equal(cursor_take_number(&rest, UINT32_MAX, &number), wanted <= UINT32_MAX);
            assert_true(wanted > UINT32_MAX || (number == wanted && !strcmp(rest.at, endings[i])));
        }
    }
}

static void a_huge_node_number_is_no_burden(void **state)
{
    assert_true(parses(STR("!4294967295 = !{}\n!named = !{!4294967295}\n")));
    assert_int_equal(module.next_metadata, 4294967296);
}

static void printing_drops_comments_and_nothing_else(void **state)
{
    Buf out = buf_new(test_arena);
    assert_true(
        parses(STR("; CHECK: x\n@s = constant [1 x i8] c\";\" ; y\n\n\n; z\ndeclare void @f()")));
    ir_module_print(&module, &out);
    assert_str(buf_str(&out), "@s = constant [1 x i8] c\";\"\n\ndeclare void @f()\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(spacing_and_line_ends_do_not_matter),
        UNIT(any_gap_may_stand_between_any_tokens),
        UNIT(a_module_that_is_cut_anywhere_is_refused),
        UNIT(a_call_is_direct_only_to_a_function_of_its_type),
        UNIT(names_are_decoded),
        UNIT(the_width_of_size_t_comes_from_the_layout_or_the_triple),
        UNIT(depth_is_refused_only_past_its_limits),
        UNIT(numbers_of_every_length_are_read),
        UNIT(a_huge_node_number_is_no_burden),
        UNIT(printing_drops_comments_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
