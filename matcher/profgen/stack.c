#include "matcher/profgen/stack.h"

#include "matcher/profgen/mapping.h"

#include <inttypes.h>

static InstructionId at_address(const Binary *binary, uint64_t base, uint64_t address)
{
    return code_find(&binary->code, mapping_translate(&binary->image, base, address));
}

static InstructionId at_offset(const Binary *binary, uint64_t offset)
{
    vec_each (segment, &binary->image.segments) {
        uint64_t inside = offset - segment->file_offset;
        InstructionId id =
            inside < segment->size ? code_find(&binary->code, segment->address + inside) : EXTERNAL;
        if (id != EXTERNAL)
            return id;
    }
    return EXTERNAL;
}

static InstructionId newest_target(const Binary *binary, const RawSample *sample, uint64_t base)
{
    return sample->branch_count > 0 ? at_address(binary, base, sample->branches[0].to) : EXTERNAL;
}

/* A sample decides for good if its first frame lies just after its newest branch. Until one has,
 * frames are offsets if none of them is the address of an instruction. */
static bool has_offsets(StackReader *reader, const RawSample *sample, uint64_t base)
{
    const Binary *binary = reader->binary;
    if (reader->notation == FRAMES_UNDECIDED) {
        InstructionId target = newest_target(binary, sample, base);
        uint64_t leaf = sample->frames[0].address;
        if (code_is_straight(&binary->code, target, at_address(binary, base, leaf)))
            reader->notation = FRAMES_ARE_ADDRESSES;
        else if (code_is_straight(&binary->code, target, at_offset(binary, leaf)))
            reader->notation = FRAMES_ARE_OFFSETS;
    }
    for (size_t i = 0; reader->notation == FRAMES_UNDECIDED && i < sample->depth; i++) {
        if (at_address(binary, base, sample->frames[i].address) != EXTERNAL)
            return false;
    }
    return reader->notation != FRAMES_ARE_ADDRESSES;
}

/* Whether a call of `called` can show on a stack with `inner` right under it. A tail call hides a
 * frame, and so does an innermost function that has not set up its own. */
static bool may_lead_to(const Binary *binary, const FunctionRange *called,
                        const BinaryFunction *inner, bool is_innermost)
{
    const Code *code = &binary->code;
    InstructionRun run = code_between(code, called->start, called->end);
    for (InstructionId id = run.first; id < run.end; id++) {
        Flow flow = code_flow(code, id);
        if (flow == FLOW_ONWARD || flow == FLOW_RETURN)
            continue;
        const BinaryFunction *target = binary_function_at(binary, code_direct_target(code, id));
        if (flow == FLOW_CALL ? is_innermost && (!target || target == inner)
                              : target != called->function)
            return true;
    }
    return false;
}

static bool call_fits(StackReader *reader, InstructionId call)
{
    const Binary *binary = reader->binary;
    const BinaryFunction *inner = binary_function_at(binary, reader->frames[reader->depth - 1]);
    bool is_innermost = reader->depth == 1, added;
    uint64_t key = (uint64_t)call << 32 | (inner ? inner->number + 1 : 0) << 1 | is_innermost;
    IdEntry *answer = idmap_insert(reader->arena, &reader->checked_calls, key, &added);
    if (added) {
        const FunctionRange *called =
            binary_range_at(binary, code_direct_target(&binary->code, call));
        answer->number = !called || called->function == inner ||
                         may_lead_to(binary, called, inner, is_innermost);
    }
    return answer->number;
}

/* An offset without a file's name may as well be in a library, so it must fit the sample. */
static InstructionId at_unnamed_offset(StackReader *reader, const RawSample *sample, uint64_t base,
                                       uint64_t offset)
{
    const Binary *binary = reader->binary;
    InstructionId id = at_offset(binary, offset);
    if (reader->depth == 0)
        return newest_target(binary, sample, base) == EXTERNAL ? EXTERNAL : id;
    InstructionId call = code_call_before(&binary->code, id);
    return call != NO_INSTRUCTION && call_fits(reader, call) ? id : EXTERNAL;
}

static void add_frame(StackReader *reader, InstructionId sampled)
{
    const Code *code = &reader->binary->code;
    InstructionId frame = reader->depth == 0 ? sampled : code_call_before(code, sampled);
    reader->is_cut = frame == NO_INSTRUCTION;
    reader->external_leaves += frame == EXTERNAL && reader->depth == 0;
    if (reader->is_cut)
        idmap_insert(reader->arena, &reader->bad_returns, code_address(code, sampled), NULL);
    else if (frame != EXTERNAL || reader->depth == 0 ||
             reader->frames[reader->depth - 1] != EXTERNAL)
        reader->frames[reader->depth++] = frame;
}

bool stack_read(StackReader *reader, const RawSample *sample, uint64_t base)
{
    const Binary *binary = reader->binary;
    reader->depth = 0;
    reader->is_cut = false;
    if (sample->depth == 0)
        return false;
    bool offsets = has_offsets(reader, sample, base);
    for (size_t i = 0; i < sample->depth && !reader->is_cut; i++) {
        RawFrame frame = sample->frames[i];
        if (frame.file == FRAME_IN_OTHER_FILE)
            add_frame(reader, EXTERNAL);
        else if (!offsets)
            add_frame(reader, at_address(binary, base, frame.address));
        else if (frame.file == FRAME_IN_BINARY)
            add_frame(reader, at_offset(binary, frame.address));
        else
            add_frame(reader, at_unnamed_offset(reader, sample, base, frame.address));
    }
    if (reader->depth > 1 && reader->frames[reader->depth - 1] == EXTERNAL)
        reader->depth--;
    return !binary->code.instructions.items[reader->frames[0]].in_prologue_or_epilogue;
}

void stack_warn(StackReader *reader, uint64_t attempts, size_t distinct, Warnings warnings)
{
    warn_of_share(warnings, reader->external_leaves, attempts,
                  "of samples have leaf external frame in call stack.");
    SortedPairs sorted = pair_counts_sorted(reader->arena, &reader->bad_returns);
    vec_each (entry, &sorted)
        warn_in_detail(warnings,
                       "Truncated stack sample due to invalid return address at 0x%" PRIx64
                       ", likely caused by frame pointer omission",
                       entry->key);
    warn_of_share(warnings, sorted.len, distinct,
                  "of truncated stack samples due to invalid return address, likely caused by "
                  "frame pointer omission.");
}
