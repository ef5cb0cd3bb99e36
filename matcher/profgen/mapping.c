#include "matcher/profgen/mapping.h"

#include "base/path.h"
#include "base/sorted.h"

/* A forked process inherits its mappings without any event, and so stays unknown. */
typedef enum { PROCESS_UNKNOWN, PROCESS_HAS_BINARY, PROCESS_HAS_OTHER_FILE } ProcessState;

typedef struct {
    ProcessState state;
    uint64_t base;
} Process;

Mapping mapping_new(Arena *arena, const Image *image, MappingOptions options)
{
    Mapping mapping = {arena, image, options, .base = image_preferred_base(image)};
    vec_each (segment, &image->segments)
        mapping.extent = MAX_OF(mapping.extent, segment->address + segment->size - mapping.base);
    /* perf names the file that a link leads to. */
    vec_push(arena, &mapping.names, path_name(image->path));
    vec_push(arena, &mapping.names, path_name(path_real(arena, image->path)));
    return mapping;
}

bool mapping_is_binary(const Mapping *mapping, Str path)
{
    if (mapping->options.is_kernel)
        return str_starts_with(path, STR("[kernel.kallsyms]"));
    str_consume_suffix(&path, STR(" (deleted)"));
    return strlist_contains(mapping->names, path_name(path));
}

/* Finds the load with this base, or adds it. */
static Load *load_at(Mapping *mapping, uint64_t base)
{
    size_t position = vec_count_up_to(&mapping->loads, base);
    if (position > 0 && mapping->loads.items[position - 1].base == base)
        return &mapping->loads.items[position - 1];
    vec_reserve(mapping->arena, &mapping->loads, 1);
    Load *load = &mapping->loads.items[position];
    memmove(load + 1, load, (mapping->loads.len++ - position) * sizeof *load);
    *load = (Load){base};
    return load;
}

static Process *process_of(Mapping *mapping, const MmapEvent *event)
{
    IdEntry *entry = idmap_insert(mapping->arena, &mapping->processes, (uint64_t)event->pid, NULL);
    return entry->value = entry->value ? entry->value : NEW(mapping->arena, Process);
}

static void unload(Mapping *mapping, Process *process)
{
    if (process->state == PROCESS_HAS_BINARY)
        load_at(mapping, process->base)->processes--;
    process->state = PROCESS_HAS_OTHER_FILE;
}

static void load(Mapping *mapping, Process *process, uint64_t base)
{
    unload(mapping, process);
    *process = (Process){PROCESS_HAS_BINARY, base};
    Load *entry = load_at(mapping, base);
    entry->processes++;
    entry->event = ++mapping->events;
    mapping->base = base;
}

static bool overlaps(const Mapping *mapping, uint64_t base, const MmapEvent *event)
{
    return event->address < base + mapping->extent && base < event->address + event->length;
}

static void apply_other_file(Mapping *mapping, const MmapEvent *event)
{
    size_t above = vec_count_up_to(&mapping->loads, event->address + event->length - 1);
    uint64_t nearest = above > 0 ? mapping->loads.items[above - 1].base : mapping->base;
    if (!overlaps(mapping, nearest, event))
        return;
    Process *process = process_of(mapping, event);
    if (process->state != PROCESS_HAS_BINARY || overlaps(mapping, process->base, event))
        unload(mapping, process);
    mapping->has_overlap = true;
}

/* Older kernels pad a short ID with zeros, so only what both sides have is compared. */
static bool is_other_build(Str bytes, Str hex)
{
    for (size_t i = 0; i < MIN_OF(bytes.len, hex.len / 2); i++) {
        unsigned byte =
            char_digit_value(hex.ptr[2 * i]) * 16 + char_digit_value(hex.ptr[2 * i + 1]);
        if (byte != (unsigned char)bytes.ptr[i])
            return true;
    }
    return false;
}

/* The base, if the event maps this segment. Under large pages the mapping starts well before it. */
static uint64_t base_by_segment(const Image *image, const Segment *segment, const MmapEvent *event)
{
    return event->address + (segment->file_offset - event->file_offset) -
           (segment->address - image_preferred_base(image));
}

static bool reaches_segment(const Segment *segment, const MmapEvent *event)
{
    return event->file_offset >= segment->file_offset ||
           event->length > segment->file_offset - event->file_offset;
}

/* One base serves the whole binary, so a later part must keep its distance from the first. */
static MappingFault check_against_base(const Image *image, uint64_t base, const MmapEvent *event)
{
    MappingFault fault = MAPPING_BEFORE_CODE;
    vec_each (segment, &image->segments) {
        bool starts_after = segment != vec_last(&image->segments) &&
                            event->file_offset >= segment->file_offset + segment->size;
        if (!starts_after && reaches_segment(segment, event) &&
            base_by_segment(image, segment, event) == base)
            return MAPPING_OK;
        if (segment->file_offset <= event->file_offset)
            fault = segment->file_offset == event->file_offset ? MAPPING_SEGMENTS_MOVED
                                                               : MAPPING_PARTS_MOVED;
    }
    return fault;
}

static MappingFault apply_binary(Mapping *mapping, Process *process, const MmapEvent *event)
{
    const Segment *first = &mapping->image->segments.items[0];
    bool is_loaded = process->state == PROCESS_HAS_BINARY;
    uint64_t base = is_loaded ? process->base : mapping->base;
    MappingFault fault = check_against_base(mapping->image, base, event);
    if (mapping->options.is_kernel || event->address == base)
        base = event->address;
    else if (is_loaded && fault == MAPPING_OK)
        return MAPPING_OK;
    else if (event->file_offset <= first->file_offset && reaches_segment(first, event))
        base = base_by_segment(mapping->image, first, event);
    else
        return fault;
    load(mapping, process, base);
    return MAPPING_OK;
}

MappingFault mapping_apply(Mapping *mapping, const MmapEvent *event)
{
    if (!event->is_executable)
        return MAPPING_OK;
    Str build_id = mapping->image->build_id;
    bool other_build = is_other_build(build_id, event->build_id);
    if (!mapping_is_binary(mapping, event->path)) {
        if (other_build || build_id.len == 0 || event->build_id.len == 0) {
            apply_other_file(mapping, event);
            return MAPPING_OK;
        }
        vec_push(mapping->arena, &mapping->names, str_copy(mapping->arena, path_name(event->path)));
    }
    Process *process = process_of(mapping, event);
    if (mapping->options.one_process && event->pid != mapping->options.pid) {
        unload(mapping, process);
        return MAPPING_OK;
    }
    return other_build ? MAPPING_OTHER_BUILD : apply_binary(mapping, process, event);
}

/* How many of the sample's branches start in the binary's code, but at no instruction that can
 * branch. Those that leave the binary are left out, since an interrupt can come anywhere. */
static size_t count_impossible(const Mapping *mapping, const Code *code, const RawSample *sample,
                               uint64_t base)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->branch_count; i++) {
        uint64_t from = mapping_translate(mapping->image, base, sample->branches[i].from);
        count += code_contains(code, from) && sample->branches[i].to - base < mapping->extent &&
                 code_flow(code, code_find(code, from)) == FLOW_ONWARD;
    }
    return count;
}

/* Of the loads that hold the address, the one that fits the sample best, or else the latest. */
static const Load *best_load_at(const Mapping *mapping, const Code *code, const RawSample *sample,
                                uint64_t address)
{
    const Load *best = NULL;
    for (size_t end = vec_count_up_to(&mapping->loads, address); end > 0; end--) {
        const Load *each = &mapping->loads.items[end - 1];
        if (address - each->base >= mapping->extent)
            break;
        if (each->processes == 0)
            continue;
        int order = best ? ORDER_OF(count_impossible(mapping, code, sample, each->base),
                                    count_impossible(mapping, code, sample, best->base))
                         : -1;
        if (order < 0 || (order == 0 && each->event > best->event))
            best = each;
    }
    return best;
}

static uint64_t base_by_addresses(const Mapping *mapping, const Code *code, const RawSample *sample)
{
    const Load *found = NULL;
    for (size_t i = 0; mapping->loads.len > 1 && !found && i < 2 * sample->branch_count; i++) {
        RawBranch branch = sample->branches[i / 2];
        found = best_load_at(mapping, code, sample, i % 2 ? branch.from : branch.to);
    }
    return found ? found->base : mapping->base;
}

bool mapping_find_base(const Mapping *mapping, const Code *code, const RawSample *sample,
                       uint64_t *base)
{
    const Process *process =
        sample->has_pid && mapping->events > 0 ? idmap_get(&mapping->processes, sample->pid) : NULL;
    if (process && process->state != PROCESS_UNKNOWN) {
        *base = process->base;
        return process->state == PROCESS_HAS_BINARY;
    }
    *base = base_by_addresses(mapping, code, sample);
    return !mapping->has_overlap || count_impossible(mapping, code, sample, *base) == 0;
}
