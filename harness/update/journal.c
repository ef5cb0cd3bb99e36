#include "harness/update/journal.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <unistd.h>

static bool is_same(Str a, Str b)
{
    return a.ptr && b.ptr ? str_eq(a, b) : a.ptr == b.ptr;
}

static Str keep(const Journal *journal, Str text)
{
    return text.ptr ? str_copy(journal->arena, text) : text;
}

bool journal_entry_is_changed(const JournalEntry *entry)
{
    return !is_same(entry->original, entry->current);
}

JournalEntry *journal_find(const Journal *journal, Str path)
{
    vec_each (entry, &journal->entries)
        if (str_eq(entry->path, path))
            return entry;
    return NULL;
}

JournalEntry *journal_open(Journal *journal, Str path, Str text)
{
    JournalEntry *known = journal_find(journal, path);
    if (known)
        return known;
    JournalEntry entry = {keep(journal, path), keep(journal, text)};
    entry.current = entry.original;
    entry.existing_folder = path_folder(entry.path);
    while (!file_exists(entry.existing_folder) && entry.existing_folder.len > 1)
        entry.existing_folder = path_folder(entry.existing_folder);
    vec_push(journal->arena, &journal->entries, entry);
    return vec_last(&journal->entries);
}

static int remove_with_folders(Arena *arena, const JournalEntry *entry)
{
    if (unlink(entry->path.ptr) != 0)
        return errno;
    Str folder = path_folder(entry->path);
    while (folder.len > entry->existing_folder.len && rmdir(str_c(arena, folder)) == 0)
        folder = path_folder(folder);
    return 0;
}

static bool is_as_left(const JournalEntry *entry)
{
    Arena scratch = {0};
    Str text;
    bool is_unchanged =
        is_same(file_read(&scratch, entry->path, &text) ? (Str){0} : text, entry->current);
    arena_free(&scratch);
    return is_unchanged;
}

Str journal_write(Journal *journal, JournalEntry *entry, Str text)
{
    if (is_same(entry->current, text))
        return (Str){0};
    if (!is_as_left(entry))
        return str_format(journal->arena, "something else changed '%s' meanwhile", entry->path.ptr);
    int error = text.ptr ? file_make_folders(path_folder(entry->path))
                         : remove_with_folders(journal->arena, entry);
    if (text.ptr && !error)
        error = file_replace(entry->path, text);
    if (error)
        return str_format(journal->arena, "cannot write '%s': %s", entry->path.ptr,
                          file_error(error));
    entry->current = keep(journal, text);
    return (Str){0};
}

void journal_restore(Journal *journal, Buf *trouble)
{
    for (size_t i = journal->entries.len; i-- > 0;) {
        JournalEntry *entry = &journal->entries.items[i];
        Str problem = journal_write(journal, entry, entry->original);
        if (problem.len > 0)
            buf_printf(trouble, "not restored: %s\n", text_visible(journal->arena, problem).ptr);
    }
}
