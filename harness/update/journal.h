/* The files that an update has written, each with what it held before. */
#ifndef HARNESS_UPDATE_JOURNAL_H
#define HARNESS_UPDATE_JOURNAL_H
#include "base/buf.h"

typedef struct {
    Str path;
    Str original, current; /* `ptr` is NULL for no file. */
    Str existing_folder;   /* The nearest above a new file that was there before it. */
} JournalEntry;

typedef struct {
    Arena *arena;
    VEC(JournalEntry) entries;
} Journal;

JournalEntry *journal_find(const Journal *journal, Str path);
/* The file's entry, which starts with `text` as its original if it is new. */
JournalEntry *journal_open(Journal *journal, Str path, Str text);

/* Writes the file, or removes it if `text.ptr` is NULL, unless someone else has changed it. Returns
 * the trouble in words, or an empty slice. */
Str journal_write(Journal *journal, JournalEntry *entry, Str text);

/* Writes every original back, and adds a line to `trouble` for each that it cannot. */
void journal_restore(Journal *journal, Buf *trouble);

bool journal_entry_is_changed(const JournalEntry *entry);
#endif
