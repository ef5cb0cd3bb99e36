/* Writes the checks for one output, without their prefix, in sections that can be shared between
 * outputs and placed apart. */
#ifndef HARNESS_GENERATE_SECTIONS_H
#define HARNESS_GENERATE_SECTIONS_H
#include "harness/check/file.h"
#include "harness/generate/dialect.h"
#include "harness/generate/literal.h"

/* The pattern of the NOTs that keep plain text from growing at either end. */
#define ANY_TEXT_PATTERN "{{[^[:space:]]}}"

typedef enum {
    SECTION_FUNCTION,
    SECTION_DEFINITIONS, /* Between functions: what they refer to, such as globals and metadata. */
    SECTION_TEXT,        /* All of an output that has no function. */
} SectionKind;

typedef struct {
    SectionKind kind;
    Str key;    /* The same for its counterpart in another output, and for no other section. */
    Str name;   /* Of a function. */
    Str checks; /* Lines such as "-NEXT: ret". */
    Str shorter_checks; /* Without what follows a function's parameters, such as its attributes. */
    StrList lines;      /* Of the output: those that it checks. */
} Section;
typedef VEC(Section) Sections;

/* In the output's order. `options` are those of the FileCheck that reads the output. */
Sections sections_write(Arena *arena, const GenerateSettings *settings, const CheckOptions *options,
                        const Escapes *escapes, Str output);
#endif
