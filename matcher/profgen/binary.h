/* The profiled program: its functions, instructions and probes. */
#ifndef MATCHER_PROFGEN_BINARY_H
#define MATCHER_PROFGEN_BINARY_H
#include "matcher/profgen/counts.h"
#include "matcher/profgen/probes.h"

typedef struct {
    Image image, debug_image;
    Dwarf *dwarf;
    Functions functions;
    Code code;
    Probes probes; /* Empty until they are loaded. */
} Binary;

/* `debug_path` may be empty. Otherwise that file supplies the DWARF, and the symbols and probes if
 * the binary lacks them. Call `binary_close` whatever the result, once no name is in use. */
bool binary_open(Arena *arena, Str path, Str debug_path, Binary *binary, Warnings warnings);
void binary_close(Binary *binary);

/* The part of `binary_open` that touches no file: finds the functions and code of `image`. */
bool binary_analyse(Arena *arena, Binary *binary, Subprograms subprograms, Warnings warnings);

/* Whether it was built with -mllvm -enable-fs-discriminator. */
bool binary_is_flow_sensitive(const Binary *binary);

/* NULL if the instruction is in no function. */
const FunctionRange *binary_range_at(const Binary *binary, InstructionId id);
BinaryFunction *binary_function_at(const Binary *binary, InstructionId id);

/* Decodes the probes of the functions that the counts touch. What follows needs them. */
bool binary_load_probes(Arena *arena, Binary *binary, const Counts *counts, Diag *diag);

ProbeRun binary_probes_in(const Binary *binary, const FunctionRange *range);

/* The profile's name for the function that is entered at `id`; empty if none is. */
Str binary_callee_name(const Binary *binary, InstructionId id);
#endif
