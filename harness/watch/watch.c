/* Each round has a session of its own, so that it sees new tests and changed configurations.
 * Between rounds none is open, and an interrupt has nothing to clean up. */
#include "harness/watch/watch.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/cache/cache.h"
#include "harness/run/session.h"
#include "harness/suite/config_file.h"
#include "harness/watch/needs.h"
#include "harness/watch/notifier.h"

#include <dirent.h>
#include <errno.h>

enum {
    KEEP_WATCHING = -1,
    /* A file that changes during this many runs in a row is being written by the tests. */
    MAX_ECHOES = 3,
};

/* What one round hands the next. */
typedef struct {
    Arena arena;
    Changes fresh; /* Made while no test ran. */
    Changes late;  /* Made while tests ran, each with the number of runs in a row. */
    StrMap tests;  /* By name, each with the StrList of files that the cache saw it use. */
    bool runs_everything;
} Memory;

typedef struct {
    const RunOptions *options;
    Notifier notifier;
    Memory memory;
} Watch;

typedef struct {
    Watch *watch;
    Arena arena;
    Session session;
    Needs needs;
    Memory next;
    StrMap watched; /* A set of folders. */
    int error;
} Round;

static void watch_folder(Round *round, Str folder)
{
    bool is_new;
    strmap_insert(&round->arena, &round->watched, folder, &is_new);
    if (is_new && !round->error)
        round->error = notifier_add(&round->watch->notifier, folder);
}

/* A build folder below the tests holds their outputs, not their inputs. */
static bool is_foreign_exec_root(const Round *round, Str folder)
{
    vec_each (suite, &round->session.catalog.suites)
        if (str_eq((*suite)->exec_root, folder) && !str_eq((*suite)->source_root, folder))
            return true;
    return false;
}

static void watch_tree(Round *round, StrMap *visited, Str folder, size_t depth)
{
    bool is_new;
    strmap_insert(&round->arena, visited, folder, &is_new);
    FolderEntries entries;
    if (!is_new || depth > DISCOVER_MAX_DEPTH || file_list(&round->arena, folder, &entries) != 0)
        return;
    watch_folder(round, folder);
    vec_each (entry, &entries) {
        if ((entry->type != DT_DIR && entry->type != DT_UNKNOWN) || needs_ignores(entry->name))
            continue;
        Str below = path_join(&round->arena, folder, entry->name);
        if (!is_foreign_exec_root(round, below))
            watch_tree(round, visited, below, depth + 1);
    }
}

static void watch_needs(Round *round)
{
    const Catalog *catalog = &round->session.catalog;
    StrMap visited = {0};
    vec_each (folder, &catalog->folders)
        watch_tree(round, &visited, *folder, 0);
    vec_each (path, &catalog->config_files)
        watch_folder(round, path_folder(*path));
    vec_each (entry, &round->needs.tests_by_folder)
        watch_tree(round, &visited, path_join(&round->arena, entry->key, STR("Inputs")), 0);
    vec_each (entry, &round->needs.tests_by_path) {
        watch_folder(round, path_folder(entry->key));
        watch_tree(round, &visited, entry->key, 0);
    }
}

static bool is_configuration(const Catalog *catalog, Str path)
{
    Str name = path_name(path);
    return strlist_contains(catalog->config_files, path) || str_is(name, SUITE_FILE_NAME) ||
           str_is(name, LOCAL_FILE_NAME) || str_starts_with(name, STR("lit.local.cfg"));
}

static bool is_report(Round *round, Str path)
{
    const ReportOptions *report = &round->watch->options->report;
    for (size_t i = 0; i < COUNT_OF(report->paths); i++)
        if (report->paths[i].ptr &&
            str_eq(path_resolve(&round->arena, path_current(&round->arena), report->paths[i]),
                   path))
            return true;
    return false;
}

/* Returns whether every test is concerned. */
static bool mark_changes(Round *round, const Changes *changes, bool may_guess, bool *concerned)
{
    vec_each (entry, &changes->paths) {
        if (entry->number >= MAX_ECHOES || is_report(round, entry->key))
            continue;
        if (is_configuration(&round->session.catalog, entry->key))
            return true;
        needs_mark(&round->needs, entry->key, may_guess, concerned);
    }
    return changes->has_gaps && may_guess;
}

static Tests choose(Round *round)
{
    const Memory *memory = &round->watch->memory;
    Tests all = round->session.catalog.tests, chosen = {0};
    bool *concerned = NEW_ARRAY(&round->arena, bool, all.len);
    bool everything = memory->runs_everything ||
                      mark_changes(round, &memory->fresh, true, concerned) ||
                      mark_changes(round, &memory->late, false, concerned);
    vec_each (test, &all)
        if (everything || concerned[(*test)->index] || !strmap_find(&memory->tests, (*test)->name))
            vec_push(&round->arena, &chosen, *test);
    return chosen;
}

static int read_changes(Notifier *notifier, NotifierWait wait, Arena *arena, Changes *changes)
{
    Arena scratch = {0};
    Changes all = {0};
    int error = notifier_read(&scratch, notifier, wait, &all);
    changes->has_gaps |= all.has_gaps;
    vec_each (entry, &all.paths)
        if (!needs_ignores(entry->key) && !strmap_find(&changes->paths, entry->key))
            strmap_insert(arena, &changes->paths, str_copy(arena, entry->key), NULL);
    arena_free(&scratch);
    return error;
}

static void read_late_changes(Round *round)
{
    Changes *late = &round->next.late;
    round->error = read_changes(&round->watch->notifier, WAIT_NOT, &round->next.arena, late);
    vec_each (entry, &late->paths) {
        const StrEntry *before = strmap_find(&round->watch->memory.late.paths, entry->key);
        entry->number = before ? before->number + 1 : 1;
    }
}

/* A file in the test's working folder that changed as it ran. */
static bool is_litter(Round *round, const Test *test, Str path)
{
    return strmap_find(&round->next.late.paths, path) &&
           str_eq(path_folder(path), test_exec_folder(&round->arena, test));
}

/* With the cache on, what a test reads is known, and not only what it names. */
static void remember_tests(Round *round)
{
    Memory *next = &round->next;
    vec_each (test, &round->session.catalog.tests) {
        const StrList *before = strmap_get(&round->watch->memory.tests, (*test)->name);
        StrList seen = cache_inputs(round->session.cache, *test).files,
                *kept = NEW(&next->arena, StrList);
        vec_each (path, seen.len == 0 && before ? before : &seen)
            if (!is_litter(round, *test, *path))
                vec_push(&next->arena, kept, str_copy(&next->arena, *path));
        if (seen.len > 0)
            needs_add_seen(&round->needs, *test, *kept);
        strmap_insert(&next->arena, &next->tests, str_copy(&next->arena, (*test)->name), NULL)
            ->value = kept;
    }
}

static void read_needs(Round *round)
{
    Session *session = &round->session;
    round->needs = needs_read(&round->arena, &session->catalog, session->scratch.temporary);
    vec_each (test, &session->catalog.tests) {
        const StrList *seen = strmap_get(&round->watch->memory.tests, (*test)->name);
        if (seen)
            needs_add_seen(&round->needs, *test, *seen);
    }
    watch_needs(round);
}

static void say_watching(Round *round, Tests all, Tests chosen)
{
    size_t failing = 0;
    vec_each (test, &all)
        failing += (*test)->previously_failed;
    vec_each (test, &chosen)
        failing -= (*test)->previously_failed;
    Buf line = buf_new(&round->arena);
    buf_add_byte(&line, '\n');
    if (failing > 0)
        buf_printf(&line, "%zu other test%s failed when last run.\n", failing,
                   failing == 1 ? "" : "s");
    buf_printf(&line, "-- Watching %zu test%s; Ctrl-C ends --\n", all.len, all.len == 1 ? "" : "s");
    display_print(&round->session.display, buf_str(&line));
}

static int run_chosen(Round *round, Diag *diag)
{
    const SelectOptions *select = &round->watch->options->select;
    Tests chosen = choose(round), all = {0};
    vec_each (test, &round->session.catalog.tests)
        vec_push(&round->arena, &all, *test);
    if (!select_by_name(&round->arena, select, &all, diag) ||
        !select_by_name(&round->arena, select, &chosen, diag))
        return EXIT_TROUBLE;
    bool is_first = round->watch->memory.tests.len == 0, runs = chosen.len > 0 || is_first;
    int status = runs ? session_run(&round->session, chosen) : 0;
    if (status >= EXIT_SIGNAL_BASE || (status == EXIT_TROUBLE && is_first))
        return status;
    if (runs)
        read_late_changes(round);
    remember_tests(round);
    if (runs) {
        watch_needs(round);
        say_watching(round, all, chosen);
    }
    return display_check_output(&round->session.display, diag) ? KEEP_WATCHING : EXIT_TROUBLE;
}

static int fail_to_watch(Diag *diag, int error)
{
    diag_fail(diag, "cannot watch for changes: %s",
              error == ENOSPC ? "there are too many folders; raise fs.inotify.max_user_watches"
                              : file_error(error));
    return EXIT_TROUBLE;
}

/* Returns KEEP_WATCHING, or the status to exit with. */
static int run_round(Watch *watch, Diag *diag)
{
    Round round = {watch};
    Memory *memory = &watch->memory;
    int status = session_open(&round.session, watch->options);
    if (status == 0) {
        read_needs(&round);
        if (!round.error)
            status = run_chosen(&round, diag);
        arena_free(&memory->arena);
        *memory = round.next;
    } else if (status == EXIT_TROUBLE && memory->tests.len > 0) {
        display_print(&round.session.display,
                      STR("\n-- Watching for a correction; Ctrl-C ends --\n"));
        memory->late = memory->fresh = (Changes){0};
        memory->runs_everything = true;
        status = KEEP_WATCHING;
    }
    session_close(&round.session);
    arena_free(&round.arena);
    if (round.session.crew.signal)
        return EXIT_SIGNAL_BASE + round.session.crew.signal;
    return round.error ? fail_to_watch(diag, round.error) : status;
}

static bool has_any(const Changes *changes)
{
    return changes->paths.len > 0 || changes->has_gaps;
}

static int wait_for_changes(Watch *watch)
{
    Memory *memory = &watch->memory;
    NotifierWait wait = has_any(&memory->late) ? WAIT_FOR_QUIET : WAIT_FOR_CHANGE;
    int error;
    do
        error = read_changes(&watch->notifier, wait, &memory->arena, &memory->fresh);
    while (!error && !has_any(&memory->late) && !has_any(&memory->fresh));
    return error;
}

int watch_run(const RunOptions *options)
{
    Arena arena = {0};
    Diag diag = diag_new(&arena);
    Watch watch = {options};
    int status = KEEP_WATCHING, error = notifier_open(&watch.notifier);
    while (!error && (status = run_round(&watch, &diag)) == KEEP_WATCHING)
        error = wait_for_changes(&watch);
    if (error)
        status = fail_to_watch(&diag, error);
    diag_flush(&diag);
    notifier_close(&watch.notifier);
    arena_free(&watch.memory.arena);
    arena_free(&arena);
    return status;
}
