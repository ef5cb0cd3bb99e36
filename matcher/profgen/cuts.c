#include "matcher/profgen/cuts.h"

#include "base/path.h"
#include "matcher/dwarf/line_table.h"

#include <inttypes.h>

typedef struct {
    InstructionId call;
    uint64_t samples, contexts;
    const CountTable *last_table;
} Cut;

void cuts_add(Arena *arena, Cuts *cuts, InstructionId call, const CountTable *table,
              uint64_t samples)
{
    IdEntry *entry = idmap_insert(arena, &cuts->by_call, call, NULL);
    Cut *cut = entry->value = entry->value ? entry->value : NEW(arena, Cut);
    cut->call = call;
    cut->contexts += cut->last_table != table;
    cut->last_table = table;
    saturate_add(&cut->samples, samples);
}

static int order_cuts(const void *a, const void *b)
{
    const Cut *first = a, *second = b;
    return first->samples != second->samples ? ORDER_OF(second->samples, first->samples)
                                             : ORDER_OF(first->call, second->call);
}

/* "file.c:12", or "file.c" for code that has no one line. */
static Str source_line_of(Arena *arena, const FunctionRange *range, uint64_t address)
{
    const DwarfUnit *unit = range && range->subprogram ? range->subprogram->unit : NULL;
    const LineRow *row = unit ? dwarf_line_at(unit, address) : NULL;
    if (!row)
        return STR("no source line");
    Str file = path_name(dwarf_line_file(unit, row));
    return row->line > 0 ? str_format(arena, "%.*s:%" PRIu32, STR_ARG(file), row->line) : file;
}

static void explain_cut(Arena *arena, const Cut *cut, const Binary *binary, Diag *diag)
{
    uint64_t address = code_address(&binary->code, cut->call);
    const FunctionRange *range = binary_range_at(binary, cut->call);
    Str name = range ? range->function->name : STR("no known function");
    Str line = source_line_of(arena, range, address);
    diag_note(diag, NULL, (Str){0},
              "the call at 0x%" PRIx64 " in %.*s (%.*s) has no probe, which cuts %" PRIu64
              " context%s with %" PRIu64 " sample%s",
              address, STR_ARG(name), STR_ARG(line), cut->contexts, cut->contexts == 1 ? "" : "s",
              cut->samples, cut->samples == 1 ? "" : "s");
}

void cuts_explain(Arena *arena, const Cuts *cuts, const Binary *binary, Diag *diag)
{
    VEC(Cut) sorted = {0};
    vec_each (entry, &cuts->by_call)
        vec_push(arena, &sorted, *(const Cut *)entry->value);
    vec_sort(&sorted, order_cuts);
    vec_each (cut, &sorted)
        explain_cut(arena, cut, binary, diag);
}
