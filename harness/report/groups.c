#include "harness/report/groups.h"

#include "base/text.h"

enum { MAX_EXPLAINED_GROUPS = 10, MAX_BRIEF_GROUPS = 10, NAMES_BYTES = 160 };

static int largest_first(const void *a, const void *b)
{
    const Results *first = a, *second = b;
    int order = ORDER_OF(second->len, first->len);
    if (order == 0)
        order = str_compare(first->items[0]->name, second->items[0]->name);
    return order ? order : ORDER_OF(first->items[0]->cause.id, second->items[0]->cause.id);
}

FailureGroups groups_of(Arena *arena, Results results)
{
    FailureGroups groups = {0};
    IdMap by_cause = {0};
    vec_each (result, &results) {
        if (!code_is_failure((*result)->code))
            continue;
        IdEntry *entry = idmap_insert(arena, &by_cause, (*result)->cause.id, NULL);
        Results *group = entry->value = entry->value ? entry->value : NEW(arena, Results);
        vec_push(arena, group, *result);
    }
    vec_each (entry, &by_cause)
        vec_push(arena, &groups, *(Results *)entry->value);
    vec_sort(&groups, largest_first);
    return groups;
}

static void add_heading(Buf *out, Results group, bool colour)
{
    Cause cause = group.items[0]->cause;
    buf_printf(out, "%s%zu test%s%s [" CAUSE_ID_FORMAT "]: %.*s", colour ? "\033[1m" : "",
               group.len, group.len == 1 ? "" : "s", colour ? "\033[0m" : "", cause.id,
               STR_ARG(cause.summary));
}

/* As many as fit in a line or two. */
static void add_names(Buf *out, Results group)
{
    size_t start = out->len, named = 0;
    for (; named < group.len &&
           (named == 0 || out->len - start + group.items[named]->path.len < NAMES_BYTES);
         named++) {
        buf_add_c(out, named ? ", " : "");
        text_add_one_line(out, group.items[named]->path);
    }
    if (named < group.len)
        buf_printf(out, " and %zu more", group.len - named);
}

static void add_in_full(Buf *out, Results group, bool colour)
{
    const Explanation *example = group.items[0]->explanation;
    buf_add_byte(out, '\n');
    add_heading(out, group, colour);
    buf_add_byte(out, '\n');
    if (example)
        buf_add(out, colour && example->coloured.len ? example->coloured : example->plain);
    buf_add(out, STR("  tests: "));
    add_names(out, group);
    buf_add_byte(out, '\n');
}

static void add_in_brief(Buf *out, Results group, bool colour)
{
    add_heading(out, group, colour);
    buf_add(out, STR(" ("));
    text_add_one_line(out, group.items[0]->path);
    buf_add_c(out, group.len > 1 ? ", ...)\n" : ")\n");
}

void groups_add_summary(Buf *out, Results results, bool colour, bool can_rerun)
{
    size_t failures = results_count_failures(results);
    if (failures < 2)
        return;
    FailureGroups groups = groups_of(out->arena, results);
    buf_printf(out, "%zu failures have %zu cause%s%s:\n", failures, groups.len,
               groups.len == 1 ? "" : "s",
               can_rerun ? "; add --cause=ID to rerun or update the tests of one" : "");
    /* A failure that is alone with its cause has had its explanation to itself already. */
    size_t shown = 0;
    for (; shown < MIN_OF(groups.len, MAX_EXPLAINED_GROUPS) && groups.items[shown].len > 1; shown++)
        add_in_full(out, groups.items[shown], colour);
    if (shown > 0 && shown < groups.len)
        buf_add_byte(out, '\n');
    for (size_t end = shown + MAX_BRIEF_GROUPS;
         shown < groups.len && (shown < end || groups.items[shown].len > 1); shown++)
        add_in_brief(out, groups.items[shown], colour);
    if (shown < groups.len)
        buf_printf(out, "and %zu more, of one test each\n", groups.len - shown);
}
