#include "harness/cache/visit.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/cache/entry.h"
#include "harness/cache/store.h"
#include "harness/cache/tracer.h"

#include <errno.h>
#include <unistd.h>

#define RAN "cache: ran because "
#define NOT_STORED "cache: not stored because "

static const double microseconds_per_second = 1e6;

static void explain(const CacheVisit *visit, const char *start, Str reason)
{
    if (!visit->cache->options->cache_explain)
        return;
    buf_add_c(visit->remarks, start);
    text_add_one_line(visit->remarks, reason);
    buf_add_byte(visit->remarks, '\n');
}

Str cache_explain_other_format(const Cache *cache, const Test *test)
{
    return cache && cache->options->cache_explain && test->config->format != FORMAT_SHELL
               ? STR(RAN "only tests with RUN lines are cached\n")
               : (Str){0};
}

/* Why the test is neither looked up nor recorded; empty if it is. */
static Str find_exemption(const CacheVisit *visit)
{
    if (visit->cache->obstacle.len > 0)
        return STR("tracing is unavailable");
    if (visit->cache->options->repeat > 1)
        return STR("--repeat runs every test");
    return visit->attempt->expected_to_fail ? STR("it is expected to fail") : (Str){0};
}

static Str describe_change(Arena *arena, const Fact *fact, Digest now)
{
    const char *format = fact_is_absence(now)            ? "'%s' is gone"
                         : fact_is_absence(fact->digest) ? "'%s' has appeared"
                         : fact->kind == FACT_LISTING    ? "the names in '%s' changed"
                                                         : "'%s' changed";
    return str_format(arena, format, fact->path.ptr);
}

/* Why this pass does not stand for a run now; empty if it does. */
static Str find_objection(const CacheVisit *visit, const Pass *pass)
{
    Arena *arena = &visit->worker->arena;
    Str difference = key_difference(arena, pass->key, visit->key);
    if (difference.len > 0)
        return difference;
    if (pass->was_warm && !visit->accepts_warm)
        return STR("it passed with warm tools, which are now off");
    double timeout = run_timeout(visit->cache->options, visit->attempt->test);
    if (timeout > 0 && (double)pass->microseconds / microseconds_per_second >= timeout)
        return STR("its pass took longer than the timeout now allows");
    /* A run would find this folder made, though a fresh checkout does not have it. */
    if (!file_is_folder(visit->attempt->output_folder) &&
        file_make_folders(visit->attempt->output_folder) == 0)
        survey_expire(&visit->cache->survey);
    Digest now;
    const Fact *broken = survey_find_broken(&visit->cache->survey, pass->facts, &now);
    return broken ? describe_change(arena, broken, now) : (Str){0};
}

/* Returns why none of the stored passes will do, going by the newest; empty for a hit. */
static Str search_entry(CacheVisit *visit)
{
    const Str unreadable = STR("its entry in the cache is damaged or of another version");
    Arena *arena = &visit->worker->arena;
    Str bytes, first_objection = {0};
    int error = store_read(arena, visit->entry_path, &bytes);
    if (error == ENOENT || error == ENOTDIR)
        return STR("no pass is stored");
    if (error || !entry_split(arena, bytes, &visit->older))
        return unreadable;
    vec_each (encoded, &visit->older) {
        Pass pass;
        Str objection =
            entry_decode_pass(arena, *encoded, &pass) ? find_objection(visit, &pass) : unreadable;
        if (objection.len == 0) {
            cache_keep_inputs(visit->cache, visit->attempt->test, pass.facts, true);
            return objection;
        }
        first_objection = first_objection.len > 0 ? first_objection : objection;
    }
    return first_objection;
}

static Digest identify(const Test *test)
{
    return digest_join(digest_join(digest_of(test->name), digest_of(test->file)),
                       digest_of(test->config->suite->exec_root));
}

bool cache_look_up(CacheVisit *visit)
{
    Cache *cache = visit->cache;
    Arena *arena = &visit->worker->arena;
    const Test *test = visit->attempt->test;
    visit->store = cache_store_of(cache, test);
    if (!visit->store)
        return false;
    visit->entry_path = store_path(arena, visit->store->folder, identify(test));
    Str reason = find_exemption(visit);
    if (reason.len == 0) {
        visit->key =
            key_of_test(arena, cache->key, visit->attempt, cache->territory.temporary_alias);
        reason = search_entry(visit);
        if (reason.len == 0)
            return true;
        visit->wants_recording = true;
    }
    explain(visit, RAN, reason);
    cache_keep_inputs(cache, test, (Facts){0}, false);
    return false;
}

static Territory find_territory(const CacheVisit *visit)
{
    Arena *arena = &visit->worker->arena;
    const Attempt *attempt = visit->attempt;
    Str name = path_name(attempt->test->path);
    Territory territory = visit->cache->territory;
    territory.output_folder = path_real(arena, attempt->output_folder);
    territory.own_prefix = str_concat(arena, name, STR(".tmp"));
    if (attempt->test->config->uses_bash)
        territory.script_name = str_concat(arena, name, STR(".script"));
    territory.clears_shared = attempt->expansion.uses_output_folder;
    return territory;
}

const FsObserver *cache_start_recording(CacheVisit *visit)
{
    Worker *worker = visit->worker;
    if (!visit->wants_recording)
        return NULL;
    int error = worker->tracer ? 0 : tracer_open(worker->processes, &worker->tracer);
    if (error) {
        explain(visit, NOT_STORED "it could not be traced: ", str_from(file_error(error)));
        return NULL;
    }
    visit->recording =
        (Recording){.hasher = &visit->cache->survey.hasher, .territory = find_territory(visit)};
    visit->is_recording = true;
    visit->started = crew_now(worker->crew);
    return tracer_begin(worker->tracer, &visit->recording);
}

static void store_pass(CacheVisit *visit, Facts facts)
{
    Arena *arena = &visit->worker->arena;
    Recording *recording = &visit->recording;
    double seconds = crew_now(visit->worker->crew) - visit->started;
    if (visit->attempt->shell.leaked.len > 0)
        recording_refuse(recording, "it left a process running");
    recording_verify(recording);
    if (recording->obstacle.len > 0) {
        explain(visit, NOT_STORED, recording->obstacle);
        return;
    }
    Pass pass = {visit->key, facts, (uint64_t)(seconds * microseconds_per_second),
                 recording->used_server};
    int error = store_write(visit->entry_path, entry_encode(arena, &pass, visit->older));
    visit->store->has_grown = true;
    if (error) {
        visit->store->error = error;
        explain(visit, NOT_STORED "the cache cannot be written: ", str_from(file_error(error)));
    }
}

/* A test that would find its own traces on a second run might pass for that reason alone. */
static bool needs_second_run(const CacheVisit *visit)
{
    ResultCode code = visit->attempt->code;
    return code != CODE_SKIPPED &&
           (visit->recording.is_skewed ||
            (code != CODE_PASS && !recording_feeds_back(&visit->recording)));
}

bool cache_finish_recording(CacheVisit *visit)
{
    const Attempt *attempt = visit->attempt;
    Recording *recording = &visit->recording;
    /* --repeat has just shown that a stored pass proves little. */
    if (visit->store && visit->cache->options->repeat > 1 && code_is_failure(attempt->code) &&
        !attempt->expected_to_fail)
        unlink(visit->entry_path.ptr);
    if (!visit->is_recording)
        return false;
    tracer_end(visit->worker->tracer);
    Facts facts = recording_facts(&visit->worker->arena, recording);
    cache_keep_inputs(visit->cache, attempt->test, facts, recording->obstacle.len == 0);
    if (attempt->code == CODE_PASS)
        store_pass(visit, facts);
    else if (recording->is_skewed)
        explain(visit, NOT_STORED, recording->obstacle);
    bool is_doubtful = needs_second_run(visit);
    if (is_doubtful)
        territory_clear_claims(&recording->territory);
    recording_free(recording);
    return is_doubtful;
}
