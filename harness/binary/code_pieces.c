/* Cuts the code into functions, hashes each without its addresses, and lists those. */
#include "harness/binary/pieces.h"

#include "base/map.h"
#include "base/text.h"
#include "harness/binary/probes.h"

enum { TRAP_BYTE = 0xcc, BATCH_PIECES = 128, MAX_STEPS_TO_CALL = 16 };

/* Goes through one section. */
typedef struct {
    MapBuilder *builder;
    const Section *section;
    const Frame *frame, *frames_end;
    const Symbol *symbol, *symbols_end;
} Cutter;

static Str bytes_between(const Cutter *c, uint32_t start, uint32_t end)
{
    return str_slice(c->section->bytes, start - c->section->address, end - c->section->address);
}

static Instruction decode(const Cutter *c, Str code)
{
    return decoder_read(&c->builder->workspaces[0].decoder, code);
}

static size_t measure_padding(const Cutter *c, Str code)
{
    Str rest = code;
    for (Instruction first; rest.len > 0;)
        if ((uint8_t)rest.ptr[0] == TRAP_BYTE || rest.ptr[0] == 0)
            rest = str_skip(rest, 1);
        else if ((first = decode(c, rest)).flow == FLOW_PADDING)
            rest = str_skip(rest, first.length);
        else
            break;
    return code.len - rest.len;
}

static void add_piece(const Cutter *c, Piece piece)
{
    piece.section = c->section;
    vec_push(c->builder->arena, &c->builder->code, piece);
}

/* Code of unknown extent: all up to `end` but the padding. A stub ends with its first jump. */
static void add_loose_code(const Cutter *c, uint32_t start, uint32_t end, const Symbol *symbol)
{
    PieceKind kind = c->section->kind == SECTION_STUBS ? PIECE_STUB : PIECE_FUNCTION;
    if (!symbol)
        start += (uint32_t)measure_padding(c, bytes_between(c, start, end));
    for (uint32_t at = start; at < end;) {
        Instruction instruction = decode(c, bytes_between(c, at, end));
        at = instruction.length ? at + instruction.length : end;
        if (instruction.flow != FLOW_JUMP && instruction.flow != FLOW_RETURN && at < end)
            continue;
        uint32_t next = at + (uint32_t)measure_padding(c, bytes_between(c, at, end));
        if (next == end || kind == PIECE_STUB) {
            add_piece(c, (Piece){start, at - start, kind, .symbol = symbol});
            start = at = next;
        }
    }
}

/* Moves on to the frame and the function symbol at or after `address`, and returns the place of
 * the earlier one. */
static uint32_t find_next_start(Cutter *c, uint32_t address)
{
    uint32_t start = c->section->address + c->section->size;
    while (c->frame < c->frames_end && c->frame->address < address)
        c->frame++;
    while (c->symbol < c->symbols_end && (c->symbol->address < address || !c->symbol->is_function))
        c->symbol++;
    if (c->frame < c->frames_end)
        start = MIN_OF(start, c->frame->address);
    return c->symbol < c->symbols_end ? MIN_OF(start, c->symbol->address) : start;
}

/* Returns where the function ends, or 0 if it overlaps another. */
static uint32_t add_function(Cutter *c, uint32_t start)
{
    const Frame *frame = c->frame < c->frames_end && c->frame->address == start ? c->frame++ : NULL;
    const Symbol *symbol =
        c->symbol < c->symbols_end && c->symbol->address == start ? c->symbol : NULL;
    uint32_t size = frame ? frame->size : symbol ? symbol->size : 0;
    if (size == 0) {
        uint32_t end = find_next_start(c, start + 1);
        add_loose_code(c, start, end, symbol);
        return end;
    }
    if (size > c->section->address + c->section->size - start ||
        (c->frame < c->frames_end && c->frame->address < start + size))
        return 0;
    bool is_fragment =
        (frame && frame->is_fragment) || (symbol && str_contains(symbol->name, STR(".cold")));
    add_piece(c, (Piece){start, size, PIECE_FUNCTION, .may_be_probed = !is_fragment,
                         .is_fragment = is_fragment, .symbol = symbol, .frame = frame});
    return start + size;
}

static bool cut_section(Cutter *c)
{
    uint32_t at = c->section->address, end = at + c->section->size;
    while (at < end) {
        uint32_t start = c->section->kind == SECTION_STUBS ? end : find_next_start(c, at);
        add_loose_code(c, at, start, NULL);
        if ((at = start < end ? add_function(c, start) : end) == 0)
            return false;
    }
    return true;
}

/* Goes through one function. */
typedef struct {
    const ElfFile *file;
    Workspace *workspace;
    Piece *piece;
    char *copy; /* Of its bytes, in which each address is made zero. */
} Scanner;

static void note_inner_target(Piece *piece, uint64_t offset)
{
    if (offset > 0 && offset < PROBE_BYTES)
        piece->may_be_probed = false;
}

/* GCC's start-up code takes the two ends of a section that is nearly always empty, and so lies
 * against whatever data comes last. If it is not empty, it counts for every test anyway. */
static bool is_end_of_clone_table(const Piece *piece, Reference reference)
{
    return reference.use == PLACE_IS_TAKEN && piece->symbol && piece->symbol->size == 0 &&
           text_is_among(piece->symbol->name, "register_tm_clones deregister_tm_clones");
}

static bool is_beside_file(const ElfFile *file, int64_t address)
{
    return address > (int64_t)file->start - PIECES_LONGEST_REACH &&
           address < (int64_t)file->end + PIECES_LONGEST_REACH;
}

/* The field at `at` holds a distance from `origin`, or with no origin, perhaps an address. */
static void scan_field(const Scanner *s, size_t at, size_t bytes, uint64_t origin,
                       Reference reference)
{
    uint64_t target = origin + (uint64_t)decoder_field(s->copy + at, bytes);
    if (origin && target - s->piece->address < s->piece->size) {
        note_inner_target(s->piece, target - s->piece->address);
    } else if (elf_file_holds(s->file, target)) {
        reference.target = (uint32_t)target;
        if (!is_end_of_clone_table(s->piece, reference))
            vec_push(&s->workspace->arena, &s->workspace->references, reference);
        memset(s->copy + at, 0, bytes);
    } else if (reference.use != PLACE_IS_READ && is_beside_file(s->file, (int64_t)target)) {
        reference.target = (int64_t)target < s->file->start ? s->file->start : s->file->end;
        reference.is_outside = true;
        vec_push(&s->workspace->arena, &s->workspace->references, reference);
    }
}

/* Whether it is a `lea` or the `mov` of a number, to a register that does not outlast a call. */
static bool loads_scratch_register(Str code, Instruction instruction)
{
    enum { LEA = 0x8d, MOV = 0xb8, REX = 0x40, REX_R = 4, REX_B = 1, SCRATCH_REGISTERS = 0xfc7 };
    const uint8_t *at = (const uint8_t *)code.ptr;
    unsigned rex = (*at & 0xf0) == REX ? *at++ : 0;
    if (*at == LEA && instruction.place_is_relative)
        return SCRATCH_REGISTERS >> ((at[1] >> 3 & 7) + (rex & REX_R ? 8 : 0)) & 1;
    return (*at & ~7) == MOV && SCRATCH_REGISTERS >> ((*at & 7) + (rex & REX_B ? 8 : 0)) & 1;
}

/* Whether it adds or subtracts two 64-bit operands, of which neither is a number. */
static bool may_move_address(Str instruction)
{
    enum { REX_W = 0x48, ADD = 0x01, SUB = 0x29, DIRECTION = 2 };
    if (instruction.len < 2 || (instruction.ptr[0] & ~7) != REX_W)
        return false;
    int opcode = instruction.ptr[1] & ~DIRECTION;
    return opcode == ADD || opcode == SUB;
}

static bool hands_on(const Scanner *s, size_t at, Instruction instruction)
{
    Str code = piece_bytes(s->piece);
    if (s->file->is_stripped || !loads_scratch_register(str_skip(code, at), instruction))
        return false;
    for (int i = 0; i < MAX_STEPS_TO_CALL && instruction.flow == FLOW_NEXT; i++) {
        at += instruction.length;
        instruction = decoder_read(&s->workspace->decoder, str_skip(code, at));
        if (may_move_address(str_head(str_skip(code, at), instruction.length)))
            return false;
    }
    if (instruction.flow != FLOW_JUMP)
        return instruction.flow == FLOW_CALL || instruction.flow == FLOW_RETURN;
    if (!instruction.number_is_relative)
        return instruction.place_is_relative;
    int64_t distance =
        decoder_field(code.ptr + at + instruction.number_at, instruction.number_bytes);
    return at + instruction.length + (uint64_t)distance >= code.len;
}

static void scan_instruction(const Scanner *s, size_t at, Instruction instruction)
{
    uint64_t next = s->piece->address + at + instruction.length;
    bool has_addresses = s->file->is_at_fixed_address;
    bool is_handed_on = instruction.flow == FLOW_NEXT && hands_on(s, at, instruction);
    if (instruction.place_at && (instruction.place_is_relative || has_addresses))
        scan_field(s, at + instruction.place_at, instruction.place_is_wide ? 8 : 4,
                   instruction.place_is_relative ? next : 0,
                   (Reference){0, instruction.place_use, instruction.read_bytes, is_handed_on});
    /* A stub's other jump and its number only serve to fill in its slot. */
    if (!instruction.number_at || s->piece->kind == PIECE_STUB)
        return;
    if (instruction.number_is_relative)
        scan_field(s, at + instruction.number_at, instruction.number_bytes, next,
                   (Reference){0, PLACE_IS_READ});
    else if (has_addresses)
        scan_field(s, at + instruction.number_at, instruction.number_bytes, 0,
                   (Reference){0, PLACE_IS_TAKEN, .is_handed_on = is_handed_on});
}

static void add_references_beyond_code(const Scanner *s, const Piece *next, Flow last)
{
    Workspace *workspace = s->workspace;
    const Frame *frame = s->piece->frame;
    /* A call at the very end is one that does not return. */
    if (next && s->piece->kind == PIECE_FUNCTION &&
        (last == FLOW_NEXT || last == FLOW_PADDING || last == FLOW_BRANCH))
        vec_push(&workspace->arena, &workspace->references,
                 (Reference){next->address, PLACE_IS_READ});
    if (!frame)
        return;
    note_inner_target(s->piece, frame->first_landing);
    vec_each (target, &frame->targets)
        vec_push(&workspace->arena, &workspace->references, (Reference){*target, PLACE_IS_READ});
}

static void scan_piece(MapBuilder *builder, Workspace *workspace, size_t index, const Sweep *sweep)
{
    Piece *piece = &builder->code.items[index];
    const Piece *next = index + 1 < builder->code.len ? piece + 1 : NULL;
    Str code = piece_bytes(piece);
    workspace->bytes.len = workspace->references.len = 0;
    buf_add(&workspace->bytes, code);
    Scanner scanner = {&builder->file, workspace, piece, workspace->bytes.data};
    for (size_t i = 0; i < sweep->count; i++)
        scan_instruction(&scanner, sweep->found[i].at, sweep->found[i].instruction);
    workspace->has_met_unknown_code |= sweep->last.length == 0;
    add_references_beyond_code(&scanner, next, sweep->last.flow);
    if (piece->kind == PIECE_FUNCTION)
        piece->hash =
            str_hash(buf_str(&workspace->bytes)) + (piece->frame ? piece->frame->hash : 0);
    uint32_t end = piece->section->address + piece->section->size;
    piece->may_be_probed =
        piece->may_be_probed &&
        (next ? MIN_OF(next->address, end) : end) - piece->address >= PROBE_BYTES &&
        probes_can_displace(&workspace->decoder, code);
    size_t bytes = workspace->references.len * sizeof(Reference);
    piece->reference_count = (uint32_t)workspace->references.len;
    if (bytes > 0)
        piece->references =
            memcpy(arena_alloc_raw(&workspace->arena, bytes), workspace->references.items, bytes);
}

static void scan_batch(void *context, unsigned thread, size_t batch)
{
    MapBuilder *builder = context;
    Workspace *workspace = &builder->workspaces[thread];
    size_t first = batch * BATCH_PIECES, count = MIN_OF(BATCH_PIECES, builder->code.len - first);
    const Piece *pieces = builder->code.items + first;
    size_t room = 0;
    for (size_t i = 0; i < count; i++)
        room += pieces[i].size / 2 + 1;
    vec_reserve(&workspace->arena, &workspace->instructions, room);
    Sweep sweeps[BATCH_PIECES];
    for (size_t i = 0, used = 0; i < count; used += pieces[i++].size / 2 + 1)
        sweeps[i] = (Sweep){piece_bytes(&pieces[i]), workspace->instructions.items + used};
    decoder_sweep(&workspace->decoder, sweeps, count);
    for (size_t i = 0; i < count; i++)
        scan_piece(builder, workspace, first + i, &sweeps[i]);
}

const char *pieces_find_code(MapBuilder *builder)
{
    const ElfFile *file = &builder->file;
    Frames frames;
    if (!frames_read(builder->arena, builder->libraries, file, &frames))
        return "its unwinding tables are in an unusual form";
    Cutter cutter = {builder};
    if (frames.len > 0) {
        cutter.frame = frames.items;
        cutter.frames_end = frames.items + frames.len;
    }
    if (file->symbols.len > 0) {
        cutter.symbol = file->symbols.items;
        cutter.symbols_end = file->symbols.items + file->symbols.len;
    }
    vec_reserve(builder->arena, &builder->code, frames.len + frames.len / 8);
    vec_each (section, &file->sections) {
        cutter.section = section;
        if (section->kind <= SECTION_STUBS && !cut_section(&cutter))
            return "its functions overlap";
    }
    parallel_for((builder->code.len + BATCH_PIECES - 1) / BATCH_PIECES, builder->threads,
                 scan_batch, builder);
    for (unsigned i = 0; i < builder->threads; i++)
        if (builder->workspaces[i].has_met_unknown_code)
            return "its code holds data, or instructions that relit does not know";
    return NULL;
}
