/* Notices when RUN lines that share an expectation want different things of it. An edit for one
 * would then break the other, or check less of it than before. */
#ifndef HARNESS_UPDATE_AGREEMENT_H
#define HARNESS_UPDATE_AGREEMENT_H
#include "harness/check/file.h"
#include "harness/update/proposal.h"

/* An edit that was made for one command. Commands are counted from the start of the test. */
typedef struct {
    size_t command;
    Str path;         /* What the command read its expectation from. */
    Str old_checks;   /* For FileCheck, that file's text before. */
    StrList prefixes; /* All that the call asked for. */
    StrList changed_prefixes;
} Mend;
typedef VEC(Mend) Mends;

typedef struct {
    size_t commands[2];
    Str prefix; /* Empty for the file of a diff. */
} Disagreement;

Mend agreement_record(Arena *kept, const Attempt *attempt, const Proposal *proposal);

/* Whether a command that used to pass now fails, for an edit made on behalf of a later one. */
bool agreement_is_broken(Arena *arena, const Attempt *failed, Mends mends,
                         Disagreement *disagreement);

/* Whether a directive was changed that held for some other call. The attempt has kept its notes. */
bool agreement_is_forced(Arena *arena, const Attempt *passed, Mends mends,
                         Disagreement *disagreement);
#endif
