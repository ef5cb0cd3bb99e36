/* Finds the addresses in data. Relocations give most; the rest are known by their values. Taking a
 * number for an address errs on the safe side: it adds a link, and a change to the number still
 * changes where that leads. */
#include "harness/binary/pieces.h"

enum {
    WORD_BYTES = 8,
    DISTANCE_BYTES = 4,
    MIN_TABLE_ENTRIES = 2,
    MIN_LIKELY_STRING = 2,
    MAX_READ_BYTES = 128
};

bool pieces_is_text(char c)
{
    return (uint8_t)c >= ' ' || char_is_space(c) || c == '\033';
}

size_t pieces_measure_string(Str bytes)
{
    size_t length = 0;
    while (length < bytes.len && pieces_is_text(bytes.ptr[length]))
        length++;
    return length < bytes.len && bytes.ptr[length] == '\0' ? length : STR_NOT_FOUND;
}

static AddressSet new_set(const MapBuilder *builder)
{
    return (AddressSet){
        NEW_ARRAY(builder->arena, uint64_t, (builder->file.end + MAX_READ_BYTES) / 64 + 1)};
}

static void mark_references(MapBuilder *builder)
{
    vec_each (piece, &builder->code)
        for (size_t i = 0; i < piece->reference_count; i++) {
            Reference reference = piece->references[i];
            if (reference.is_outside)
                continue;
            if (reference.use != PLACE_IS_READ)
                address_set_add(builder->taken, reference.target);
            else if (builder->read.words)
                for (uint32_t byte = 0; byte < reference.read_bytes; byte++)
                    address_set_add(builder->read, reference.target + byte);
        }
}

static void add_pointer(MapBuilder *builder, Pointer pointer)
{
    vec_push(builder->arena, &builder->pointers, pointer);
    address_set_add(builder->taken, pointer.target);
}

static int compare_with_piece(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const Piece *piece = item;
    return address < piece->address ? -1 : address - piece->address >= piece->size;
}

const Piece *pieces_at(Pieces pieces, uint64_t address)
{
    return bsearch(&address, pieces.items, pieces.len, sizeof(Piece), compare_with_piece);
}

/* A program that is linked for one address needs no relocations for its own pointers. */
static void find_absolute_pointers(MapBuilder *builder, const Section *section)
{
    for (size_t at = -section->address % WORD_BYTES; at + WORD_BYTES <= section->bytes.len;
         at += WORD_BYTES) {
        uint64_t value = (uint64_t)decoder_field(section->bytes.ptr + at, WORD_BYTES);
        if (!elf_file_holds(&builder->file, value))
            continue;
        const Piece *function = pieces_at(builder->code, value);
        add_pointer(builder,
                    (Pointer){section->address + (uint32_t)at, (uint32_t)value, .bytes = WORD_BYTES,
                              .is_of_switch = function && (function->address != value ||
                                                           function->is_fragment)});
    }
}

static int compare_with_symbol(const void *address, const void *symbol)
{
    return ORDER_OF(*(const uint64_t *)address, ((const Symbol *)symbol)->address);
}

static const Symbol *find_symbol(const ElfFile *file, uint64_t address)
{
    return file->symbols.len == 0 ? NULL
                                  : bsearch(&address, file->symbols.items, file->symbols.len,
                                            sizeof(Symbol), compare_with_symbol);
}

/* Compilers make these for a switch, and of a table of pointers that only one function reads.
 * Each entry is a distance from the table's start. */
typedef struct {
    const Section *section;
    uint32_t start, limit;
} DistanceTable;

static uint64_t target_of(const DistanceTable *table, uint32_t at)
{
    const Section *section = table->section;
    return table->start +
           (uint64_t)decoder_field(section->bytes.ptr + (at - section->address), DISTANCE_BYTES);
}

/* A case that cannot happen may lead to the very end. */
static bool is_in_code(const ElfFile *file, uint64_t address)
{
    if (address - file->code.address > file->code.size)
        return false;
    const Section *at = elf_file_section_at(file, address),
                  *before = elf_file_section_at(file, address - 1);
    return (at && at->kind == SECTION_CODE) || (before && before->kind == SECTION_CODE);
}

static bool takes_address(const Piece *function, uint32_t address)
{
    for (size_t i = 0; i < function->reference_count; i++)
        if (function->references[i].target == address)
            return true;
    return false;
}

/* Whether it leads back into the function that uses it, or to a cold part that may be that one's.
 */
static bool is_of_switch(const MapBuilder *builder, const DistanceTable *table)
{
    for (uint32_t at = table->start;
         at + DISTANCE_BYTES <= table->limit && is_in_code(&builder->file, target_of(table, at));
         at += DISTANCE_BYTES) {
        const Piece *function = pieces_at(builder->code, target_of(table, at));
        if (function && (function->is_fragment || takes_address(function, table->start)))
            return true;
    }
    return false;
}

typedef enum { TARGET_NONE, TARGET_POSSIBLE, TARGET_LIKELY } TargetRating;

/* In a stripped file any change to data affects every test, so no link to data is needed. */
static TargetRating rate_target(const MapBuilder *builder, const DistanceTable *table,
                                uint64_t target)
{
    const ElfFile *file = &builder->file;
    if (is_in_code(file, target)) {
        const Piece *function = pieces_at(builder->code, target);
        return function && function->address == target ? TARGET_LIKELY : TARGET_NONE;
    }
    const Section *section = file->is_stripped ? NULL : elf_file_section_at(file, target);
    if (!section || section->kind != SECTION_OBJECTS ||
        (target >= table->start && target < table->limit))
        return TARGET_NONE;
    if (find_symbol(file, target))
        return TARGET_LIKELY;
    size_t length = section->is_constant ? pieces_measure_string(elf_file_bytes_at(file, target))
                                         : STR_NOT_FOUND;
    return length == STR_NOT_FOUND      ? TARGET_NONE
           : length < MIN_LIKELY_STRING ? TARGET_POSSIBLE
                                        : TARGET_LIKELY;
}

/* A program's own arrays hold no distances. clang names those that it converts. */
static bool may_hold_distances(const Symbol *symbol)
{
    return !symbol || str_contains(symbol->name, STR(".rel")) ||
           str_starts_with(symbol->name, STR("reltable.")) ||
           str_starts_with(symbol->name, STR("_ZTV"));
}

static void find_distance_table(MapBuilder *builder, const DistanceTable *table)
{
    size_t count = 0, likely = 0;
    bool is_switch = is_of_switch(builder, table);
    if (!is_switch && !may_hold_distances(find_symbol(&builder->file, table->start)))
        return;
    for (uint32_t at = table->start; at + DISTANCE_BYTES <= table->limit; at += DISTANCE_BYTES) {
        uint64_t target = target_of(table, at);
        TargetRating rating = !is_switch ? rate_target(builder, table, target)
                              : is_in_code(&builder->file, target) ? TARGET_LIKELY
                                                                   : TARGET_NONE;
        if (rating == TARGET_NONE)
            break;
        count++;
        likely += rating == TARGET_LIKELY;
        vec_push(
            builder->arena, &builder->pointers,
            (Pointer){at, (uint32_t)target, .bytes = DISTANCE_BYTES, .is_of_switch = is_switch});
    }
    if (!is_switch && (count < MIN_TABLE_ENTRIES || 2 * likely < count))
        builder->pointers.len -= count;
}

/* An address that is meant for the next array, less an index's lowest value, may fall within the
 * table of a switch. Such a table goes on for as long as it leads to the same function. */
static void extend_switch(MapBuilder *builder, DistanceTable *table, uint32_t end)
{
    if (table->start + DISTANCE_BYTES > end ||
        !is_in_code(&builder->file, target_of(table, table->start)))
        return;
    while (table->limit + DISTANCE_BYTES <= end) {
        uint32_t entry = table->limit / DISTANCE_BYTES * DISTANCE_BYTES;
        DistanceTable next = {table->section, table->limit,
                              address_set_next(builder->taken, table->limit + 1, end)};
        const Piece *function = pieces_at(builder->code, target_of(table, entry));
        if (!function || !takes_address(function, table->start) ||
            (entry == next.start && is_of_switch(builder, &next)))
            return;
        address_set_remove(builder->taken, table->limit);
        table->limit = next.limit;
    }
}

static void find_distance_tables(MapBuilder *builder, const Section *section)
{
    size_t first = builder->pointers.len;
    uint32_t end = section->address + section->size;
    for (uint32_t at = address_set_next(builder->taken, section->address, end), next; at < end;
         at = next) {
        next = address_set_next(builder->taken, at + 1, end);
        if (at % DISTANCE_BYTES != 0)
            continue;
        DistanceTable table = {section, at, next};
        extend_switch(builder, &table, end);
        find_distance_table(builder, &table);
        next = table.limit;
    }
    for (size_t i = first; i < builder->pointers.len; i++)
        address_set_add(builder->taken, builder->pointers.items[i].target);
}

/* At one place, a relocation comes before a guess. */
static int by_place(const void *a, const void *b)
{
    const Pointer *first = a, *second = b;
    int order = ORDER_OF(first->at, second->at);
    return order ? order : ORDER_OF(second->type, first->type);
}

/* Most come in order, so only those after the first that does not are sorted, and merged in. */
static void sort_by_place(Arena *arena, Pointers *pointers)
{
    Pointer *items = pointers->items;
    size_t sorted = 1;
    while (sorted < pointers->len && by_place(&items[sorted - 1], &items[sorted]) <= 0)
        sorted++;
    Pointers rest = {0};
    for (size_t i = sorted; i < pointers->len; i++)
        vec_push(arena, &rest, items[i]);
    vec_sort(&rest, by_place);
    while (rest.len > 0) {
        size_t last = sorted + rest.len - 1;
        bool is_rests = sorted == 0 || by_place(&items[sorted - 1], vec_last(&rest)) <= 0;
        items[last] = is_rests ? rest.items[--rest.len] : items[--sorted];
    }
}

static void drop_overlaps(Pointers *pointers)
{
    size_t kept = 0;
    uint32_t end = 0;
    vec_each (pointer, pointers)
        if (pointer->at >= end) {
            end = pointer->at + pointer->bytes;
            pointers->items[kept++] = *pointer;
        }
    pointers->len = kept;
}

void pieces_find_pointers(MapBuilder *builder)
{
    const ElfFile *file = &builder->file;
    builder->taken = new_set(builder);
    if (!file->is_stripped)
        builder->read = new_set(builder);
    mark_references(builder);
    vec_each (relocation, &file->relocations)
        address_set_add(builder->taken, relocation->target);
    vec_each (section, &file->sections)
        if (file->is_at_fixed_address && section->kind > SECTION_STUBS &&
            section->kind != SECTION_TABLES)
            find_absolute_pointers(builder, section);
    vec_each (section, &file->sections)
        if (section->is_constant && section->kind > SECTION_STUBS &&
            section->kind != SECTION_TABLES)
            find_distance_tables(builder, section);
    vec_reserve(builder->arena, &builder->pointers, file->relocations.len);
    vec_each (relocation, &file->relocations)
        vec_push(builder->arena, &builder->pointers, *relocation);
    sort_by_place(builder->arena, &builder->pointers);
    drop_overlaps(&builder->pointers);
}
