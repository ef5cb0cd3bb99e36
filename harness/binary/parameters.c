#include "harness/binary/parameters.h"

#include "base/map.h"
#include "harness/binary/probes.h"
#include "harness/os/inspect.h"

enum { MAX_STEPS = 1 << 20, MAX_DEPTH = 64, PAGE_BYTES = 4096 };

/* A set of the registers that still hold a parameter. */
typedef enum { HELD_FIRST = 1, HELD_SECOND = 2, HELD_BOTH = 3, HELD_SETS } Held;

typedef struct {
    Arena arena;
    pid_t process;
    Libraries libraries;
    ZydisDecoder decoder;
    IdMap pages;    /* Copies, by number. Each has the start of the next page too. */
    IdMap outcomes; /* By function and Held: what may still be held as it returns. */
    size_t steps;
    bool may_read;
} Search;

typedef struct {
    uint64_t address;
    unsigned held;
    uint64_t rax_source; /* The place from which the path has just loaded that register, or 0. */
} Path;

/* The search through one function. */
typedef struct {
    Search *search;
    int depth;
    VEC(Path) paths;
    IdMap visited;
    unsigned returned;
} Visit;

typedef struct {
    ZydisDecodedInstruction full;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    uint64_t next;
} Step;

static unsigned search_function(Search *s, uint64_t address, unsigned held, int depth);

/* Empty if there is no such memory. */
static Str memory_at(Search *s, uint64_t address)
{
    enum { OVERLAP_BYTES = 32 };
    uint64_t start = address / PAGE_BYTES * PAGE_BYTES;
    bool is_new;
    IdEntry *page = idmap_insert(&s->arena, &s->pages, start, &is_new);
    if (is_new) {
        char *copy = NEW_ARRAY(&s->arena, char, PAGE_BYTES + OVERLAP_BYTES);
        page->value = inspect_memory(s->process, start, copy, PAGE_BYTES) == 0 ? copy : NULL;
        inspect_memory(s->process, start + PAGE_BYTES, copy + PAGE_BYTES, OVERLAP_BYTES);
    }
    return page->value ? str_skip((Str){page->value, PAGE_BYTES + OVERLAP_BYTES}, address - start)
                       : (Str){0};
}

static unsigned parameter_in(ZydisRegister name)
{
    switch (name) {
    case ZYDIS_REGISTER_RDI:
    case ZYDIS_REGISTER_EDI:
    case ZYDIS_REGISTER_DI:
    case ZYDIS_REGISTER_DIL:
        return HELD_FIRST;
    case ZYDIS_REGISTER_RSI:
    case ZYDIS_REGISTER_ESI:
    case ZYDIS_REGISTER_SI:
    case ZYDIS_REGISTER_SIL:
        return HELD_SECOND;
    default:
        return 0;
    }
}

static bool clears_register(const Step *step)
{
    const ZydisDecodedOperand *a = &step->operands[0], *b = &step->operands[1];
    return step->full.mnemonic == ZYDIS_MNEMONIC_XOR && a->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           b->type == ZYDIS_OPERAND_TYPE_REGISTER && a->reg.value == b->reg.value;
}

/* 0 unless the operand is a place at a fixed distance from the instruction. */
static uint64_t place_of(const Step *step, const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.base == ZYDIS_REGISTER_RIP
               ? step->next + (uint64_t)operand->mem.disp.value
               : 0;
}

static bool is_rax(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->reg.value == ZYDIS_REGISTER_RAX;
}

/* A compiler that writes a part of a register has no use for the rest. */
static void apply_operands(Search *s, const Step *step, Path *path)
{
    unsigned read = 0, written = 0;
    for (size_t i = 0; i < step->full.operand_count; i++) {
        const ZydisDecodedOperand *operand = &step->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            read |= parameter_in(operand->mem.base) | parameter_in(operand->mem.index);
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
            continue;
        if ((operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) && !clears_register(step))
            read |= parameter_in(operand->reg.value);
        if (operand->actions & ZYDIS_OPERAND_ACTION_WRITE)
            written |= parameter_in(operand->reg.value);
    }
    s->may_read |= (read & path->held) && step->full.mnemonic != ZYDIS_MNEMONIC_NOP;
    path->held &= ~written;
    if (step->full.mnemonic == ZYDIS_MNEMONIC_MOV && is_rax(&step->operands[0]))
        path->rax_source = place_of(step, &step->operands[1]);
    else if (step->full.mnemonic != ZYDIS_MNEMONIC_TEST &&
             step->full.meta.branch_type == ZYDIS_BRANCH_TYPE_NONE)
        path->rax_source = 0;
}

/* 0 for a pointer that is null, as that of a weak function may be. */
static uint64_t find_target(Search *s, const Step *step, const Path *path)
{
    const ZydisDecodedOperand *operand = &step->operands[0];
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return step->next + operand->imm.value.u;
    Str pointer = memory_at(s, is_rax(operand) ? path->rax_source : place_of(step, operand));
    s->may_read |= pointer.len == 0;
    return pointer.len > 0 ? (uint64_t)decoder_field(pointer.ptr, sizeof(uint64_t)) : 0;
}

/* A caller can count on a register only if it knows which function it calls. */
static void follow_call(Visit *v, Path *path, uint64_t target, bool is_direct)
{
    unsigned kept = target ? search_function(v->search, target, path->held, v->depth + 1) : 0;
    path->held = is_direct ? kept : 0;
    path->rax_source = 0;
}

static void add_path(Visit *v, uint64_t address, unsigned held)
{
    if (address)
        vec_push(&v->search->arena, &v->paths, (Path){address, held});
}

/* Moves the path past one instruction. It has ended if it then holds nothing. */
static void advance(Visit *v, Path *path)
{
    Search *s = v->search;
    Str code = memory_at(s, path->address);
    uint64_t target;
    if (probes_read_call(code, path->address, &target, &path->address)) {
        follow_call(v, path, target, true);
        return;
    }
    Step step;
    if (++s->steps > MAX_STEPS || code.len == 0 ||
        !ZYAN_SUCCESS(
            s->libraries.decode(&s->decoder, code.ptr, code.len, &step.full, step.operands))) {
        s->may_read = true;
        return;
    }
    path->address = step.next = path->address + step.full.length;
    apply_operands(s, &step, path);
    ZydisInstructionCategory category = step.full.meta.category;
    bool is_direct = step.full.raw.imm[0].is_relative;
    if (category == ZYDIS_CATEGORY_CALL)
        follow_call(v, path, find_target(s, &step, path), is_direct);
    else if (category == ZYDIS_CATEGORY_UNCOND_BR && place_of(&step, &step.operands[0]))
        follow_call(v, path, find_target(s, &step, path), false);
    else if (category == ZYDIS_CATEGORY_UNCOND_BR || is_direct)
        add_path(v, find_target(s, &step, path), path->held);
    v->returned |= category == ZYDIS_CATEGORY_RET ? path->held : 0;
    if (category == ZYDIS_CATEGORY_RET || category == ZYDIS_CATEGORY_UNCOND_BR ||
        category == ZYDIS_CATEGORY_INTERRUPT || step.full.mnemonic == ZYDIS_MNEMONIC_UD2 ||
        step.full.mnemonic == ZYDIS_MNEMONIC_HLT)
        path->held = 0;
}

static bool visits_first(Visit *v, Path path)
{
    bool is_new;
    idmap_insert(&v->search->arena, &v->visited, path.address * HELD_SETS + path.held, &is_new);
    return is_new;
}

/* Returns what may still be held after it. A call within a recursion is taken to keep all. */
static unsigned search_function(Search *s, uint64_t address, unsigned held, int depth)
{
    bool is_new;
    uint64_t key = address * HELD_SETS + held;
    IdEntry *known = idmap_insert(&s->arena, &s->outcomes, key, &is_new);
    if (!is_new)
        return (unsigned)known->number;
    known->number = held;
    s->may_read |= depth > MAX_DEPTH;
    Visit visit = {s, depth};
    add_path(&visit, address, held);
    while (visit.paths.len > 0)
        for (Path path = visit.paths.items[--visit.paths.len];
             path.held && !s->may_read && visits_first(&visit, path);)
            advance(&visit, &path);
    idmap_find(&s->outcomes, key)->number = visit.returned;
    return visit.returned;
}

bool parameters_may_be_read(pid_t process, FunctionAddresses functions)
{
#ifndef __x86_64__
    return true;
#endif
    Search search = {.process = process};
    void *zydis = libraries_open_decoder(&search.arena, &search.libraries);
    search.may_read = !zydis;
    if (zydis) {
        search.libraries.init_decoder(&search.decoder, ZYDIS_MACHINE_MODE_LONG_64,
                                      ZYDIS_STACK_WIDTH_64);
        vec_each (function, &functions)
            search_function(&search, *function, HELD_BOTH, 0);
        libraries_close_decoder(zydis);
    }
    arena_free(&search.arena);
    return search.may_read;
}
