/* Decides under which prefix each section's checks go, so that RUN lines share what they print
 * alike. */
#ifndef HARNESS_GENERATE_SHARING_H
#define HARNESS_GENERATE_SHARING_H
#include "harness/generate/sections.h"

/* One call of FileCheck. */
typedef struct {
    size_t run_line;
    StrList prefixes; /* Those under which checks may be written. */
    Sections sections;
} CheckedOutput;
typedef VEC(CheckedOutput) CheckedOutputs;

typedef struct {
    Str prefix, checks;
} PrefixedChecks;

/* A section, with what all the outputs make of it. */
typedef struct {
    const Section *section; /* In the first output that has it. */
    VEC(PrefixedChecks) variants;
    /* An output that no prefix is left for, and one that keeps it from using its first. */
    const CheckedOutput *unchecked, *rival;
} SharedSection;
typedef VEC(SharedSection) SharedSections;

/* In an order that agrees with the outputs'. */
SharedSections sharing_decide(Arena *arena, CheckedOutputs outputs);
#endif
