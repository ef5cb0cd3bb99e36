#include "harness/affected/state.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/cache/store.h"

#include <unistd.h>

#define AUDIT_VARIABLE STR("LD_AUDIT")
#define MAX_STORE_BYTES (UINT64_C(4) << 30)

typedef struct {
    Affected *affected;
    Coverage *coverage; /* NULL if only files are recorded. */
    Key key;
    Env env; /* As it was. */
    RecordedAttempt recorded;
} WatchedAttempt;

Str affected_record_path(Arena *arena, const Affected *affected, const Test *test)
{
    return store_path(arena, affected->tests[test->index].store->folder, recorder_identify(test));
}

static Store *find_store(Affected *affected, const Suite *suite)
{
    Arena *arena = affected->arena;
    StrEntry *entry = strmap_insert(arena, &affected->stores, suite->state_root, NULL);
    if (!entry->value) {
        Store *store = entry->value = NEW(arena, Store);
        store->folder = path_join(arena, suite->state_root, STR(AFFECTED_FOLDER_NAME));
        store->error = affected->recorder.obstacle.len ? 0 : store_prepare(store->folder);
    }
    return entry->value;
}

static void open_recorder(Affected *affected, const Scratch *scratch, Diag *diag)
{
    Arena *arena = affected->arena;
    Recorder *recorder = &affected->recorder;
    Programs *programs = &affected->programs;
    /* First, since the libraries that relit has loaded are a part of each test's key. */
    Str library, obstacle = libraries_load(arena, &programs->libraries);
    recorder_open(recorder, arena, scratch);
    if (recorder->obstacle.len > 0) {
        diag_warning(diag, NULL, (Str){0},
                     "tracing is unavailable, so every test counts as affected: %s",
                     recorder->obstacle.ptr);
        return;
    }
    programs->hasher = &recorder->path_states.hasher;
    programs->relit = key_part_for_relit(recorder->key);
    programs->image_folder = recorder->scratch_paths.temporary;
    if (obstacle.len == 0)
        obstacle = coverage_install(arena, scratch->temporary, &library);
    if (obstacle.len == 0)
        affected->audit_library = library;
    else
        diag_warning(diag, NULL, (Str){0},
                     "functions cannot be recorded, so a rebuilt file affects every test that "
                     "loads it: %s",
                     obstacle.ptr);
}

static bool begin_run(AttemptHook *hook, const Scratch *scratch, Tests chosen, uint32_t workers,
                      Diag *diag)
{
    Affected *affected = (Affected *)hook;
    if (!affected->options.is_on)
        return false;
    affected->workers = workers;
    open_recorder(affected, scratch, diag);
    size_t count = 0;
    vec_each (test, &chosen)
        count = MAX_OF(count, (*test)->index + 1);
    affected->tests = NEW_ARRAY(affected->arena, TestState, count);
    vec_each (test, &chosen)
        affected->tests[(*test)->index].store = find_store(affected, (*test)->config->suite);
    return true;
}

static void keep_obstacle(Affected *affected, HookCall *call, Str obstacle)
{
    affected->tests[call->attempt->test->index].record =
        record_encode(&call->worker->arena, &(TestRecord){obstacle});
}

static void ask_for_probes(Arena *arena, Env *env, Str library)
{
    Str others = env_get(env, AUDIT_VARIABLE);
    *env = env_copy(arena, env);
    env_set(arena, env, AUDIT_VARIABLE,
            others.len > 0 ? str_format(arena, "%.*s:%s", STR_ARG(others), library.ptr) : library);
}

static int start_recording(WatchedAttempt *watched, HookCall *call)
{
    Affected *affected = watched->affected;
    Coverage **coverage = &affected->coverages[call->worker->index];
    int error = *coverage || affected->audit_library.len == 0
                    ? 0
                    : coverage_open(&call->worker->kept, &affected->programs, coverage);
    if (error)
        return error;
    watched->coverage = *coverage;
    if (*coverage)
        coverage_begin(*coverage, affected->tests[call->attempt->test->index].store);
    return recorder_begin(&affected->recorder, call, *coverage ? coverage_client(*coverage) : NULL,
                          &watched->recorded);
}

static void *before(AttemptHook *hook, HookCall *call)
{
    Affected *affected = (Affected *)hook;
    Arena *arena = &call->worker->arena;
    Attempt *attempt = call->attempt;
    if (affected->recorder.obstacle.len > 0 || attempt->expected_to_fail)
        return NULL;
    WatchedAttempt *watched = NEW(arena, WatchedAttempt);
    *watched = (WatchedAttempt){affected, .key = recorder_key(&affected->recorder, arena, attempt),
                                .env = attempt->env};
    int error = start_recording(watched, call);
    if (error) {
        keep_obstacle(affected, call,
                      str_format(arena, "it could not be traced: %s", file_error(error)));
        return NULL;
    }
    if (watched->coverage)
        ask_for_probes(arena, &attempt->env, affected->audit_library);
    return watched;
}

/* Of a file whose functions stand for it, only the permissions and the owner are left to check. */
static void keep_only_status(Facts facts, CodeUses code, const Recording *recording)
{
    vec_each (use, &code)
        vec_each (fact, &facts)
            if (fact->kind == FACT_CONTENTS && str_eq(fact->path, use->path))
                *fact = (Fact){fact->path, FACT_STATUS,
                               recording_find(recording, use->path)->seen.status};
}

static bool after(void *state, HookCall *call)
{
    WatchedAttempt *watched = state;
    Affected *affected = watched->affected;
    Arena *arena = &call->worker->arena;
    Recording *recording = &watched->recorded.recording;
    call->attempt->env = watched->env;
    TestRecord record = {.was_strict = affected->options.is_strict,
                         .pass = recorder_stop(&watched->recorded, watched->key)};
    if (watched->coverage)
        record.code = coverage_end(watched->coverage, arena, recording);
    if (affected->options.lists_used_files)
        recorder_list_used_files(&affected->recorder, record.pass.facts, call->result);
    if (call->attempt->code != CODE_PASS)
        recording_refuse(recording, "it passed only when it was run again without recording");
    record.obstacle = recording->obstacle;
    keep_only_status(record.pass.facts, record.code, recording);
    affected->tests[call->attempt->test->index].record = record_encode(arena, &record);
    return recorder_finish(&watched->recorded);
}

/* Only now is it known whether the test has passed. */
static void on_result(AttemptHook *hook, const Test *test, Result *result)
{
    Affected *affected = (Affected *)hook;
    TestState *state = &affected->tests[test->index];
    result->ran_because = code_was_run(result->code) ? state->reason : (Str){0};
    if (test->config->format != FORMAT_SHELL)
        return;
    Arena arena = {0};
    Str path = affected_record_path(&arena, affected, test);
    state->has_failed |= result->code != CODE_PASS;
    bool is_kept = !state->has_failed && state->record.len > 0;
    int error = is_kept ? store_write(path, state->record) : 0;
    if (error)
        state->store->error = error;
    if (is_kept && !error)
        state->store->has_grown = true;
    else
        unlink(path.ptr);
    state->record = (Str){0};
    arena_free(&arena);
}

static void leave_worker(AttemptHook *hook, const Worker *worker)
{
    Affected *affected = (Affected *)hook;
    Coverage **coverage = &affected->coverages[worker->index];
    recorder_leave_worker(&affected->recorder, worker);
    if (*coverage)
        coverage_close(*coverage);
    *coverage = NULL;
}

static void end_run(AttemptHook *hook, Diag *diag)
{
    Affected *affected = (Affected *)hook;
    vec_each (entry, &affected->stores) {
        Store *store = entry->value;
        if (store->error)
            diag_warning(diag, NULL, (Str){0}, "cannot write the records of --affected in '%s': %s",
                         store->folder.ptr, file_error(store->error));
        if (store->has_grown)
            store_trim(store->folder, MAX_STORE_BYTES);
    }
    if (affected->programs.image_error)
        diag_warning(
            diag, NULL, (Str){0}, "some functions were not recorded: cannot write in '%s': %s",
            affected->programs.image_folder.ptr, file_error(affected->programs.image_error));
    programs_close(&affected->programs);
    recorder_close(&affected->recorder);
}

AttemptHook *affected_hook_new(Arena *arena, AffectedOptions options)
{
    Affected *affected = NEW(arena, Affected);
    *affected = (Affected){{"the recording for --affected", "it", begin_run, before, after,
                            on_result, leave_worker, end_run, affected_choose, "--affected"},
                           options,
                           arena,
                           .programs.lock = PTHREAD_MUTEX_INITIALIZER};
    return &affected->hook;
}
