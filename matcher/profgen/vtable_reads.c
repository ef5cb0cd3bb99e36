/* A sample is a line that holds:
 *
 *   PERF_RECORD_SAMPLE(IP, 0x4002): PID/TID: 0xINSTRUCTION period: 233 addr: 0xDATA
 */
#include "matcher/profgen/vtable_reads.h"

#include "matcher/profgen/line_profile.h"

typedef struct {
    uint32_t pid;
    uint64_t instruction, data;
} MemoryLoad;

static bool skip_past(Str *text, Str mark)
{
    *text = str_skip(*text, str_find(*text, mark));
    return str_consume(text, mark);
}

static bool parse_load(Str line, MemoryLoad *load)
{
    return skip_past(&line, STR("PERF_RECORD_SAMPLE(")) && skip_past(&line, STR("): ")) &&
           str_to_u32(str_take_until(&line, '/'), &load->pid) && skip_past(&line, STR(": 0x")) &&
           str_to_u64_radix(str_take_until(&line, ' '), 16, &load->instruction) &&
           skip_past(&line, STR("addr: 0x")) &&
           str_to_u64_radix(str_take_while(&line, char_is_alnum), 16, &load->data);
}

static int order_symbols(const void *a, const void *b)
{
    return ORDER_OF(((const Symbol *)a)->address, ((const Symbol *)b)->address);
}

static Symbols vtables_of(Arena *arena, const Image *image)
{
    Symbols vtables = {0};
    vec_reserve(arena, &vtables, 1);
    vec_each (symbol, &image->symbols) {
        if (symbol->size > 0 && str_starts_with(symbol->name, STR("_ZTV")))
            vec_push(arena, &vtables, *symbol);
    }
    vec_sort(&vtables, order_symbols);
    return vtables;
}

static int compare_with_symbol(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const Symbol *symbol = item;
    return address < symbol->address ? -1 : address - symbol->address >= symbol->size;
}

bool vtable_reads_add(Arena *arena, LineReader *lines, Locations *locations, MappingOptions options,
                      SampleProfile *profile, Diag *diag)
{
    const Binary *binary = locations->binary;
    Symbols vtables = vtables_of(arena, &binary->image);
    Mapping mapping = mapping_new(arena, &binary->image, options);
    RawSample *sample = NEW(arena, RawSample);
    size_t found = 0;
    for (; !lines->at_end; lines_advance(lines)) {
        MmapEvent event;
        MemoryLoad load;
        uint64_t base;
        if (mmap_is_event(lines->line) && mmap_parse(lines->line, &event) &&
            mapping_apply(&mapping, &event) != MAPPING_OK)
            return diag_error(
                diag, lines_place(lines), (Str){0},
                "this mmap event does not fit the binary; the loads may be of another build");
        if (!parse_load(lines->line, &load) || (options.one_process && load.pid != options.pid))
            continue;
        sample->has_pid = true;
        sample->pid = load.pid;
        if (!mapping_find_base(&mapping, &binary->code, sample, &base))
            continue;
        uint64_t data = mapping_translate(&binary->image, base, load.data);
        const Symbol *vtable =
            bsearch(&data, vtables.items, vtables.len, sizeof(Symbol), compare_with_symbol);
        InstructionId id =
            code_find(&binary->code, mapping_translate(&binary->image, base, load.instruction));
        if (vtable)
            line_profile_add_vtable(arena, profile, locations, id, vtable->name);
        found += vtable != NULL;
    }
    if (found == 0 && !lines->failed)
        diag_warning(diag, &(Source){.name = lines->path}, (Str){0},
                     "no sampled load is from a vtable of %.*s", STR_ARG(binary->image.path));
    return !lines->failed;
}
