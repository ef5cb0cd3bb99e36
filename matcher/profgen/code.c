#include "matcher/profgen/code.h"

#include "base/sorted.h"

#include <Zydis/Zydis.h>
#include <inttypes.h>

enum { BLOCK_BYTES = 32, LOCK_PREFIX = 0xf0 };

typedef VEC(uint64_t) Addresses;

typedef struct {
    Arena *arena;
    ZydisDecoder zydis;
    Code *code;
    Warnings warnings;
    uint32_t exits;
    size_t invalid_runs;
} Decoder;

static Flow flow_of(const ZydisDecodedInstruction *instruction)
{
    bool has_target = instruction->raw.imm[0].is_relative;
    switch (instruction->mnemonic) {
    case ZYDIS_MNEMONIC_CALL:
        return FLOW_CALL;
    case ZYDIS_MNEMONIC_RET:
    case ZYDIS_MNEMONIC_IRET:
    case ZYDIS_MNEMONIC_IRETD:
    case ZYDIS_MNEMONIC_IRETQ:
        return FLOW_RETURN;
    case ZYDIS_MNEMONIC_JMP:
        return has_target ? FLOW_JUMP : FLOW_INDIRECT_JUMP;
    default:
        return has_target ? FLOW_CONDITIONAL_JUMP : FLOW_ONWARD;
    }
}

/* Returns the length, or 0 if the bytes are no instruction. As in LLVM, a lock prefix is an
 * instruction of its own; glibc does jump past it. */
static size_t decode_one(const Decoder *decoder, Str bytes, Flow *flow)
{
    *flow = FLOW_ONWARD;
    if ((unsigned char)bytes.ptr[0] == LOCK_PREFIX)
        return 1;
    ZydisDecodedInstruction instruction;
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder->zydis, NULL, bytes.ptr, bytes.len,
                                                  &instruction)))
        return 0;
    *flow = flow_of(&instruction);
    return instruction.length;
}

static void add_instruction(Decoder *decoder, size_t offset, size_t length, Flow flow)
{
    Code *code = decoder->code;
    const CodeSpan *span = vec_last(&code->spans);
    CodeBlock *block = &span->blocks[offset / BLOCK_BYTES];
    if (!block->starts)
        block->first = (InstructionId)code->instructions.len;
    block->starts |= UINT32_C(1) << offset % BLOCK_BYTES;
    vec_push(decoder->arena, &code->instructions,
             (Instruction){span->address + offset, decoder->exits, flow, (uint8_t)length});
    decoder->exits += flow == FLOW_CALL || flow == FLOW_RETURN || flow == FLOW_JUMP;
}

static void note_invalid_run(Decoder *decoder, uint64_t start, uint64_t end)
{
    if (start == end)
        return;
    decoder->invalid_runs++;
    warn_in_detail(decoder->warnings, "Invalid instructions at %8" PRIx64 " - %8" PRIx64, start,
                   end - 1);
}

/* Decodes what starts from `offset` up to `end`; the last instruction may reach further. */
static void decode_run(Decoder *decoder, const CodeSection *section, size_t offset, size_t end)
{
    size_t valid_until = offset;
    while (offset < end) {
        Flow flow;
        size_t length = decode_one(decoder, str_skip(section->bytes, offset), &flow);
        if (length == 0) {
            offset++;
            continue;
        }
        note_invalid_run(decoder, section->address + valid_until, section->address + offset);
        add_instruction(decoder, offset, length, flow);
        valid_until = offset += length;
    }
    note_invalid_run(decoder, section->address + valid_until, section->address + offset);
}

/* `next` is the first of the `starts` that no earlier section has passed. */
static void decode_section(Decoder *decoder, const CodeSection *section, Addresses starts,
                           size_t *next)
{
    size_t size = section->bytes.len;
    vec_push(decoder->arena, &decoder->code->spans,
             (CodeSpan){section->address, size, section->bytes.ptr,
                        NEW_ARRAY(decoder->arena, CodeBlock, size / BLOCK_BYTES + 1)});
    for (; *next < starts.len && starts.items[*next] < section->address + size; ++*next) {
        if (starts.items[*next] < section->address)
            continue;
        uint64_t end = *next + 1 < starts.len ? starts.items[*next + 1] - section->address : size;
        decode_run(decoder, section, starts.items[*next] - section->address, MIN_OF(end, size));
    }
}

static int order_addresses(const void *a, const void *b)
{
    return ORDER_OF(*(const uint64_t *)a, *(const uint64_t *)b);
}

static Addresses symbol_addresses(Arena *arena, const Image *image)
{
    Addresses addresses = {0};
    vec_each (symbol, &image->symbols) {
        if (symbol->in_code)
            vec_push(arena, &addresses, symbol->address);
    }
    vec_sort(&addresses, order_addresses);
    return addresses;
}

static void mark_instruction(Code *code, size_t id)
{
    if (id != EXTERNAL && id < code->instructions.len)
        code->instructions.items[id].in_prologue_or_epilogue = true;
}

/* The prologue is taken to be two instructions long, and so is each epilogue. */
static void mark_prologues_and_epilogues(Code *code, const Functions *functions)
{
    vec_each (range, &functions->ranges) {
        InstructionId first = code_find(code, range->start);
        if (first != EXTERNAL) {
            mark_instruction(code, first);
            mark_instruction(code, first + 1);
        }
    }
    for (InstructionId id = EXTERNAL + 1; id < code->instructions.len; id++) {
        if (code_flow(code, id) == FLOW_RETURN) {
            mark_instruction(code, id - 1);
            mark_instruction(code, id);
        }
    }
}

static bool check_size(const Image *image, Diag *diag)
{
    uint64_t bytes = 0;
    vec_each (section, &image->sections)
        bytes += section->bytes.len;
    return bytes <= CODE_MAX_BYTES ||
           image_fail(diag, image, "more than %" PRIu64 " bytes of code", CODE_MAX_BYTES);
}

bool code_decode(Arena *arena, const Image *image, const Functions *functions, Code *code,
                 Warnings warnings)
{
    if (!check_size(image, warnings.diag))
        return false;
    Decoder decoder = {.arena = arena, .code = code, .warnings = warnings};
    ZydisDecoderInit(&decoder.zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecoderEnableMode(&decoder.zydis, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
    *code = (Code){0};
    vec_push(arena, &code->instructions, (Instruction){.address = EXTERNAL_ADDRESS});
    Addresses starts = symbol_addresses(arena, image);
    size_t next = 0;
    vec_each (section, &image->sections) {
        if (!str_is(section->name, ".plt"))
            decode_section(&decoder, section, starts, &next);
    }
    mark_prologues_and_epilogues(code, functions);
    if (decoder.invalid_runs > 0)
        warn_always(warnings, "Found %zu invalid instructions", decoder.invalid_runs);
    return true;
}

static const CodeSpan *span_at(const Code *code, uint64_t address)
{
    size_t low = 0, high = code->spans.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const CodeSpan *span = &code->spans.items[middle];
        if (address - span->address < span->size)
            return span;
        if (address < span->address)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

/* The builtin is a call to libgcc unless the build targets newer processors. */
static uint32_t count_bits(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

InstructionId code_find(const Code *code, uint64_t address)
{
    const CodeSpan *span = span_at(code, address);
    if (!span)
        return EXTERNAL;
    uint64_t offset = address - span->address;
    CodeBlock block = span->blocks[offset / BLOCK_BYTES];
    uint32_t bit = UINT32_C(1) << offset % BLOCK_BYTES;
    if (!(block.starts & bit))
        return EXTERNAL;
    return block.first + count_bits(block.starts & (bit - 1));
}

bool code_contains(const Code *code, uint64_t address)
{
    return span_at(code, address) != NULL;
}

Str code_bytes(const Code *code, InstructionId id)
{
    const Instruction *instruction = &code->instructions.items[id];
    const CodeSpan *span = id == EXTERNAL ? NULL : span_at(code, instruction->address);
    return span ? (Str){span->bytes + (instruction->address - span->address), instruction->length}
                : (Str){0};
}

InstructionId code_direct_target(const Code *code, InstructionId id)
{
    ZydisDecoder zydis;
    ZydisDecodedInstruction instruction;
    Str bytes = code_bytes(code, id);
    ZydisDecoderInit(&zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(
            ZydisDecoderDecodeInstruction(&zydis, NULL, bytes.ptr, bytes.len, &instruction)) ||
        !instruction.raw.imm[0].is_relative)
        return EXTERNAL;
    return code_find(code, code_address(code, id) + bytes.len + instruction.raw.imm[0].value.u);
}

InstructionId code_first_from(const Code *code, uint64_t address)
{
    size_t before = address > EXTERNAL_ADDRESS ? vec_count_up_to(&code->instructions, address - 1)
                                               : EXTERNAL + 1;
    return (InstructionId)before;
}
