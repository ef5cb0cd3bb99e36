/* relit.yaml and relit.local.yaml. */
#ifndef HARNESS_SUITE_CONFIG_FILE_H
#define HARNESS_SUITE_CONFIG_FILE_H
#include "base/diag.h"
#include "harness/model/test.h"

#define SUITE_FILE_NAME "relit.yaml"
#define LOCAL_FILE_NAME "relit.local.yaml"

/* Applies the file at the absolute `path` to `config`, and to `suite` unless that is NULL, as it is
 * for a local file. */
bool config_file_apply(Arena *arena, Catalog *catalog, Str path, Suite *suite, Config *config,
                       Diag *diag);
#endif
