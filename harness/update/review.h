/* Shows an update's edits to the user, and asks about them. */
#ifndef HARNESS_UPDATE_REVIEW_H
#define HARNESS_UPDATE_REVIEW_H
#include "base/cancel.h"
#include "harness/exec/trial.h"
#include "harness/report/display.h"

/* What the user has said of all the changes to come. */
typedef enum { REVIEW_ASK, REVIEW_ACCEPT_ALL, REVIEW_DECLINE_ALL } ReviewStanding;

typedef struct {
    Display *display;
    const Cancel *cancel;
    ReviewStanding standing;
} Review;

/* Adds a diff of each file that was written, safe for a terminal. */
void review_add_changes(Buf *out, const Trial *trial);

/* Asks on standard input about each change of the draft, and returns
 * the text with those that were accepted. The end of the input declines the rest. */
Str review_file(Arena *arena, Review *review, const Draft *draft);
#endif
