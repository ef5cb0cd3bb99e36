/* Each round has a session of its own, so that it sees new tests and changed configurations.
 * Between rounds none is open, and an interrupt has nothing to clean up. */
#include "harness/watch/watch.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/os/file_watcher.h"
#include "harness/os/key_or_event.h"
#include "harness/suite/config_file.h"
#include "harness/watch/dependencies.h"

#include <dirent.h>
#include <errno.h>

enum {
    KEEP_WATCHING = -1,
    /* A file that changes during this many runs in a row is being written by the tests. */
    MAX_CHANGES_IN_A_ROW = 3,
};

/* What the user asks of the next round. Each is its key. */
typedef enum {
    ASKED_NOTHING,
    ASKED_ALL = 'r',
    ASKED_FAILURES = 'f',
    ASKED_UPDATE = 'u',
    ASKED_TO_QUIT = 'q',
} Request;

/* What one round hands the next. */
typedef struct {
    Arena arena;
    FileChanges fresh; /* Made while no test ran. */
    FileChanges late;  /* Made while tests ran, each with the number of runs in a row. */
    StrMap tests;      /* By name, each with the StrList of files that the cache saw it use. */
    StrMap failing;    /* A set of test names. */
    bool runs_everything;
} WatchHistory;

typedef struct {
    const WatchJob *job;
    FileWatcher watcher;
    WatchHistory history;
    Request request;
    bool has_lost_keys;
    bool is_red; /* A test was failing after the last round, or the configuration was faulty. */
} WatchLoop;

typedef struct {
    WatchLoop *watch;
    Arena arena;
    Session session;
    TestDependencies dependencies;
    WatchHistory next;
    StrMap watched;    /* A set of folders. */
    StrMap used_files; /* By test name, each a StrList. */
    StrMap verdicts;   /* By the name of each test that ran, whether it failed. */
    int error;
} Round;

static void watch_folder(Round *round, Str folder)
{
    bool is_new;
    strmap_insert(&round->arena, &round->watched, folder, &is_new);
    if (is_new && !round->error)
        round->error = file_watcher_add(&round->watch->watcher, folder);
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
        if ((entry->type != DT_DIR && entry->type != DT_UNKNOWN) ||
            dependencies_ignore(entry->name))
            continue;
        Str below = path_join(&round->arena, folder, entry->name);
        if (!is_foreign_exec_root(round, below))
            watch_tree(round, visited, below, depth + 1);
    }
}

static void watch_dependencies(Round *round)
{
    const Catalog *catalog = &round->session.catalog;
    StrMap visited = {0};
    vec_each (folder, &catalog->folders)
        watch_tree(round, &visited, *folder, 0);
    vec_each (path, &catalog->config_files)
        watch_folder(round, path_folder(*path));
    vec_each (entry, &round->dependencies.tests_by_folder)
        watch_tree(round, &visited, path_join(&round->arena, entry->key, STR("Inputs")), 0);
    vec_each (entry, &round->dependencies.tests_by_path) {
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
    const ReportOptions *report = round->watch->job->report;
    for (size_t i = 0; i < COUNT_OF(report->paths); i++)
        if (report->paths[i].ptr &&
            str_eq(path_resolve(&round->arena, path_current(&round->arena), report->paths[i]),
                   path))
            return true;
    return false;
}

/* Returns whether every test is concerned. */
static bool mark_changes(Round *round, const FileChanges *changes, bool may_guess, bool *concerned)
{
    vec_each (entry, &changes->paths) {
        if (entry->number >= MAX_CHANGES_IN_A_ROW || is_report(round, entry->key))
            continue;
        if (is_configuration(&round->session.catalog, entry->key))
            return true;
        dependencies_mark(&round->dependencies, entry->key, may_guess, concerned);
    }
    return changes->has_gaps && may_guess;
}

static Tests choose(Round *round)
{
    const WatchHistory *history = &round->watch->history;
    Tests all = round->session.catalog.tests, chosen = {0};
    bool *concerned = NEW_ARRAY(&round->arena, bool, all.len);
    Request request = round->watch->request;
    bool wants_failures = request == ASKED_FAILURES || request == ASKED_UPDATE;
    bool everything = history->runs_everything || request == ASKED_ALL ||
                      mark_changes(round, &history->fresh, true, concerned) ||
                      mark_changes(round, &history->late, false, concerned);
    vec_each (test, &all)
        if (everything || concerned[(*test)->index] ||
            !strmap_find(&history->tests, (*test)->name) ||
            (wants_failures && strmap_find(&history->failing, (*test)->name)))
            vec_push(&round->arena, &chosen, *test);
    return chosen;
}

static int read_changes(FileWatcher *watcher, FileWatcherWait wait, Arena *arena,
                        FileChanges *changes)
{
    Arena scratch = {0};
    FileChanges all = {0};
    int error = file_watcher_read(&scratch, watcher, wait, &all);
    changes->has_gaps |= all.has_gaps;
    vec_each (entry, &all.paths)
        if (!dependencies_ignore(entry->key) && !strmap_find(&changes->paths, entry->key))
            strmap_insert(arena, &changes->paths, str_copy(arena, entry->key), NULL);
    arena_free(&scratch);
    return error;
}

static void read_late_changes(Round *round)
{
    FileChanges *late = &round->next.late;
    round->error = read_changes(&round->watch->watcher, WAIT_NOT, &round->next.arena, late);
    vec_each (entry, &late->paths) {
        const StrEntry *before = strmap_find(&round->watch->history.late.paths, entry->key);
        entry->number = before ? before->number + 1 : 1;
    }
}

/* A file in the test's working folder that changed as it ran. */
static bool is_own_output(Round *round, const Test *test, Str path)
{
    return strmap_find(&round->next.late.paths, path) &&
           str_eq(path_folder(path), test_exec_folder(&round->arena, test));
}

/* With the cache on, what a test reads is known, and not only what it names. */
static bool note_results(void *context, const RunEvent *event)
{
    Round *round = context;
    if (event->kind == ON_RUN_FINISHED)
        vec_each (result, &event->outcome->results) {
            if ((*result)->finished)
                strmap_insert(&round->arena, &round->verdicts, (*result)->name, NULL)->number =
                    code_is_failure((*result)->code);
            StrList *files = NEW(&round->arena, StrList);
            vec_each (path, &(*result)->used_files)
                vec_push(&round->arena, files, str_copy(&round->arena, *path));
            if (files->len > 0)
                strmap_insert(&round->arena, &round->used_files, (*result)->name, NULL)->value =
                    files;
        }
    return true;
}

static void remember_tests(Round *round)
{
    WatchHistory *next = &round->next;
    vec_each (test, &round->session.catalog.tests) {
        const StrList *seen = strmap_get(&round->used_files, (*test)->name);
        const StrList *known =
            seen ? seen : strmap_get(&round->watch->history.tests, (*test)->name);
        StrList *kept = NEW(&next->arena, StrList);
        for (size_t i = 0; known && i < known->len; i++)
            if (!is_own_output(round, *test, known->items[i]))
                vec_push(&next->arena, kept, str_copy(&next->arena, known->items[i]));
        if (seen)
            dependencies_add_seen(&round->dependencies, *test, *kept);
        Str name = str_copy(&next->arena, (*test)->name);
        strmap_insert(&next->arena, &next->tests, name, NULL)->value = kept;
        const StrEntry *verdict = strmap_find(&round->verdicts, name);
        if (verdict ? verdict->number : strmap_find(&round->watch->history.failing, name) != NULL)
            strmap_insert(&next->arena, &next->failing, name, NULL);
    }
}

static void read_dependencies(Round *round)
{
    Session *session = &round->session;
    round->dependencies =
        dependencies_read(&round->arena, &session->catalog, session->scratch.temporary);
    vec_each (test, &session->catalog.tests) {
        const StrList *seen = strmap_get(&round->watch->history.tests, (*test)->name);
        if (seen)
            dependencies_add_seen(&round->dependencies, *test, *seen);
    }
    watch_dependencies(round);
}

static bool takes_keys(const WatchLoop *watch)
{
    return !watch->has_lost_keys && key_can_be_read();
}

static void say_watching(Round *round, Tests all)
{
    size_t failing = 0;
    vec_each (entry, &round->next.failing)
        failing += !strmap_find(&round->verdicts, entry->key);
    Buf line = buf_new(&round->arena);
    buf_add_byte(&line, '\n');
    if (failing > 0)
        buf_printf(&line, "%zu other test%s failed when last run.\n", failing,
                   failing == 1 ? "" : "s");
    buf_printf(&line, "-- Watching %zu test%s; %s --\n", all.len, all.len == 1 ? "" : "s",
               takes_keys(round->watch) ? "[r]erun all, [f]ailures only, [u]pdate them, [q]uit"
                                        : "Ctrl-C ends");
    display_print(round->watch->job->display, buf_str(&line));
}

static int run_chosen(Round *round, Diag *diag)
{
    const SelectOptions *select = round->watch->job->select;
    Tests chosen = choose(round), all = {0};
    vec_each (test, &round->session.catalog.tests)
        vec_push(&round->arena, &all, *test);
    if (!select_by_name(&round->arena, select, &all, diag) ||
        !select_by_name(&round->arena, select, &chosen, diag))
        return EXIT_TROUBLE;
    bool is_first = round->watch->history.tests.len == 0, runs = chosen.len > 0 || is_first;
    int status = runs ? round->watch->job->run(round->watch->job->context, &round->session, chosen,
                                               round->watch->request == ASKED_UPDATE)
                      : 0;
    if (status >= EXIT_SIGNAL_BASE || (status == EXIT_TROUBLE && is_first))
        return status;
    if (runs)
        read_late_changes(round);
    remember_tests(round);
    if (runs) {
        watch_dependencies(round);
        round->watch->is_red = status != 0 || round->next.failing.len > 0;
        say_watching(round, all);
    } else if (round->watch->request != ASKED_NOTHING) {
        display_print(round->watch->job->display, STR("No test is failing.\n"));
    }
    return display_check_output(round->watch->job->display, diag) ? KEEP_WATCHING : EXIT_TROUBLE;
}

static int fail_to_watch(Diag *diag, int error)
{
    diag_fail(diag, "cannot watch for changes: %s",
              error == ENOSPC ? "there are too many folders; raise fs.inotify.max_user_watches"
                              : file_error(error));
    return EXIT_TROUBLE;
}

/* Returns KEEP_WATCHING, or the status to exit with. */
static int run_round(WatchLoop *watch, Diag *diag)
{
    Round round = {watch};
    WatchHistory *history = &watch->history;
    Listeners listeners = report_listeners(&round.arena, watch->job->report, watch->job->display);
    vec_push(&round.arena, &listeners, (Listener){note_results, &round});
    int status = session_open(&round.session, watch->job->discover, listeners);
    if (status == 0) {
        read_dependencies(&round);
        if (!round.error)
            status = run_chosen(&round, diag);
        arena_free(&history->arena);
        *history = round.next;
    } else if (status == EXIT_TROUBLE && history->tests.len > 0) {
        display_print(watch->job->display, STR("\n-- Watching for a correction; Ctrl-C ends --\n"));
        history->late = history->fresh = (FileChanges){0};
        history->runs_everything = watch->is_red = true;
        status = KEEP_WATCHING;
    }
    session_close(&round.session);
    arena_free(&round.arena);
    if (round.session.pool.signal)
        return EXIT_SIGNAL_BASE + round.session.pool.signal;
    return round.error ? fail_to_watch(diag, round.error) : status;
}

static bool has_any(const FileChanges *changes)
{
    return changes->paths.len > 0 || changes->has_gaps;
}

static Request read_request(WatchLoop *watch)
{
    int key = key_or_event(watch->watcher.fd);
    watch->has_lost_keys = key == KEY_END;
    key = key == '\n' ? ASKED_ALL : key > 0 ? char_lower((char)key) : 0;
    return char_is_in((char)key, "rfuq") ? (Request)key : ASKED_NOTHING;
}

static int wait_for_work(WatchLoop *watch)
{
    WatchHistory *history = &watch->history;
    watch->request = ASKED_NOTHING;
    int error;
    do {
        FileWatcherWait wait = has_any(&history->late) ? WAIT_FOR_QUIET : WAIT_FOR_CHANGE;
        if (wait == WAIT_FOR_CHANGE && takes_keys(watch)) {
            watch->request = read_request(watch);
            wait = cancel_wait(NULL, watch->watcher.fd, 0) ? WAIT_FOR_QUIET : WAIT_NOT;
        }
        error = read_changes(&watch->watcher, wait, &history->arena, &history->fresh);
    } while (!error && !watch->request && !has_any(&history->late) && !has_any(&history->fresh));
    return error;
}

int watch_run(const WatchJob *job)
{
    Arena arena = {0};
    Diag diag = diag_new(&arena);
    WatchLoop watch = {job};
    int status = KEEP_WATCHING, error = file_watcher_open(&watch.watcher);
    while (!error && watch.request != ASKED_TO_QUIT &&
           (status = run_round(&watch, &diag)) == KEEP_WATCHING)
        error = wait_for_work(&watch);
    if (watch.request == ASKED_TO_QUIT)
        status = watch.is_red ? EXIT_TESTS_FAILED : 0;
    if (error)
        status = fail_to_watch(&diag, error);
    diag_flush(&diag);
    file_watcher_close(&watch.watcher);
    arena_free(&watch.history.arena);
    arena_free(&arena);
    return status;
}
