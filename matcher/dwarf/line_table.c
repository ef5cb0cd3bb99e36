#include "matcher/dwarf/line_table.h"

#include "base/sorted.h"
#include "matcher/dwarf/attributes.h"

#include <dwarf.h>

enum { LAST_OPCODE = 255 };

/* Rows of rising addresses, without a gap. */
typedef struct {
    uint64_t end, start;
    size_t first_row, end_row;
} Sequence;

struct LineTable {
    VEC(LineRow) rows;
    VEC(Sequence) sequences; /* By end. */
    StrList files;           /* By number. */
};

/* Runs the program that a table is stored as. */
typedef struct {
    const DwarfUnit *unit;
    Arena *arena;
    LineTable *table;
    DwarfEncoding encoding;
    uint8_t address_step, line_range, first_special;
    int8_t line_base;
    Str operand_counts; /* Of the standard opcodes, from 1. */
    LineRow row;
    size_t first_row; /* Of the sequence under way. */
} LineReader;

/* Version 5 describes the columns of its lists of folders and files. `paths` may be NULL. */
static void take_described_list(const LineReader *reader, ByteCursor *header, StrList *paths)
{
    uint8_t column_count = bytes_take_u8(header);
    ByteCursor first_column = *header;
    for (size_t i = 0; i < (size_t)column_count * 2; i++)
        bytes_take_uleb(header);
    for (size_t left = bytes_bound_count(header, bytes_take_uleb(header), 1); left > 0; left--) {
        ByteCursor columns = first_column;
        for (size_t i = 0; i < column_count; i++) {
            uint64_t content = bytes_take_uleb(&columns);
            DwarfValue value =
                dwarf_take_value(header, reader->encoding, bytes_take_uleb(&columns));
            if (paths && content == DW_LNCT_path)
                vec_push(reader->arena, paths, dwarf_value_text(reader->unit, value));
        }
    }
}

/* Before version 5, files count from 1, and each has a folder, a time and a size. */
static void take_plain_lists(const LineReader *reader, ByteCursor *header, StrList *paths)
{
    while (bytes_take_c_string(header).len > 0)
        continue;
    vec_push(reader->arena, paths, (Str){0});
    for (Str path; (path = bytes_take_c_string(header)).len > 0;) {
        vec_push(reader->arena, paths, path);
        for (int i = 0; i < 3; i++)
            bytes_take_uleb(header);
    }
}

static bool take_header(LineReader *reader, ByteCursor *cursor)
{
    uint16_t version = reader->encoding.version =
        (uint16_t)bytes_take_fixed(cursor, sizeof(uint16_t));
    if (version >= 5)
        bytes_take(cursor, 2); /* The sizes of addresses and segments. */
    ByteCursor header =
        bytes_cursor(bytes_take(cursor, bytes_take_fixed(cursor, reader->encoding.offset_size)));
    reader->address_step = bytes_take_u8(&header);
    bytes_take(&header, version >= 4 ? 2 : 1); /* Operations in an instruction; is_stmt. */
    reader->line_base = (int8_t)bytes_take_u8(&header);
    reader->line_range = bytes_take_u8(&header);
    reader->first_special = bytes_take_u8(&header);
    reader->operand_counts = bytes_take(&header, (uint64_t)reader->first_special - 1);
    if (version >= 5) {
        take_described_list(reader, &header, NULL);
        take_described_list(reader, &header, &reader->table->files);
    } else {
        take_plain_lists(reader, &header, &reader->table->files);
    }
    if (reader->line_range == 0)
        dwarf_reject(&header);
    return dwarf_check(reader->unit, &header, ".debug_line");
}

static void start_sequence(LineReader *reader)
{
    reader->row = (LineRow){.line = 1, .file = 1};
    reader->first_row = reader->table->rows.len;
}

/* The linker leaves the sequences of the functions that it discards, at address 0. */
static void end_sequence(LineReader *reader)
{
    LineTable *table = reader->table;
    uint64_t start =
        table->rows.len > reader->first_row ? table->rows.items[reader->first_row].address : 0;
    if (start != 0 && start < reader->row.address)
        vec_push(reader->arena, &table->sequences,
                 (Sequence){reader->row.address, start, reader->first_row, table->rows.len});
    else
        table->rows.len = reader->first_row;
    start_sequence(reader);
}

static void add_row(LineReader *reader)
{
    vec_push(reader->arena, &reader->table->rows, reader->row);
    reader->row.discriminator = 0;
}

static void advance(LineReader *reader, uint64_t steps)
{
    reader->row.address += steps * reader->address_step;
}

static void run_special(LineReader *reader, uint8_t opcode)
{
    unsigned both = (unsigned)(opcode - reader->first_special);
    advance(reader, both / reader->line_range);
    reader->row.line += (uint32_t)reader->line_base + both % reader->line_range;
    add_row(reader);
}

static void run_extended(LineReader *reader, ByteCursor *program)
{
    ByteCursor operation = bytes_cursor(bytes_take(program, bytes_take_uleb(program)));
    uint8_t opcode = bytes_take_u8(&operation);
    if (opcode == DW_LNE_end_sequence)
        end_sequence(reader);
    else if (opcode == DW_LNE_set_address)
        reader->row.address = bytes_take_u64(&operation);
    else if (opcode == DW_LNE_set_discriminator)
        reader->row.discriminator = (uint32_t)bytes_take_uleb(&operation);
}

static void run_standard(LineReader *reader, ByteCursor *program, uint8_t opcode)
{
    switch (opcode) {
    case DW_LNS_copy:
        add_row(reader);
        break;
    case DW_LNS_advance_pc:
        advance(reader, bytes_take_uleb(program));
        break;
    case DW_LNS_advance_line:
        reader->row.line += (uint32_t)bytes_take_sleb(program);
        break;
    case DW_LNS_set_file:
        reader->row.file = (uint32_t)bytes_take_uleb(program);
        break;
    case DW_LNS_const_add_pc:
        advance(reader, (unsigned)(LAST_OPCODE - reader->first_special) / reader->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        reader->row.address += bytes_take_fixed(program, sizeof(uint16_t));
        break;
    default:
        for (uint8_t left = (uint8_t)reader->operand_counts.ptr[opcode - 1]; left > 0; left--)
            bytes_take_uleb(program);
    }
}

static void run_program(LineReader *reader, ByteCursor *program)
{
    for (start_sequence(reader); program->rest.len > 0;) {
        uint8_t opcode = bytes_take_u8(program);
        if (opcode >= reader->first_special)
            run_special(reader, opcode);
        else if (opcode == 0)
            run_extended(reader, program);
        else
            run_standard(reader, program, opcode);
    }
    dwarf_check(reader->unit, program, ".debug_line");
}

/* Folded functions share their addresses; the first keeps them. */
static int order_sequences(const void *a, const void *b)
{
    const Sequence *first = a, *second = b;
    return first->end != second->end ? ORDER_OF(first->end, second->end)
                                     : ORDER_OF(first->first_row, second->first_row);
}

static LineTable *read_table(const DwarfUnit *unit)
{
    Arena *arena = unit->file->arena;
    LineReader reader = {unit, arena, NEW(arena, LineTable), unit->encoding};
    if (!dwarf_has(&unit->root, ATTRIBUTE_LINE_TABLE))
        return reader.table;
    ByteCursor section = bytes_cursor(
        str_skip(unit->file->sections.line, dwarf_number(&unit->root, ATTRIBUTE_LINE_TABLE)));
    ByteCursor program = bytes_cursor(dwarf_take_contribution(&section, &reader.encoding));
    if (take_header(&reader, &program))
        run_program(&reader, &program);
    vec_sort(&reader.table->sequences, order_sequences);
    return reader.table;
}

static const Sequence *sequence_at(const LineTable *table, uint64_t address)
{
    size_t ended = vec_count_up_to(&table->sequences, address);
    const Sequence *sequence = ended < table->sequences.len ? &table->sequences.items[ended] : NULL;
    return sequence && sequence->start <= address ? sequence : NULL;
}

const LineRow *dwarf_line_at(const DwarfUnit *unit, uint64_t address)
{
    if (!unit->linked->lines)
        unit->linked->lines = read_table(unit->linked);
    const LineTable *table = unit->linked->lines;
    const Sequence *sequence = sequence_at(table, address);
    if (!sequence)
        return NULL;
    const LineRow *rows = table->rows.items + sequence->first_row;
    size_t later = sequence->end_row - sequence->first_row - 1;
    return rows + sorted_count_up_to(rows + 1, later, sizeof *rows, address);
}

Str dwarf_line_file(const DwarfUnit *unit, const LineRow *row)
{
    const StrList *files = &unit->linked->lines->files;
    return row->file < files->len ? files->items[row->file] : (Str){0};
}
