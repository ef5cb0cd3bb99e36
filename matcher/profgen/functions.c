#include "matcher/profgen/functions.h"

#include "base/sorted.h"

#include <inttypes.h>

/* Each list is applied in order and ends with NULL. A suffix that ends in a dot takes one more
 * word along. */
static const char *const profile_suffixes[] = {".llvm.", ".part.", NULL};
static const char *const suffixes_unknown_to_dwarf[] = {
    ".cleanup", ".destroy", ".resume",     ".cold",      ".warm", ".llvm.",
    ".part.",   ".isra.",   ".constprop.", ".lto_priv.", NULL,
};

static Str without_suffix(Str name, Str suffix)
{
    size_t dot = str_find_last_byte(name, '.');
    if (dot == STR_NOT_FOUND)
        return name;
    if (str_starts_with(str_skip(name, dot), suffix))
        return str_head(name, dot);
    Str through_dot = str_head(name, dot + 1);
    return str_consume_suffix(&through_dot, suffix) ? through_dot : name;
}

static Str without_suffixes(Str name, const char *const *suffixes)
{
    for (; *suffixes; suffixes++)
        name = without_suffix(name, str_from(*suffixes));
    return name;
}

Str functions_profile_name(Str name)
{
    return without_suffixes(name, profile_suffixes);
}

FunctionRange *functions_range_at(const Functions *functions, uint64_t address)
{
    size_t started = vec_count_up_to(&functions->ranges, address);
    FunctionRange *range = started > 0 ? &functions->ranges.items[started - 1] : NULL;
    return range && address < range->end ? range : NULL;
}

FunctionRange *functions_range_from(const Functions *functions, uint64_t start)
{
    FunctionRange *range = functions_range_at(functions, start);
    return range && range->start == start ? range : NULL;
}

static BinaryFunction *function_named(Arena *arena, Functions *functions, Str name)
{
    StrEntry *entry = strmap_insert(arena, &functions->by_name, name, NULL);
    if (!entry->value) {
        BinaryFunction *function = entry->value = NEW(arena, BinaryFunction);
        *function = (BinaryFunction){.name = name, .number = (uint32_t)functions->by_name.len - 1};
    }
    return entry->value;
}

static int order_ranges(const void *a, const void *b)
{
    return ORDER_OF(((const FunctionRange *)a)->start, ((const FunctionRange *)b)->start);
}

static void warn_of_subprograms(const Functions *functions, size_t shared_starts, Warnings warnings)
{
    if (functions->by_name.len == 0)
        warn_always(warnings, "Loading of DWARF info completed, but no binary functions have been "
                              "retrieved.");
    if (shared_starts > 0)
        warn_always(warnings, "Found %zu start addresses with multiple symbols", shared_starts);
}

/* The first function keeps the range. As in LLVM, its lines are those of the last one in the same
 * unit, which lets a split unit take the place of its skeleton. */
static void share_start(FunctionRange *range, const Subprogram *later, Warnings warnings)
{
    warn_in_detail(warnings, "Duplicated symbol start address at %8" PRIx64 " %.*s and %.*s",
                   later->start, STR_ARG(range->function->name), STR_ARG(later->name));
    if (later->unit->linked == range->subprogram->unit->linked)
        range->subprogram = later;
}

/* The linker leaves the functions that it discards in DWARF, at addresses below `base`. */
static void add_subprograms(Arena *arena, Functions *functions, Subprograms subprograms,
                            uint64_t base, Warnings warnings)
{
    IdMap by_start = {0}, shared_starts = {0};
    vec_each (part, &subprograms) {
        BinaryFunction *function = function_named(arena, functions, part->name);
        if (part->end <= part->start || part->start < base)
            continue;
        vec_push(arena, &function->starts, part->start);
        bool is_first;
        IdEntry *position = idmap_insert(arena, &by_start, part->start, &is_first);
        if (is_first) {
            position->number = functions->ranges.len;
            vec_push(arena, &functions->ranges,
                     (FunctionRange){part->start, part->end, function, part});
        } else {
            idmap_insert(arena, &shared_starts, part->start, NULL);
            share_start(&functions->ranges.items[position->number], part, warnings);
        }
    }
    vec_sort(&functions->ranges, order_ranges);
    warn_of_subprograms(functions, shared_starts.len, warnings);
}

static bool is_sized_function(const Symbol *symbol)
{
    return symbol->is_function && symbol->address + symbol->size > symbol->address;
}

Str functions_source_name(const Symbol *symbol)
{
    return is_sized_function(symbol) ? without_suffixes(symbol->name, suffixes_unknown_to_dwarf)
                                     : (Str){0};
}

/* By address, and among aliases as in the symbol table. */
static int order_symbols(const void *a, const void *b)
{
    const Symbol *first = *(const Symbol *const *)a, *second = *(const Symbol *const *)b;
    return first->address != second->address ? ORDER_OF(first->address, second->address)
                                             : ORDER_OF(first, second);
}

static void add_symbols_outside_dwarf(Arena *arena, Functions *functions, const Symbols *symbols)
{
    VEC(const Symbol *) uncovered = {0};
    vec_each (symbol, symbols) {
        if (is_sized_function(symbol) && !functions_range_at(functions, symbol->address))
            vec_push(arena, &uncovered, symbol);
    }
    vec_sort(&uncovered, order_symbols);
    uint64_t covered_until = 0;
    for (size_t i = 0; i < uncovered.len; i++) {
        const Symbol *symbol = uncovered.items[i];
        if (symbol->address < covered_until)
            continue;
        BinaryFunction *function = function_named(arena, functions, functions_source_name(symbol));
        function->from_symbol = true;
        vec_push(arena, &function->starts, symbol->address);
        covered_until = symbol->address + symbol->size;
        vec_push(arena, &functions->ranges,
                 (FunctionRange){symbol->address, covered_until, function});
    }
    vec_sort(&functions->ranges, order_ranges);
}

static void warn_of_conflict(const Symbol *symbol, const FunctionRange *range, const char *subject,
                             const char *relation, Warnings warnings)
{
    warn_always(warnings,
                "Conflicting %s for symbol %.*s with range (%8" PRIx64 ", %8" PRIx64
                "), but the DWARF symbol %.*s indicates %s range (%8" PRIx64 ", %8" PRIx64 ")",
                subject, STR_ARG(symbol->name), symbol->address, symbol->address + symbol->size,
                STR_ARG(range->function->name), relation, range->start, range->end);
}

static void compare_with_symbol(FunctionRange *range, const Symbol *symbol, Warnings warnings)
{
    if (!str_eq(functions_source_name(symbol), range->function->name)) {
        range->function->has_other_name = true;
        if (warnings.detailed)
            warn_of_conflict(symbol, range, "name", "an overlapping", warnings);
    } else if (symbol->address != range->start && symbol->address + symbol->size != range->end) {
        warn_of_conflict(symbol, range, "range", "another", warnings);
    }
}

/* Of a function's several ranges, the entry is the one whose symbol has the function's name. If
 * DWARF's name cannot be relied on, each of them may be. */
static void recognise_entry(FunctionRange *range, const Symbol *symbol)
{
    BinaryFunction *function = range->function;
    if (function->starts.len == 1 || function_is_recovered(function) ||
        str_eq(functions_profile_name(symbol->name), function->name))
        range->is_entry = true;
}

static void add_symbols(Arena *arena, Functions *functions, const Symbols *symbols,
                        Warnings warnings)
{
    add_symbols_outside_dwarf(arena, functions, symbols);
    vec_each (symbol, symbols) {
        FunctionRange *range = functions_range_at(functions, symbol->address);
        if (range && is_sized_function(symbol))
            compare_with_symbol(range, symbol, warnings);
    }
}

Functions functions_build(Arena *arena, const Image *image, Subprograms subprograms,
                          bool use_symbols, Warnings warnings)
{
    Functions functions = {0};
    add_subprograms(arena, &functions, subprograms, image_preferred_base(image), warnings);
    if (use_symbols)
        add_symbols(arena, &functions, &image->symbols, warnings);
    vec_each (symbol, &image->symbols) {
        FunctionRange *range = functions_range_at(&functions, symbol->address);
        if (range && symbol->in_code)
            recognise_entry(range, symbol);
    }
    return functions;
}

static bool has_entry(const Functions *functions, const BinaryFunction *function)
{
    vec_each (start, &function->starts) {
        const FunctionRange *range = functions_range_from(functions, *start);
        if (range && range->is_entry)
            return true;
    }
    return false;
}

void functions_warn_of_missing_entries(const Functions *functions, Warnings warnings)
{
    size_t missing = 0;
    vec_each (entry, &functions->by_name) {
        const BinaryFunction *function = entry->value;
        if (function->starts.len == 0 || has_entry(functions, function))
            continue;
        missing++;
        warn_in_detail(warnings,
                       "Failed to determine function entry for %.*s due to inconsistent name from "
                       "symbol table and dwarf info.",
                       STR_ARG(function->name));
    }
    warn_of_share(warnings, missing, functions->by_name.len,
                  "of functions failed to determine function entry due to inconsistent name from "
                  "symbol table and dwarf info.");
}
