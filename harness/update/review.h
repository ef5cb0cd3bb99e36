/* Shows an update's edits to the user, and asks about them. */
#ifndef HARNESS_UPDATE_REVIEW_H
#define HARNESS_UPDATE_REVIEW_H
#include "base/cancel.h"
#include "harness/report/display.h"
#include "harness/update/journal.h"

/* What the user has said of all the changes to come. */
typedef enum { REVIEW_ASK, REVIEW_ACCEPT_ALL, REVIEW_DECLINE_ALL } ReviewStanding;

typedef struct {
    Display *display;
    const Cancel *cancel;
    ReviewStanding standing;
} Review;

/* Adds a diff of each changed file, safe for a terminal. */
void review_add_changes(Buf *out, const Journal *journal);

/* Asks on standard input about each change from the entry's original to `proposed`, and returns
 * the text with those that were accepted. The end of the input declines the rest. */
Str review_file(Arena *arena, Review *review, const JournalEntry *entry, Str proposed);
#endif
