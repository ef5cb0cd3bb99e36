/* The samples of one function, over all its instances, and the verdict on them in words. */
#ifndef MATCHER_AUDIT_SAMPLE_TOTALS_H
#define MATCHER_AUDIT_SAMPLE_TOTALS_H
#include "matcher/audit/sample_audit.h"
#include "matcher/audit/sample_sites.h"

/* The worst that befell the calls through which an instance was inlined. */
typedef struct {
    Fate fate;
    SampleName culprit; /* The function with that call. */
} InlinePath;

typedef struct {
    const FunctionFit *fit;
    size_t module;
    uint64_t origin;
    bool shares_entry; /* With another function of its name. */
    uint64_t samples[FATE_COUNT];
    bool checksum_differs;  /* In some instance. */
    InlinePath worst_path;  /* Among those that cost it samples. */
    bool has_stale_inlinee; /* One that is no longer defined, and has another checksum. */
} Account;

SampleFinding account_finding(Arena *arena, const Account *account);

/* Adds samples of one fate to the counts. */
void counts_add(SampleCounts *counts, Fate fate, uint64_t samples);
#endif
