/* The profiled program: its functions, instructions and probes. */
#ifndef MATCHER_PROFGEN_BINARY_H
#define MATCHER_PROFGEN_BINARY_H
#include "matcher/profgen/counts.h"
#include "matcher/profgen/probes.h"

typedef struct {
    Str path;
    Str debug_path;   /* May be empty. It supplies the DWARF, and what else the binary lacks. */
    Str package_path; /* Of a .dwp file. If it is empty, one is looked for beside the others. */
    bool ignore_probes;
    bool use_symbols; /* With probes, take the functions that DWARF lacks from the symbols. */
} BinaryOptions;

typedef struct {
    Image image, debug_image;
    DebugInfo dwarf;
    bool uses_probes; /* Otherwise its profile is by source lines. */
    Functions functions;
    Code code;
    Probes probes; /* Empty until they are loaded. */
} Binary;

/* The binary must not move. Call `binary_close` whatever the result, once no name is in use. */
bool binary_open(Arena *arena, const BinaryOptions *options, Binary *binary, Warnings warnings);
void binary_close(Binary *binary);

/* The part of `binary_open` that touches no file: finds the functions and code of `image`. */
bool binary_analyse(Arena *arena, Binary *binary, bool use_symbols, Warnings warnings);

/* Fails if the DWARF that was read so far is damaged, or describes no code at all. */
bool binary_check_dwarf(const Binary *binary, Diag *diag);

/* Whether it was built with -mllvm -enable-fs-discriminator. */
bool binary_is_flow_sensitive(const Binary *binary);

/* NULL if the instruction is in no function. */
const FunctionRange *binary_range_at(const Binary *binary, InstructionId id);
BinaryFunction *binary_function_at(const Binary *binary, InstructionId id);

/* All code of the functions in which one of the ranges starts, or of every function. */
InstructionRuns binary_sampled_code(Arena *arena, const Binary *binary, const PairCounts *ranges,
                                    bool every_function);

/* Decodes the probes of the functions that the counts touch, or of all if `counts` is NULL. */
bool binary_load_probes(Arena *arena, Binary *binary, const Counts *counts, Diag *diag);

/* The profile's name for the function that is entered at `id`; empty if none is. */
Str binary_callee_name(const Binary *binary, InstructionId id);
#endif
