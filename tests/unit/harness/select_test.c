#include "base/file.h"
#include "base/path.h"
#include "harness/run/select.h"
#include "tests/unit/unit.h"

static Tests tests_named(size_t count)
{
    Tests tests = {0};
    for (size_t i = 0; i < count; i++) {
        Test *test = NEW(test_arena, Test);
        *test = (Test){.name = str_format(test_arena, "s :: t%zu", i), .index = i};
        test->path = str_skip(test->name, 5);
        vec_push(test_arena, &tests, test);
    }
    return tests;
}

static Str paths_of(Tests tests)
{
    StrList paths = {0};
    vec_each (test, &tests)
        vec_push(test_arena, &paths, (*test)->path);
    return str_join(test_arena, paths, STR(" "));
}

static Tests share_of(Tests tests, SelectOptions options, Shard *shard)
{
    Diag diag = diag_new(test_arena);
    assert_true(select_shard(test_arena, &options, &tests, shard, &diag));
    return tests;
}

static Str timing_file(Str text)
{
    Str path = path_join(test_arena, unit_scratch_folder(), STR("times"));
    assert_int_equal(file_replace(path, text), 0);
    return path;
}

static void failed_tests_go_first_then_slow_ones(void **state)
{
    Tests tests = tests_named(4);
    tests.items[1]->previous_seconds = 2;
    tests.items[3]->previously_failed = true;
    select_order(&tests, ORDER_SMART);
    assert_str(paths_of(tests), "t3 t1 t0 t2");
    select_failed(&tests);
    assert_str(paths_of(tests), "t3");
}

static void filters_search_the_name_in_either_case(void **state)
{
    Tests tests = tests_named(13);
    Diag diag = diag_new(test_arena);
    assert_true(
        select_by_name(test_arena, &(SelectOptions){STR("S :: T1"), STR("2$")}, &tests, &diag));
    assert_str(paths_of(tests), "t1 t10 t11");
    assert_false(select_by_name(test_arena, &(SelectOptions){STR("(")}, &tests, &diag));
}

/* Each shard meets the tests in another order and with another machine's local timings. */
static void every_test_is_in_exactly_one_shard(void **state)
{
    uint64_t seed = 7;
    Str shared = timing_file(STR("3.5 t1\n-0.2 t4\n9 t17\n"));
    for (int round = 0; round < 200; round++) {
        size_t count = unit_random(&seed, 40), *seen = NEW_ARRAY(test_arena, size_t, count);
        SelectOptions options = {.shard_count = 1 + unit_random(&seed, 9),
                                 .shard_timings = round % 2 ? shared : (Str){0}};
        Shard first = {0}, shard;
        for (options.shard_number = 1; options.shard_number <= options.shard_count;
             options.shard_number++) {
            Tests tests = tests_named(count);
            vec_each (test, &tests)
                (*test)->previous_seconds = unit_random(&seed, 100);
            select_order(&tests, ORDER_SMART);
            tests = share_of(tests, options, &shard);
            vec_each (test, &tests)
                seen[(*test)->index]++;
            first = first.count ? first : shard;
            assert_str(shard.plan, first.plan.ptr);
        }
        for (size_t i = 0; i < count; i++)
            assert_int_equal(seen[i], 1);
    }
}

static void shared_timings_balance_the_shards(void **state)
{
    Shard by_count, by_time;
    SelectOptions options = {.shard_number = 1, .shard_count = 2};
    assert_str(paths_of(share_of(tests_named(4), options, &by_count)), "t0 t2");
    options.shard_timings = timing_file(STR("1 t0\n1 t1\n3 t2\n1 t3\n"));
    assert_str(paths_of(share_of(tests_named(4), options, &by_time)), "t2");
    assert_false(str_eq(by_count.plan, by_time.plan));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(failed_tests_go_first_then_slow_ones), UNIT(filters_search_the_name_in_either_case),
        UNIT(every_test_is_in_exactly_one_shard), UNIT(shared_timings_balance_the_shards)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
