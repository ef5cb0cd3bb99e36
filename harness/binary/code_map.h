/* A program or library cut into parts: functions, data objects and shared symbols. Each part has a
 * hash that leaves out addresses, and links to the parts that those addresses name. A map is one
 * block of bytes, which can be stored. Equal files give equal maps. */
#ifndef HARNESS_BINARY_CODE_MAP_H
#define HARNESS_BINARY_CODE_MAP_H
#include "harness/binary/elf_file.h"
#include "harness/binary/libraries.h"

typedef enum {
    PART_CODE,
    PART_DATA,
    PART_EXPORT, /* Links to what it names. */
    PART_IMPORT,
    PART_HEADERS, /* What the loader acts on. Links to the entry points. */
} PartKind;

typedef struct {
    uint64_t hash;
    uint32_t address;
    uint32_t name;  /* An offset in `names`. */
    uint32_t scope; /* Tells apart parts of one name. */
    uint32_t first_link, link_count;
    uint8_t kind;
    uint8_t is_probed; /* A function that can only be entered by way of its probe. */
    /* Data that may be used with no link to it; or an import without which the file may not load.
     */
    uint8_t is_root;
    uint8_t is_table; /* Data with contents that code may index. */
} Part;

/* A part's index, times two, plus one if the link leads to the start of a function, or is only a
 * guess at the data that an address is meant for. */
typedef uint32_t Link;

/* The function at `user` may use any table between these addresses, without a link to it. */
typedef struct {
    uint32_t user, low, high;
} Reach;

#define TEXT_IS_UNOWNED UINT64_C(1)

typedef struct {
    uint64_t part_count, text_count, link_count, reach_count, name_bytes;
    uint64_t unowned_hash; /* Of the data other than text that has no name and no known user. */
    CodeSegment code;
    uint32_t dynamic_address;
    uint16_t is_at_fixed_address, is_stripped;
} CodeMapHeader;

typedef struct {
    Str bytes; /* The header, and the five arrays. */
    CodeMapHeader header;
    const Part *parts; /* Those with an address come first, and in its order. */
    /* A hash of each text that has no name. Its lowest bit is set if nothing is seen to use it. */
    const uint64_t *texts;
    const Link *links;
    const Reach *reaches;
    const char *names;
} CodeMap;

/* Uses every processor. Returns NULL, or why the file cannot be cut into parts. */
const char *code_map_build(Arena *arena, const Libraries *libraries, Str file, CodeMap *map);
/* For the bytes of a map that is known to be undamaged. They are aligned as a Part is. */
CodeMap code_map_view(Str bytes);

/* As the linker knows it, and followed by a NUL. It may be empty. */
static inline Str code_map_name(const CodeMap *map, size_t part)
{
    return str_from(map->names + map->parts[part].name);
}

/* Whether the test's record will show if the link was followed. */
static inline bool code_map_leads_to_probe(const CodeMap *map, Link link)
{
    return link % 2 && map->parts[link / 2].is_probed;
}

static inline bool code_map_is_guess(const CodeMap *map, Link link)
{
    return link % 2 && map->parts[link / 2].kind == PART_DATA;
}
#endif
