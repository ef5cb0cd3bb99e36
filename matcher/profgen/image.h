/* The parts of an x86-64 ELF file that profile generation needs, as plain data. Addresses are
 * those of link time. */
#ifndef MATCHER_PROFGEN_IMAGE_H
#define MATCHER_PROFGEN_IMAGE_H
#include "base/diag.h"

#include <libelf.h>

/* Its start is rounded down to a page. */
typedef struct {
    uint64_t address, file_offset, size;
} Segment;

typedef struct {
    uint64_t address;
    Str bytes, name;
} CodeSection;

typedef struct {
    Str name;
    uint64_t address, size;
    bool is_function;
    bool in_code; /* Defined in an executable section. */
} Symbol;

typedef VEC(Symbol) Symbols;

/* The slices point into the file, and live until `image_close`. */
typedef struct {
    Str path;
    Elf *elf;
    VEC(Segment) segments;       /* The executable ones, in the file's order. */
    uint64_t first_loaded_page;  /* Of any segment, page 0 aside. */
    VEC(CodeSection) sections;   /* By address. */
    Symbols symbols;             /* In the order of .symtab; none if the file is stripped. */
    Str probes, probe_functions; /* .pseudo_probe and .pseudo_probe_desc */
    Str build_id;                /* Raw bytes; may be empty. */
} Image;

/* Call `image_close` whatever the result. */
bool image_open(Arena *arena, Str path, Image *image, Diag *diag);
void image_close(Image *image);

/* Adds "PATH: error: ..." and returns false. */
#define image_fail(diag, image, ...) \
    diag_error((diag), &(Source){.name = (image)->path}, (Str){0}, __VA_ARGS__)

/* Where the first executable segment would be loaded. There must be one. */
static inline uint64_t image_preferred_base(const Image *image)
{
    return image->segments.items[0].address;
}
#endif
