#include "harness/suite/timings.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

#define VERSION_START "# relit times, version "
#define VERSION_LINE VERSION_START "2"

bool timings_parse(Arena *arena, const Source *source, Timings *timings, Diag *diag)
{
    for (Str rest = str_skip_bom(source->text); rest.len > 0;) {
        Str line = str_take_line(&rest), path = line;
        if (line.len == 0 || str_is(line, VERSION_LINE) || str_is(line, VERSION_START "1"))
            continue;
        double seconds;
        CauseId cause = 0;
        Str id = str_take_until(&path, ' ');
        if (!str_to_double(str_take_until(&id, '/'), &seconds) || path.len == 0 ||
            (id.len > 0 && !cause_parse_id(id, &cause))) {
            diag_warning(diag, source, line, "this timing file is damaged or of another version");
            return false;
        }
        vec_push(arena, timings, (Timing){path, fabs(seconds), signbit(seconds) != 0, cause});
    }
    return true;
}

static Str own_file(Arena *arena, const Suite *suite)
{
    return path_join(arena, suite->state_root, STR(TIMINGS_FILE_NAME));
}

static void add_by_path(Arena *arena, StrMap *by_path, Timings timings)
{
    vec_each (timing, &timings)
        strmap_insert(arena, by_path, timing->path, NULL)->value = timing;
}

static bool read_suite(Arena *arena, const Suite *suite, StrMap *by_path, Diag *diag)
{
    const Str paths[] = {own_file(arena, suite),
                         path_join(arena, suite->exec_root, STR(LIT_TIMINGS_FILE_NAME)),
                         path_join(arena, suite->source_root, STR(LIT_TIMINGS_FILE_NAME))};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Source source = {.name = paths[i]};
        if (file_read(arena, source.name, &source.text) != 0)
            continue;
        Timings timings = {0};
        bool is_whole = timings_parse(arena, &source, &timings, diag);
        add_by_path(arena, by_path, timings);
        return is_whole;
    }
    return true;
}

bool timings_load(Arena *arena, Catalog *catalog, Diag *diag)
{
    StrMap *by_suite = NEW_ARRAY(arena, StrMap, catalog->suites.len);
    bool is_whole = true;
    vec_each (suite, &catalog->suites)
        is_whole &= read_suite(arena, *suite, &by_suite[(*suite)->index], diag);
    vec_each (each, &catalog->tests) {
        Test *test = *each;
        const Timing *timing = strmap_get(&by_suite[test->config->suite->index], test->path);
        test->previous_seconds = timing ? timing->seconds : 0;
        test->previously_failed = timing && timing->failed;
        test->previous_cause = timing ? timing->cause : 0;
    }
    return is_whole;
}

static Str format_timings(Arena *arena, const StrMap *by_path, bool is_for_lit)
{
    Buf text = buf_new(arena);
    buf_add_c(&text, is_for_lit ? "" : VERSION_LINE "\n");
    vec_each (entry, by_path) {
        const Timing *timing = entry->value;
        if (str_contains(timing->path, STR("\n")))
            continue;
        buf_printf(&text, "%s%.6f", timing->failed ? "-" : "", MAX_OF(timing->seconds, 1e-6));
        if (timing->cause && !is_for_lit)
            buf_printf(&text, "/" CAUSE_ID_FORMAT, timing->cause);
        buf_printf(&text, " %.*s\n", STR_ARG(timing->path));
    }
    return buf_str(&text);
}

static int merge_and_write(Arena *arena, const Suite *suite, Timings fresh, bool also_for_lit)
{
    StrMap by_path = {0};
    Diag already_reported = diag_new(arena);
    read_suite(arena, suite, &by_path, &already_reported);
    add_by_path(arena, &by_path, fresh);
    int error = file_replace(own_file(arena, suite), format_timings(arena, &by_path, false));
    if (error || !also_for_lit)
        return error;
    return file_replace(path_join(arena, suite->state_root, STR(LIT_TIMINGS_FILE_NAME)),
                        format_timings(arena, &by_path, true));
}

void timings_save(Arena *arena, const Suite *suite, Timings fresh, bool also_for_lit, Diag *diag)
{
    int folder = open(str_c(arena, suite->state_root), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int error = folder < 0 ? errno : 0;
    if (!error) {
        flock(folder, LOCK_EX);
        error = merge_and_write(arena, suite, fresh, also_for_lit);
        close(folder);
    }
    if (error)
        diag_warning(diag, &(Source){own_file(arena, suite)}, (Str){0},
                     "cannot save the timings: %s", file_error(error));
}
