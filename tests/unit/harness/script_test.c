#include "harness/script/condition.h"
#include "harness/script/expand.h"
#include "tests/unit/unit.h"

static Catalog catalog;
static Config *config;

static int start_suite(void **state)
{
    catalog = (Catalog){0};
    Suite *suite = catalog_add_suite(test_arena, &catalog, &config);
    suite->name = STR("suite");
    suite->source_root = STR("/src");
    suite->exec_root = STR("/exec");
    strmap_insert(test_arena, &config->features, STR("linux"), NULL);
    strmap_insert(test_arena, &config->features, STR("target=x86_64-pc"), NULL);
    return 0;
}

static int end_suite(void **state)
{
    catalog_free(&catalog);
    return unit_end_test(state);
}

static void substitute(const char *pattern, const char *value, bool has_captures)
{
    vec_push(test_arena, &config->substitutions,
             substitution_new(test_arena, &catalog.regexes, str_from(pattern), str_from(value),
                              has_captures));
}

/* The lines joined by " ## ", or the error. */
static Str expand_at(const char *path, const char *text)
{
    Test test = {config, .path = str_from(path), .file = str_format(test_arena, "/src/%s", path)};
    Source source = {STR("t"), str_from(text)};
    Diag diag = diag_new(test_arena);
    Script script;
    Expansion expansion;
    if (!script_parse(test_arena, &source, &script, &diag) ||
        !script_expand(test_arena, &test, &source, &script, STR("/exec/Output"), &expansion, &diag))
        return buf_str(&diag.text);
    StrList lines = {0};
    vec_each (line, &expansion.lines)
        vec_push(test_arena, &lines, line->text);
    return str_join(test_arena, lines, STR(" ## "));
}

static Str expand(const char *text)
{
    return expand_at("a.ll", text);
}

static void keywords_count_anywhere_until_end(void **state)
{
    assert_str(
        expand("; NORUN: a\nRUN : no\n// COM: RUN: b RUN: c\nEND. RUN: hidden\nBACKEND.\nRUN: d"),
        "a ## b RUN: c");
    assert_str(expand("\xef\xbb\xbfRUN: a \\\r\nprose\r\nRUN:   b\r\n"), "a    b");
}

static void malformed_keywords_are_located(void **state)
{
    assert_contains(expand("\nRUN: a \\\n"), "t:2:6: error: Test has unterminated 'RUN:'");
    assert_contains(expand("RUN: a\nREQUIRES: a b"), "t:2:11: error:");
    assert_contains(expand("RUN: \xff"), "t:1:6: error: what follows 'RUN:' must be UTF-8");
    assert_contains(expand("RUN: a\nALLOW_RETRIES: x"),
                    "t:2:16: error: expected a number of retries");
    assert_contains(expand("RUN: %if linux %{ a"), "t:1:6: error:");
}

static void default_substitutions(void **state)
{
    assert_str(
        expand("RUN: %s %S %p %t %T %basename_t %:s %{pathsep} %%s %(line+1) %x %{expected}"),
        "/src/a.ll /src /src /exec/Output/a.ll.tmp /exec/Output a.ll src/a.ll : %s 2 %x "
        "/src/a.ll.expected");
}

static void a_path_stays_one_word_and_is_not_substituted_again(void **state)
{
    assert_str(expand_at("a b%t.ll", "RUN: x '%s' \"%s\""), "x '/src/a b%t.ll' \"/src/a b%t.ll\"");
}

static void branches_nest(void **state)
{
    assert_str(expand("RUN: a%if linux %{b%if !linux %{c%} %else %{d%}%} %else %{e%}f"), "abdf");
    assert_str(expand("RUN: %iffy %if mac %{a%}"), "%iffy");
}

static void a_value_is_expanded_only_by_later_patterns(void **state)
{
    substitute("%inner", "%outer", false);
    substitute("%tool", "%inner %s", false);
    assert_str(expand("RUN: %tool"), "%inner /src/a.ll");
    config->recursion_limit = 3;
    assert_str(expand("RUN: %tool"), "%outer /src/a.ll");
    substitute("%loop", "%loop!", false);
    assert_contains(expand("RUN: %loop"), "recursion limit (3)");
}

static void patterns_are_python_regexes(void **state)
{
    substitute("(?<!\\.|-|/)\\bopt\\b(?!-|\\.)", "/bin/opt \\1", false);
    substitute("%twice\\((\\w+)\\)", "\\1\\g<1>", true);
    assert_str(expand("RUN: opt -opt a.opt opt-x %twice(ab)"),
               "/bin/opt \\1 -opt a.opt opt-x abab");
}

static void definitions_apply_to_the_lines_below(void **state)
{
    assert_str(expand("DEFINE: %{a} = 1\nDEFINE: %{b} = %{a} \\\nDEFINE:   2\nRUN: %{b}\nREDEFINE: "
                      "%{a} = 3\nRUN: %{b}"),
               "1 2 ## 3 2");
    assert_contains(expand("DEFINE: %{a} = 1\nDEFINE: %{a} = 2\nRUN: x"),
                    "t:2:9: error: '%{a}' is already defined");
    assert_contains(expand("REDEFINE: %{a} = 1\nRUN: x"), "is not defined yet");
}

static void a_line_that_doubles_is_refused(void **state)
{
    /* Padded, since ASan reads the rest of the line for each occurrence that is found. */
    substitute("%x", str_format(test_arena, "%%x%%x%65536s", "").ptr, false);
    config->recursion_limit = 100;
    assert_contains(expand("RUN: %x"), "longer than 16 MiB");
}

static bool holds(const char *expression)
{
    ConditionValue value = condition_evaluate(test_arena, str_from(expression), &config->features);
    assert_str(value.problem, "");
    return value.holds;
}

static void feature_expressions(void **state)
{
    assert_true(holds("linux || mac && windows"));
    assert_false(holds("(linux || mac) && !true"));
    assert_false(holds("x86_64"));
    assert_true(holds("target={{x86_\\d+}}-pc"));
    assert_false(holds("target={{x86}}"));
    assert_true(condition_evaluate(test_arena, STR("a/b"), NULL).problem.len > 0);
}

#define IN_SUITE(test) cmocka_unit_test_setup_teardown(test, start_suite, end_suite)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SUITE(keywords_count_anywhere_until_end),
        IN_SUITE(malformed_keywords_are_located),
        IN_SUITE(default_substitutions),
        IN_SUITE(a_path_stays_one_word_and_is_not_substituted_again),
        IN_SUITE(branches_nest),
        IN_SUITE(a_value_is_expanded_only_by_later_patterns),
        IN_SUITE(patterns_are_python_regexes),
        IN_SUITE(definitions_apply_to_the_lines_below),
        IN_SUITE(a_line_that_doubles_is_refused),
        IN_SUITE(feature_expressions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
