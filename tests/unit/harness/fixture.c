#include "tests/unit/harness/fixture.h"

#include "base/file.h"
#include "base/path.h"

Session fixture_session;
Buf fixture_remarks;
Result fixture_result;

static Str folder;
static bool is_open;
static Attempt attempt;

Str fixture_write(const char *name, const char *text)
{
    folder = folder.len ? folder : unit_scratch_folder();
    Str path = path_join(test_arena, folder, str_from(name));
    assert_int_equal(file_make_folders(path_folder(path)), 0);
    assert_int_equal(file_replace(path, str_from(text)), 0);
    return path;
}

static void close_session(void)
{
    shell_result_release(&attempt.shell);
    attempt = (Attempt){0};
    if (is_open)
        session_close(&fixture_session);
    is_open = false;
}

int fixture_open(DiscoverOptions *options)
{
    close_session();
    DiscoverOptions *kept = NEW(test_arena, DiscoverOptions);
    *kept = options ? *options : (DiscoverOptions)DISCOVER_DEFAULTS;
    vec_push(test_arena, &kept->paths, folder);
    is_open = true;
    return session_open(&fixture_session, kept, (Listeners){0});
}

const Test *fixture_test(const char *path)
{
    vec_each (test, &fixture_session.catalog.tests)
        if (str_is((*test)->path, path))
            return *test;
    return NULL;
}

static void attempt_on(Worker *worker, void *hooks)
{
    /* The worker's own arena would end with this task. */
    Arena own = worker->arena;
    worker->arena = worker->kept;
    if (attempt_prepare(&worker->arena, (ExecOptions){0}, &fixture_session.scratch,
                        fixture_test("t.test"), &attempt))
        hooks_run_attempt(*(AttemptHooks *)hooks,
                          (HookCall){worker, &attempt, &fixture_result, &fixture_remarks});
    worker->kept = worker->arena;
    worker->arena = own;
}

Attempt *fixture_attempt(const char *text, AttemptHooks hooks)
{
    fixture_write("t.test", text);
    assert_int_equal(fixture_open(NULL), 0);
    fixture_remarks = buf_new(test_arena);
    fixture_result = (Result){0};
    Diag diag = diag_new(test_arena);
    assert_true(session_run_task(&fixture_session, 1, attempt_on, &hooks, &diag));
    return &attempt;
}

int fixture_end_test(void **state)
{
    close_session();
    folder = (Str){0};
    return unit_end_test(state);
}
