#include "harness/check/lines.h"

#include "base/lanes.h"

enum { BLOCK_BYTES = 2048 };

static void index_through(LineIndex *index, size_t block)
{
    if (index->ends_before.len == 0)
        vec_push(index->arena, &index->ends_before, 0);
    while (index->ends_before.len <= block) {
        size_t end = index->ends_before.len * BLOCK_BYTES;
        size_t count = str_count_byte(str_slice(index->text, end - BLOCK_BYTES, end), '\n');
        vec_push(index->arena, &index->ends_before, *vec_last(&index->ends_before) + count);
    }
}

size_t lines_number(LineIndex *index, const char *at)
{
    size_t offset = (size_t)(at - index->text.ptr), block = offset / BLOCK_BYTES;
    index_through(index, block);
    return 1 + index->ends_before.items[block] +
           str_count_byte(str_slice(index->text, block * BLOCK_BYTES, offset), '\n');
}

Str lines_from(LineIndex *index, size_t number)
{
    size_t low = 0, high = index->text.len / BLOCK_BYTES;
    index_through(index, high);
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (index->ends_before.items[middle] + 1 < number)
            low = middle;
        else
            high = middle - 1;
    }
    Str rest = str_skip(index->text, low * BLOCK_BYTES);
    for (size_t line = index->ends_before.items[low] + 1; line < number && rest.len > 0; line++)
        str_take_until(&rest, '\n');
    return rest;
}

Str lines_around(Str text, const char *at)
{
    Str before = str_between(text.ptr, at);
    for (const char *end = "\n\r"; *end; end++) {
        size_t offset = str_find_last_byte(before, *end);
        before = offset == STR_NOT_FOUND ? before : str_skip(before, offset + 1);
    }
    return str_between(before.ptr, lanes_find_either(at, str_end(text), '\n', '\r'));
}
