/* Finds the edits that make one failing test pass. They are left as drafts in the rerun's trial. */
#ifndef HARNESS_UPDATE_MENDING_H
#define HARNESS_UPDATE_MENDING_H
#include "harness/exec/rerun.h"

/* The rerun's latest attempt is the test's, and has failed. Adds to `remarks` why not. */
bool mending_find_edits(Rerun *rerun, const Test *test, Buf *remarks);
#endif
