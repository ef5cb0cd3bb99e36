/* A module's functions as one profile sees them: their names, checksums and former names. */
#ifndef MATCHER_STALE_ROSTER_H
#define MATCHER_STALE_ROSTER_H
#include "matcher/stale/loaded.h"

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
    Str own_name, selected_name;
    const IrProbeDescriptor *descriptor; /* May be NULL. */
    Rename rename;
} Member;

typedef VEC(Member *) Members;

typedef struct {
    const IrModule *module;
    const LoadedProfile *profile;
    VEC(Member) members; /* One for each function, at its index. */
    IdMap symbols;       /* By the key of a plain or own name; NULL where several share it. */
    IdMap descriptors;   /* By GUID. */
    VEC(const SampleRecord *) late_records; /* Read on demand, in the search for renames. */
} Roster;

/* With a remapper, the profile's equivalents of the names are symbols too. */
Roster roster_new(Arena *arena, const IrModule *module, const LoadedProfile *profile,
                  SampleRemapper *remapper);

/* The descriptor of the function that a record is named after, or NULL. */
const IrProbeDescriptor *roster_descriptor(const Roster *roster, const SampleRecord *record);

/* The flat record under the function's own name, or NULL. */
const SampleRecord *roster_own_record(const Roster *roster, const Member *member);

/* The functions by the key of the name that the profile has for them, renames included. */
IdMap roster_by_profile_name(Arena *arena, const Roster *roster);

/* Whether this is a definition that was compiled to use a profile. */
bool member_is_eligible(const Member *member);

/* Whether the function's control flow is not that of a probe-based record. */
bool member_checksum_differs(const Member *member, const SampleRecord *record);

static inline bool member_is_renamed(const Member *member)
{
    return member->rename.evidence != RENAME_NONE;
}
static inline bool member_is_imported(const Member *member)
{
    return member->ir->linkage == IR_LINKAGE_AVAILABLE_EXTERNALLY;
}
#endif
