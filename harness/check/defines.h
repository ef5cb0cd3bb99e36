/* Reads the variables that -D defines. */
#ifndef HARNESS_CHECK_DEFINES_H
#define HARNESS_CHECK_DEFINES_H
#include "harness/check/parser.h"

/* Whether each has a name and an equals sign. */
bool defines_validate(CheckParser *p);
/* Gives the variables their presets. The definitions must be valid as above. */
bool defines_parse(CheckParser *p);
#endif
