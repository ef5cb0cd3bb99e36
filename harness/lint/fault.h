/* Gathers what the rules see in one test, as slices of its files, and makes findings of that. */
#ifndef HARNESS_LINT_FAULT_H
#define HARNESS_LINT_FAULT_H
#include "base/map.h"
#include "harness/lint/finding.h"

typedef struct {
    LintRule rule;
    const Source *source;
    Str at, problem, fix;
    Repair repair;
    Str subject; /* If `ptr` is NULL, the line from `at` on. */
} Fault;

typedef struct {
    Arena *arena;
    unsigned allowed_rules; /* A bit for each rule that the test turns off. */
    IdMap rules_by_place;   /* The same kind of bits, by the address of `at`. */
    VEC(Fault) list;
} Faults;

/* Reads which rules the test's text turns off. */
Faults faults_new(Arena *arena, Str test_text);

/* Ignores a rule that is turned off, or that has a fault at this place already. */
void faults_add(Faults *faults, Fault fault);
/* Whether any rule, even one that is turned off, has had a fault that starts here. */
bool faults_has_place(const Faults *faults, Str at);

Findings faults_finish(Faults *faults);
#endif
