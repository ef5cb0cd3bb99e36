/* Each round has a session of its own, so that it sees new tests and changed configurations.
 * Between rounds none is open, and an interrupt has nothing to clean up. */
#include "harness/watch/watch.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/run/session.h"
#include "harness/suite/config_file.h"
#include "harness/watch/needs.h"
#include "harness/watch/notifier.h"

#include <dirent.h>
#include <errno.h>

enum { KEEP_WATCHING = -1 };

typedef struct {
    const RunOptions *options;
    Notifier notifier;
    Arena arena;        /* For what one round hands the next. */
    Changes late;       /* Made while the tests ran, and so perhaps by them. */
    Changes fresh;      /* Made while relit waited. */
    StrMap known_files; /* Of the last round's tests. */
    bool runs_everything;
    bool was_echo; /* The last round ran only for late changes to inputs. */
} Watch;

typedef struct {
    Watch *watch;
    Arena arena;
    Session session;
    Needs needs;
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
        if (is_configuration(&round->session.catalog, entry->key))
            return true;
        if (!is_report(round, entry->key))
            needs_mark(&round->needs, entry->key, may_guess, concerned);
    }
    return changes->has_gaps;
}

static size_t count_marks(const bool *concerned, size_t count)
{
    size_t marks = 0;
    for (size_t i = 0; i < count; i++)
        marks += concerned[i];
    return marks;
}

/* A test that writes one of its own inputs would run for ever, so late changes to inputs cause no
 * more than one round in a row. */
static Tests choose(Round *round)
{
    Watch *watch = round->watch;
    Tests all = round->session.catalog.tests, chosen = {0};
    bool *concerned = NEW_ARRAY(&round->arena, bool, all.len);
    bool everything = watch->runs_everything || mark_changes(round, &watch->fresh, true, concerned);
    vec_each (test, &all)
        concerned[(*test)->index] |= everything ||
                                     !strmap_find(&watch->known_files, (*test)->file) ||
                                     strmap_find(&watch->late.paths, (*test)->file);
    bool is_echo = count_marks(concerned, all.len) == 0;
    if (!(is_echo && watch->was_echo))
        everything |= mark_changes(round, &watch->late, false, concerned);
    vec_each (test, &all)
        if (everything || concerned[(*test)->index])
            vec_push(&round->arena, &chosen, *test);
    watch->was_echo = is_echo && chosen.len > 0;
    return chosen;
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
    Watch *watch = round->watch;
    Tests chosen = choose(round), all = {0};
    vec_each (test, &round->session.catalog.tests)
        vec_push(&round->arena, &all, *test);
    bool is_first = watch->known_files.len == 0;
    if (!select_by_name(&round->arena, &watch->options->select, &all, diag) ||
        !select_by_name(&round->arena, &watch->options->select, &chosen, diag))
        return EXIT_TROUBLE;
    if (chosen.len == 0 && !is_first)
        return KEEP_WATCHING;
    int status = session_run(&round->session, chosen);
    if (status >= EXIT_SIGNAL_BASE || (status == EXIT_TROUBLE && is_first))
        return status;
    say_watching(round, all, chosen);
    return display_check_output(&round->session.display, diag) ? KEEP_WATCHING : EXIT_TROUBLE;
}

static void remember(Watch *watch, const Catalog *catalog)
{
    arena_reset(&watch->arena);
    watch->late = watch->fresh = (Changes){0};
    watch->known_files = (StrMap){0};
    vec_each (test, &catalog->tests)
        strmap_insert(&watch->arena, &watch->known_files, str_copy(&watch->arena, (*test)->file),
                      NULL);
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
    int status = session_open(&round.session, watch->options);
    if (status == 0) {
        round.needs =
            needs_read(&round.arena, &round.session.catalog, round.session.scratch.temporary);
        watch_needs(&round);
        status = round.error ? fail_to_watch(diag, round.error) : run_chosen(&round, diag);
        remember(watch, &round.session.catalog);
        watch->runs_everything = false;
    } else if (status == EXIT_TROUBLE && watch->known_files.len > 0) {
        display_print(&round.session.display,
                      STR("\n-- Watching for a correction; Ctrl-C ends --\n"));
        watch->late = watch->fresh = (Changes){0};
        watch->runs_everything = true;
        status = KEEP_WATCHING;
    }
    session_close(&round.session);
    arena_free(&round.arena);
    return round.session.crew.signal ? EXIT_SIGNAL_BASE + round.session.crew.signal : status;
}

static int read_changes(Watch *watch, bool waits, Changes *changes)
{
    Arena scratch = {0};
    Changes all = {0};
    int error = notifier_read(&scratch, &watch->notifier, waits, &all);
    changes->has_gaps |= all.has_gaps;
    vec_each (entry, &all.paths)
        if (!needs_ignores(entry->key))
            strmap_insert(&watch->arena, &changes->paths, str_copy(&watch->arena, entry->key),
                          NULL);
    arena_free(&scratch);
    return error;
}

static bool has_any(const Changes *changes)
{
    return changes->paths.len > 0 || changes->has_gaps;
}

static int wait_for_changes(Watch *watch)
{
    int error = read_changes(watch, false, &watch->late);
    while (!error && !has_any(&watch->late) && !has_any(&watch->fresh))
        error = read_changes(watch, true, &watch->fresh);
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
    arena_free(&watch.arena);
    arena_free(&arena);
    return status;
}
