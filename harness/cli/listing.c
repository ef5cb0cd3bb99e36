#include "harness/cli/listing.h"

#include "base/text.h"
#include "harness/script/condition.h"
#include "harness/script/script.h"

static void add_line(Buf *out, const char *label, Str text)
{
    buf_add_c(out, label);
    text_add_one_line(out, text);
    buf_add_byte(out, '\n');
}

static Str sorted_keys(Arena *arena, const StrMap *set)
{
    StrList keys = {0};
    vec_each (entry, set)
        vec_push(arena, &keys, entry->key);
    vec_sort(&keys, str_order);
    return str_join(arena, keys, STR(" "));
}

static void add_suite(Buf *out, const Suite *suite, size_t test_count)
{
    Arena *arena = out->arena;
    add_line(out, "  ", str_format(arena, "%.*s - %zu tests", STR_ARG(suite->name), test_count));
    add_line(out, "    Source Root: ", suite->source_root);
    add_line(out, "    Exec Root  : ", suite->exec_root);
    add_line(out, "    Available Features: ", sorted_keys(arena, &suite->config->features));
    const char *label = "    Available Substitutions: ";
    vec_each (each, &suite->config->substitutions) {
        add_line(out, label,
                 str_format(arena, "%.*s => %.*s", STR_ARG(each->pattern), STR_ARG(each->value)));
        label = "                             ";
    }
    if (suite->config->substitutions.len == 0)
        add_line(out, label, (Str){0});
}

static void add_suites(Buf *out, const Catalog *catalog)
{
    size_t *counts = NEW_ARRAY(out->arena, size_t, catalog->suites.len);
    vec_each (test, &catalog->tests)
        counts[(*test)->config->suite->index]++;
    buf_add(out, STR("-- Test Suites --\n"));
    vec_each (suite, &catalog->suites)
        if (counts[(*suite)->index] > 0)
            add_suite(out, *suite, counts[(*suite)->index]);
}

static void add_tests(Buf *out, const Catalog *catalog)
{
    StrList names = {0};
    vec_each (test, &catalog->tests)
        vec_push(out->arena, &names, (*test)->name);
    vec_sort(&names, str_order);
    buf_add(out, STR("-- Available Tests --\n"));
    vec_each (name, &names)
        add_line(out, "  ", *name);
}

static void gather_names(Arena *arena, Arena *scratch, Conditions conditions, StrMap *features)
{
    vec_each (condition, &conditions) {
        StrList names = condition_evaluate(scratch, condition->text, NULL).names;
        vec_each (name, &names)
            if (!strmap_find(features, *name))
                strmap_insert(arena, features, str_copy(arena, *name), NULL);
    }
}

static void add_features(Buf *out, const Catalog *catalog, Diag *diag)
{
    StrMap features = {0};
    Arena scratch = {0};
    vec_each (test, &catalog->tests) {
        if ((*test)->config->format == FORMAT_GOOGLETEST)
            continue;
        arena_reset(&scratch);
        Source source;
        Script script;
        if (test_read(&scratch, *test, &source, diag) &&
            script_parse(&scratch, &source, &script, diag)) {
            gather_names(out->arena, &scratch, script.requires, &features);
            gather_names(out->arena, &scratch, script.unsupported, &features);
            gather_names(out->arena, &scratch, script.xfail, &features);
        }
    }
    arena_free(&scratch);
    add_line(out, "", sorted_keys(out->arena, &features));
}

bool listing_add(Buf *out, const ListingOptions *options, const Catalog *catalog, Diag *diag)
{
    if (options->suites)
        add_suites(out, catalog);
    if (options->tests)
        add_tests(out, catalog);
    if (options->features)
        add_features(out, catalog, diag);
    return diag->errors == 0;
}
