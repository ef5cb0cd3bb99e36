/* A sample with a stack is written as below. One without has only the last line, which then begins
 * with the sampled address.
 *
 *   5                                          how often it occurred; optional
 *             4010dc                           the sampled address
 *             401151                           return addresses, outwards
 *    0x4010e0/0x4010d0/P/-/-/0  0x40114c/...   the branches last taken, newest first
 */
#include "matcher/profgen/script.h"

#include "base/path.h"
#include "base/text.h"
#include "matcher/profgen/mapping.h"
#include "matcher/profgen/script_words.h"

#include <inttypes.h>

typedef struct {
    Arena *arena;
    Lines *lines;
    const Binary *binary;
    const ScriptOptions *options;
    PerfSamples *samples;
    Warnings warnings;
    Mapping mapping;
    bool has_stacks, warned_of_mapping;
    uint64_t attempts, external_leaves, branches_read;
    IdMap bad_returns; /* A set of return addresses that follow no call. */

    size_t depth, branch_count; /* Of the sample being read. */
    InstructionId frames[SAMPLE_MAX_FRAMES];
    Branch branches[SAMPLE_MAX_BRANCHES];
} ScriptReader;

typedef enum { PART_USABLE, PART_UNUSABLE, PART_FATAL } PartResult;

/* llvm-profgen's own line names no place, so a note follows it. */
static bool fail_as_llvm(const ScriptReader *reader, const char *message, const char *explanation)
{
    Diag *diag = reader->warnings.diag;
    diag_error(diag, &(Source){.name = STR("llvm-profgen")}, (Str){0}, "%s", message);
    diag_note(diag, lines_place(reader->lines), (Str){0}, "%s", explanation);
    return false;
}

static PartResult fail_at_limit(const ScriptReader *reader, int limit, const char *items)
{
    diag_error(reader->warnings.diag, lines_place(reader->lines), (Str){0},
               "a sample has more than %d %s", limit, items);
    return PART_FATAL;
}

static uint64_t take_repeat_count(Lines *lines)
{
    uint64_t count;
    if (lines->line.len == 0 || !char_is_digit(lines->line.ptr[0]) ||
        !str_to_u64(str_trim_right(lines->line), &count))
        return 1;
    lines_advance(lines);
    return count;
}

/* The first sample decides whether all of them have stacks. */
static bool detect_stacks(ScriptReader *reader)
{
    Lines *lines = reader->lines;
    for (lines_keep(lines); !lines->at_end; lines_advance(lines)) {
        take_repeat_count(lines);
        uint64_t address;
        for (reader->has_stacks = false; script_parse_frame(lines->line, &address);
             lines_advance(lines))
            reader->has_stacks = true;
        if (script_has_branches(lines->line)) {
            lines_replay(lines);
            return true;
        }
    }
    return !lines->failed &&
           fail_as_llvm(reader, "Invalid perf script input!",
                        "the script ends without a line of branch records; it should come from "
                        "'perf record -b' and 'perf script --show-mmap-events -F ip,brstack'");
}

static bool report_mapping_fault(const ScriptReader *reader, MappingFault fault)
{
    static const char *const messages[] = {
        [MAPPING_SEGMENTS_MOVED] = "Executable segments not loaded consecutively",
        [MAPPING_BEFORE_CODE] = "File offset not found",
        [MAPPING_PARTS_MOVED] = "Segment not loaded by consecutive mmaps",
    };
    if (fault == MAPPING_OTHER_BUILD)
        return diag_error(reader->warnings.diag, lines_place(reader->lines), (Str){0},
                          "the samples are of another build of %.*s: the build IDs differ",
                          STR_ARG(reader->binary->image.path));
    return fail_as_llvm(reader, messages[fault],
                        "this mmap event does not fit the binary's executable segments; the "
                        "samples may be of another build");
}

static void log_event(Buf *log, const MmapEvent *event)
{
    buf_add(log, STR("Mmap: Binary "));
    text_add_visible(log, event->path);
    buf_printf(log, " loaded at 0x%" PRIx64 ": \n", event->address);
}

static bool read_event(ScriptReader *reader)
{
    const ScriptOptions *options = reader->options;
    MmapEvent event;
    MappingFault fault = MAPPING_OK;
    if (!mmap_parse(reader->lines->line, &event)) {
        warn_always(reader->warnings, "Cannot parse mmap event: %.*s ",
                    STR_ARG(reader->lines->line));
    } else {
        if (options->mmap_log)
            log_event(options->mmap_log, &event);
        if (!options->one_process || event.pid == options->pid)
            fault = mapping_apply(&reader->mapping, &event);
    }
    if (fault != MAPPING_OK)
        return report_mapping_fault(reader, fault);
    lines_advance(reader->lines);
    return true;
}

static void warn_if_unmapped(ScriptReader *reader)
{
    if (reader->mapping.seen || reader->warned_of_mapping)
        return;
    const Image *image = &reader->binary->image;
    reader->warned_of_mapping = true;
    warn_always(reader->warnings,
                "No relevant mmap event is matched for %.*s, will use preferred address (0x%" PRIx64
                ") as the base loading address!",
                STR_ARG(path_name(image->path)), image_preferred_base(image));
}

static InstructionId sampled_instruction(const ScriptReader *reader, uint64_t address)
{
    return code_find(&reader->binary->code, mapping_translate(&reader->mapping, address));
}

static bool at_branches(const Lines *lines)
{
    return str_starts_with(lines->line, STR(" 0x"));
}

/* Unusable if the frame cannot be trusted, and so neither can those outside it. */
static PartResult add_frame(ScriptReader *reader, uint64_t address)
{
    const Code *code = &reader->binary->code;
    InstructionId sampled = sampled_instruction(reader, address);
    InstructionId frame = reader->depth == 0 ? sampled : code_call_before(code, sampled);
    if (frame == NO_INSTRUCTION) {
        idmap_insert(reader->arena, &reader->bad_returns, code_address(code, sampled), NULL);
        return PART_UNUSABLE;
    }
    if (frame == EXTERNAL && reader->depth > 0 && reader->frames[reader->depth - 1] == EXTERNAL)
        return PART_USABLE;
    if (reader->depth == SAMPLE_MAX_FRAMES)
        return fail_at_limit(reader, SAMPLE_MAX_FRAMES, "stack frames");
    reader->external_leaves += frame == EXTERNAL && reader->depth == 0;
    reader->frames[reader->depth++] = frame;
    return PART_USABLE;
}

static PartResult read_stack(ScriptReader *reader)
{
    Lines *lines = reader->lines;
    PartResult last = PART_USABLE;
    for (; !lines->at_end && !at_branches(lines); lines_advance(lines)) {
        uint64_t address;
        if (last == PART_UNUSABLE)
            continue;
        if (!script_parse_frame(lines->line, &address)) {
            lines_advance(lines);
            return PART_UNUSABLE;
        }
        if ((last = add_frame(reader, address)) == PART_FATAL)
            return PART_FATAL;
    }
    if (reader->depth > 1 && reader->frames[reader->depth - 1] == EXTERNAL)
        reader->depth--;
    const Instruction *instructions = reader->binary->code.instructions.items;
    return reader->depth > 0 && !instructions[reader->frames[0]].in_fringe ? PART_USABLE
                                                                           : PART_UNUSABLE;
}

/* The branches before a damaged word still count. */
static PartResult read_branches(ScriptReader *reader)
{
    Lines *lines = reader->lines;
    Str rest = str_trim_right(lines->line);
    WordKind word = script_skip_address(&rest) ? WORD_BRANCH : WORD_INVALID;
    uint64_t from, to;
    while (word == WORD_BRANCH && (word = script_take_branch(&rest, &from, &to)) == WORD_BRANCH) {
        Branch branch = {sampled_instruction(reader, from), sampled_instruction(reader, to)};
        reader->branches_read++;
        if (branch.from == EXTERNAL && branch.to == EXTERNAL)
            continue;
        if (reader->branch_count == SAMPLE_MAX_BRANCHES)
            return fail_at_limit(reader, SAMPLE_MAX_BRANCHES, "branch records");
        reader->branches[reader->branch_count++] = branch;
    }
    if (word == WORD_INVALID)
        warn_always(reader->warnings, "Invalid address in LBR record at line %zu: %.*s",
                    lines->number, STR_ARG(lines->line));
    lines_advance(lines);
    return reader->branch_count > 0 ? PART_USABLE : PART_UNUSABLE;
}

static PartResult read_stack_and_branches(ScriptReader *reader)
{
    PartResult stack = read_stack(reader);
    if (stack != PART_USABLE) {
        if (at_branches(reader->lines))
            lines_advance(reader->lines);
        return stack;
    }
    warn_if_unmapped(reader);
    if (!reader->lines->at_end)
        return read_branches(reader);
    if (!reader->lines->failed)
        fail_as_llvm(reader, "'Hybrid perf sample is corrupted, No LBR sample line",
                     "the script ends after a call stack, without that sample's branch records");
    return PART_FATAL;
}

static bool read_sample(ScriptReader *reader)
{
    reader->attempts++;
    reader->depth = reader->branch_count = 0;
    uint64_t count = take_repeat_count(reader->lines);
    PartResult result =
        reader->has_stacks ? read_stack_and_branches(reader) : read_branches(reader);
    if (result != PART_USABLE)
        return result == PART_UNUSABLE;
    warn_if_unmapped(reader);
    /* The sampled address can have skidded past the newest branch. */
    reader->frames[0] = reader->branches[0].to;
    samples_add(reader->arena, reader->samples,
                &(PerfSample){reader->frames, reader->samples->has_stacks ? reader->depth : 0,
                              reader->branches, reader->branch_count, count});
    return true;
}

static int order_keys(const void *a, const void *b)
{
    return ORDER_OF(((const IdEntry *)a)->key, ((const IdEntry *)b)->key);
}

static void warn_of_stacks(ScriptReader *reader)
{
    Warnings warnings = reader->warnings;
    warn_of_share(warnings, reader->external_leaves, reader->attempts,
                  "of samples have leaf external frame in call stack.");
    vec_sort(&reader->bad_returns, order_keys);
    vec_each (entry, &reader->bad_returns)
        warn_in_detail(warnings,
                       "Truncated stack sample due to invalid return address at 0x%" PRIx64
                       ", likely caused by frame pointer omission",
                       entry->key);
    warn_of_share(warnings, reader->bad_returns.len, samples_len(reader->samples),
                  "of truncated stack samples due to invalid return address, likely caused by "
                  "frame pointer omission.");
}

/* Here llvm-profgen would say only that the profile is empty. */
static void explain_if_all_external(const ScriptReader *reader)
{
    if (reader->branches_read == 0 || samples_len(reader->samples) > 0 || reader->warned_of_mapping)
        return;
    diag_note(reader->warnings.diag, &(Source){.name = reader->lines->path}, (Str){0},
              "no sampled branch is at an instruction of %.*s; %s",
              STR_ARG(reader->binary->image.path),
              reader->mapping.seen ? "the samples may be of another build"
                                   : "no mmap event names that file");
}

bool script_read(Arena *arena, Lines *lines, const Binary *binary, const ScriptOptions *options,
                 PerfSamples *samples, Warnings warnings)
{
    ScriptReader reader = {
        arena, lines, binary, options, samples, warnings, mapping_new(&binary->image)};
    bool valid = detect_stacks(&reader);
    *samples = (PerfSamples){.has_stacks = reader.has_stacks && !options->ignore_stacks};
    while (valid && !lines->at_end)
        valid = mmap_is_event(lines->line) ? read_event(&reader) : read_sample(&reader);
    if (!valid || lines->failed)
        return false;
    warn_of_stacks(&reader);
    explain_if_all_external(&reader);
    return true;
}
