/* The values of variables, and of the expressions that use them. */
#ifndef HARNESS_CHECK_BINDINGS_H
#define HARNESS_CHECK_BINDINGS_H
#include "harness/check/parts.h"

/* A number is kept as the text that it was captured from. */
typedef struct {
    Str value;
    size_t scope; /* In which it was set; 0 if it never was. */
} Binding;

typedef struct CheckBindings {
    Binding *items; /* By the variables' indices. NULL gives each its value from -D. */
    size_t scope;
    uint32_t line; /* @LINE, or 0. */
} CheckBindings;

/* Why a value is missing. */
typedef struct {
    StrList undefined; /* Names, as slices of the pattern. */
    size_t overflows;  /* A division by zero is one too. */
} Shortfall;

CheckBindings *bindings_new(Arena *arena, const CheckFile *file);

static inline void bindings_set(CheckBindings *bindings, const CheckVariable *variable, Str value)
{
    bindings->items[variable->index] = (Binding){value, bindings->scope};
}

/* Forgets the variables whose names do not start with "$". */
static inline void bindings_leave_scope(CheckBindings *bindings)
{
    bindings->scope++;
    bindings->line = 0;
}

/* `ptr` is NULL if the variable has no value, or is a number. */
Str bindings_string(const CheckBindings *bindings, const CheckVariable *variable);

/* Evaluates the expression, which must have steps. If it has no value, adds to `shortfall`. */
bool bindings_evaluate(Arena *arena, const CheckBindings *bindings, const CheckNumeric *numeric,
                       Number *value, Shortfall *shortfall);
#endif
