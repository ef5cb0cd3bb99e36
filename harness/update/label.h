/* Where a stale LABEL may go. FileCheck cuts the input at the LABELs before it checks anything
 * else, so one on a wrong line makes the sound checks around it look stale. */
#ifndef HARNESS_UPDATE_LABEL_H
#define HARNESS_UPDATE_LABEL_H
#include "harness/update/reword.h"

typedef struct {
    size_t first, end;   /* The lines of the output that the other LABELs leave to it. */
    StrList beside;      /* Those that start a function whose name the test has beside the LABEL. */
    bool names_function; /* Its neighbours start functions, or the one beside it has no LABEL. */
} LabelRoom;

LabelRoom label_room(const Rewrite *rewrite, const CheckEvent *failure);

/* Whether the test defines the fit's one new word beside the LABEL, in any language. */
bool label_is_beside_name(const Rewrite *rewrite, const CheckDirective *label, const Fit *fit);

/* Whether the line is of the kind that the LABEL was written for. */
bool label_suits_line(const Rewrite *rewrite, LabelRoom room, const Rewording *rewording);

/* Whether the fit's one new word has the old one in it, or the reverse. */
bool label_keeps_stem(const Fit *fit);
#endif
