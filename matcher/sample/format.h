/* The constants of the sample profile formats. */
#ifndef MATCHER_SAMPLE_FORMAT_H
#define MATCHER_SAMPLE_FORMAT_H
#include <stdint.h>

/* GCC's format is only read. */
typedef enum { SAMPLE_EXTBINARY, SAMPLE_BINARY, SAMPLE_TEXT, SAMPLE_GCC } SampleFormat;

#define SAMPLE_EXTBINARY_MAGIC UINT64_C(0x5350524f46343204)
#define SAMPLE_BINARY_MAGIC UINT64_C(0x5350524f463432ff)
enum { SAMPLE_VERSION = 103, SAMPLE_MAX_LINE = 0xffff };

enum {
    SECTION_SUMMARY = 1,
    SECTION_NAMES = 2,
    SECTION_SYMBOLS = 3,
    SECTION_OFFSETS = 4,
    SECTION_METADATA = 5,
    SECTION_CONTEXTS = 6,
    SECTION_RECORDS = 32,
};

/* The low half of a section's flags applies to any section, and the high half to its own type. */
#define SECTION_FLAG(bit) (UINT64_C(1) << (bit))
#define SECTION_COMPRESSED SECTION_FLAG(0)
#define SECTION_FLAT SECTION_FLAG(1)
#define SUMMARY_PARTIAL SECTION_FLAG(32)
#define SUMMARY_CONTEXTS SECTION_FLAG(33)
#define SUMMARY_FLOW_SENSITIVE SECTION_FLAG(34)
#define SUMMARY_PREINLINED SECTION_FLAG(36)
#define SUMMARY_VTABLES SECTION_FLAG(37)
#define NAMES_MD5 SECTION_FLAG(32)
#define NAMES_FIXED_LENGTH SECTION_FLAG(33)
#define NAMES_UNIQUE_SUFFIX SECTION_FLAG(34)
#define OFFSETS_ORDERED SECTION_FLAG(32)
#define METADATA_CHECKSUMS SECTION_FLAG(32)
#define METADATA_ATTRIBUTES SECTION_FLAG(33)

/* A row of an extensible binary file's table of sections. */
typedef struct {
    uint64_t type, flags, offset, size;
} SampleSection;
#endif
