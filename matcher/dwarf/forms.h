/* The encodings of DWARF's attribute values, in versions 2 to 5, little-endian. */
#ifndef MATCHER_DWARF_FORMS_H
#define MATCHER_DWARF_FORMS_H
#include "base/bytes.h"

typedef struct {
    uint16_t version;
    uint8_t offset_size, address_size;
} DwarfEncoding;

/* As written: the form says whether the number is a value, an offset or an index. */
typedef struct {
    uint64_t form;
    union {
        uint64_t number;
        const char *text; /* For DW_FORM_string; it ends with a NUL. */
    };
} DwarfValue;

/* Passes a block without keeping it. An unknown form is a fault of the cursor. */
DwarfValue dwarf_take_value(ByteCursor *cursor, DwarfEncoding encoding, uint64_t form);

/* Reads the length that begins a unit or a line table, and returns that many bytes. Sets the
 * encoding's `offset_size`. */
Str dwarf_take_contribution(ByteCursor *cursor, DwarfEncoding *encoding);

/* Makes every later read fail. */
static inline void dwarf_reject(ByteCursor *cursor)
{
    bytes_take(cursor, UINT64_MAX);
}
#endif
