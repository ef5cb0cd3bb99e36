#include "matcher/profgen/debug_info.h"

#include "base/path.h"

#include <dwarf.h>

static const char *inherited_text(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute found;
    return dwarf_formstring(dwarf_attr_integrate(entry, attribute, &found));
}

static const char *subprogram_name(Dwarf_Die *entry)
{
    static const unsigned preferred[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(preferred) && !name; i++)
        name = inherited_text(entry, preferred[i]);
    return name;
}

static void add_subprogram(Arena *arena, Dwarf_Die *entry, Subprograms *found)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;) {
        const char *name = subprogram_name(entry);
        if (name)
            vec_push(arena, found, (Subprogram){str_from(name), start, end});
    }
}

/* Definitions can be anywhere: in namespaces, in classes, and in other functions. */
static void add_unit(Arena *arena, const Dwarf_Die *unit, Subprograms *found)
{
    VEC(Dwarf_Die) path = {0};
    vec_push(arena, &path, *unit);
    while (path.len > 0) {
        Dwarf_Die *entry = vec_last(&path), child;
        if (dwarf_tag(entry) == DW_TAG_subprogram)
            add_subprogram(arena, entry, found);
        if (dwarf_child(entry, &child) == 0) {
            vec_push(arena, &path, child);
            continue;
        }
        while (path.len > 0 && dwarf_siblingof(vec_last(&path), vec_last(&path)) != 0)
            path.len--;
    }
}

static void warn_of_missing_unit(Dwarf_Die *skeleton, Warnings warnings)
{
    const char *name = inherited_text(skeleton, DW_AT_dwo_name);
    Str shown = str_from(name ? name : inherited_text(skeleton, DW_AT_GNU_dwo_name));
    warn_in_detail(warnings, "DWO debug information for %.*s was not loaded.", STR_ARG(shown));
}

Subprograms debug_info_subprograms(Arena *arena, Dwarf *dwarf, Warnings warnings)
{
    Subprograms found = {0};
    size_t missing = 0;
    Dwarf_CU *unit = NULL;
    Dwarf_Die entry, split_entry;
    uint8_t type;
    while (dwarf_get_units(dwarf, unit, &unit, NULL, &type, &entry, &split_entry) == 0) {
        if (type == DW_UT_compile) {
            add_unit(arena, &entry, &found);
        } else if (type == DW_UT_skeleton && split_entry.cu) {
            add_unit(arena, &split_entry, &found);
        } else if (type == DW_UT_skeleton) {
            warn_of_missing_unit(&entry, warnings);
            missing++;
        }
    }
    if (missing > 0)
        warn_always(warnings,
                    " DWO debug information was not loaded for %zu modules. Please check the .o, "
                    ".dwo or .dwp path.",
                    missing);
    return found;
}

static Str describe_line(Arena *arena, Dwarf_Line *line)
{
    Str file = path_name(str_from(dwarf_linesrc(line, NULL, NULL)));
    int number = 0;
    dwarf_lineno(line, &number);
    return number > 0 ? str_format(arena, "%.*s:%d", STR_ARG(file), number) : file;
}

/* Asks each unit, since clang writes no table of the units' addresses. */
Str debug_info_source_line(Arena *arena, Dwarf *dwarf, uint64_t address)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die entry;
    while (dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0) {
        Dwarf_Line *line =
            dwarf_haspc(&entry, address) > 0 ? dwarf_getsrc_die(&entry, address) : NULL;
        if (line)
            return describe_line(arena, line);
    }
    return (Str){0};
}
