/* What the reader and the writer of indexed profiles agree on. */
#ifndef MATCHER_MEMPROF_LAYOUT_H
#define MATCHER_MEMPROF_LAYOUT_H
#include "base/bytes.h"
#include "matcher/memprof/profile.h"

#define INDEXED_MAGIC UINT64_C(0x8169666f72706cff)
#define INDEXED_HAS_MEMPROF (UINT64_C(1) << 62)

enum {
    INDEXED_VERSION = 13,
    FIRST_VERSION_WITH_MEMPROF = 8,
    /* Where the header keeps the offsets of the sections. */
    COUNTERS_OFFSET_AT = 32,
    MEMPROF_OFFSET_AT = 40,
    BINARY_IDS_OFFSET_AT = 48,
    VTABLE_NAMES_OFFSET_AT = 64,
    HEADER_BYTES = 72,

    FRAME_BYTES = 17,
    SUMMARY_FIELDS = 6,
};

static inline void layout_align(Buf *out)
{
    buf_add_repeated(out, '\0', -out->len % sizeof(uint64_t));
}

/* The accesses to static data, which only version 4 has room for. */
void data_section_write(const MemprofData *data, Buf *out);
bool data_section_read(Arena *arena, Str section, MemprofData *data);
#endif
