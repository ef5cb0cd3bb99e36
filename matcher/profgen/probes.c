/* Both sections are little-endian and unpadded.
 *
 *   .pseudo_probe_desc, repeated:  u64 GUID, u64 checksum, uleb length, name
 *   .pseudo_probe, repeated:       BODY
 *   BODY:   u64 GUID, uleb probes, uleb inlinees, each PROBE, each (uleb site, BODY)
 *   PROBE:  uleb index, u8 bits, sleb step or u64 value, perhaps uleb discriminator
 *
 * An outermost body steps from its function's symbol. clang 12 to 14 instead give an address to
 * the first probe of each object's section, and step on from there across functions.
 */
#include "matcher/profgen/probes.h"

#include "base/bytes.h"
#include "matcher/ir/guid.h"

#include <inttypes.h>

enum {
    BITS_OF_TYPE = 0x0f,
    BIT_SENTINEL = 0x20, /* No probe: its value is the GUID of the symbol to continue from. */
    BIT_DISCRIMINATOR = 0x40,
    BIT_STEP = 0x80,
};
enum { TYPE_BLOCK, TYPE_INDIRECT_CALL, TYPE_DIRECT_CALL };
enum { LEAST_PROBE_BYTES = 3, LEAST_INLINEE_BYTES = 11 };

typedef struct {
    Arena *arena;
    const Image *image;
    const Code *code;
    Probes *probes;
    Diag *diag;
    IdMap symbol_addresses; /* Of the sampled functions, by the GUID of the symbol's name. */
    IdMap sampled;          /* The set of the GUIDs that those functions go by. */
    size_t undescribed;     /* Probes that were left out. */
    const char *section_name;
    Str section;
    ByteCursor cursor;
    uint64_t address;   /* Of the probe read last. */
    bool address_known; /* It is not if the function is unsampled, or the linker dropped it. */
    bool has_addresses; /* The encoding is that of clang 12 to 14. */
    bool keeping;       /* Otherwise the outermost body is only checked. */
} ProbeReader;

static void start_section(ProbeReader *reader, const char *name, Str bytes)
{
    reader->section_name = name;
    reader->section = bytes;
    reader->cursor = bytes_cursor(bytes);
}

static bool fail_here(const ProbeReader *reader, const char *cause)
{
    return image_fail(reader->diag, reader->image, "damaged %s section at offset %td: %s",
                      reader->section_name, reader->cursor.rest.ptr - reader->section.ptr, cause);
}

static bool check_cursor(const ProbeReader *reader)
{
    BytesFault fault = reader->cursor.fault;
    return fault == BYTES_OK ||
           fail_here(reader, fault == BYTES_TRUNCATED ? "it ends early" : "a number is too large");
}

static bool take_u32(ProbeReader *reader, uint32_t *number)
{
    uint64_t wide = bytes_take_uleb(&reader->cursor);
    *number = (uint32_t)wide;
    return wide <= UINT32_MAX || fail_here(reader, "a number is too large");
}

static bool read_function(ProbeReader *reader)
{
    uint64_t guid = bytes_take_u64(&reader->cursor), checksum = bytes_take_u64(&reader->cursor);
    Str name = bytes_take(&reader->cursor, bytes_take_uleb(&reader->cursor));
    IdEntry *entry = idmap_insert(reader->arena, &reader->probes->functions, guid, NULL);
    if (!entry->value) {
        ProbedFunction *function = entry->value = NEW(reader->arena, ProbedFunction);
        *function = (ProbedFunction){name, checksum, (uint32_t)reader->probes->functions.len - 1};
    }
    return check_cursor(reader);
}

/* As in LLVM, the last of several functions with one name takes the probes of them all. */
static void index_symbols(ProbeReader *reader, const Functions *functions)
{
    vec_each (symbol, &reader->image->symbols) {
        const FunctionRange *range = functions_range_from(functions, symbol->address);
        if (!symbol->in_code || !range || !range->function->sampled)
            continue;
        IdEntry *start =
            idmap_insert(reader->arena, &reader->symbol_addresses, guid_of(symbol->name), NULL);
        start->number = MAX_OF(start->number, symbol->address);
        idmap_insert(reader->arena, &reader->sampled, guid_of(range->function->name), NULL);
        idmap_insert(reader->arena, &reader->sampled, guid_of(functions_source_name(symbol)), NULL);
    }
}

static void continue_from_symbol(ProbeReader *reader, uint64_t guid)
{
    const IdEntry *symbol = idmap_find(&reader->symbol_addresses, guid);
    reader->address_known = symbol != NULL;
    reader->address = symbol ? symbol->number : 0;
}

static void read_address(ProbeReader *reader, uint8_t bits)
{
    if (bits & BIT_STEP) {
        reader->address += (uint64_t)bytes_take_sleb(&reader->cursor);
    } else if (bits & BIT_SENTINEL) {
        continue_from_symbol(reader, bytes_take_u64(&reader->cursor));
    } else {
        reader->address = bytes_take_u64(&reader->cursor);
        reader->address_known = reader->has_addresses = true;
    }
}

static bool read_probe(ProbeReader *reader, ProbeBody *body)
{
    Probe probe = {.body = body};
    if (!take_u32(reader, &probe.index))
        return false;
    uint8_t bits = bytes_take_u8(&reader->cursor);
    read_address(reader, bits);
    if (((bits & BIT_DISCRIMINATOR) && !take_u32(reader, &probe.discriminator)) ||
        !check_cursor(reader))
        return false;
    if (bits & BIT_SENTINEL)
        return true;
    if ((bits & BITS_OF_TYPE) > TYPE_DIRECT_CALL)
        return fail_here(reader, "a probe is of no known type");
    reader->undescribed += reader->keeping && !body->function;
    if (!reader->keeping || !body->function)
        return true;
    probe.is_call = (bits & BITS_OF_TYPE) != TYPE_BLOCK;
    probe.is_indirect = (bits & BITS_OF_TYPE) == TYPE_INDIRECT_CALL;
    probe.instruction = reader->address_known ? code_find(reader->code, reader->address) : EXTERNAL;
    vec_push(reader->arena, &reader->probes->all, probe);
    body->probe_count++;
    return true;
}

static size_t take_count(ByteCursor *cursor, size_t least_item_bytes)
{
    return bytes_bound_count(cursor, bytes_take_uleb(cursor), least_item_bytes);
}

static bool read_body(ProbeReader *reader, const ProbeBody *inliner, size_t depth)
{
    if (depth > PROBES_MAX_INLINE_DEPTH)
        return image_fail(reader->diag, reader->image, "probes are inlined more than %d deep",
                          PROBES_MAX_INLINE_DEPTH);
    ProbeBody header = {.inliner = inliner, .first_probe = (uint32_t)reader->probes->all.len};
    if (inliner && !take_u32(reader, &header.site))
        return false;
    uint64_t guid = bytes_take_u64(&reader->cursor);
    header.function = idmap_get(&reader->probes->functions, guid);
    if (!inliner) {
        reader->keeping = idmap_find(&reader->sampled, guid) != NULL;
        if (!reader->has_addresses)
            continue_from_symbol(reader, guid);
    }
    ProbeBody *body =
        reader->keeping ? memcpy(NEW(reader->arena, ProbeBody), &header, sizeof header) : &header;
    size_t probes = take_count(&reader->cursor, LEAST_PROBE_BYTES);
    size_t inlinees = take_count(&reader->cursor, LEAST_INLINEE_BYTES);
    bool valid = check_cursor(reader);
    for (size_t i = 0; valid && i < probes; i++)
        valid = read_probe(reader, body);
    for (size_t i = 0; valid && i < inlinees; i++)
        valid = read_body(reader, body, depth + 1);
    return valid;
}

/* A counting sort, so that the probes of one instruction keep their order. */
static void place_probes(Arena *arena, Probes *probes, size_t instructions)
{
    uint32_t *starts = NEW_ARRAY(arena, uint32_t, instructions + 2);
    vec_each (probe, &probes->all)
        starts[probe->instruction + 2] += probe->instruction != EXTERNAL;
    for (size_t i = 1; i < instructions + 2; i++)
        starts[i] += starts[i - 1];
    probes->placed = NEW_ARRAY(arena, const Probe *, probes->all.len);
    vec_each (probe, &probes->all) {
        if (probe->instruction != EXTERNAL)
            probes->placed[starts[probe->instruction + 1]++] = probe;
    }
    probes->placed_before_id = starts;
}

bool probes_decode(Arena *arena, const Image *image, const Functions *functions, const Code *code,
                   Probes *probes, Diag *diag)
{
    if (image->probes.len > UINT32_MAX || image->probe_functions.len > UINT32_MAX)
        return image_fail(diag, image, "a probe section has more than %" PRIu32 " bytes",
                          UINT32_MAX);
    *probes = (Probes){0};
    ProbeReader reader = {arena, image, code, probes, diag};
    index_symbols(&reader, functions);
    bool valid = true;
    start_section(&reader, ".pseudo_probe_desc", image->probe_functions);
    while (valid && reader.cursor.rest.len > 0)
        valid = read_function(&reader);
    start_section(&reader, ".pseudo_probe", image->probes);
    while (valid && reader.cursor.rest.len > 0)
        valid = read_body(&reader, NULL, 0);
    place_probes(arena, probes, code->instructions.len);
    if (valid && reader.undescribed > 0)
        diag_warning(diag, &(Source){.name = image->path}, (Str){0},
                     "probes are left out because .pseudo_probe_desc lacks their functions: %zu",
                     reader.undescribed);
    return valid;
}

const Probe *probes_call_at(const Probes *probes, InstructionId id)
{
    ProbeRun run = probes_between(probes, id, id + 1);
    for (size_t i = 0; i < run.len; i++) {
        if (run.items[i]->is_call)
            return run.items[i];
    }
    return NULL;
}
