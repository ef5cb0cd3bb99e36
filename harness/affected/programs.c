/* A store has a history for each path, and the code map of its newest build. The map is written
 * first, under a name that its digest gives, so a kill leaves a pair that fits. */
#include "harness/affected/programs.h"

#include "base/file.h"
#include "harness/cache/store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define UNSTEADY "it changed while relit was reading it"

static Str history_path(Arena *arena, const Store *store, Str path)
{
    return store_path(arena, store->folder,
                      digest_join(digest_of(STR("history")), digest_of(path)));
}

static Str map_path(Arena *arena, const Program *program, const History *history)
{
    return store_path(arena, program->store->folder,
                      digest_join(history->head.map, digest_of(program->path)));
}

static bool read_history(Arena *arena, const Store *store, Str path, History *history)
{
    Str bytes;
    return store_read(arena, history_path(arena, store, path), &bytes) == 0 &&
           history_decode(bytes, history);
}

Str programs_recall_obstacle(Arena *arena, const Store *store, Str path)
{
    History history;
    return read_history(arena, store, path, &history)
               ? history_text(&history, history.head.obstacle)
               : (Str){0};
}

static int view_file(Str path, FileView *view, Digest *stamp)
{
    struct stat info;
    int fd = open(path.ptr, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return errno;
    int error = fstat(fd, &info) ? errno : file_view_fd(fd, view);
    if (!error)
        *stamp = hasher_stamp(&info);
    close(fd);
    return error;
}

static bool is_as_expected(Programs *programs, const Program *program, Digest stamp)
{
    PathState now = fact_observe(programs->hasher, FACT_CONTENTS, program->path.ptr);
    return !now.error && digest_eq(now.stamp, stamp) && digest_eq(now.digest, program->contents);
}

/* `old` may be NULL. */
static History continue_history(Program *program, const History *old, const CodeMap *map)
{
    Arena scratch = {0};
    FileView stored = {0};
    Digest stamp;
    History history;
    if (!old || old->head.obstacle) {
        history = history_begin(&program->arena, program->contents, map, (Str){0});
    } else if (view_file(map_path(&scratch, program, old), &stored, &stamp) != 0 ||
               !digest_eq(digest_of(stored.text), old->head.map)) {
        history = history_begin(&program->arena, program->contents, map,
                                STR("the record of its earlier code is missing or damaged"));
    } else {
        CodeMap old_map = code_map_view(stored.text);
        history = history_advance(&program->arena, old, &old_map, program->contents, map);
    }
    file_view_release(&stored);
    arena_free(&scratch);
    return history;
}

static void save(Arena *arena, const Program *program, const History *old, const CodeMap *map)
{
    const History *history = &program->history;
    int error = map ? store_write_large(map_path(arena, program, history), map->bytes) : 0;
    if (!error)
        error = store_write(history_path(arena, program->store, program->path),
                            history_encode(arena, history));
    if (!error && old && !digest_eq(old->head.map, history->head.map))
        unlink(map_path(arena, program, old).ptr);
    program->store->has_grown = true;
    if (error)
        program->store->error = error;
}

static void study_new_build(Programs *programs, Program *program, Arena *scratch,
                            const History *old, bool is_old_usable)
{
    FileView file = {0};
    Digest stamp = {0};
    CodeMap map;
    const char *obstacle = view_file(program->path, &file, &stamp)
                               ? UNSTEADY
                               : code_map_build(scratch, &programs->libraries, file.text, &map);
    file_view_release(&file);
    if (!is_as_expected(programs, program, stamp)) {
        program->history = history_of_obstacle(&program->arena, program->contents, STR(UNSTEADY));
        return;
    }
    program->history =
        obstacle ? history_of_obstacle(&program->arena, program->contents, str_from(obstacle))
                 : continue_history(program, is_old_usable ? old : NULL, &map);
    program->history.head.relit = programs->relit;
    save(scratch, program, old, obstacle ? NULL : &map);
}

static void find_history(Programs *programs, Program *program)
{
    Arena scratch = {0};
    History stored;
    bool is_stored = read_history(&scratch, program->store, program->path, &stored);
    bool is_usable = is_stored && digest_eq(stored.head.relit, programs->relit);
    if (is_usable && digest_eq(stored.head.contents, program->contents)) {
        program->history = stored;
        program->arena = scratch;
        return;
    }
    study_new_build(programs, program, &scratch, is_stored ? &stored : NULL, is_usable);
    arena_free(&scratch);
}

static Program *find_entry(Programs *programs, Store *store, Str path, Digest contents)
{
    const Digest key[] = {digest_of(store->folder), digest_of(path), contents};
    Str key_bytes = {(const char *)key, sizeof key};
    pthread_mutex_lock(&programs->lock);
    Arena *arena = &programs->arena;
    Program *program = strmap_get(&programs->programs, key_bytes);
    if (!program) {
        program = NEW(arena, Program);
        *program = (Program){store, str_copy(arena, path), contents,
                             .image_path = str_format(arena, "%.*s/probed-%zu",
                                                      STR_ARG(programs->image_folder),
                                                      programs->programs.len),
                             .lock = PTHREAD_MUTEX_INITIALIZER};
        strmap_insert(arena, &programs->programs, str_copy(arena, key_bytes), NULL)->value =
            program;
    }
    pthread_mutex_unlock(&programs->lock);
    return program;
}

Program *programs_find(Programs *programs, Store *store, Str path, Digest contents)
{
    Program *program = find_entry(programs, store, path, contents);
    pthread_mutex_lock(&program->lock);
    if (!program->has_history)
        find_history(programs, program);
    program->has_history = true;
    pthread_mutex_unlock(&program->lock);
    return program;
}

static int write_image(Programs *programs, Program *program, Str file)
{
    const History *history = &program->history;
    ProbePlan plan = {history->head.code, history->head.is_at_fixed_address,
                      history->addresses.items, history->addresses.len};
    int fd = open(program->image_path.ptr, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    if (fd < 0)
        return errno;
    int error = probes_write_image(&programs->libraries, file, &plan, fd, &program->layout);
    return close(fd) != 0 && !error ? errno : error;
}

static void try_image(Programs *programs, Program *program)
{
    FileView file = {0};
    Digest stamp = {0};
    bool is_same =
        view_file(program->path, &file, &stamp) == 0 && is_as_expected(programs, program, stamp);
    int error = is_same ? write_image(programs, program, file.text) : 0;
    file_view_release(&file);
    if (error) {
        pthread_mutex_lock(&programs->lock);
        programs->image_error = error;
        pthread_mutex_unlock(&programs->lock);
    }
    if (error || !is_same || !is_as_expected(programs, program, stamp)) {
        unlink(program->image_path.ptr);
        program->layout = (ProbeLayout){0};
    }
}

bool programs_make_image(Programs *programs, Program *program)
{
    pthread_mutex_lock(&program->lock);
    if (!program->has_tried_image && !program->history.head.obstacle)
        try_image(programs, program);
    program->has_tried_image = true;
    pthread_mutex_unlock(&program->lock);
    return program->layout.code_bytes > 0;
}

void programs_close(Programs *programs)
{
    vec_each (entry, &programs->programs) {
        Program *program = entry->value;
        if (program->layout.code_bytes > 0)
            unlink(program->image_path.ptr);
        arena_free(&program->arena);
    }
    programs->programs = (StrMap){0};
    arena_free(&programs->arena);
}
