/* Deals tests out to shards. Every shard works out the whole assignment, so all agree on it. */
#include "harness/run/select.h"

#include "base/file.h"
#include "harness/report/json.h"
#include "harness/suite/timings.h"

#include <inttypes.h>

typedef struct {
    Test *test;
    size_t rank;   /* Among the names. */
    uint64_t cost; /* In microseconds, so that no machine's rounding can change the assignment. */
    uint32_t shard;
} WeightedTest;
typedef VEC(WeightedTest) WeightedTests;

static void add_cost(Arena *arena, StrMap *costs, Str key, double seconds)
{
    strmap_insert(arena, costs, key, NULL)->number =
        (uint64_t)(MIN_OF(MAX_OF(seconds, 0), 1e6) * 1e6) + 1;
}

/* A JSON report knows tests by name, and a timing file by their path in the suite. */
static bool read_costs(Arena *arena, Str path, StrMap *costs, Diag *diag)
{
    Source source = {.name = path};
    int error = file_read(arena, path, &source.text);
    if (error)
        return diag_error(diag, &source, (Str){0}, "cannot read the shards' timings: %s",
                          file_error(error));
    RunOutcome earlier = {0};
    Timings timings = {0};
    bool is_report = str_starts_with(str_trim_left(str_skip_bom(source.text)), STR("{"));
    if (is_report ? !json_report_read(arena, &source, &earlier, diag)
                  : !timings_parse(arena, &source, &timings, diag))
        return diag_fail(diag, "the shards cannot be balanced by '%.*s'", STR_ARG(path));
    vec_each (result, &earlier.results)
        add_cost(arena, costs, (*result)->name, (*result)->seconds);
    vec_each (timing, &timings)
        add_cost(arena, costs, timing->path, timing->seconds);
    return true;
}

/* A test that the timings do not know counts as an average one. */
static WeightedTests weigh(Arena *arena, Tests tests, const StrMap *costs)
{
    WeightedTests weighted = {0};
    uint64_t total = 0, known = 0;
    vec_each (test, &tests) {
        const StrEntry *cost = strmap_find(costs, (*test)->name);
        cost = cost ? cost : strmap_find(costs, (*test)->path);
        vec_push(arena, &weighted, (WeightedTest){*test, weighted.len, cost ? cost->number : 0});
        total += vec_last(&weighted)->cost;
        known += cost != NULL;
    }
    vec_each (item, &weighted)
        if (item->cost == 0)
            item->cost = known ? total / known : 1;
    return weighted;
}

static int slowest_first(const void *a, const void *b)
{
    const WeightedTest *first = a, *second = b;
    return first->cost != second->cost ? ORDER_OF(second->cost, first->cost)
                                       : ORDER_OF(first->rank, second->rank);
}

/* Each test goes to the shard with the least work so far, so equal costs go round in turn. */
static void assign(Arena *arena, WeightedTests weighted, uint32_t shard_count)
{
    size_t used_shards = MIN_OF(shard_count, weighted.len);
    uint64_t *loads = NEW_ARRAY(arena, uint64_t, used_shards);
    vec_each (item, &weighted) {
        for (uint32_t shard = 1; shard < used_shards; shard++)
            if (loads[shard] < loads[item->shard])
                item->shard = shard;
        loads[item->shard] += item->cost;
    }
}

/* A program is left out, as each machine may have built its own. */
static uint64_t hash_contents(const Test *test)
{
    Arena scratch = {0};
    Source source;
    Diag ignored = diag_new(&scratch);
    uint64_t hash =
        !test->program && test_read(&scratch, test, &source, &ignored) ? str_hash(source.text) : 0;
    arena_free(&scratch);
    return hash;
}

bool select_shard(Arena *arena, const SelectOptions *options, Tests *tests, Shard *shard,
                  Diag *diag)
{
    StrMap costs = {0};
    if (options->shard_timings.ptr && !read_costs(arena, options->shard_timings, &costs, diag))
        return false;
    select_order(tests, ORDER_LEXICAL);
    WeightedTests weighted = weigh(arena, *tests, &costs);
    vec_sort(&weighted, slowest_first);
    assign(arena, weighted, options->shard_count);

    Buf plan = buf_new(arena);
    tests->len = 0;
    vec_each (item, &weighted) {
        buf_printf(&plan, "%u %" PRIx64 " %.*s\n", item->shard, hash_contents(item->test),
                   STR_ARG(item->test->name));
        if (item->shard + 1 == options->shard_number)
            tests->items[tests->len++] = item->test;
    }
    *shard = (Shard){options->shard_number, options->shard_count,
                     str_format(arena, "%016" PRIx64, str_hash(buf_str(&plan)))};
    return true;
}
