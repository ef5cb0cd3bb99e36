/* The directives that a test has before its checks are written anew. */
#ifndef HARNESS_GENERATE_OLD_CHECKS_H
#define HARNESS_GENERATE_OLD_CHECKS_H
#include "harness/builtins/filecheck.h"
#include "harness/check/scan.h"
#include "harness/generate/sections.h"

/* The pattern of the NOT that keeps FileCheck from refusing a prefix as unused. */
#define IDLE_PREFIX_PATTERN "(this prefix has no checks of its own)"

typedef VEC(CheckHead) CheckHeads;

/* The well-formed directives of these prefixes. */
CheckHeads old_checks_find(Arena *arena, Str text, StrList prefixes, StrList comment_prefixes);
/* Whether new checks replace the directive. A NOT that someone wrote stays. */
bool old_check_is_replaced(const CheckHead *head);

/* Each function's section by its name, and by that without a leading "_". */
StrMap old_checks_index(Arena *arena, const Section *const *sections, size_t count);
StrMap old_checks_index_all(Arena *arena, Sections sections);
/* The entry of the function that a LABEL names, or NULL. */
const StrEntry *old_checks_labelled(const StrMap *index, Str pattern);

/* For a call that has collected its input. */
bool old_checks_hold(Arena *arena, const CheckReport *call);

/* A NOT does not see what other directives match. Returns the pattern of one whose text the new
 * checks would accept more often than the old did, or an empty slice. */
Str old_checks_blinded_not(Arena *arena, const CheckReport *call, Sections sections);
#endif
