/* Charges each context of a MemProf profile to one function or entry, given all modules' fits. */
#ifndef MATCHER_AUDIT_MEMPROF_FINDINGS_H
#define MATCHER_AUDIT_MEMPROF_FINDINGS_H
#include "matcher/audit/memprof_module.h"

Findings memprof_conclude(Arena *arena, const MemprofAudit *audit, const MemprofModuleFit *fits,
                          size_t count);
#endif
