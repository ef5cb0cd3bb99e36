#include "harness/binary/probes.h"

#include "base/bytes.h"
#include "base/file.h"

#include <errno.h>

enum {
    PAGE_BYTES = 4096,
    CHUNK_BYTES = 1 << 20,
    /* Far below a library, where the loader has not come yet. A program at a fixed address has no
     * room below it; there the place is above its heap and below a sanitizer's shadow memory. */
    FLAGS_OF_MOVABLE_FILE = -0x40000000,
    FLAGS_OF_FIXED_FILE = 0x70000000,
    DISTANCE_BYTES = 4,
    SHORT_BRANCH = 0x70,
    LONG_BRANCH = 0x80, /* After 0x0f. */
    CONDITION_MASK = 0x0f,
};

#define JUMP STR("\xe9")
/* push %rax; push %rax; lea next(%rip), %rax. Then mov %rax, 8(%rsp); pop %rax; jmp callee. */
#define CALL_START STR("\x50\x50\x48\x8d\x05")
#define CALL_END STR("\x48\x89\x44\x24\x08\x58\xe9")

typedef struct {
    Buf *out;
    int64_t origin; /* The address of its first byte. */
} Assembler;

/* An instruction with the distance to `target` in the middle. */
static void emit(Assembler *a, Str before, int64_t target, Str after)
{
    int64_t next = a->origin + (int64_t)(a->out->len + before.len + DISTANCE_BYTES + after.len);
    int32_t distance = (int32_t)(target - next);
    buf_add(a->out, before);
    buf_add(a->out, (Str){(const char *)&distance, sizeof distance});
    buf_add(a->out, after);
}

/* The callee must return to the function and not to the stub, or no exception could pass. */
static void emit_call(Assembler *a, int64_t target, int64_t next)
{
    emit(a, CALL_START, next, (Str){0});
    emit(a, CALL_END, target, (Str){0});
}

bool probes_read_call(Str code, uint64_t address, uint64_t *callee, uint64_t *next)
{
    size_t middle = CALL_START.len + DISTANCE_BYTES, end = middle + CALL_END.len + DISTANCE_BYTES;
    if (code.len < end || !str_starts_with(code, CALL_START) ||
        !str_starts_with(str_skip(code, middle), CALL_END))
        return false;
    *next = address + middle + (uint64_t)decoder_field(code.ptr + CALL_START.len, DISTANCE_BYTES);
    *callee =
        address + end + (uint64_t)decoder_field(code.ptr + end - DISTANCE_BYTES, DISTANCE_BYTES);
    return true;
}

/* The condition of a plain conditional jump; negative for the likes of `loop`. */
static int condition_of(Str code, Instruction instruction)
{
    uint8_t opcode = (uint8_t)code.ptr[instruction.number_at - 1];
    bool is_plain = instruction.number_bytes == 1
                        ? (opcode & ~CONDITION_MASK) == SHORT_BRANCH
                        : (opcode & ~CONDITION_MASK) == LONG_BRANCH && instruction.number_at > 1;
    return is_plain ? opcode & CONDITION_MASK : -1;
}

static bool can_move(Str code, Instruction instruction)
{
    if (instruction.length == 0 || instruction.flow == FLOW_TRAP)
        return false;
    if (instruction.flow == FLOW_BRANCH)
        return condition_of(code, instruction) >= 0;
    return instruction.flow != FLOW_CALL || instruction.number_is_relative;
}

/* `code` is the instruction alone, and `next` the address after it. */
static void move(Assembler *a, Str code, Instruction instruction, int64_t next)
{
    if (instruction.number_is_relative) {
        int64_t target =
            next + decoder_field(code.ptr + instruction.number_at, instruction.number_bytes);
        if (instruction.flow == FLOW_CALL) {
            emit_call(a, target, next);
        } else if (instruction.flow == FLOW_JUMP) {
            emit(a, JUMP, target, (Str){0});
        } else {
            const char branch[] = {0x0f, (char)(LONG_BRANCH | condition_of(code, instruction))};
            emit(a, (Str){branch, sizeof branch}, target, (Str){0});
        }
    } else if (instruction.place_is_relative) {
        emit(a, str_head(code, instruction.place_at),
             next + decoder_field(code.ptr + instruction.place_at, DISTANCE_BYTES),
             str_skip(code, (size_t)instruction.place_at + DISTANCE_BYTES));
    } else {
        buf_add(a->out, code);
    }
}

/* With no assembler, it only says whether that can be done. */
static bool displace(Decoder *decoder, Str code, int64_t address, Assembler *a)
{
    size_t at = 0;
    while (at < PROBE_BYTES) {
        Str rest = str_skip(code, at);
        Instruction instruction = decoder_read(decoder, rest);
        if (!can_move(rest, instruction))
            return false;
        at += instruction.length;
        if (a)
            move(a, str_head(rest, instruction.length), instruction, address + (int64_t)at);
        if (instruction.flow == FLOW_JUMP || instruction.flow == FLOW_RETURN ||
            instruction.flow == FLOW_CALL)
            return true;
    }
    if (a)
        emit(a, JUMP, address + (int64_t)at, (Str){0});
    return true;
}

bool probes_can_displace(Decoder *decoder, Str function)
{
    return displace(decoder, function, 0, NULL);
}

static uint64_t whole_pages(uint64_t bytes)
{
    return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

typedef struct {
    const ProbePlan *plan;
    ProbeLayout *layout;
    Str code; /* From the start of its first page. */
    Decoder decoder;
    Assembler stubs;
    size_t next; /* The first function without a probe. */
} ImageWriter;

/* Gives a probe to each function that starts in the chunk. One may reach past its end. */
static bool place_probes(ImageWriter *w, char *chunk, size_t start, size_t end)
{
    for (; w->next < w->plan->count; w->next++) {
        int64_t address = w->plan->functions[w->next];
        size_t at = (size_t)(address - w->layout->code_address);
        if (at >= end)
            break;
        int32_t distance =
            (int32_t)(w->stubs.origin + (int64_t)w->stubs.out->len - address - PROBE_BYTES);
        /* movb $1, flag(%rip) */
        emit(&w->stubs, STR("\xc6\x05"), w->layout->flags_address + (int64_t)w->next, STR("\x01"));
        if (at < start || !displace(&w->decoder, str_skip(w->code, at), address, &w->stubs))
            return false;
        memcpy(mempcpy(chunk + at - start, JUMP.ptr, JUMP.len), &distance, sizeof distance);
    }
    return true;
}

static int write_code(ImageWriter *w, Arena *arena, int fd)
{
    size_t capacity = MIN_OF(w->layout->code_bytes, CHUNK_BYTES) + PROBE_BYTES, carried = 0;
    char *chunk = arena_alloc_raw(arena, capacity);
    for (size_t start = 0, end; start < w->layout->code_bytes; start = end) {
        end = MIN_OF(start + CHUNK_BYTES, w->layout->code_bytes);
        Str fresh = str_slice(w->code, start + carried, end + PROBE_BYTES);
        memset(mempcpy(chunk + carried, fresh.ptr, fresh.len), 0, capacity - carried - fresh.len);
        int error = place_probes(w, chunk, start, end)
                        ? file_write_all(fd, (Str){chunk, end - start})
                        : EINVAL;
        if (error)
            return error;
        memmove(chunk, chunk + (end - start), carried = PROBE_BYTES);
    }
    return 0;
}

int probes_write_image(const Libraries *libraries, Str file, const ProbePlan *plan, int fd,
                       ProbeLayout *layout)
{
    Arena arena = {0};
    Buf stubs = buf_new(&arena);
    uint64_t lead = plan->code.address % PAGE_BYTES;
    *layout = (ProbeLayout){(int64_t)(plan->code.address - lead),
                            plan->is_at_fixed_address ? FLAGS_OF_FIXED_FILE : FLAGS_OF_MOVABLE_FILE,
                            whole_pages(lead + plan->code.size), whole_pages(plan->count + 1)};
    ImageWriter writer = {plan,
                          layout,
                          str_skip(file, plan->code.offset - lead),
                          decoder_new(&arena, libraries),
                          {&stubs, layout->flags_address + (int64_t)layout->flag_bytes}};
    int error = write_code(&writer, &arena, fd);
    layout->stub_bytes = whole_pages(stubs.len + 1);
    buf_add_repeated(&stubs, 0, layout->stub_bytes - stubs.len);
    if (!error)
        error = file_write_all(fd, buf_str(&stubs));
    arena_free(&arena);
    return error;
}
