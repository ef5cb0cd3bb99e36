/* Lists a binary's code with the probes and source lines that samples are matched to. */
#ifndef MATCHER_PROFGEN_DISASSEMBLY_H
#define MATCHER_PROFGEN_DISASSEMBLY_H
#include "matcher/profgen/binary.h"
#include "matcher/profgen/instruction_text.h"

typedef struct {
    AssemblySyntax syntax;
    bool show_probes, show_locations;
    bool profile_names; /* Without suffixes such as ".llvm.7". */
    StrList symbols;    /* Empty for all. */
} DisassemblyOptions;

/* Fails if the probes are damaged. */
bool disassembly_write(Buf *out, Binary *binary, const DisassemblyOptions *options, Diag *diag);
#endif
