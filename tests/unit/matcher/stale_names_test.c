#include "matcher/stale/names.h"
#include "matcher/stale/sites.h"
#include "tests/unit/unit.h"

static void suffixes_are_cut_in_the_order_that_the_compiler_adds_them(void **state)
{
    assert_str(suffix_trim(STR("f.part.1.llvm.3"), true), "f");
    assert_str(suffix_trim(STR("f.llvm.3.part.1"), true), "f.llvm.3");
    assert_str(suffix_trim(STR("f.llvm.1.x"), true), "f.llvm.1.x");
    assert_str(suffix_trim(STR("llvm.1"), true), "llvm.1");
    assert_str(suffix_trim(STR("f.cold"), false), "f.cold");
    assert_str(suffix_trim(STR("f.__uniq.9.llvm.3"), true), "f.__uniq.9");
    assert_str(suffix_trim(STR("f.__uniq.9.llvm.3"), false), "f");
    assert_str(name_selected(STR("f.llvm.3.cfi"), true), "f");
    assert_str(name_selected(STR("f.cfi_jt"), true), "f.cfi_jt");
}

static void a_base_name_has_no_scope_arguments_or_tags(void **state)
{
    assert_str(name_base(test_arena, STR("_ZNK2io3MapIiE4findB5cxx11IcEEvT_")), "find");
    assert_str(name_base(test_arena, STR("_ZN4GridD2Ev")), "~Grid");
    assert_str(name_base(test_arena, STR("_ZZ4mainENK3$_0clEv")), "operator()");
}

static void only_mangled_functions_have_a_base_name(void **state)
{
    const char *const others[] = {"draw", "_Z4drawv.cold", "_ZN2io5countE", "_Z9", ""};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(name_base(test_arena, str_from(others[i])).len, 0);
}

static void base_discriminators_are_decoded(void **state)
{
    const uint32_t probe_five = 7 | 5 << 3 | 100 << 19;
    assert_int_equal(discriminator_base(2), 1);
    assert_int_equal(discriminator_base(9), 0);
    assert_int_equal(discriminator_base(0xc2), 33);
    assert_int_equal(discriminator_base(probe_five), 5);
    assert_int_equal(discriminator_base(probe_five | 3 << 16 | 1 << 28), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(suffixes_are_cut_in_the_order_that_the_compiler_adds_them),
        UNIT(a_base_name_has_no_scope_arguments_or_tags),
        UNIT(only_mangled_functions_have_a_base_name),
        UNIT(base_discriminators_are_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
