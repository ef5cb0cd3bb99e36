/* The cache's entries. The checksum would stop all but whole ones, so passes are also tried bare.
 */
#include "harness/cache/entry.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str bytes = {(const char *)data, size};
    StrList passes;
    Pass pass, again;
    entry_split(&arena, bytes, &passes);
    if (entry_decode_pass(&arena, bytes, &pass) &&
        !(entry_split(&arena, entry_encode(&arena, &pass, passes), &passes) &&
          entry_decode_pass(&arena, passes.items[0], &again) && again.facts.len == pass.facts.len &&
          key_difference(&arena, pass.key, again.key).len == 0))
        abort();
    arena_free(&arena);
    return 0;
}
