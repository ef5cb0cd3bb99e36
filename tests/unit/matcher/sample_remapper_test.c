#include "matcher/sample/mangling.h"
#include "matcher/sample/remapper.h"
#include "tests/unit/unit.h"

static bool remaps(const char *rules, const char *in_profile, const char *in_code)
{
    Diag diag = diag_new(test_arena);
    SampleRemapper *remapper =
        sample_remapper_parse(test_arena, &(Source){STR("r"), str_from(rules)}, &diag);
    assert_str(buf_str(&diag.text), "");
    SampleProfile profile = {0};
    sample_add_function(test_arena, &profile, sample_name(str_from(in_profile)));
    sample_remapper_learn(remapper, &profile);
    return str_is(sample_remapper_find(remapper, str_from(in_code)), in_profile);
}

static Str refusal(const char *rules)
{
    Diag diag = diag_new(test_arena);
    assert_null(sample_remapper_parse(test_arena, &(Source){STR("r"), str_from(rules)}, &diag));
    return buf_str(&diag.text);
}

static void a_class_is_renamed_in_scopes_parameters_and_constructors(void **state)
{
    const char *rule = "name N2io6BufferE N2io3BufE";
    assert_true(remaps(rule, "_ZNK2io6Buffer4sizeEv", "_ZNK2io3Buf4sizeEv"));
    assert_true(remaps(rule, "_Z4dumpRKN2io3BufE", "_Z4dumpRKN2io6BufferE"));
    assert_true(remaps(rule, "_ZN2io6BufferC2ERKS0_", "_ZN2io3BufC2ERKS0_"));
    assert_false(remaps(rule, "_ZN2io6BufferC2Ev", "_ZN2io3BufC1Ev"));
    assert_false(remaps(rule, "_ZNK2io6Buffer4sizeEv", "_ZN2io3Buf4sizeEv"));
    assert_false(remaps(rule, "_ZN3net6Buffer4sizeEv", "_ZN3net3Buf4sizeEv"));
}

static void substitutions_are_compared_by_what_they_stand_for(void **state)
{
    const char *rule = "name 1A N1n1AE";
    assert_true(remaps(rule, "_Z1f1A1BS0_", "_Z1fN1n1AE1BS1_"));
    assert_false(remaps(rule, "_Z1f1A1BS0_", "_Z1fN1n1AE1BS0_"));
}

static void the_standard_namespace_can_gain_an_inline_one(void **state)
{
    assert_true(remaps("name 3std NSt3__1E", "_ZSt4sortPi", "_ZNSt3__14sortEPi"));
    assert_true(remaps("name St NSt3__1E", "_ZNSt5mutex4lockEv", "_ZNSt3__15mutex4lockEv"));
}

static void types_encodings_and_c_names_have_rules_that_chain(void **state)
{
    assert_true(remaps("type i l\r\n# wider\r\n\r\ntype l x", "_Z1fIiEvPi", "_Z1fIxEvPl"));
    assert_false(remaps("type i l", "_Z1fi", "_Z1fs"));
    assert_true(remaps("encoding 1fv 1gi", "_Z1fv", "_Z1gi"));
    assert_true(remaps("encoding 4copy 4move", "copy", "move"));
}

static void a_suffix_must_be_the_same(void **state)
{
    assert_true(remaps("type i l", "_Z1fi.__uniq.7", "_Z1fl.__uniq.7"));
    assert_false(remaps("type i l", "_Z1fi.__uniq.7", "_Z1fl.__uniq.8"));
}

static void shared_subtrees_are_not_expanded(void **state)
{
    Buf symbol = buf_new(test_arena);
    buf_add_c(&symbol, "_Z1fPiFS_S_E");
    for (const char *id = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *id; id++)
        buf_printf(&symbol, "FS%c_S%c_S%c_E", *id, *id, *id);
    Str narrow = buf_str(&symbol), wide = str_replace(test_arena, narrow, STR("Pi"), STR("Pl"));
    assert_true(remaps("type i l", narrow.ptr, wide.ptr));
}

static void a_symbol_is_remapped_up_to_the_greatest_length(void **state)
{
    for (size_t extra = 0; extra < 2; extra++) {
        Buf stem = buf_new(test_arena);
        buf_add_c(&stem, "_Z1f");
        buf_add_repeated(&stem, 'P', MANGLING_MAX_LENGTH - stem.len - 1 + extra);
        assert_int_equal(remaps("type i l", str_concat(test_arena, buf_str(&stem), STR("i")).ptr,
                                str_concat(test_arena, buf_str(&stem), STR("l")).ptr),
                         extra == 0);
    }
}

static void bad_rules_are_refused_with_their_line(void **state)
{
    assert_contains(refusal("\ntype i"), "r:2: Expected 'kind mangled_name mangled_name', found");
    assert_contains(refusal("class i l"), "r:1: Invalid kind");
    assert_contains(refusal("type i 9x"), "r:1: Could not demangle '9x' as a <type>");
    assert_contains(refusal("name 1fv 1g"), "r:1: Could not demangle '1fv' as a <name>");
    assert_contains(refusal("type Pi Pl\ntype i l"), "r:2: Manglings 'i' and 'l' have both been");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_class_is_renamed_in_scopes_parameters_and_constructors),
        UNIT(substitutions_are_compared_by_what_they_stand_for),
        UNIT(the_standard_namespace_can_gain_an_inline_one),
        UNIT(types_encodings_and_c_names_have_rules_that_chain),
        UNIT(a_suffix_must_be_the_same),
        UNIT(shared_subtrees_are_not_expanded),
        UNIT(a_symbol_is_remapped_up_to_the_greatest_length),
        UNIT(bad_rules_are_refused_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
