#include "harness/warm/tool_table.h"

#include "base/path.h"
#include "base/text.h"

#include <inttypes.h>

/* The summary names a tool that started normally this often, and for a quarter of its uses. */
enum { MANY_STARTS = 10, MAX_TOOLS_EXPLAINED = 5 };

const char tool_is_quick[] = "it starts too quickly to gain";

typedef struct {
    uint64_t forks, starts;
    IdMap reasons; /* A count for each, by its address. */
    bool has_note;
} Program;

void tool_table_open(ToolTable *table)
{
    *table = (ToolTable){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void tool_table_close(ToolTable *table)
{
    arena_free(&table->arena);
}

static ToolFacts *find_tool(ToolTable *table, uint64_t id)
{
    IdEntry *entry = idmap_insert(&table->arena, &table->tools, id, NULL);
    if (!entry->value)
        entry->value = NEW(&table->arena, ToolFacts);
    return entry->value;
}

ToolFacts tool_table_use(ToolTable *table, uint64_t id)
{
    pthread_mutex_lock(&table->lock);
    ToolFacts *tool = find_tool(table, id);
    tool->uses++;
    ToolFacts facts = *tool;
    pthread_mutex_unlock(&table->lock);
    return facts;
}

void tool_table_learn(ToolTable *table, uint64_t id, ToolFacts news)
{
    pthread_mutex_lock(&table->lock);
    ToolFacts *tool = find_tool(table, id);
    tool->probed_streams |= news.probed_streams;
    tool->is_quick |= news.is_quick;
    tool->keeps_count |= news.keeps_count;
    if (!tool->obstacle)
        tool->obstacle = news.obstacle;
    pthread_mutex_unlock(&table->lock);
}

/* Keeps its own copy of a new key. */
static StrEntry *find_entry(ToolTable *table, StrMap *map, Str key)
{
    StrEntry *entry = strmap_find(map, key);
    return entry ? entry : strmap_insert(&table->arena, map, str_copy(&table->arena, key), NULL);
}

static Program *find_program(ToolTable *table, Str path)
{
    StrEntry *entry = find_entry(table, &table->programs, path);
    if (!entry->value)
        entry->value = NEW(&table->arena, Program);
    return entry->value;
}

void tool_table_count_start(ToolTable *table, Str program, const char *reason)
{
    pthread_mutex_lock(&table->lock);
    Program *counts = find_program(table, program);
    if (reason) {
        counts->starts++;
        idmap_insert(&table->arena, &counts->reasons, (uintptr_t)reason, NULL)->number++;
    } else {
        counts->forks++;
    }
    pthread_mutex_unlock(&table->lock);
}

void tool_table_count_bash_test(ToolTable *table, Str reason)
{
    pthread_mutex_lock(&table->lock);
    find_entry(table, &table->bash_reasons, reason)->number++;
    pthread_mutex_unlock(&table->lock);
}

bool tool_table_claim_note(ToolTable *table, Str program)
{
    pthread_mutex_lock(&table->lock);
    Program *counts = find_program(table, program);
    bool is_first = !counts->has_note;
    counts->has_note = true;
    pthread_mutex_unlock(&table->lock);
    return is_first;
}

static int most_started_first(const void *a, const void *b)
{
    const StrEntry *first = a, *second = b;
    int order = ORDER_OF(((Program *)second->value)->starts, ((Program *)first->value)->starts);
    return order ? order : str_compare(first->key, second->key);
}

static const char *main_reason(const Program *program)
{
    const IdEntry *main = program->reasons.items;
    vec_each (entry, &program->reasons)
        if (entry->number > main->number)
            main = entry;
    return (const char *)(uintptr_t)main->key;
}

static void add_much_used_tools(ToolTable *table, Buf *out)
{
    VEC(StrEntry) programs = {0};
    vec_each (entry, &table->programs) {
        const Program *program = entry->value;
        if (program->starts >= MANY_STARTS && program->starts * 3 >= program->forks)
            vec_push(&table->arena, &programs, *entry);
    }
    vec_sort(&programs, most_started_first);
    StrList quick = {0};
    size_t explained = 0;
    vec_each (entry, &programs) {
        const Program *program = entry->value;
        const char *reason = main_reason(program);
        if (reason == tool_is_quick && quick.len < MAX_TOOLS_EXPLAINED)
            vec_push(&table->arena, &quick, path_name(entry->key));
        if (reason == tool_is_quick || explained++ >= MAX_TOOLS_EXPLAINED)
            continue;
        buf_add_c(out, "  ");
        text_add_one_line(out, path_name(entry->key));
        buf_printf(out, " started normally %" PRIu64 " times: %s.\n", program->starts, reason);
    }
    if (quick.len == 0)
        return;
    buf_add_c(out, "  Too quick at starting to gain: ");
    text_add_one_line(out, str_join(&table->arena, quick, STR(", ")));
    buf_add_c(out, ".\n");
}

static void add_bash_tests(const ToolTable *table, Buf *out)
{
    const StrEntry *main = table->bash_reasons.items;
    uint64_t total = 0;
    vec_each (entry, &table->bash_reasons) {
        total += entry->number;
        if (entry->number > main->number)
            main = entry;
    }
    if (total == 0)
        return;
    buf_printf(out, "  %" PRIu64 " test%s ran in bash, where nothing is warm; %s ", total,
               total == 1 ? "" : "s", main->number == total ? "the reason:" : "the main reason:");
    text_add_one_line(out, main->key);
    buf_add_c(out, ".\n");
}

void tool_table_add_summary(ToolTable *table, Buf *out)
{
    uint64_t forks = 0, total = 0;
    vec_each (entry, &table->programs) {
        const Program *program = entry->value;
        forks += program->forks;
        total += program->forks + program->starts;
    }
    if (total == 0)
        return;
    buf_printf(out, "%" PRIu64 " of %" PRIu64 " command%s %s warm.\n", forks, total,
               total == 1 ? "" : "s", forks == 1 ? "was" : "were");
    add_much_used_tools(table, out);
    add_bash_tests(table, out);
}
