#include "harness/exec/trial.h"

#include "base/path.h"

#include <unistd.h>

static bool is_same(Str a, Str b)
{
    return a.ptr && b.ptr ? str_eq(a, b) : a.ptr == b.ptr;
}

static Str keep(const Trial *trial, Str text)
{
    return text.ptr ? str_copy(trial->arena, text) : text;
}

static Str cannot_write(const Trial *trial, Str path, int error)
{
    return error ? str_format(trial->arena, "cannot write '%.*s': %s", STR_ARG(path),
                              file_error(error))
                 : (Str){0};
}

bool draft_is_changed(const Draft *draft)
{
    return !is_same(draft->original, draft->text);
}

static Str real(Arena *arena, Str path)
{
    return path_real(arena, path_resolve(arena, STR("/"), path));
}

Draft *trial_find(const Trial *trial, Str path)
{
    Arena scratch = {0};
    Draft *found = NULL;
    Str wanted = trial->drafts.len > 0 ? real(&scratch, path) : path;
    vec_each (draft, &trial->drafts)
        if (str_eq(draft->path, wanted))
            found = draft;
    arena_free(&scratch);
    return found;
}

static Str read_instead(void *context, Str path)
{
    const Draft *draft = trial_find(context, path);
    return draft && draft_is_changed(draft) ? draft->copy : path;
}

void trial_open(Trial *trial, Arena *arena, const Scratch *scratch)
{
    *trial = (Trial){{.context = trial, .read_instead = read_instead}, arena, scratch};
}

void trial_close(Trial *trial)
{
    guardian_dismiss(&trial->guardian);
    vec_each (draft, &trial->drafts)
        unlink(draft->copy.ptr);
    if (trial->folder.len > 0)
        file_remove_tree(trial->folder);
}

static int make_folder(Trial *trial)
{
    Str name = path_join(trial->arena, trial->scratch->temporary, STR("trial-XXXXXX"));
    if (!mkdtemp((char *)name.ptr))
        return errno;
    trial->folder = name;
    return 0;
}

static Draft *add_draft(Trial *trial, Str path, Str original)
{
    Draft draft = {real(trial->arena, path), keep(trial, original)};
    draft.copy = str_format(trial->arena, "%s.%zu", trial->folder.ptr, trial->drafts.len);
    draft.existing_folder = path_folder(draft.path);
    while (!file_exists(draft.existing_folder) && draft.existing_folder.len > 1)
        draft.existing_folder = path_folder(draft.existing_folder);
    vec_push(trial->arena, &trial->drafts, draft);
    return vec_last(&trial->drafts);
}

Str trial_edit(Trial *trial, Str path, Str original, Str text)
{
    int error = trial->folder.len > 0 ? 0 : make_folder(trial);
    if (error)
        return cannot_write(trial, trial->scratch->temporary, error);
    Draft *draft = trial_find(trial, path);
    if (!draft)
        draft = add_draft(trial, path, original);
    draft->text = keep(trial, text);
    return cannot_write(trial, draft->copy, fs_write(&(Fs){0}, draft->copy, text));
}

static Str in_trial(const Trial *trial, Str path)
{
    return str_concat(trial->arena, trial->folder, path);
}

/* A tool looks for what a file includes beside it, or further up. So the copy of a test stands in
 * a copy of each folder above it, where everything else is a link to the real thing. */
static int copy_folder(Trial *trial, Str folder)
{
    bool is_new;
    strmap_insert(trial->arena, &trial->linked_folders, folder, &is_new);
    if (!is_new)
        return 0;
    Str copy = in_trial(trial, folder);
    if (folder.len > 1) {
        int error = copy_folder(trial, path_folder(folder));
        unlink(copy.ptr);
        if (error || mkdir(copy.ptr, 0777) != 0)
            return error ? error : errno;
    }
    Arena scratch = {0};
    FolderEntries entries = {0};
    int error = 0;
    file_list(&scratch, folder, &entries); /* One that cannot be listed may still be passed. */
    vec_each (entry, &entries)
        if (symlink(path_join(&scratch, folder, entry->name).ptr,
                    path_join(&scratch, copy, entry->name).ptr) != 0)
            error = errno;
    arena_free(&scratch);
    return error;
}

Str trial_test(Trial *trial, const Test *test, const Test **tried)
{
    const Draft *draft = trial_find(trial, test->file);
    *tried = test;
    if (!draft || !draft_is_changed(draft))
        return (Str){0};
    Test *moved = NEW(trial->arena, Test);
    *moved = *test;
    moved->draft_file = in_trial(trial, test->file);
    int error = copy_folder(trial, path_folder(test->file));
    if (!error && unlink(moved->draft_file.ptr) != 0 && errno != ENOENT)
        error = errno;
    if (!error)
        error = fs_write(&(Fs){0}, moved->draft_file, draft->text);
    struct stat info;
    if (!error && file_stat(test->file, &info) == 0)
        chmod(moved->draft_file.ptr, info.st_mode & 0777);
    *tried = moved;
    return cannot_write(trial, moved->draft_file, error);
}

Str trial_original_path(const Trial *trial, Str path)
{
    return trial->folder.len > 0 && path_is_within(path, trial->folder, NULL)
               ? str_skip(path, trial->folder.len)
               : path;
}

static int remove_with_folders(Arena *arena, const Draft *draft)
{
    if (unlink(draft->path.ptr) != 0)
        return errno;
    Str folder = path_folder(draft->path);
    while (folder.len > draft->existing_folder.len && rmdir(str_c(arena, folder)) == 0)
        folder = path_folder(folder);
    return 0;
}

static bool holds(Str path, Str expected)
{
    Arena scratch = {0};
    Str text;
    bool is_expected = is_same(file_read(&scratch, path, &text) ? (Str){0} : text, expected);
    arena_free(&scratch);
    return is_expected;
}

static Str exchange(const Trial *trial, const Draft *draft, Str old, Str new)
{
    if (!holds(draft->path, old))
        return str_format(trial->arena, "something else changed '%s' meanwhile", draft->path.ptr);
    int error = new.ptr ? file_make_folders(path_folder(draft->path))
                        : remove_with_folders(trial->arena, draft);
    if (new.ptr && !error)
        error = file_replace(draft->path, new);
    return cannot_write(trial, draft->path, error);
}

/* The guardian cannot know how far the writing came, but a file that holds its draft shows it. */
static void revert_all(void *context)
{
    Trial *trial = context;
    vec_each (draft, &trial->drafts)
        draft->is_applied = draft_is_changed(draft);
    trial_revert(trial);
}

Str trial_apply(Trial *trial)
{
    guardian_dismiss(&trial->guardian);
    int error =
        trial->drafts.len > 0 ? guardian_start(&trial->guardian, NULL, revert_all, trial) : 0;
    if (error)
        return str_format(trial->arena, "cannot start a process: %s", file_error(error));
    vec_each (draft, &trial->drafts) {
        if (draft->is_applied || !draft_is_changed(draft))
            continue;
        Str trouble = exchange(trial, draft, draft->original, draft->text);
        if (trouble.len > 0) {
            trial_revert(trial);
            return trouble;
        }
        draft->is_applied = true;
    }
    return (Str){0};
}

Str trial_revert(Trial *trial)
{
    Str last_trouble = {0};
    for (size_t i = trial->drafts.len; i-- > 0;) {
        Draft *draft = &trial->drafts.items[i];
        Str trouble =
            draft->is_applied ? exchange(trial, draft, draft->text, draft->original) : (Str){0};
        draft->is_applied = trouble.len > 0;
        last_trouble = trouble.len > 0 ? trouble : last_trouble;
    }
    return last_trouble;
}
