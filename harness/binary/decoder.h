/* The length of an x86-64 instruction, and where in it an address may be. Zydis is asked once for
 * each sequence of prefixes, opcode and addressing bytes; the answer is then a table look-up, which
 * is many times faster. One thread uses a decoder at a time. */
#ifndef HARNESS_BINARY_DECODER_H
#define HARNESS_BINARY_DECODER_H
#include "harness/binary/libraries.h"

typedef enum {
    FLOW_NEXT,
    FLOW_PADDING, /* A no-op of any length. */
    FLOW_CALL,
    FLOW_BRANCH, /* Conditional. */
    FLOW_JUMP,
    FLOW_RETURN,
    FLOW_TRAP, /* int3, ud2, hlt, a system call: what handles it can see its address. */
} Flow;

/* What a displacement of four or eight bytes is for. */
typedef enum {
    PLACE_IS_READ,    /* It names `read_bytes` bytes. */
    PLACE_IS_TAKEN,   /* Its address is taken. */
    PLACE_IS_INDEXED, /* A register is added to it. */
} PlaceUse;

/* A field whose offset is 0 is absent. */
typedef struct {
    uint32_t length : 4; /* 0 if the bytes are no instruction. */
    uint32_t flow : 3;
    uint32_t place_at : 4, place_use : 2, place_is_wide : 1, place_is_relative : 1;
    uint32_t read_bytes : 7;
    /* An immediate of four or eight bytes, or the distance of a direct branch. */
    uint32_t number_at : 4, number_bytes : 4, number_is_relative : 1;
    uint32_t is_known : 1;
} Instruction;

/* Unless `is_known`, the index of the table for the next byte. With a length of 0, Zydis is yet to
 * be asked. */
typedef union {
    Instruction instruction;
    uint32_t table;
} DecoderEntry;

typedef struct {
    Arena *arena;
    const Libraries *libraries;
    VEC(DecoderEntry) entries; /* The tables, of which the first is for the first byte. */
} Decoder;

Decoder decoder_new(Arena *arena, const Libraries *libraries);

/* The instruction with which `code` starts. */
Instruction decoder_read(Decoder *decoder, Str code);

typedef struct {
    uint32_t at;
    Instruction instruction;
} PlacedInstruction;

/* One function's way through `decoder_sweep`. */
typedef struct {
    Str code;
    /* Gets those with a place or a number. It has room for one more than half the bytes. */
    PlacedInstruction *found;
    size_t count;
    Instruction last; /* Its length is 0 if the sweep met bytes that are no instruction. */
} Sweep;

/* Decodes whole functions. Each look-up waits for the one before it, so several functions are taken
 * in turns. */
void decoder_sweep(Decoder *decoder, Sweep *sweeps, size_t count);

/* A little-endian signed field of 1, 2, 4 or 8 bytes. */
static inline int64_t decoder_field(const char *at, size_t bytes)
{
    int32_t common;
    if (bytes == sizeof common)
        return memcpy(&common, at, sizeof common), common;
    uint64_t value = 0;
    memcpy(&value, at, bytes);
    return (int64_t)(value << (64 - 8 * bytes)) >> (64 - 8 * bytes);
}
#endif
