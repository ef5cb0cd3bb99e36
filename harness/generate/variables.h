/* The FileCheck variables that stand for the names in a stretch of output, as its checks are
 * written from the top down. */
#ifndef HARNESS_GENERATE_VARIABLES_H
#define HARNESS_GENERATE_VARIABLES_H
#include "base/map.h"
#include "harness/generate/literal.h"

/* A name on a line of output. */
typedef struct {
    Str text;  /* In the line. */
    Str value; /* The same, but for a label, whose line leaves out the "%" that this has. */
} NameToken;
typedef VEC(NameToken) NameTokens;

typedef struct {
    Str name;
    size_t lead; /* How many bytes at the start of the value it leaves out. */
    Str regex;
    bool is_number; /* [[#NAME]] */
} Variable;

typedef struct {
    Arena *arena;
    StrMap by_value; /* Each a Variable; NULL once its name has gone to another value. */
    StrMap by_name;  /* The value that each stands for, as a Str. */
    StrMap avoided;  /* Names that `variables_new_name` does not give. */
    StrMap counters; /* The last number given to each stem. */
} Variables;

const Variable *variables_find(const Variables *variables, Str value);
void variables_bind(Variables *variables, Str value, Variable variable);

/* ADD_I for %add.i; empty for a value that is only numbered. */
Str variables_natural_name(Arena *arena, Str value);
/* That, or else the operation on the value's line; may be empty. */
Str variables_stem(Arena *arena, const NameToken *token, Str line);
/* An unused name, made from the stem. */
Str variables_new_name(Variables *variables, const NameToken *token, Str line);

/* A pattern can use only the first nine things that it has itself captured. */
typedef struct {
    PatternParts parts;
    StrList defined;
} LinePattern;

void variables_add_definition(Variables *variables, LinePattern *pattern, const NameToken *token,
                              Variable variable);
void variables_add_use(const Variables *variables, LinePattern *pattern, const NameToken *token,
                       const Variable *variable);

/* Whether the name stands before the line's first " = ", where its value is made. */
bool name_is_result(const NameToken *token, Str line);
#endif
