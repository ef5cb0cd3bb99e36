#include "harness/affected/reasons.h"

#include "base/file.h"
#include "harness/affected/protocol.h"
#include "harness/os/program_file.h"

/* Each is searched for in every file that the test used. */
enum { MAX_SOUGHT_EXPORTS = 64 };

static Str explain_whole_file(Arena *arena, const Store *store, Str path)
{
    if (program_file_read(arena, path, false).kind != PROGRAM_NATIVE)
        return (Str){0};
    if (protocol_is_systems(path.ptr))
        return STR("it belongs to the system");
    Str obstacle = programs_recall_obstacle(arena, store, path);
    return obstacle.len > 0 ? obstacle
                            : STR("the test read it as data, or ran it without probes, as it does "
                                  "one that is linked statically");
}

static Str say_changed_whole(Arena *arena, Str path, Str why)
{
    return str_format(arena, "'%s' changed, and is not compared by function: %.*s", path.ptr,
                      STR_ARG(why));
}

static Str describe_objection(Judge *judge, const Evidence *e, Objection objection)
{
    const Fact *fact = objection.broken;
    if (!fact || fact->kind != FACT_CONTENTS)
        return objection.reason;
    pthread_mutex_lock(&judge->lock);
    const char *why = strmap_get(&judge->whole_files, fact->path);
    if (!why) {
        why = str_c(&judge->arena, explain_whole_file(e->arena, e->store, fact->path));
        strmap_insert(&judge->arena, &judge->whole_files, str_copy(&judge->arena, fact->path), NULL)
            ->value = (void *)why;
    }
    pthread_mutex_unlock(&judge->lock);
    return *why ? say_changed_whole(e->arena, fact->path, str_from(why)) : objection.reason;
}

/* The exports of one program that have changed since one generation. */
typedef struct {
    const Program *program;
    uint32_t generation;
    StrList names;
} ChangedExports;

/* The index of the first name that the file has, plus one; else 0. */
static size_t search_file(Arena *arena, Str path, const ChangedExports *exports)
{
    FileView view;
    if (file_view_input(arena, path, &view) != 0)
        return 0;
    size_t found = 0;
    for (size_t i = 0; i < exports->names.len && !found; i++)
        if (elf_file_mentions(view.text, exports->names.items[i],
                              !str_eq(path, exports->program->path)))
            found = i + 1;
    file_view_release(&view);
    return found;
}

static Str find_mention(Judge *judge, Arena *arena, Str path, const ChangedExports *exports)
{
    Str key = str_format(arena, "%p %u %s", (const void *)exports->program, exports->generation,
                         path.ptr);
    pthread_mutex_lock(&judge->lock);
    StrEntry *entry = strmap_find(&judge->mentions, key);
    if (!entry) {
        entry = strmap_insert(&judge->arena, &judge->mentions, str_copy(&judge->arena, key), NULL);
        entry->number = search_file(arena, path, exports);
    }
    size_t found = entry->number;
    pthread_mutex_unlock(&judge->lock);
    return !found ? (Str){0}
                  : str_format(arena, "it uses '%s', which names %s, which changed", path.ptr,
                               history_quote_symbol(arena, exports->names.items[found - 1]).ptr);
}

/* The loader binds an export by its name, and so does dlsym. Whoever has that name may now get
 * something else, even where there was nothing to get before. */
static Str find_use_of_exports(Judge *judge, const Evidence *e, const CodeUse *use,
                               const ChangedExports *exports)
{
    if (use->is_late || exports->names.len > MAX_SOUGHT_EXPORTS)
        return str_format(e->arena, "it may look up %s in '%s', which changed",
                          history_quote_symbol(e->arena, exports->names.items[0]).ptr,
                          use->path.ptr);
    Str reason = find_mention(judge, e->arena, e->attempt->test->file, exports);
    vec_each (other, &e->record->code)
        reason = reason.len > 0 ? reason : find_mention(judge, e->arena, other->path, exports);
    vec_each (fact, &e->record->pass.facts)
        if (reason.len == 0 && fact->kind == FACT_CONTENTS)
            reason = find_mention(judge, e->arena, fact->path, exports);
    return reason;
}

static Str find_change_in_code(Judge *judge, const Evidence *e, const CodeUse *use)
{
    Fact fact = {use->path, FACT_CONTENTS, use->contents};
    Digest now;
    if (!path_state_cache_find_broken(&judge->recorder->path_states, (Facts){&fact, 1}, &now))
        return (Str){0};
    const Program *program = programs_find(judge->programs, e->store, use->path, now);
    const History *history = &program->history;
    ChangedExports exports = {program};
    if (history->head.obstacle ||
        !history_find_generation(history, use->version, &exports.generation)) {
        Str why = history_text(history, history->head.restart_reason);
        return say_changed_whole(e->arena, use->path,
                                 why.len > 0 ? why : STR("its earlier code is not on record"));
    }
    pthread_mutex_lock(&judge->lock);
    idmap_insert(&judge->arena, &judge->rebuilt, (uintptr_t)program, NULL);
    pthread_mutex_unlock(&judge->lock);
    Str reason = history_find_change(e->arena, history, exports.generation, use->executed);
    if (reason.len == 0)
        exports.names = history_changed_exports(e->arena, history, exports.generation);
    return exports.names.len > 0 ? find_use_of_exports(judge, e, use, &exports) : reason;
}

Str judge_find_reason(Judge *judge, const Evidence *e)
{
    const TestRecord *record = e->record;
    if (record->obstacle.len > 0)
        return str_concat(e->arena, STR("its last pass was not recorded: "), record->obstacle);
    if (judge->is_strict && !record->was_strict)
        return STR("it has not passed under --strict");
    Key key = recorder_key(judge->recorder, e->arena, e->attempt);
    Objection objection = recorder_find_objection(judge->recorder, e->arena, e->attempt, key,
                                                  e->is_warm, &record->pass);
    Str reason = objection.reason.len > 0 ? describe_objection(judge, e, objection) : (Str){0};
    vec_each (use, &record->code)
        reason = reason.len > 0 ? reason : find_change_in_code(judge, e, use);
    return reason;
}

void judge_add_news(const Judge *judge, Diag *diag)
{
    vec_each (entry, &judge->rebuilt) {
        const Program *program = (const Program *)(uintptr_t)entry->key;
        const History *history = &program->history;
        if (history->head.news)
            diag_note(diag, NULL, (Str){0}, "the last rebuild of '%s' changed %s",
                      program->path.ptr, history_text(history, history->head.news).ptr);
    }
}
