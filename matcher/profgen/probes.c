/* Both sections are little-endian and unpadded.
 *
 *   .pseudo_probe_desc, repeated:  u64 GUID, u64 checksum, uleb length, name
 *   .pseudo_probe, repeated:       BODY
 *   BODY:   u64 GUID, uleb probes, uleb inlinees, each PROBE, each (uleb site, BODY)
 *   PROBE:  uleb index, u8 bits, sleb step or u64 value, perhaps uleb discriminator
 *
 * An outermost body steps from its function's symbol. clang 12 to 14 instead give an address to
 * the first probe of each object's section, and step on from there across functions. Nothing marks
 * where such a section ends, so each body after it is tried both ways.
 */
#include "matcher/profgen/probes.h"

#include "base/bytes.h"
#include "matcher/dwarf/attributes.h"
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

/* How one outermost body fits the code, if it steps from some address. */
typedef struct {
    size_t probes, strays; /* A stray lies at no instruction. */
    bool has_own_start;    /* Its first probe is no step, so that address does not matter. */
} Trial;

typedef struct {
    Arena *arena;
    const Image *image;
    const Functions *functions;
    const Code *code;
    Probes *probes;
    Diag *diag;
    IdMap symbol_addresses; /* Of the sampled functions, by the GUID of the symbol's name. */
    IdMap sampled;          /* The set of the GUIDs that those functions go by. */
    IdMap all_addresses;    /* Of every symbol in the code; filled for the first trial. */
    Trial *trial;           /* Set in a copy of the reader that only tries a body. */
    size_t undescribed;     /* Probes that were left out. */
    const char *section_name;
    Str section;
    ByteCursor cursor;
    uint64_t address;   /* Of the probe read last. */
    bool address_known; /* It is not if the function is unsampled, or the linker dropped it. */
    bool steps_on;      /* The body in hand is of clang 12 to 14. */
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
static void note_start(Arena *arena, IdMap *starts, const Symbol *symbol)
{
    IdEntry *start = idmap_insert(arena, starts, guid_of(symbol->name), NULL);
    start->number = MAX_OF(start->number, symbol->address);
}

static void index_symbols(ProbeReader *reader)
{
    vec_each (symbol, &reader->image->symbols) {
        const FunctionRange *range = functions_range_from(reader->functions, symbol->address);
        if (!symbol->in_code || !range || !range->function->sampled)
            continue;
        note_start(reader->arena, &reader->symbol_addresses, symbol);
        idmap_insert(reader->arena, &reader->sampled, guid_of(range->function->name), NULL);
        idmap_insert(reader->arena, &reader->sampled, guid_of(functions_source_name(symbol)), NULL);
    }
}

static void try_probe(const ProbeReader *reader, uint8_t bits)
{
    Trial *trial = reader->trial;
    trial->has_own_start |= trial->probes++ == 0 && !(bits & BIT_STEP);
    trial->strays += code_find(reader->code, reader->address) == EXTERNAL;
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
        reader->steps_on = false;
    } else {
        reader->address = bytes_take_u64(&reader->cursor);
        reader->address_known = reader->steps_on = true;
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
    if (reader->trial)
        try_probe(reader, bits);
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
    header.function = idmap_get(&reader->probes->functions, bytes_take_u64(&reader->cursor));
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

static Trial try_body(const ProbeReader *reader, uint64_t address)
{
    Trial trial = {0};
    Diag unheard = diag_new(reader->arena); /* The real reading meets any damage again. */
    ProbeReader copy = *reader;
    copy.diag = &unheard;
    copy.trial = &trial;
    copy.address = address;
    copy.keeping = false;
    read_body(&copy, NULL, 0);
    return trial;
}

/* Empty if DWARF does not say. */
static Str compiler_at(const ProbeReader *reader, uint64_t address)
{
    const FunctionRange *range = functions_range_at(reader->functions, address);
    const DwarfUnit *unit = range && range->subprogram ? range->subprogram->unit : NULL;
    return unit ? dwarf_text(unit, &unit->root, ATTRIBUTE_PRODUCER) : (Str){0};
}

static const IdEntry *find_any_symbol(ProbeReader *reader, uint64_t guid)
{
    if (reader->all_addresses.len == 0) {
        vec_each (symbol, &reader->image->symbols)
            if (symbol->in_code)
                note_start(reader->arena, &reader->all_addresses, symbol);
    }
    return idmap_find(&reader->all_addresses, guid);
}

/* Whether the body that comes after one of clang 12 to 14 is of that kind too. It is read in the
 * way that leaves fewer strays. A short one can fit both ways; then its compiler tells. */
static bool body_steps_on(ProbeReader *reader, uint64_t guid)
{
    const IdEntry *symbol = find_any_symbol(reader, guid);
    Trial older = try_body(reader, reader->address);
    if (older.has_own_start || !symbol)
        return true;
    Trial newer = try_body(reader, symbol->number);
    if (newer.strays != older.strays)
        return older.strays < newer.strays;
    Str before = compiler_at(reader, reader->address), now = compiler_at(reader, symbol->number);
    return before.len == 0 || now.len == 0 || str_eq(before, now);
}

static bool read_outermost_body(ProbeReader *reader)
{
    ByteCursor ahead = reader->cursor;
    uint64_t guid = bytes_take_u64(&ahead);
    reader->steps_on = reader->steps_on && body_steps_on(reader, guid);
    if (!reader->steps_on)
        continue_from_symbol(reader, guid);
    reader->keeping = idmap_find(&reader->sampled, guid) != NULL;
    return read_body(reader, NULL, 0);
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
    ProbeReader reader = {arena, image, functions, code, probes, diag};
    index_symbols(&reader);
    bool valid = true;
    start_section(&reader, ".pseudo_probe_desc", image->probe_functions);
    while (valid && reader.cursor.rest.len > 0)
        valid = read_function(&reader);
    start_section(&reader, ".pseudo_probe", image->probes);
    while (valid && reader.cursor.rest.len > 0)
        valid = read_outermost_body(&reader);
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
