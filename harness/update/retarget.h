/* Mends a directive that is not tied to the next line, by finding the line it was meant for. */
#ifndef HARNESS_UPDATE_RETARGET_H
#define HARNESS_UPDATE_RETARGET_H
#include "harness/update/rewrite.h"

/* `failure` is that of a CHECK, COUNT, DAG, LABEL or SAME. Never guesses between lines. */
bool retarget_mend(Rewrite *rewrite, const CheckEvent *failure);
#endif
