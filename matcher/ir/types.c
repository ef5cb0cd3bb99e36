#include "matcher/ir/types.h"

#include "base/buf.h"

static void set(IrTypeTable *table, IdMap *map, uint64_t key, uint64_t number)
{
    idmap_insert(table->arena, map, key, NULL)->number = number;
}

static uint64_t take_number(Str *fields)
{
    uint64_t number;
    return str_to_u64(str_take_until(fields, ':'), &number) ? number : 0;
}

/* Reads one item, such as "i64:64" or "p270:32:32". Those that no size depends on are skipped. */
static void read_layout_item(IrTypeTable *table, Str item)
{
    table->is_big_endian |= str_is(item, "E");
    Str fields = str_skip(item, 1);
    uint64_t key = take_number(&fields);
    if (str_starts_with(item, STR("p"))) {
        set(table, &table->pointer_bits, key, take_number(&fields));
        set(table, &table->pointer_alignments, key, take_number(&fields) / 8);
    } else if (str_starts_with(item, STR("i"))) {
        set(table, &table->integer_alignments, key, take_number(&fields) / 8);
    } else if (str_starts_with(item, STR("f"))) {
        set(table, &table->float_alignments, key, take_number(&fields) / 8);
    } else if (str_starts_with(item, STR("n"))) {
        for (; key != 0; key = take_number(&fields))
            set(table, &table->native_integers, key, 0);
    }
}

IrTypeTable ir_type_table_new(Arena *arena, Str layout)
{
    IrTypeTable table = {arena};
    for (Str rest = str_concat(arena, STR("p:64:64-i8:8-i16:16-i32:32-i64:32-"), layout); rest.len;)
        read_layout_item(&table, str_take_until(&rest, '-'));
    return table;
}

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static uint64_t natural_alignment(uint64_t bytes)
{
    uint64_t alignment = 1;
    while (alignment < MIN_OF(bytes, UINT32_MAX))
        alignment *= 2;
    return alignment;
}

/* That of the narrowest listed width that is wide enough, or else of the widest. */
static uint64_t integer_alignment(const IrTypeTable *table, uint32_t bits)
{
    const IdEntry *best = table->integer_alignments.items;
    vec_each (entry, &table->integer_alignments) {
        if (best->key < bits ? entry->key > best->key
                             : entry->key >= bits && entry->key < best->key)
            best = entry;
    }
    return best->number;
}

/* An address space that the layout does not list is like the first. */
static uint64_t of_address_space(const IdMap *map, uint32_t address_space)
{
    const IdEntry *entry = idmap_find(map, address_space);
    return (entry ? entry : map->items)->number;
}

static void lay_out_struct(IrTypeTable *table, IrType *type)
{
    type->member_offsets = NEW_ARRAY(table->arena, uint64_t, type->members.len);
    for (size_t i = 0; i < type->members.len; i++) {
        const IrType *member = type->members.items[i];
        uint64_t alignment = type->is_packed ? 1 : member->alignment;
        type->member_offsets[i] = round_up(type->size, alignment);
        type->size = type->member_offsets[i] + member->size;
        type->alignment = MAX_OF(type->alignment, alignment);
        type->is_sized &= member->is_sized;
    }
}

static void lay_out(IrTypeTable *table, IrType *type)
{
    const IdEntry *listed = idmap_find(&table->float_alignments, type->bits);
    type->is_sized = true;
    type->size = ((uint64_t)type->bits + 7) / 8;
    switch (type->kind) {
    case IR_TYPE_INTEGER:
        type->alignment = integer_alignment(table, type->bits);
        break;
    case IR_TYPE_FLOAT:
        type->alignment = listed ? listed->number : natural_alignment(type->size);
        break;
    case IR_TYPE_POINTER:
        type->alignment = of_address_space(&table->pointer_alignments, type->address_space);
        break;
    case IR_TYPE_ARRAY:
        type->is_sized = type->element->is_sized;
        type->size = type->count * type->element->size;
        type->alignment = type->element->alignment;
        break;
    case IR_TYPE_VECTOR:
        type->size = (type->count * type->element->bits + 7) / 8;
        type->alignment = natural_alignment(type->size);
        break;
    case IR_TYPE_STRUCT:
        lay_out_struct(table, type);
        break;
    default:
        type->is_sized = false;
    }
    type->alignment = MAX_OF(type->alignment, 1);
    type->size = round_up(type->size, type->alignment);
}

const IrType *ir_type(IrTypeTable *table, IrType description)
{
    Str members = {(const char *)description.members.items,
                   description.members.len * sizeof *description.members.items};
    const uint64_t fields[] = {
        description.kind,          description.bits,
        description.address_space, description.is_packed,
        description.is_variadic,   description.is_exotic,
        description.count,         (uintptr_t)description.element,
    };
    Str key = {(const char *)fields, sizeof fields};
    if (members.len > 0)
        key = str_concat(table->arena, key, members);
    IrType *type = strmap_get(&table->types, key);
    if (type)
        return type;
    type = NEW(table->arena, IrType);
    *type = description;
    lay_out(table, type);
    strmap_insert(table->arena, &table->types, str_copy(table->arena, key), NULL)->value = type;
    return type;
}

const IrType *ir_integer_type(IrTypeTable *table, uint32_t bits)
{
    return ir_type(table, (IrType){IR_TYPE_INTEGER, bits});
}

const IrType *ir_pointer_type(IrTypeTable *table, uint32_t address_space)
{
    uint32_t bits = (uint32_t)of_address_space(&table->pointer_bits, address_space);
    return ir_type(table, (IrType){IR_TYPE_POINTER, bits, address_space});
}

const IrType *ir_type_member(const IrType *type, uint64_t index)
{
    if (type->kind == IR_TYPE_STRUCT)
        return index < type->members.len ? type->members.items[index] : NULL;
    return type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_VECTOR ? type->element : NULL;
}
