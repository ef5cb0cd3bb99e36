/* Reads sample profiles in the text, binary, extensible binary and GCC formats. The profile borrows
 * its names from the file's bytes. Keeps no state, so any thread may call it. */
#ifndef MATCHER_SAMPLE_READ_H
#define MATCHER_SAMPLE_READ_H
#include "base/diag.h"
#include "matcher/sample/format.h"
#include "matcher/sample/profile.h"

/* Which discriminator bits of a flow-sensitive profile are kept. The order is that of the values
 * of -fs-discriminator-pass. */
typedef enum {
    SAMPLE_PASS_BASE,
    SAMPLE_PASS_1,
    SAMPLE_PASS_2,
    SAMPLE_PASS_3,
    SAMPLE_PASS_LAST,
} SamplePass;

/* Zeroed options read as opt does. */
typedef struct {
    bool text_is_flow_sensitive; /* A binary file says so itself. */
    SamplePass pass;
} SampleReadOptions;

typedef VEC(SampleName) SampleNames;

typedef struct {
    SampleProfile profile;
    SampleFormat format;
    /* The rest is for LLVM's binary formats. */
    const SampleSummary *summary; /* As stored. */
    SampleNames name_table;
    bool has_unique_suffixes; /* The name table is flagged as having ".__uniq." names. */
    VEC(SampleSection) sections;
} SampleFile;

typedef struct {
    Str message;   /* LLVM's words. */
    size_t line;   /* In a text file, or 0. */
    Str note;      /* Where and why, if the message does not say. */
    bool unopened; /* The fault is in the file's header, or comes before it. */
} SampleError;

/* Whether the bytes begin as a sample profile in one of the formats that can be read. */
bool sample_is_profile(Str bytes);

bool sample_parse(Arena *arena, Str bytes, SampleReadOptions options, SampleFile *file,
                  SampleError *error);
/* The same from a file, with "-" for standard input. */
bool sample_read(Arena *arena, Str path, SampleReadOptions options, SampleFile *file,
                 SampleError *error);

/* Takes the first frame of a context as text has it, such as "main:2.1 @ parse". */
SampleFrame sample_take_frame(Str *context);

typedef enum { SAMPLE_WORDS_OF_PROFDATA, SAMPLE_WORDS_OF_OPT } SampleWording;

/* Adds "error: PATH:LINE: ..." as that tool of LLVM's would, and returns false. */
bool sample_error_report(Diag *diag, Str path, const SampleError *error, SampleWording wording);
/* The same as a warning, for a file that is being left out. */
void sample_error_warn(Diag *diag, Str path, const SampleError *error);
#endif
