/* Mends the generated checks that are lists of CHECK lines, with no chain to hold them in place. */
#ifndef HARNESS_UPDATE_LISTING_H
#define HARNESS_UPDATE_LISTING_H
#include "harness/update/rewrite.h"

/* These return false, without a refusal, if the failing directive is in no such list. */

/* For rows such as "[[META0]] = !{...}", which say what the functions' variables refer to. The
 * list comes to have a row for each variable that is still bound. */
bool listing_mend_definitions(Rewrite *rewrite, const CheckEvent *failure);

/* For a row for each line of the output, as an assembler's tests have. They are aligned together,
 * since a stale one may well match a later line. */
bool listing_mend_lines(Rewrite *rewrite, const CheckEvent *failure);
#endif
