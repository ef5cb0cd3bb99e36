#include "matcher/memprof/layout.h"

#include <zlib.h>

/* No deflate stream grows by more than this factor. */
enum { MOST_INFLATION = 1032 };
enum { LEAST_RECORD_BYTES = 25, LOCATION_BYTES = 12 };

static uint64_t number_string(Arena *arena, StrMap *numbers, Str text)
{
    const StrEntry *entry = strmap_insert(arena, numbers, text, NULL);
    return (uint64_t)(entry - numbers->items);
}

static void add_record(Buf *out, StrMap *numbers, const MemprofDataRecord *record)
{
    bool is_literal = record->symbol.len == 0;
    bytes_add_u64(out,
                  is_literal ? record->hash : number_string(out->arena, numbers, record->symbol));
    buf_add_byte(out, (char)is_literal);
    bytes_add_u64(out, record->count);
    bytes_add_u64(out, record->locations.len);
    vec_each (location, &record->locations) {
        bytes_add_u64(out, number_string(out->arena, numbers, location->file));
        bytes_add_u32(out, location->line);
    }
}

/* A compressed length of 0 marks the strings as stored plainly. */
static void add_strings(Buf *out, StrList strings)
{
    Buf blob = buf_new(out->arena);
    Str joined = str_join(out->arena, strings, STR("\1"));
    if (strings.len > 0) {
        bytes_add_uleb(&blob, joined.len);
        bytes_add_uleb(&blob, 0);
        buf_add(&blob, joined);
    }
    bytes_add_u64(out, blob.len);
    buf_add(out, buf_str(&blob));
    layout_align(out);
}

void data_section_write(const MemprofData *data, Buf *out)
{
    StrMap numbers = {0};
    Buf records = buf_new(out->arena);
    vec_each (record, &data->records)
        add_record(&records, &numbers, record);
    StrList strings = {0};
    vec_each (entry, &numbers)
        vec_push(out->arena, &strings, entry->key);
    strlist_append(out->arena, &strings, data->cold_symbols);

    bytes_add_u64(out, numbers.len);
    bytes_add_u64(out, data->cold_symbols.len);
    add_strings(out, strings);
    bytes_add_u64(out, data->cold_hashes.len);
    vec_each (hash, &data->cold_hashes)
        bytes_add_u64(out, *hash);
    bytes_add_u64(out, data->records.len);
    buf_add(out, buf_str(&records));
}

static bool unpack(Arena *arena, Str blob, Str *joined)
{
    ByteCursor cursor = bytes_cursor(blob);
    uint64_t size = bytes_take_uleb(&cursor), packed_size = bytes_take_uleb(&cursor);
    Str stored = *joined = bytes_take(&cursor, packed_size ? packed_size : size);
    if (cursor.fault || size / MOST_INFLATION > stored.len)
        return false;
    if (packed_size == 0)
        return true;
    uLongf written = size;
    Bytef *text = arena_alloc_raw(arena, size);
    *joined = (Str){(const char *)text, size};
    return uncompress(text, &written, (const Bytef *)stored.ptr, stored.len) == Z_OK &&
           written == size;
}

/* Gives the strings that records refer to by number; the cold symbols follow those. */
static bool read_strings(Arena *arena, ByteCursor *cursor, StrList *numbered, StrList *cold_symbols)
{
    uint64_t numbered_count = bytes_take_u64(cursor), cold_count = bytes_take_u64(cursor);
    Str blob = bytes_take(cursor, bytes_take_u64(cursor)), joined = {0};
    bytes_take(cursor, -blob.len % sizeof(uint64_t));
    if (cursor->fault || (blob.len > 0 && !unpack(arena, blob, &joined)))
        return false;
    size_t count = blob.len ? str_count_byte(joined, '\1') + 1 : 0;
    if (numbered_count > count || cold_count != count - numbered_count ||
        numbered_count > cold_count + cursor->rest.len)
        return false;
    for (size_t i = 0; i < count; i++) {
        Str text = str_take_until(&joined, '\1');
        if (i >= numbered_count && text.len == 0)
            return false;
        vec_push(arena, i < numbered_count ? numbered : cold_symbols, text);
    }
    return true;
}

static bool look_up(StrList strings, uint64_t number, Str *text)
{
    if (number < strings.len)
        *text = strings.items[number];
    return number < strings.len;
}

static bool read_record(Arena *arena, ByteCursor *cursor, StrList strings,
                        MemprofDataRecord *record)
{
    uint64_t id = bytes_take_u64(cursor);
    if (bytes_take_u8(cursor))
        record->hash = id;
    else if (!look_up(strings, id, &record->symbol) || record->symbol.len == 0)
        return false;
    record->count = bytes_take_u64(cursor);
    for (size_t n = bytes_bound_count(cursor, bytes_take_u64(cursor), LOCATION_BYTES); n > 0; n--) {
        MemprofDataLocation location;
        if (!look_up(strings, bytes_take_u64(cursor), &location.file))
            return false;
        location.line = bytes_take_u32(cursor);
        vec_push(arena, &record->locations, location);
    }
    return true;
}

bool data_section_read(Arena *arena, Str section, MemprofData *data)
{
    ByteCursor cursor = bytes_cursor(section);
    StrList strings = {0};
    if (!read_strings(arena, &cursor, &strings, &data->cold_symbols))
        return false;
    size_t hashes = bytes_bound_count(&cursor, bytes_take_u64(&cursor), sizeof(uint64_t));
    for (; hashes > 0; hashes--)
        vec_push(arena, &data->cold_hashes, bytes_take_u64(&cursor));
    size_t records = bytes_bound_count(&cursor, bytes_take_u64(&cursor), LEAST_RECORD_BYTES);
    for (; records > 0; records--) {
        vec_push(arena, &data->records, (MemprofDataRecord){0});
        if (!read_record(arena, &cursor, strings, vec_last(&data->records)))
            return false;
    }
    return !cursor.fault;
}
