/* A record is the version line, the size of the rest once inflated, and that as zlib has it. The
 * paths that most tests share, and the gaps between ids, shrink to a fraction. */
#include "harness/affected/record.h"

#include "harness/cache/store.h"

#include <zlib.h>

#define VERSION_LINE "relit affected, version 1\n"

enum { COMPRESSION_LEVEL = 4 };

static void add_sized(Buf *out, Str text)
{
    bytes_add_uleb(out, text.len);
    buf_add(out, text);
}

static Str take_sized(ByteCursor *in)
{
    return bytes_take(in, bytes_take_uleb(in));
}

static void add_code_use(Buf *out, const CodeUse *use)
{
    buf_add(out, use->path);
    buf_add_byte(out, '\0');
    digest_add(out, use->contents);
    bytes_add_u64(out, use->version);
    bytes_add_uleb(out, use->is_late);
    bytes_add_uleb(out, use->executed.len);
    uint32_t before = 0;
    vec_each (id, &use->executed) {
        bytes_add_uleb(out, *id - before);
        before = *id;
    }
}

static CodeUse take_code_use(Arena *arena, ByteCursor *in)
{
    CodeUse use = {bytes_take_c_string(in)};
    use.contents = digest_take(in);
    use.version = bytes_take_u64(in);
    use.is_late = bytes_take_uleb(in);
    size_t count = bytes_bound_count(in, bytes_take_uleb(in), 1);
    vec_reserve(arena, &use.executed, count);
    for (uint32_t id = 0; use.executed.len < count;)
        use.executed.items[use.executed.len++] = id += (uint32_t)bytes_take_uleb(in);
    return use;
}

Str record_encode(Arena *arena, const TestRecord *record)
{
    Buf body = buf_new(arena), out = buf_new(arena);
    add_sized(&body, record->obstacle);
    if (record->obstacle.len == 0) {
        bytes_add_uleb(&body, record->was_strict);
        add_sized(&body, entry_encode(arena, &record->pass, (StrList){0}));
        vec_each (use, &record->code)
            add_code_use(&body, use);
    }
    buf_add(&out, STR(VERSION_LINE));
    bytes_add_uleb(&out, body.len);
    uLongf size = compressBound(body.len);
    if (compress2((Bytef *)buf_reserve(&out, size), &size, (const Bytef *)body.data, body.len,
                  COMPRESSION_LEVEL) != Z_OK)
        out_of_memory();
    out.len += size;
    return buf_str(&out);
}

static bool inflate_body(Arena *arena, Str bytes, Str *body)
{
    if (!str_consume(&bytes, STR(VERSION_LINE)))
        return false;
    ByteCursor in = bytes_cursor(bytes);
    uLongf expected = bytes_take_uleb(&in), size = expected;
    if (size == 0 || size > STORE_MAX_ENTRY_BYTES)
        return false;
    *body = (Str){arena_alloc_raw(arena, size), size};
    return uncompress((Bytef *)body->ptr, &size, (const Bytef *)in.rest.ptr, in.rest.len) == Z_OK &&
           size == expected;
}

bool record_decode(Arena *arena, Str bytes, TestRecord *record)
{
    Str body;
    StrList passes;
    if (!inflate_body(arena, bytes, &body))
        return false;
    ByteCursor in = bytes_cursor(body);
    *record = (TestRecord){take_sized(&in)};
    if (record->obstacle.len > 0)
        return true;
    record->was_strict = bytes_take_uleb(&in);
    if (!entry_split(arena, take_sized(&in), &passes) ||
        !entry_decode_pass(arena, passes.items[0], &record->pass))
        return false;
    while (in.rest.len > 0)
        vec_push(arena, &record->code, take_code_use(arena, &in));
    return !in.fault;
}
