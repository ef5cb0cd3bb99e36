/* The input of a check file that is being mended, line by line. */
#ifndef HARNESS_UPDATE_OUTPUT_H
#define HARNESS_UPDATE_OUTPUT_H
#include "harness/generate/dialect.h"

typedef struct {
    StrList lines; /* With their blanks rewritten. A last line break has an empty line after it. */
    StrList written; /* The same lines as they were printed. */
    bool keeps_blanks;
    Dialect dialect;
    StrMap types;
    bool is_name_sigil[UINT8_MAX + 1]; /* As "%" is where a line starts with "%x = ". */
} Output;

/* `written` may be empty. */
Output output_open(Arena *arena, const GenerateSettings *settings, Str input, Str written,
                   bool keeps_blanks);
void output_close(Output *output);

/* The index of the line that `place` points into. */
size_t output_line_at(const Output *output, const char *place);
/* Part of a line, as it was printed. */
Str output_written(const Output *output, Str part);
/* The part of the line that the language does not ignore. */
Str output_checked(const Output *output, size_t line);
/* The function that has this line. */
bool output_function_around(const Output *output, size_t line, OutputFunction *function);

/* The name at the text's start, with its sigil; empty if there is none. */
Str output_name_at(Str text);
#endif
