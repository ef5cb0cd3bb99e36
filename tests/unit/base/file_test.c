#include "base/file.h"
#include "base/path.h"
#include "tests/unit/unit.h"

#include <errno.h>
#include <unistd.h>

static Str contents(Str path)
{
    Str text;
    assert_int_equal(file_read(test_arena, path, &text), 0);
    return text;
}

static void replacing_keeps_the_mode_and_the_link_and_leaves_nothing_else(void **state)
{
    Str folder = unit_scratch_folder(), file = path_join(test_arena, folder, STR("file")),
        link = path_join(test_arena, folder, STR("link"));
    assert_int_equal(file_replace(file, STR("old")), 0);
    assert_int_equal(chmod(file.ptr, 0750), 0);
    assert_int_equal(symlink("file", link.ptr), 0);
    assert_int_equal(file_check_replaceable(link), 0);
    assert_int_equal(file_replace(link, STR("new")), 0);
    assert_str(contents(file), "new");
    struct stat info;
    assert_true(file_stat(file, &info) == 0 && (info.st_mode & 0777) == 0750);
    FolderEntries entries;
    assert_int_equal(file_list(test_arena, folder, &entries), 0);
    assert_int_equal(entries.len, 2);
}

static void a_place_that_cannot_be_written_is_known_beforehand(void **state)
{
    Str folder = unit_scratch_folder();
    assert_int_equal(file_check_replaceable(path_join(test_arena, folder, STR("no/file"))), ENOENT);
    assert_int_equal(file_check_replaceable(folder), EISDIR);
}

static void an_output_replaces_an_input_under_any_name(void **state)
{
    Str folder = unit_scratch_folder(), input = path_join(test_arena, folder, STR("input")),
        other = path_join(test_arena, folder, STR("other")),
        soft = path_join(test_arena, folder, STR("soft")),
        hard = path_join(test_arena, folder, STR("hard"));
    assert_int_equal(file_replace(input, STR("x")), 0);
    assert_false(file_output_replaces(other, input));
    assert_int_equal(file_replace(other, STR("x")), 0);
    assert_false(file_output_replaces(other, input));
    assert_int_equal(symlink("input", soft.ptr), 0);
    assert_int_equal(link(input.ptr, hard.ptr), 0);
    assert_true(file_output_replaces(soft, input) && file_output_replaces(input, soft));
    assert_true(file_output_replaces(hard, input));
    assert_true(file_output_replaces(str_format(test_arena, "%s/./input", folder.ptr), input));
    assert_false(file_output_replaces(STR("/dev/null"), STR("/dev/null")));
    assert_false(file_output_replaces(STR("-"), STR("-")));
    assert_false(file_output_replaces(input, STR("")));
}

static void removing_a_tree_never_follows_a_link(void **state)
{
    Str folder = unit_scratch_folder(), kept = path_join(test_arena, folder, STR("kept")),
        tree = path_join(test_arena, folder, STR("tree"));
    assert_int_equal(file_make_folders(kept), 0);
    assert_int_equal(file_replace(path_join(test_arena, kept, STR("file")), STR("x")), 0);
    assert_int_equal(file_make_folders(path_join(test_arena, tree, STR("a/b"))), 0);
    assert_int_equal(symlink(kept.ptr, path_join(test_arena, tree, STR("a/link")).ptr), 0);
    assert_int_equal(chmod(path_join(test_arena, tree, STR("a")).ptr, 0500), 0);
    assert_int_equal(file_remove_tree(tree), 0);
    assert_false(file_exists(tree));
    assert_str(contents(path_join(test_arena, kept, STR("file"))), "x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(replacing_keeps_the_mode_and_the_link_and_leaves_nothing_else),
        UNIT(a_place_that_cannot_be_written_is_known_beforehand),
        UNIT(an_output_replaces_an_input_under_any_name),
        UNIT(removing_a_tree_never_follows_a_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
