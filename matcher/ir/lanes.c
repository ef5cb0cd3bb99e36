#include "matcher/ir/lanes.h"

Bytes lanes_load_last(const char *at, const char *end)
{
    char padded[LANES];
    memset(padded, ' ', LANES);
    memcpy(padded, at, (size_t)(end - at));
    return lanes_load(padded);
}
