#include "tests/unit/harness/fixture.h"

static void discovery_follows_suffixes_and_excludes(void **state)
{
    fixture_write("relit.yaml", "name: s\nsuffixes: [.t]\nexcludes: [Inputs]\n");
    fixture_write("a.t", "RUN: true");
    fixture_write("sub/b.t", "RUN: true");
    fixture_write("c.txt", "RUN: true");
    fixture_write("Inputs/d.t", "RUN: true");
    assert_int_equal(fixture_open(NULL), 0);
    assert_int_equal(fixture_session.catalog.tests.len, 2);
    assert_str(fixture_test("sub/b.t")->name, "s :: sub/b.t");
}

static void a_local_file_changes_only_its_own_folder(void **state)
{
    fixture_write("relit.yaml", "suffixes: [.t]\ntimeout: 5\n");
    fixture_write("sub/relit.local.yaml", "timeout: 7\nshell: bash\n");
    fixture_write("a.t", "RUN: true");
    fixture_write("sub/b.t", "RUN: true");
    assert_int_equal(fixture_open(NULL), 0);
    assert_true(fixture_test("a.t")->config->timeout == 5 &&
                !fixture_test("a.t")->config->uses_bash);
    assert_true(fixture_test("sub/b.t")->config->timeout == 7 &&
                fixture_test("sub/b.t")->config->uses_bash);
}

static void flags_override_the_configuration(void **state)
{
    fixture_write("relit.yaml", "name: s\nsuffixes: [.t]\ntimeout: 5\n");
    fixture_write("a.t", "RUN: true");
    fixture_write("b.t", "RUN: true");
    fixture_write("c.t", "RUN: true");
    assert_int_equal(
        fixture_open(&(DiscoverOptions){.xfail = STR("a.t;s :: b.t"), .xfail_not = STR("b.t")}), 0);
    assert_true(fixture_test("a.t")->config->timeout == 0);
    assert_true(test_expects_failure(fixture_test("a.t"), false));
    assert_false(test_expects_failure(fixture_test("b.t"), true));
    assert_false(test_expects_failure(fixture_test("c.t"), false));
}

static void an_unknown_key_stops_discovery(void **state)
{
    fixture_write("relit.yaml", "sufixes: [.t]\n");
    fixture_write("a.t", "RUN: true");
    assert_int_equal(fixture_open(NULL), EXIT_TROUBLE);
}

static void the_tests_that_name_a_file_are_found(void **state)
{
    fixture_write("a.test", "RUN: cat %S/Inputs/data");
    fixture_write("b.test", "RUN: true");
    Str data = fixture_write("Inputs/data", "");
    assert_int_equal(fixture_open(NULL), 0);
    Tests found = tests_by_file_find(&fixture_session.tests_by_file, data);
    assert_int_equal(found.len, 1);
    assert_ptr_equal(found.items[0], fixture_test("a.test"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(discovery_follows_suffixes_and_excludes),
        WITH_FIXTURE(a_local_file_changes_only_its_own_folder),
        WITH_FIXTURE(flags_override_the_configuration),
        WITH_FIXTURE(an_unknown_key_stops_discovery),
        WITH_FIXTURE(the_tests_that_name_a_file_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
