/* Finds a profile's name for a C++ symbol whose mangling has changed, by the rules of an Itanium
 * remapping file: lines of "name|type|encoding FRAGMENT FRAGMENT". */
#ifndef MATCHER_SAMPLE_REMAPPER_H
#define MATCHER_SAMPLE_REMAPPER_H
#include "base/diag.h"
#include "matcher/sample/profile.h"

typedef struct SampleRemapper SampleRemapper;

/* On a bad line, adds "error: FILE:LINE: ..." and returns NULL. */
SampleRemapper *sample_remapper_parse(Arena *arena, const Source *rules, Diag *diag);

/* Learns the names of every function, inlinee and call target. MD5 names cannot be remapped. */
void sample_remapper_learn(SampleRemapper *remapper, const SampleProfile *profile);

/* The first name of the profile that is equivalent to `symbol`, or an empty slice. Changes nothing,
 * so any number of threads may call it. */
Str sample_remapper_find(const SampleRemapper *remapper, Str symbol);
#endif
