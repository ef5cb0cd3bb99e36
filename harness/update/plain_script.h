/* Under bash, FileCheck and diff are programs that leave no notes to update from. But most tests
 * use nothing of bash's, and mean the same to the internal shell. */
#ifndef HARNESS_UPDATE_PLAIN_SCRIPT_H
#define HARNESS_UPDATE_PLAIN_SCRIPT_H
#include "harness/shell/shell.h"

bool plain_script_suits_both_shells(Arena *arena, ShellLines lines);
#endif
