/* FileCheck's --dump-input: the input, with the run's events marked below its lines. Lines that are
 * left out cost nothing. */
#ifndef HARNESS_CHECK_DUMP_H
#define HARNESS_CHECK_DUMP_H
#include "harness/check/filter.h"
#include "harness/check/notes.h"
#include "harness/check/printer.h"

typedef struct {
    FileCheckFilter filter;
    uint32_t context;
    bool verbose;
} DumpRequest;

/* From "<<<<<<" to ">>>>>>". */
void dump_print(Printer *printer, const CheckResult *result, const EventNotes *notes,
                DumpRequest request);
/* What --dump-input=help prints. */
extern const char dump_legend[];
#endif
