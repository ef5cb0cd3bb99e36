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

/* The best fate that the function's samples can have, given its name. */
Fate account_name_fate(const SampleAccount *account);
/* Whether the compiler finds the function's entry, as it is told to match. */
bool account_is_found(const SampleAccount *account);

FunctionFinding account_finding(Arena *arena, const SampleAccount *account);
#endif
