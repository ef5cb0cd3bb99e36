#include "harness/exec/scratch.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/exec/made_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#define LOCK_PREFIX ".lock-"
#define CONCURRENT_PREFIX "concurrent-"

typedef struct {
    /* A mapping of the lock file holds its lock, so a run may claim more folders than it may have
     * descriptors. */
    void *holder;
    unsigned slot; /* 0 unless other runs are using the same folder. */
} Claim;

/* Listing a folder for each of its tests would take quadratic time, so it is listed once. */
typedef struct {
    FolderEntries leftovers;
    StrMap cleaned; /* Names of test files. */
    StrMap foreign; /* The shared names among the leftovers that no test made. */
    bool is_shared_part_clean;
} OutputFolder;

int scratch_make_links(Scratch *scratch, unsigned tools, Str *folder)
{
    *folder = str_format(&scratch->arena, "%s/bin-%u", scratch->temporary.ptr, tools);
    if (file_exists(*folder))
        return 0;
    Str program = path_real(&scratch->arena, STR("/proc/self/exe"));
    int error = file_make_folders(*folder);
    for (const StandIn *row = builtin_stand_ins; row->tool && !error; row++)
        if ((tools & stand_in_bit(row)) &&
            symlink(program.ptr, path_join(&scratch->arena, *folder, str_from(row->tool)).ptr) != 0)
            error = errno;
    return error;
}

bool scratch_open(Scratch *scratch, Str parent, Diag *diag)
{
    *scratch =
        (Scratch){.lock = PTHREAD_MUTEX_INITIALIZER, .stand_ins.lock = PTHREAD_MUTEX_INITIALIZER};
    Arena *arena = &scratch->arena;
    parent = parent.len ? parent : str_from(getenv("TMPDIR"));
    parent = parent.len ? path_resolve(arena, path_current(arena), parent) : STR("/tmp");
    Str name = path_join(arena, parent, STR("relit-XXXXXX"));
    int error = mkdtemp((char *)name.ptr) ? 0 : errno;
    if (!error) {
        scratch->temporary = name;
        scratch->tmpdir = path_join(arena, name, STR("tmp"));
        error = file_make_folders(scratch->tmpdir);
    }
    return !error || diag_fail(diag, "cannot make a temporary folder in '%.*s': %s",
                               STR_ARG(parent), file_error(error));
}

void scratch_close(Scratch *scratch)
{
    scratch_forget(scratch);
    arena_free(&scratch->stand_ins.arena);
    vec_each (entry, &scratch->claims)
        munmap(((Claim *)entry->value)->holder, 1);
    if (scratch->temporary.len > 0)
        file_remove_tree(scratch->temporary);
    arena_free(&scratch->listings);
    arena_free(&scratch->arena);
}

/* Without a configuration, two runs can reach one folder from different roots. */
static Str folder_to_claim(Arena *arena, const Test *test)
{
    const Suite *suite = test->config->suite;
    return suite->is_unconfigured ? test_state_folder(arena, test) : suite->state_root;
}

/* Returns EWOULDBLOCK if another run has the claim's slot. */
static int take_slot(Arena *arena, Str output, Claim *claim)
{
    Str lock = str_format(arena, "%s/" LOCK_PREFIX "%u", output.ptr, claim->slot);
    int fd = open(lock.ptr, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return errno;
    int error = EWOULDBLOCK;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) {
        claim->holder = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, fd, 0);
        error = claim->holder == MAP_FAILED ? errno : 0;
    }
    close(fd);
    return error;
}

int scratch_claim(Scratch *scratch, Arena *arena, const Test *test, Str *folder)
{
    *folder = folder_to_claim(arena, test);
    if (strmap_get(&scratch->claims, *folder))
        return 0;
    Str output = path_join(arena, *folder, STR("Output"));
    int error = file_make_folders(output);
    if (error)
        return error;
    Claim *claim = NEW(&scratch->arena, Claim);
    while ((error = take_slot(arena, output, claim)) == EWOULDBLOCK)
        claim->slot++;
    if (!error)
        strmap_insert(&scratch->arena, &scratch->claims, str_copy(&scratch->arena, *folder), NULL)
            ->value = claim;
    return error;
}

Str scratch_output_folder(const Scratch *scratch, Arena *arena, const Test *test)
{
    const Claim *claim = strmap_get(&scratch->claims, folder_to_claim(arena, test));
    Str output = path_join(arena, test_state_folder(arena, test), STR("Output"));
    /* Tests match on "Output/NAME.tmp", so the path still ends that way. */
    return claim && claim->slot > 0
               ? str_format(arena, "%s/" CONCURRENT_PREFIX "%u/Output", output.ptr, claim->slot)
               : output;
}

static int remove_entry(Arena *arena, Str folder, Str name)
{
    int error = file_remove_tree(path_join(arena, folder, name));
    return error == ENOENT ? 0 : error;
}

static int remove_with_prefix(Arena *arena, Str folder, FolderEntries entries, Str prefix)
{
    size_t first = 0;
    for (size_t end = entries.len; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (str_compare(entries.items[middle].name, prefix) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    int error = 0;
    for (; !error && first < entries.len && str_starts_with(entries.items[first].name, prefix);
         first++)
        error = remove_entry(arena, folder, entries.items[first].name);
    return error;
}

bool scratch_is_shared_name(Str name)
{
    return !str_contains(name, STR(".tmp")) && !str_ends_with(name, STR(".script")) &&
           !str_starts_with(name, STR(LOCK_PREFIX)) && !str_is(name, MADE_FILES_NAME) &&
           !str_starts_with(name, STR(CONCURRENT_PREFIX));
}

static int clean_shared_part(Arena *arena, Str path, OutputFolder *folder)
{
    int error = 0;
    vec_each (entry, &folder->leftovers)
        if (!error && scratch_is_shared_name(entry->name) &&
            !strmap_find(&folder->foreign, entry->name))
            error = remove_entry(arena, path, entry->name);
    folder->is_shared_part_clean = !error;
    return error;
}

static int open_output_folder(Scratch *scratch, Str path, OutputFolder **folder)
{
    *folder = strmap_get(&scratch->folders, path);
    if (*folder)
        return 0;
    Arena *arena = &scratch->listings;
    *folder = NEW(arena, OutputFolder);
    int error = file_make_folders(path);
    if (!error)
        error = file_list(arena, path, &(*folder)->leftovers);
    if (error)
        return error;
    MadeFiles made = made_files_read(arena, path);
    vec_each (entry, &(*folder)->leftovers)
        if (scratch_is_shared_name(entry->name) && !made_files_has(arena, &made, entry->name))
            strmap_insert(arena, &(*folder)->foreign, entry->name, NULL);
    strmap_insert(arena, &scratch->folders, str_copy(arena, path), NULL)->value = *folder;
    return 0;
}

bool scratch_has_foreign_files(Scratch *scratch, Str output_folder)
{
    OutputFolder *folder;
    pthread_mutex_lock(&scratch->lock);
    bool has_any =
        open_output_folder(scratch, output_folder, &folder) != 0 || folder->foreign.len > 0;
    pthread_mutex_unlock(&scratch->lock);
    return has_any;
}

int scratch_clean(Scratch *scratch, Arena *arena, Str output_folder, Str test_file_name,
                  CleanScope scope)
{
    OutputFolder *folder;
    bool is_first_run = false;
    pthread_mutex_lock(&scratch->lock);
    int error = open_output_folder(scratch, output_folder, &folder);
    if (!error && scope == CLEAN_SHARED && !folder->is_shared_part_clean)
        error = clean_shared_part(arena, output_folder, folder);
    if (!error)
        strmap_insert(&scratch->listings, &folder->cleaned,
                      str_copy(&scratch->listings, test_file_name), &is_first_run);
    FolderEntries entries = folder->leftovers;
    pthread_mutex_unlock(&scratch->lock);

    /* Another test may have removed the folder since it was listed. */
    if (!error && !file_is_folder(output_folder))
        error = file_make_folders(output_folder);
    if (!error && !is_first_run)
        error = file_list(arena, output_folder, &entries);
    return error ? error
                 : remove_with_prefix(arena, output_folder, entries,
                                      str_concat(arena, test_file_name, STR(".tmp")));
}

/* What has appeared under a shared name since the folder was listed is of the tests' making. */
static void record_made_files(Arena *arena, Str path, const OutputFolder *folder)
{
    FolderEntries entries;
    StrList made = {0};
    file_list(arena, path, &entries);
    vec_each (entry, &entries)
        if (scratch_is_shared_name(entry->name) && !strmap_find(&folder->foreign, entry->name))
            vec_push(arena, &made, entry->name);
    made_files_write(arena, path, made);
}

void scratch_forget(Scratch *scratch)
{
    vec_each (entry, &scratch->folders)
        if (((OutputFolder *)entry->value)->is_shared_part_clean)
            record_made_files(&scratch->listings, entry->key, entry->value);
    scratch->folders = (StrMap){0};
    arena_reset(&scratch->listings);
}
