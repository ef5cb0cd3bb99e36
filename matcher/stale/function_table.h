/* A module's functions as one profile sees them: their names, checksums and former names. */
#ifndef MATCHER_STALE_FUNCTION_TABLE_H
#define MATCHER_STALE_FUNCTION_TABLE_H
#include "matcher/stale/loaded_profile.h"

typedef enum {
    RENAME_NONE,
    RENAME_BY_BASE_NAME,
    RENAME_BY_CHECKSUM,
    RENAME_BY_CALLS,
} RenameEvidence;

typedef struct {
    RenameEvidence evidence;
    SampleName from;
    float similarity; /* With RENAME_BY_CALLS. */
} Rename;

typedef struct {
    const IrFunction *ir;
    /* The symbol with its suffix cut: by the function's own policy, and by the "selected" policy,
     * which LLVM applies to callees. */
    Str own_name, selected_name;
    const IrProbeDescriptor *descriptor; /* May be NULL. */
    Rename rename;
} ModuleFunction;

typedef VEC(ModuleFunction *) ModuleFunctions;

typedef struct {
    const IrModule *module;
    const LoadedProfile *profile;
    VEC(ModuleFunction) functions; /* One for each function, at its index. */
    IdMap symbols;     /* By the key of a plain or own name; NULL where several share it. */
    IdMap descriptors; /* By GUID. */
    VEC(const SampleRecord *) late_records; /* Read on demand, in the search for renames. */
} FunctionTable;

/* With a remapper, the profile's equivalents of the names are symbols too. */
FunctionTable function_table_new(Arena *arena, const IrModule *module, const LoadedProfile *profile,
                                 SampleRemapper *remapper);

/* The descriptor of the function that a record is named after, or NULL. */
const IrProbeDescriptor *function_table_descriptor(const FunctionTable *table,
                                                   const SampleRecord *record);

/* The flat record under the function's own name, or NULL. */
const SampleRecord *function_table_own_record(const FunctionTable *table,
                                              const ModuleFunction *function);

/* The functions by the key of the name that the profile has for them, renames included. */
IdMap function_table_by_profile_name(Arena *arena, const FunctionTable *table);

/* Whether this is a definition that was compiled to use a profile. */
bool function_is_eligible(const ModuleFunction *function);

/* Whether the function's control flow is not that of a probe-based record. */
bool function_checksum_differs(const ModuleFunction *function, const SampleRecord *record);

static inline bool function_is_renamed(const ModuleFunction *function)
{
    return function->rename.evidence != RENAME_NONE;
}
static inline bool function_is_imported(const ModuleFunction *function)
{
    return function->ir->linkage == IR_LINKAGE_AVAILABLE_EXTERNALLY;
}
#endif
