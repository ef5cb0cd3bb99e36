#include "matcher/profgen/binary.h"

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
    if (image->probes.len == 0 || image->probe_functions.len == 0)
        return image_fail(diag, image,
                          "the binary has no pseudo-probes (no %s section); build it with clang -g "
                          "-fpseudo-probe-for-profiling",
                          image->probes.len == 0 ? ".pseudo_probe" : ".pseudo_probe_desc");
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

bool binary_analyse(Arena *arena, Binary *binary, Subprograms subprograms, Warnings warnings)
{
    binary->functions = functions_build(arena, &binary->image, subprograms, warnings);
    if (!code_decode(arena, &binary->image, &binary->functions, &binary->code, warnings))
        return false;
    functions_warn_of_missing_entries(&binary->functions, warnings);
    return true;
}

bool binary_open(Arena *arena, Str path, Str debug_path, Binary *binary, Warnings warnings)
{
    *binary = (Binary){0};
    if (!image_open(arena, path, &binary->image, warnings.diag) ||
        (debug_path.len > 0 && !add_debug_image(arena, debug_path, binary, warnings.diag)) ||
        !check_usable(&binary->image, warnings.diag))
        return false;
    Elf *with_dwarf = debug_path.len > 0 ? binary->debug_image.elf : binary->image.elf;
    binary->dwarf = dwarf_begin_elf(with_dwarf, DWARF_C_READ, NULL);
    return binary_analyse(arena, binary, debug_info_subprograms(arena, binary->dwarf, warnings),
                          warnings);
}

void binary_close(Binary *binary)
{
    dwarf_end(binary->dwarf);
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

static void mark_as_sampled(const Binary *binary, InstructionId id)
{
    BinaryFunction *function = binary_function_at(binary, id);
    if (function)
        function->sampled = true;
}

bool binary_load_probes(Arena *arena, Binary *binary, const Counts *counts, Diag *diag)
{
    vec_each (entry, &counts->tables) {
        const CountTable *table = entry->value;
        vec_each (call, &table->calls)
            mark_as_sampled(binary, *call);
        vec_each (range, &table->ranges)
            mark_as_sampled(binary, pair_first(range));
        vec_each (branch, &table->branches) {
            mark_as_sampled(binary, pair_first(branch));
            mark_as_sampled(binary, pair_second(branch));
        }
    }
    return probes_decode(arena, &binary->image, &binary->functions, &binary->code, &binary->probes,
                         diag);
}

ProbeRun binary_probes_in(const Binary *binary, const FunctionRange *range)
{
    return probes_between(&binary->probes, code_first_from(&binary->code, range->start),
                          code_first_from(&binary->code, range->end));
}

/* Where DWARF and the symbols disagree, the probes know what the compiler will look for. */
static Str best_name(const Binary *binary, const FunctionRange *range)
{
    ProbeRun run =
        range->function->has_other_name ? binary_probes_in(binary, range) : (ProbeRun){0};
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
