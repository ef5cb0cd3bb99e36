#include "matcher/sample/section.h"

#include "base/bytes.h"

#include <zlib.h>

/* No deflate stream expands by more, so a larger size is refused before it is allocated. */
enum { MOST_EXPANSION = 1032 };

const char *sample_section_name(uint64_t type)
{
    static const char *const names[] = {
        "InvalidSection",
        [SECTION_SUMMARY] = "ProfileSummarySection",
        [SECTION_NAMES] = "NameTableSection",
        [SECTION_SYMBOLS] = "ProfileSymbolListSection",
        [SECTION_OFFSETS] = "FuncOffsetTableSection",
        [SECTION_METADATA] = "FunctionMetadata",
        [SECTION_CONTEXTS] = "CSNameTableSection",
        [SECTION_RECORDS] = "LBRProfileSection",
    };
    return type < COUNT_OF(names) && names[type] ? names[type] : "UnknownSection";
}

enum { ANY_SECTION = 0 };

/* In the order shown. */
static const struct {
    uint64_t type, flag, hidden_by;
    const char *name;
} flag_names[] = {
    {ANY_SECTION, SECTION_COMPRESSED, 0, "compressed"},
    {ANY_SECTION, SECTION_FLAT, 0, "flat"},
    {SECTION_SUMMARY, SUMMARY_PARTIAL, 0, "partial"},
    {SECTION_SUMMARY, SUMMARY_CONTEXTS, 0, "context"},
    {SECTION_SUMMARY, SUMMARY_PREINLINED, 0, "preInlined"},
    {SECTION_SUMMARY, SUMMARY_FLOW_SENSITIVE, 0, "fs-discriminator"},
    {SECTION_NAMES, NAMES_FIXED_LENGTH, 0, "fixlenmd5"},
    {SECTION_NAMES, NAMES_MD5, NAMES_FIXED_LENGTH, "md5"},
    {SECTION_NAMES, NAMES_UNIQUE_SUFFIX, 0, "uniq"},
    {SECTION_OFFSETS, OFFSETS_ORDERED, 0, "ordered"},
    {SECTION_METADATA, METADATA_CHECKSUMS, 0, "probe"},
    {SECTION_METADATA, METADATA_ATTRIBUTES, 0, "attr"},
};

void sample_section_add_flags(Buf *out, const SampleSection *section)
{
    buf_add_byte(out, '{');
    size_t start = out->len;
    for (size_t i = 0; i < COUNT_OF(flag_names); i++) {
        bool applies = flag_names[i].type == ANY_SECTION || flag_names[i].type == section->type;
        if (applies && (section->flags & flag_names[i].flag) &&
            !(section->flags & flag_names[i].hidden_by))
            buf_printf(out, "%s%s", out->len > start ? "," : "", flag_names[i].name);
    }
    buf_add_byte(out, '}');
}

bool sample_section_expand(Arena *arena, Str stream, uint64_t size, Str *expanded)
{
    if (size / MOST_EXPANSION > stream.len)
        return false;
    Bytef *bytes = arena_alloc_raw(arena, size);
    uLongf produced = size;
    *expanded = (Str){(const char *)bytes, size};
    return uncompress(bytes, &produced, (const Bytef *)stream.ptr, stream.len) == Z_OK &&
           produced == size;
}

void sample_section_compress(Buf *out, size_t start)
{
    size_t size = out->len - start;
    if (size == 0)
        return;
    Arena scratch = {0};
    uLongf stream_size = compressBound(size);
    Bytef *stream = arena_alloc_raw(&scratch, stream_size);
    if (compress2(stream, &stream_size, (Bytef *)out->data + start, size, Z_BEST_COMPRESSION))
        out_of_memory();
    out->len = start;
    bytes_add_uleb(out, size);
    bytes_add_uleb(out, stream_size);
    buf_add(out, (Str){(const char *)stream, stream_size});
    arena_free(&scratch);
}
