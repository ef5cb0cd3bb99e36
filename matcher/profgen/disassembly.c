#include "matcher/profgen/disassembly.h"

#include "base/text.h"
#include "matcher/profgen/locations.h"
#include "matcher/stale/sites.h"

#include <inttypes.h>

enum { INSTRUCTION_COLUMNS = 40 };

typedef struct {
    Buf *out;
    const Binary *binary;
    const DisassemblyOptions *options;
    bool lists_probes;
    Locations locations;
} Listing;

static Str shown_name(const Listing *listing, Str name)
{
    return listing->options->profile_names ? functions_profile_name(name) : name;
}

static void add_probe_functions(const Listing *listing)
{
    SortedPairs by_guid =
        pair_counts_sorted(listing->out->arena, &listing->binary->probes.functions);
    buf_add_c(listing->out, "Pseudo Probe Desc:\n");
    vec_each (entry, &by_guid) {
        const ProbedFunction *function = entry->value;
        buf_printf(listing->out, "GUID: %" PRIu64 " Name: ", entry->key);
        text_add_visible(listing->out, function->name);
        buf_printf(listing->out, "\nHash: %" PRIu64 "\n", function->checksum);
    }
}

static void add_inliners(Buf *out, const ProbeBody *body)
{
    if (!body->inliner || !body->inliner->function)
        return;
    add_inliners(out, body->inliner);
    buf_add_c(out, " @ ");
    text_add_visible(out, body->inliner->function->name);
    buf_printf(out, ":%" PRIu32, body->site);
}

static void add_probe(Buf *out, const Probe *probe)
{
    buf_add_c(out, " [Probe]:\tFUNC: ");
    text_add_visible(out, probe->body->function->name);
    buf_printf(out, " Index: %" PRIu32 "  ", probe->index);
    if (probe->discriminator != 0)
        buf_printf(out, "Discriminator: %" PRIu32 "  ", probe->discriminator);
    buf_printf(out, "Type: %s  ",
               !probe->is_call      ? "Block"
               : probe->is_indirect ? "IndirectCall"
                                    : "DirectCall");
    buf_add_c(out, probe->body->inliner ? "Inlined:" : "");
    add_inliners(out, probe->body);
    buf_add_byte(out, '\n');
}

/* Innermost first. Beside probes, a site is the probe index that its discriminator holds. */
static void add_location(const Listing *listing, Location location)
{
    for (; location.scope; location = location_of_call(location.scope)) {
        text_add_visible(listing->out, shown_name(listing, location.scope->name));
        buf_add_byte(listing->out, ':');
        sample_site_add(listing->out,
                        listing->options->show_probes
                            ? (SampleSite){discriminator_probe_id(location.site.discriminator)}
                            : location.site);
        buf_add_c(listing->out, location.scope->caller ? " @ " : "");
    }
}

/* Returns its length. A byte that starts no instruction gets a line of its own. */
static size_t add_instruction(Listing *listing, uint64_t address)
{
    const Binary *binary = listing->binary;
    Buf *out = listing->out;
    InstructionId id = code_find(&binary->code, address);
    ProbeRun probes =
        listing->lists_probes ? probes_between(&binary->probes, id, id + 1) : (ProbeRun){0};
    vec_each (probe, &probes)
        add_probe(out, *probe);
    buf_printf(out, "%8" PRIx64 ":", address);
    size_t start = out->len;
    Str bytes = code_bytes(&binary->code, id);
    if (id == EXTERNAL)
        buf_add_c(out, "\t<unknown>");
    else
        instruction_add_text(out, bytes, address, listing->options->syntax);
    if (listing->options->show_locations) {
        buf_add_repeated(out, ' ',
                         INSTRUCTION_COLUMNS - MIN_OF(out->len - start, INSTRUCTION_COLUMNS));
        add_location(listing, locations_at(&listing->locations, id));
    }
    buf_add_byte(out, '\n');
    return MAX_OF(bytes.len, 1);
}

static void add_symbol(Listing *listing, const Symbol *symbol, uint64_t end)
{
    Str name = shown_name(listing, symbol->name);
    if (listing->options->symbols.len > 0 && !strlist_contains(listing->options->symbols, name))
        return;
    buf_add_byte(listing->out, '<');
    text_add_visible(listing->out, name);
    buf_add_c(listing->out, ">:\n");
    for (uint64_t address = symbol->address; address < end;)
        address += add_instruction(listing, address);
    buf_add_byte(listing->out, '\n');
}

static int order_symbols(const void *a, const void *b)
{
    const Symbol *first = a, *second = b;
    return first->address != second->address ? ORDER_OF(first->address, second->address)
                                             : str_compare(first->name, second->name);
}

static void add_section(Listing *listing, const CodeSection *section)
{
    uint64_t end = section->address + section->bytes.len;
    buf_add_c(listing->out, "\nDisassembly of section ");
    text_add_visible(listing->out, section->name);
    buf_printf(listing->out, " [0x%" PRIx64 ", 0x%" PRIx64 "]:\n\n", section->address, end);
    Symbols symbols = {0};
    vec_each (symbol, &listing->binary->image.symbols) {
        if (symbol->in_code && symbol->address - section->address < section->bytes.len &&
            code_contains(&listing->binary->code, symbol->address))
            vec_push(listing->out->arena, &symbols, *symbol);
    }
    vec_sort(&symbols, order_symbols);
    vec_each (symbol, &symbols)
        add_symbol(listing, symbol, symbol == vec_last(&symbols) ? end : symbol[1].address);
}

bool disassembly_write(Buf *out, Binary *binary, const DisassemblyOptions *options, Diag *diag)
{
    Listing listing = {out, binary, options, options->show_probes && binary->uses_probes,
                       locations_new(out->arena, binary)};
    if (listing.lists_probes) {
        if (!binary_load_probes(out->arena, binary, NULL, diag))
            return false;
        add_probe_functions(&listing);
    }
    buf_add_c(out, "\nDisassembly of ");
    text_add_visible(out, binary->image.path);
    buf_add_c(out, ":\n");
    vec_each (section, &binary->image.sections)
        add_section(&listing, section);
    return true;
}
