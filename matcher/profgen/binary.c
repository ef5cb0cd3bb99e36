#include "matcher/profgen/binary.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>

static bool check_usable(const Image *image, Diag *diag)
{
    if (image->segments.len == 0)
        return image_fail(diag, image, "no executable segment found");
    if (image->sections.len == 0)
        return image_fail(diag, image,
                          "the file holds no code; if it is the debug file of a binary, give it "
                          "with --debug-binary");
    if (image->symbols.len == 0)
        return image_fail(diag, image,
                          "the binary is stripped: it has no symbol table; give the unstripped "
                          "one, or its debug file with --debug-binary");
    return true;
}

static bool add_debug_image(Arena *arena, Str path, Binary *binary, Diag *diag)
{
    Image *image = &binary->image, *debug = &binary->debug_image;
    if (!image_open(arena, path, debug, diag))
        return false;
    if (image->build_id.len > 0 && debug->build_id.len > 0 &&
        !str_eq(image->build_id, debug->build_id))
        return image_fail(diag, debug, "not the debug file of %.*s: their build IDs differ",
                          STR_ARG(image->path));
    if (image->symbols.len == 0)
        image->symbols = debug->symbols;
    if (image->probes.len == 0) {
        image->probes = debug->probes;
        image->probe_functions = debug->probe_functions;
    }
    return true;
}

static const Image *image_with_dwarf(const Binary *binary)
{
    return binary->debug_image.elf ? &binary->debug_image : &binary->image;
}

/* Empty if there is none. */
static Str package_beside(Arena *arena, const Binary *binary)
{
    Str paths[] = {image_with_dwarf(binary)->path, binary->image.path,
                   path_real(arena, binary->image.path)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Str package = str_concat(arena, paths[i], STR(".dwp"));
        if (file_exists(package))
            return package;
    }
    return (Str){0};
}

static bool read_dwarf(Arena *arena, Str package, Binary *binary, Warnings warnings)
{
    if (package.len == 0)
        package = package_beside(arena, binary);
    int error = package.len > 0 ? split_open_package(arena, &binary->dwarf.split, package) : 0;
    if (error)
        return diag_error(warnings.diag, &(Source){.name = package}, (Str){0},
                          "cannot read the DWARF package: %s",
                          error == ENOEXEC ? "it is damaged, or of another kind"
                                           : file_error(error));
    const Image *image = image_with_dwarf(binary);
    debug_info_read(arena, image->elf, image->path, &binary->dwarf);
    vec_each (name, &binary->dwarf.missing)
        warn_in_detail(warnings, "DWO debug information for %.*s was not loaded.", STR_ARG(*name));
    if (binary->dwarf.missing.len > 0)
        warn_always(warnings,
                    " DWO debug information was not loaded for %zu modules. Please check the .o, "
                    ".dwo or .dwp path.",
                    binary->dwarf.missing.len);
    return true;
}

bool binary_analyse(Arena *arena, Binary *binary, bool use_symbols, Warnings warnings)
{
    binary->functions =
        functions_build(arena, &binary->image, binary->dwarf.subprograms, use_symbols, warnings);
    if (!code_decode(arena, &binary->image, &binary->functions, &binary->code, warnings))
        return false;
    functions_warn_of_missing_entries(&binary->functions, warnings);
    return true;
}

bool binary_open(Arena *arena, const BinaryOptions *options, Binary *binary, Warnings warnings)
{
    *binary = (Binary){0};
    const Image *image = &binary->image;
    if (!image_open(arena, options->path, &binary->image, warnings.diag) ||
        (options->debug_path.len > 0 &&
         !add_debug_image(arena, options->debug_path, binary, warnings.diag)) ||
        !check_usable(image, warnings.diag))
        return false;
    binary->uses_probes =
        !options->ignore_probes && image->probes.len > 0 && image->probe_functions.len > 0;
    return read_dwarf(arena, options->package_path, binary, warnings) &&
           binary_analyse(arena, binary, binary->uses_probes && options->use_symbols, warnings);
}

bool binary_check_dwarf(const Binary *binary, Diag *diag)
{
    const Image *image = image_with_dwarf(binary);
    if (binary->dwarf.damaged)
        return image_fail(diag, image, "damaged DWARF: cannot read %s", binary->dwarf.damaged);
    if (binary->functions.ranges.len > 0)
        return true;
    return image_fail(diag, image, "no function has debug information; %s",
                      binary->dwarf.missing.len > 0
                          ? "put back the .dwo files, or name their package with --dwp"
                          : "build with -g, or give the debug file with --debug-binary");
}

void binary_close(Binary *binary)
{
    split_close(&binary->dwarf.split);
    image_close(&binary->debug_image);
    image_close(&binary->image);
}

bool binary_is_flow_sensitive(const Binary *binary)
{
    vec_each (symbol, &binary->image.symbols) {
        if (str_is(symbol->name, "__llvm_fs_discriminator__"))
            return true;
    }
    return false;
}

const FunctionRange *binary_range_at(const Binary *binary, InstructionId id)
{
    if (id == EXTERNAL)
        return NULL;
    return functions_range_at(&binary->functions, code_address(&binary->code, id));
}

BinaryFunction *binary_function_at(const Binary *binary, InstructionId id)
{
    const FunctionRange *range = binary_range_at(binary, id);
    return range ? range->function : NULL;
}

InstructionRuns binary_sampled_code(Arena *arena, const Binary *binary, const PairCounts *ranges,
                                    bool every_function)
{
    bool *sampled = NEW_ARRAY(arena, bool, binary->functions.by_name.len);
    vec_each (range, ranges) {
        const BinaryFunction *function = binary_function_at(binary, pair_first(range));
        if (function)
            sampled[function->number] = true;
    }
    InstructionRuns runs = {0};
    vec_each (range, &binary->functions.ranges) {
        if (every_function || sampled[range->function->number])
            vec_push(arena, &runs, code_between(&binary->code, range->start, range->end));
    }
    return runs;
}

static void mark_as_sampled(const Binary *binary, InstructionId id)
{
    BinaryFunction *function = binary_function_at(binary, id);
    if (function)
        function->sampled = true;
}

static void mark_counted_functions(const Binary *binary, const Counts *counts)
{
    vec_each (entry, &counts->tables) {
        const CountTable *table = entry->value;
        vec_each (call, &table->context)
            mark_as_sampled(binary, *call);
        vec_each (range, &table->ranges)
            mark_as_sampled(binary, pair_first(range));
        vec_each (branch, &table->branches) {
            mark_as_sampled(binary, pair_first(branch));
            mark_as_sampled(binary, pair_second(branch));
        }
    }
}

bool binary_load_probes(Arena *arena, Binary *binary, const Counts *counts, Diag *diag)
{
    vec_each (range, &binary->functions.ranges)
        range->function->sampled = !counts;
    if (counts)
        mark_counted_functions(binary, counts);
    return probes_decode(arena, &binary->image, &binary->functions, &binary->code, &binary->probes,
                         diag);
}

static ProbeRun probes_in(const Binary *binary, const FunctionRange *range)
{
    InstructionRun run = code_between(&binary->code, range->start, range->end);
    return probes_between(&binary->probes, run.first, run.end);
}

/* Where DWARF and the symbols disagree, the probes know what the compiler will look for. */
static Str best_name(const Binary *binary, const FunctionRange *range)
{
    ProbeRun run = range->function->has_other_name ? probes_in(binary, range) : (ProbeRun){0};
    const ProbeBody *body = run.len > 0 ? run.items[0]->body : NULL;
    while (body && body->inliner)
        body = body->inliner;
    return body && body->function ? body->function->name : range->function->name;
}

Str binary_callee_name(const Binary *binary, InstructionId id)
{
    const FunctionRange *range = binary_range_at(binary, id);
    if (!range || !range->is_entry || range->start != code_address(&binary->code, id))
        return (Str){0};
    return functions_profile_name(best_name(binary, range));
}
