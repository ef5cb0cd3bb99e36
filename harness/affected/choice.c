/* Judges every test before any runs, and says in sum why the affected ones will. */
#include "harness/affected/reasons.h"
#include "harness/affected/state.h"
#include "harness/cache/store.h"
#include "harness/os/parallel.h"

#include <errno.h>

enum { MAX_REASONS_SHOWN = 10 };

typedef struct {
    Affected *affected;
    Scratch *scratch;
    Tests tests;
    Result *results;
    Judge judge;
    Arena arenas[PARALLEL_MAX_THREADS];
    StrMap reasons; /* With their counts. Under the recorder's lock, which covers its arena. */
} Choice;

/* Why the test runs whatever has changed; empty if its record decides. */
static Str find_standing_reason(const Choice *c, Arena *arena, const Test *test, Attempt *attempt)
{
    if (c->affected->recorder.obstacle.len > 0)
        return STR("tracing is unavailable");
    if (test->previously_failed)
        return STR("it failed when it last ran");
    if (test->config->format != FORMAT_SHELL)
        return STR("only tests with RUN lines are recorded");
    if (!attempt_prepare(arena, c->affected->options.exec, c->scratch, test, attempt))
        return STR("it cannot pass as it stands");
    return attempt->expected_to_fail ? STR("it is expected to fail") : (Str){0};
}

static Str find_reason(Choice *c, Arena *arena, const Test *test, Result *result)
{
    Affected *affected = c->affected;
    Attempt attempt;
    Str bytes, reason = find_standing_reason(c, arena, test, &attempt);
    if (reason.len > 0)
        return reason;
    TestRecord record;
    int error = store_read(arena, affected_record_path(arena, affected, test), &bytes);
    if (error == ENOENT || error == ENOTDIR)
        return STR("it has no recorded pass");
    if (error || !record_decode(arena, bytes, &record))
        return STR("its record is damaged or of another version");
    Evidence evidence = {arena, affected->tests[test->index].store, &attempt,
                         warm_tools_of(&affected->options.warm, test).ptr != NULL, &record};
    reason = judge_find_reason(&c->judge, &evidence);
    if (reason.len == 0 && affected->options.lists_used_files)
        recorder_list_used_files(&affected->recorder, record.pass.facts, result);
    return reason;
}

static void judge_test(void *context, unsigned thread, size_t index)
{
    Choice *c = context;
    Recorder *recorder = &c->affected->recorder;
    const Test *test = c->tests.items[index];
    Str reason = find_reason(c, &c->arenas[thread], test, &c->results[index]);
    c->results[index].is_unaffected = reason.len == 0;
    if (reason.len > 0) {
        pthread_mutex_lock(&recorder->lock);
        StrEntry *entry = strmap_find(&c->reasons, reason);
        if (!entry)
            entry = strmap_insert(recorder->arena, &c->reasons, str_copy(recorder->arena, reason),
                                  NULL);
        entry->number++;
        c->affected->tests[test->index].reason = entry->key;
        pthread_mutex_unlock(&recorder->lock);
    }
    arena_reset(&c->arenas[thread]);
}

static int commonest_first(const void *a, const void *b)
{
    const StrEntry *first = a, *second = b;
    int order = ORDER_OF(second->number, first->number);
    return order ? order : str_compare(first->key, second->key);
}

static void add_reasons(Choice *c, Diag *diag)
{
    size_t shown = 0, others = 0;
    vec_sort(&c->reasons, commonest_first);
    vec_each (entry, &c->reasons)
        if (++shown > MAX_REASONS_SHOWN)
            others += entry->number;
        else
            diag_note(diag, NULL, (Str){0}, "%zu %s because %s", (size_t)entry->number,
                      entry->number == 1 ? "test runs" : "tests run, each", entry->key.ptr);
    if (others > 0)
        diag_note(diag, NULL, (Str){0}, "%zu more for other reasons, which -o reports", others);
}

void affected_choose(AttemptHook *hook, Scratch *scratch, Tests chosen, Result *results, Diag *diag)
{
    Affected *affected = (Affected *)hook;
    Choice choice = {affected, scratch, chosen, results,
                     .judge = {&affected->recorder, &affected->programs,
                               affected->options.is_strict, PTHREAD_MUTEX_INITIALIZER}};
    parallel_for(chosen.len, affected->workers, judge_test, &choice);
    if (affected->options.gives_notes) {
        judge_add_news(&choice.judge, diag);
        add_reasons(&choice, diag);
    }
    for (size_t i = 0; i < COUNT_OF(choice.arenas); i++)
        arena_free(&choice.arenas[i]);
    arena_free(&choice.judge.arena);
}
