/* The order in which LLVM walks a profile's functions, which is that of libstdc++'s hash table.
 * It shows in results: it decides whose checksum and attributes a flattened record keeps, and how
 * equally hot functions are listed. */
#ifndef MATCHER_SAMPLE_HASH_ORDER_H
#define MATCHER_SAMPLE_HASH_ORDER_H
#include "matcher/sample/profile.h"

/* Depends on the records' GUIDs and on the order of their arrival. Contexts stay in that order. */
SampleRecords sample_hash_order(Arena *arena, const SampleProfile *profile);
#endif
