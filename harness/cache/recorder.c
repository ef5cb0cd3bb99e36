#include "harness/cache/recorder.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/cache/times.h"
#include "harness/os/call_watcher.h"

static const double microseconds_per_second = 1e6;

void recorder_open(Recorder *recorder, Arena *arena, const Scratch *scratch)
{
    *recorder = (Recorder){call_watcher_probe(arena),
                           .scratch_paths = {path_real(arena, scratch->temporary),
                                             path_real(arena, scratch->tmpdir), scratch->temporary},
                           .path_states = PATH_STATE_CACHE_INITIALIZER,
                           .lock = PTHREAD_MUTEX_INITIALIZER, .arena = arena};
    int error = recorder->obstacle.len
                    ? 0
                    : key_of_run(arena, &recorder->path_states.hasher, &recorder->key);
    if (error)
        recorder->obstacle = str_format(arena, "relit cannot read its own program or libraries: %s",
                                        file_error(error));
}

void recorder_close(Recorder *recorder)
{
    path_state_cache_clear(&recorder->path_states);
}

void recorder_leave_worker(Recorder *recorder, const Worker *worker)
{
    Tracer **tracer = &recorder->tracers[worker->index];
    if (*tracer)
        tracer_close(*tracer);
    *tracer = NULL;
}

Digest recorder_identify(const Test *test)
{
    return digest_join(digest_join(digest_of(test->name), digest_of(test->file)),
                       digest_of(test->config->suite->exec_root));
}

Key recorder_key(const Recorder *recorder, Arena *arena, const Attempt *attempt)
{
    return key_of_test(arena, recorder->key, attempt, recorder->scratch_paths.temporary_alias);
}

static Str describe_change(Arena *arena, const Fact *fact, Digest now)
{
    const char *format = fact_is_absence(now)            ? "'%s' is gone"
                         : fact_is_absence(fact->digest) ? "'%s' has appeared"
                         : fact->kind == FACT_TIMES      ? "the time of '%s' changed"
                         : fact->kind == FACT_LISTING    ? "the names in '%s' changed"
                                                         : "'%s' changed";
    return str_format(arena, format, fact->path.ptr);
}

Objection recorder_find_objection(Recorder *recorder, Arena *arena, const Attempt *attempt, Key key,
                                  bool is_warm, const Pass *pass)
{
    Str difference = key_difference(arena, pass->key, key);
    if (difference.len > 0)
        return (Objection){difference};
    if (pass->was_warm && !is_warm)
        return (Objection){STR("it passed with warm tools, which are now off")};
    double timeout = attempt->test->config->timeout;
    if (timeout > 0 && (double)pass->microseconds / microseconds_per_second >= timeout)
        return (Objection){STR("its pass took longer than the timeout now allows")};
    /* A run would find this folder made, though a fresh checkout does not have it. */
    if (!file_is_folder(attempt->output_folder) && file_make_folders(attempt->output_folder) == 0)
        path_state_cache_expire(&recorder->path_states);
    Digest now;
    const Fact *broken = path_state_cache_find_broken(&recorder->path_states, pass->facts, &now);
    return (Objection){broken ? describe_change(arena, broken, now) : (Str){0}, broken};
}

void recorder_list_used_files(Recorder *recorder, Facts facts, Result *result)
{
    pthread_mutex_lock(&recorder->lock);
    vec_each (fact, &facts) {
        const StrEntry *entry = strmap_find(&recorder->used_files, fact->path);
        if (!entry)
            entry = strmap_insert(recorder->arena, &recorder->used_files,
                                  str_copy(recorder->arena, fact->path), NULL);
        if (fact->kind != FACT_LISTING && fact->kind != FACT_TIMES)
            vec_push(recorder->arena, &result->used_files, entry->key);
    }
    pthread_mutex_unlock(&recorder->lock);
}

static ScratchPaths find_scratch_paths(const Recorder *recorder, Arena *arena,
                                       const Attempt *attempt)
{
    Str name = path_name(attempt->test->path);
    ScratchPaths scratch_paths = recorder->scratch_paths;
    scratch_paths.output_folder = path_real(arena, attempt->output_folder);
    scratch_paths.own_prefix = str_concat(arena, name, STR(".tmp"));
    if (attempt->test->config->uses_bash)
        scratch_paths.script_name = str_concat(arena, name, STR(".script"));
    scratch_paths.clears_shared = attempt_finds_shared_part_empty(attempt);
    return scratch_paths;
}

int recorder_begin(Recorder *recorder, HookCall *call, const TracerClient *client,
                   RecordedAttempt *recorded)
{
    Worker *worker = call->worker;
    Tracer **tracer = &recorder->tracers[worker->index];
    int error = *tracer ? 0 : tracer_open(&worker->kept, worker->processes, client, tracer);
    if (error)
        return error;
    *recorded = (RecordedAttempt){
        call,
        *tracer,
        {.hasher = &recorder->path_states.hasher,
         .scratch_paths = find_scratch_paths(recorder, &worker->arena, call->attempt)},
        worker_pool_now(worker->pool)};
    vec_each (line, &call->attempt->expansion.lines)
        recorded->recording.compares_times |= times_are_named_in_text(line->text);
    call->mode.observer = tracer_begin(*tracer, &recorded->recording);
    return 0;
}

Pass recorder_stop(RecordedAttempt *recorded, Key key)
{
    Worker *worker = recorded->call->worker;
    const Attempt *attempt = recorded->call->attempt;
    Recording *recording = &recorded->recording;
    tracer_end(recorded->tracer);
    double seconds = worker_pool_now(worker->pool) - recorded->started;
    Pass pass = {key, recording_facts(&worker->arena, recording),
                 (uint64_t)(seconds * microseconds_per_second), recording->used_server};
    if (attempt->code != CODE_PASS)
        return pass;
    if (attempt->shell.leaked.len > 0)
        recording_refuse(recording, "it left a process running");
    recording_verify(recording);
    return pass;
}

bool recorder_finish(RecordedAttempt *recorded)
{
    Recording *recording = &recorded->recording;
    ResultCode code = recorded->call->attempt->code;
    /* A test that would find its own changes on a second run might pass for that reason alone. */
    bool is_doubtful =
        code != CODE_SKIPPED &&
        (recording->is_skewed || (code != CODE_PASS && !recording_feeds_back(recording)));
    if (is_doubtful)
        scratch_paths_clear_claims(&recording->scratch_paths);
    recording_free(recording);
    return is_doubtful;
}
