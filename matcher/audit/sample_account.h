/* The samples of one function, over all its instances, and the verdict on them in words. */
#ifndef MATCHER_AUDIT_SAMPLE_ACCOUNT_H
#define MATCHER_AUDIT_SAMPLE_ACCOUNT_H
#include "matcher/audit/sample_audit_state.h"

/* The worst fate among the calls that lead to an instance: those through which it was inlined, and
 * those of its context. */
typedef struct {
    Fate fate;
    SampleName caller; /* The function with that call. */
    bool is_in_context;
} CallPath;

/* Adds a clause to the reason unless the path is fresh. */
void call_path_explain(CallPath path, Buf *reason);

typedef struct {
    const FunctionFit *fit;
    const AuditedModule *module;
    bool shares_entry; /* With another function of its name. */
    FateCounts samples;
    IdMap lines;           /* As in a FunctionFinding. */
    bool checksum_differs; /* In some instance. */
    CallPath worst_path;   /* Among those that cost it samples. */
} SampleAccount;

/* The functions of one name. The profile has a single entry for them all. */
typedef VEC(SampleAccount) Namesakes;

/* Opens an account for each function that has code and a record, and gives the Namesakes by the key
 * of the profile's name. The definition that fits best stands for a function, or else all its
 * inlined copies together. */
IdMap accounts_open(const SampleAudit *audit);

/* NULL if none is of that function. */
SampleAccount *accounts_find(Namesakes namesakes, const FunctionCode *code);

/* The best fate that the function's samples can have, given its name. */
Fate account_name_fate(const SampleAccount *account);
/* Whether the compiler finds the function's entry, as it is told to match. */
bool account_is_found(const SampleAccount *account);

FunctionFinding account_finding(Arena *arena, const SampleAccount *account);
#endif
