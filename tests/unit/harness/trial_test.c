#include "base/path.h"
#include "harness/exec/trial.h"
#include "tests/unit/unit.h"

#include <unistd.h>

static Str suite;
static Scratch scratch;
static Trial trial;

static Str in_suite(const char *name)
{
    return path_join(test_arena, suite, str_from(name));
}

static Str contents(const Fs *fs, Str path)
{
    Str text;
    return fs_read(fs, test_arena, path, &text) ? STR("(none)") : text;
}

static void begin(void)
{
    Str folder = path_real(test_arena, unit_scratch_folder());
    suite = path_join(test_arena, folder, STR("suite"));
    scratch = (Scratch){.temporary = folder};
    assert_int_equal(file_make_folders(in_suite("sub")), 0);
    assert_int_equal(file_replace(in_suite("sub/a.test"), STR("old")), 0);
    assert_int_equal(file_replace(in_suite("header"), STR("included")), 0);
    trial_open(&trial, test_arena, &scratch);
    assert_str(trial_edit(&trial, in_suite("sub/a.test"), STR("old"), STR("new")), "");
}

static void builtins_read_a_draft_by_any_name_and_the_file_stays(void **state)
{
    begin();
    assert_int_equal(symlink("sub/a.test", in_suite("link").ptr), 0);
    Fs inside = {suite, &trial.observer}, outside = {suite};
    assert_str(contents(&inside, STR("link")), "new");
    assert_str(contents(&inside, STR("sub/../sub/a.test")), "new");
    assert_str(contents(&inside, STR("header")), "included");
    assert_str(contents(&outside, STR("link")), "old");
}

static void a_tried_test_finds_its_neighbours(void **state)
{
    begin();
    const Test *tried;
    assert_str(trial_test(&trial, &(Test){.file = in_suite("sub/a.test")}, &tried), "");
    Str copy = test_script_file(tried);
    assert_str(contents(&(Fs){0}, copy), "new");
    assert_str(contents(&(Fs){path_folder(copy)}, STR("../header")), "included");
    assert_str(trial_original_path(&trial, copy), in_suite("sub/a.test").ptr);
    trial_close(&trial);
    assert_str(contents(&(Fs){suite}, STR("sub/a.test")), "old");
    assert_str(contents(&(Fs){suite}, STR("header")), "included");
}

static void applying_can_be_undone_with_its_new_folders(void **state)
{
    begin();
    assert_str(trial_edit(&trial, in_suite("x/y/made"), (Str){0}, STR("made")), "");
    assert_str(trial_apply(&trial), "");
    assert_str(contents(&(Fs){suite}, STR("sub/a.test")), "new");
    assert_str(contents(&(Fs){suite}, STR("x/y/made")), "made");
    assert_str(trial_revert(&trial), "");
    assert_str(contents(&(Fs){suite}, STR("sub/a.test")), "old");
    assert_false(file_exists(in_suite("x")));
}

static void nothing_is_applied_over_another_edit(void **state)
{
    begin();
    assert_str(trial_edit(&trial, in_suite("header"), STR("included"), STR("drafted")), "");
    assert_int_equal(file_replace(in_suite("header"), STR("the user's")), 0);
    assert_contains(trial_apply(&trial), "something else changed");
    assert_str(contents(&(Fs){suite}, STR("header")), "the user's");
    assert_str(contents(&(Fs){suite}, STR("sub/a.test")), "old");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(builtins_read_a_draft_by_any_name_and_the_file_stays),
        UNIT(a_tried_test_finds_its_neighbours),
        UNIT(applying_can_be_undone_with_its_new_folders),
        UNIT(nothing_is_applied_over_another_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
