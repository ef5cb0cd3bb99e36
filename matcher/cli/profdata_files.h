/* The files that `profdata merge` and `show` read and write, with LLVM's words for their faults. */
#ifndef MATCHER_CLI_PROFDATA_FILES_H
#define MATCHER_CLI_PROFDATA_FILES_H
#include "base/options.h"
#include "matcher/sample/read.h"

/* Fills a SampleReadOptions. */
extern const Option profdata_read_options[];

typedef struct {
    Str path;
    uint64_t weight;
} ProfdataInput;
typedef VEC(ProfdataInput) ProfdataInputs;

/* In this order: the plain paths, those written "WEIGHT,PATH", and the lines of the file `list`,
 * if that is named. A folder stands for all files below it. */
bool profdata_gather_inputs(Arena *arena, StrList plain, StrList weighted, Str list,
                            ProfdataInputs *inputs, Diag *diag);

/* "-" is standard input or output. */
bool profdata_read(Arena *arena, Str path, Source *source, Diag *diag);
bool profdata_write(Str path, Str contents, Diag *diag);

/* Reads a file that must be a MemProf profile; if it is of another kind, names the right flag. */
bool profdata_read_memprof(Arena *arena, Str path, Source *source, Diag *diag);

/* Adds every regular file in or below the folder, each with its weight. */
bool profdata_add_folder(Arena *arena, ProfdataInput folder, ProfdataInputs *inputs, Diag *diag);
#endif
