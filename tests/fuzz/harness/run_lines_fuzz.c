/* A test file's keywords, feature expressions and substitutions. */
#include "harness/script/condition.h"
#include "harness/script/expand.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Catalog catalog = {0};
    Config *config;
    catalog_add_suite(&arena, &catalog, &config)->source_root = STR("/a b'%t");
    config->uses_bash = size % 2;
    config->recursion_limit = size % 3 == 0 ? 3 : -1;
    strmap_insert(&arena, &config->features, STR("linux"), NULL);
    vec_push(
        &arena, &config->substitutions,
        substitution_new(&arena, &catalog.regexes, STR("%f\\((\\w*)\\)"), STR("\\1 %s"), true));
    const Test *test = catalog_add_test(&arena, &catalog, config, STR("t.ll"), (Str){0});

    Source source = {test->file, {(const char *)data, size}};
    Diag diag = diag_new(&arena);
    Script script;
    Expansion expansion;
    bool ok = script_parse(&arena, &source, &script, &diag) &&
              script_expand(&arena, test, &source, &script, STR("/Output"), &expansion, &diag);
    if (ok != (diag.errors == 0))
        abort();
    vec_each (condition, &script.requires)
        condition_evaluate(&arena, condition->text, &config->features);
    catalog_free(&catalog);
    arena_free(&arena);
    return 0;
}
