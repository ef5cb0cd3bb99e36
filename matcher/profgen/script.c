/* A sample with a stack is written as below. One without has only the last line, which then begins
 * with the sampled address.
 *
 *   5                                          how often it occurred; optional
 *             4010dc                           the sampled address
 *             401151                           return addresses, outwards
 *    0x4010e0/0x4010d0/P/-/-/0  0x40114c/...   the branches last taken, newest first
 *
 * Given more fields, perf begins each sample with columns such as the process ID. They have a line
 * of their own before a stack, and leave no place for a count.
 */
#include "matcher/profgen/script.h"

#include "base/path.h"
#include "base/text.h"
#include "matcher/profgen/script_words.h"
#include "matcher/profgen/stack.h"

#include <inttypes.h>

typedef enum { SAMPLE_KEPT, LOST_OUTSIDE, LOST_STACK, LOST_DAMAGED, OUTCOME_COUNT } Outcome;

typedef struct {
    Arena *arena;
    LineReader *lines;
    const Binary *binary;
    const ScriptOptions *options;
    PerfSamples *samples;
    Warnings warnings;
    Mapping mapping;
    StackReader stack;
    bool has_stacks, has_columns, warned_of_mapping;
    uint64_t attempts, outcomes[OUTCOME_COUNT];

    /* The sample being read. */
    RawSample raw;
    bool has_invalid_word;
    uint64_t count;
    size_t branch_count;
    Branch branches[SAMPLE_MAX_BRANCHES];
} ScriptReader;

/* llvm-profgen's own line names no place, so a note follows it. */
static bool fail_as_llvm(const ScriptReader *reader, const char *message, const char *explanation)
{
    Diag *diag = reader->warnings.diag;
    diag_error(diag, &(Source){.name = STR("llvm-profgen")}, (Str){0}, "%s", message);
    diag_note(diag, lines_place(reader->lines), (Str){0}, "%s", explanation);
    return false;
}

static bool fail_at_limit(const ScriptReader *reader, int limit, const char *items)
{
    return diag_error(reader->warnings.diag, lines_place(reader->lines), (Str){0},
                      "a sample has more than %d %s", limit, items);
}

static bool parse_repeat_count(Str line, uint64_t *count)
{
    return line.len > 0 && char_is_digit(line.ptr[0]) && str_to_u64(str_trim_right(line), count);
}

static bool is_indented_by_tab(Str line)
{
    return str_starts_with(line, STR("\t"));
}

typedef enum { LINE_OTHER, LINE_COUNT, LINE_FRAME } LineKind;

static LineKind kind_of_line(Str line, LineKind previous)
{
    uint64_t number;
    if (previous == LINE_OTHER && parse_repeat_count(line, &number))
        return LINE_COUNT;
    return script_parse_frame(line, &number, &(Str){0}) ? LINE_FRAME : LINE_OTHER;
}

/* The first sample decides the form of all. perf ends a line of columns with a space, and no frame;
 * that tells a process ID from a count or a frame. */
static bool detect_form(ScriptReader *reader)
{
    LineReader *lines = reader->lines;
    LineKind previous = LINE_OTHER;
    bool after_columns = false;
    for (lines_keep(lines); !lines->at_end; lines_advance(lines)) {
        Str line = lines->line;
        size_t branches = script_find_branches(line);
        if (branches != STR_NOT_FOUND) {
            reader->has_stacks = previous == LINE_FRAME;
            if (!reader->has_stacks)
                reader->has_columns = str_contains(str_trim(str_head(line, branches)), STR(" "));
            lines_replay(lines);
            return true;
        }
        bool ends_with_space = str_ends_with(line, STR(" "));
        reader->has_columns |= after_columns && is_indented_by_tab(line) && !ends_with_space;
        after_columns = ends_with_space && !is_indented_by_tab(line) && str_trim(line).len > 0 &&
                        !mmap_is_event(line);
        previous = kind_of_line(line, previous);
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
        fault = mapping_apply(&reader->mapping, &event);
    }
    if (fault != MAPPING_OK)
        return report_mapping_fault(reader, fault);
    lines_advance(reader->lines);
    return true;
}

static void warn_if_unmapped(ScriptReader *reader)
{
    if (reader->mapping.events > 0 || reader->warned_of_mapping)
        return;
    const Image *image = &reader->binary->image;
    reader->warned_of_mapping = true;
    warn_always(reader->warnings,
                "No relevant mmap event is matched for %.*s, will use preferred address (0x%" PRIx64
                ") as the base loading address!",
                STR_ARG(path_name(image->path)), image_preferred_base(image));
}

static bool at_branches(const LineReader *lines)
{
    return str_starts_with(lines->line, STR(" 0x"));
}

static FrameFile file_of_frame(const ScriptReader *reader, Str file)
{
    if (file.len == 0)
        return FRAME_IN_UNNAMED_FILE;
    return mapping_is_binary(&reader->mapping, file) ? FRAME_IN_BINARY : FRAME_IN_OTHER_FILE;
}

/* Stops at the first line that is no frame. perf may repeat a frame for each call inlined there. */
static bool parse_frames(ScriptReader *reader)
{
    LineReader *lines = reader->lines;
    RawSample *raw = &reader->raw;
    uint64_t address;
    for (Str file; script_parse_frame(lines->line, &address, &file); lines_advance(lines)) {
        if (str_is(file, "inlined"))
            continue;
        if (raw->depth == SAMPLE_MAX_FRAMES)
            return fail_at_limit(reader, SAMPLE_MAX_FRAMES, "stack frames");
        raw->frames[raw->depth++] = (RawFrame){address, file_of_frame(reader, file)};
    }
    return true;
}

/* Stays at the line. The branches before an invalid word still count. */
static bool parse_branches(ScriptReader *reader, Str text)
{
    RawSample *raw = &reader->raw;
    Str rest = str_trim_right(text);
    WordKind word = script_skip_address(&rest) ? WORD_BRANCH : WORD_INVALID;
    RawBranch branch;
    while (word == WORD_BRANCH &&
           (word = script_take_branch(&rest, &branch.from, &branch.to)) == WORD_BRANCH) {
        if (raw->branch_count == SAMPLE_MAX_BRANCHES)
            return fail_at_limit(reader, SAMPLE_MAX_BRANCHES, "branch records");
        raw->branches[raw->branch_count++] = branch;
    }
    reader->has_invalid_word = word == WORD_INVALID;
    return true;
}

/* Keeps the branches that start or end in the binary. False if the sample is of another program. */
static bool place_branches(ScriptReader *reader, uint64_t *base)
{
    const Code *code = &reader->binary->code;
    const Image *image = &reader->binary->image;
    reader->branch_count = 0;
    if (!mapping_find_base(&reader->mapping, code, &reader->raw, base))
        return false;
    for (size_t i = 0; i < reader->raw.branch_count; i++) {
        RawBranch raw = reader->raw.branches[i];
        Branch branch = {code_find(code, mapping_translate(image, *base, raw.from)),
                         code_find(code, mapping_translate(image, *base, raw.to))};
        if (branch.from != EXTERNAL || branch.to != EXTERNAL)
            reader->branches[reader->branch_count++] = branch;
    }
    return true;
}

static void count_outcome(ScriptReader *reader, Outcome outcome)
{
    if (reader->raw.branch_count > 0)
        saturate_add(&reader->outcomes[reader->branch_count > 0 ? outcome : LOST_OUTSIDE],
                     reader->count);
}

/* At the line of its branches. */
static void keep_sample(ScriptReader *reader)
{
    LineReader *lines = reader->lines;
    if (reader->has_invalid_word)
        warn_always(reader->warnings, "Invalid address in LBR record at line %zu: %.*s",
                    lines->number, STR_ARG(lines->line));
    count_outcome(reader, SAMPLE_KEPT);
    if (reader->branch_count == 0)
        return;
    warn_if_unmapped(reader);
    /* The sampled address can have skidded past the newest branch. */
    reader->stack.frames[0] = reader->branches[0].to;
    samples_add(reader->arena, reader->samples,
                &(PerfSample){reader->stack.frames,
                              reader->samples->has_stacks ? reader->stack.depth : 0,
                              reader->branches, reader->branch_count, reader->count});
}

static bool read_branches_alone(ScriptReader *reader)
{
    Str line = reader->lines->line;
    Str columns = str_head(line, reader->has_columns ? script_find_branches(line) : 0);
    reader->raw.has_pid = script_find_pid(columns, &reader->raw.pid);
    if (!parse_branches(reader, str_skip(line, columns.len)))
        return false;
    uint64_t base;
    place_branches(reader, &base);
    keep_sample(reader);
    lines_advance(reader->lines);
    return true;
}

/* As in LLVM, a line that is no frame spoils the sample. Only if the stack was cut before it are
 * all lines up to the branches passed over. Returns whether the sample can still be used. */
static bool pass_stray_lines(ScriptReader *reader)
{
    LineReader *lines = reader->lines;
    do
        lines_advance(lines);
    while (reader->stack.is_cut && !lines->at_end && !at_branches(lines));
    return reader->stack.is_cut;
}

static bool parse_branches_after_stack(ScriptReader *reader)
{
    return !at_branches(reader->lines) || parse_branches(reader, reader->lines->line);
}

static bool read_stack_and_branches(ScriptReader *reader)
{
    LineReader *lines = reader->lines;
    if (!parse_frames(reader) || !parse_branches_after_stack(reader))
        return false;
    uint64_t base;
    reader->stack.is_cut = false;
    bool usable = place_branches(reader, &base) && stack_read(&reader->stack, &reader->raw, base);
    Outcome loss = LOST_STACK;
    if (!lines->at_end && !at_branches(lines)) {
        usable &= pass_stray_lines(reader);
        loss = LOST_DAMAGED;
        if (!parse_branches_after_stack(reader))
            return false;
        place_branches(reader, &base);
    }
    if (usable)
        warn_if_unmapped(reader);
    if (usable && lines->at_end)
        return !lines->failed &&
               fail_as_llvm(
                   reader, "'Hybrid perf sample is corrupted, No LBR sample line",
                   "the script ends after a call stack, without that sample's branch records");
    if (usable)
        keep_sample(reader);
    else
        count_outcome(reader, loss);
    if (at_branches(lines))
        lines_advance(lines);
    return true;
}

static bool read_sample(ScriptReader *reader)
{
    LineReader *lines = reader->lines;
    RawSample *raw = &reader->raw;
    if (reader->has_stacks && reader->has_columns && !is_indented_by_tab(lines->line) &&
        !at_branches(lines)) {
        raw->has_pid = script_find_pid(lines->line, &raw->pid);
        lines_advance(lines);
        return true;
    }
    reader->attempts++;
    raw->depth = raw->branch_count = 0;
    if (!reader->has_columns && parse_repeat_count(lines->line, &reader->count))
        lines_advance(lines);
    else
        reader->count = 1;
    return reader->has_stacks ? read_stack_and_branches(reader) : read_branches_alone(reader);
}

static const char *why_outside(const Mapping *mapping)
{
    if (mapping->events == 0)
        return "no mmap event names that file";
    return mapping->has_overlap ? "they ran other code, perhaps at the same addresses; "
                                  "'perf script -F pid,ip,brstack' tells processes apart"
                                : "they ran other code, or another build";
}

/* Some loss is normal, so it is only reported once it is most of the samples. */
static bool report_losses(const ScriptReader *reader)
{
    const uint64_t *outcomes = reader->outcomes;
    uint64_t total = 0;
    for (Outcome each = 0; each < OUTCOME_COUNT; each++)
        saturate_add(&total, outcomes[each]);
    uint64_t kept = outcomes[SAMPLE_KEPT], lost = total - kept;
    Diag *diag = reader->warnings.diag;
    const Source *script = &(Source){.name = reader->lines->path};
    if (kept > 0 && lost <= kept)
        return true;
    if (kept == 0)
        diag_error(diag, script, (Str){0}, "none of the %" PRIu64 " samples can be used", total);
    else
        diag_warning(diag, script, (Str){0},
                     "%" PRIu64 " of the %" PRIu64 " samples cannot be used", lost, total);
    if (outcomes[LOST_OUTSIDE] > 0)
        diag_note(diag, script, (Str){0}, "%" PRIu64 " with no branch in %.*s: %s",
                  outcomes[LOST_OUTSIDE], STR_ARG(reader->binary->image.path),
                  why_outside(&reader->mapping));
    if (outcomes[LOST_STACK] > 0)
        diag_note(
            diag, script, (Str){0},
            "%" PRIu64
            " with no call stack, or one from a prologue or an epilogue, which lacks the caller",
            outcomes[LOST_STACK]);
    if (outcomes[LOST_DAMAGED] > 0)
        diag_note(diag, script, (Str){0},
                  "%" PRIu64 " with a line in the call stack that is no frame",
                  outcomes[LOST_DAMAGED]);
    return kept > 0;
}

bool script_read(Arena *arena, LineReader *lines, const Binary *binary,
                 const ScriptOptions *options, PerfSamples *samples, Warnings warnings)
{
    ScriptReader reader = {arena,
                           lines,
                           binary,
                           options,
                           samples,
                           warnings,
                           mapping_new(arena, &binary->image, options->mapping),
                           {arena, binary}};
    bool valid = detect_form(&reader);
    *samples = (PerfSamples){.has_stacks = reader.has_stacks && !options->ignore_stacks};
    while (valid && !lines->at_end)
        valid = mmap_is_event(lines->line) ? read_event(&reader) : read_sample(&reader);
    if (!valid || lines->failed)
        return false;
    if (options->mapping.is_kernel && reader.mapping.events == 0)
        return fail_as_llvm(&reader, "Kernel is requested, but no kernel is found in mmap events.",
                            "the script ends without an event for [kernel.kallsyms]");
    stack_warn(&reader.stack, reader.attempts, samples_len(samples), warnings);
    return report_losses(&reader);
}
