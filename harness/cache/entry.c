/* An entry is the version line, the digest of the rest, and each pass after its length. */
#include "harness/cache/entry.h"

#include "base/path.h"

#define VERSION_LINE "relit cache, version 1\n"

static void add_text(Buf *out, Str text)
{
    buf_add(out, text);
    buf_add_byte(out, '\0');
}

static Str encode_pass(Arena *arena, const Pass *pass)
{
    Buf out = buf_new(arena);
    bytes_add_uleb(&out, pass->microseconds);
    bytes_add_uleb(&out, pass->was_warm);
    bytes_add_uleb(&out, pass->key.len);
    vec_each (part, &pass->key) {
        add_text(&out, part->name);
        digest_add(&out, part->digest);
    }
    bytes_add_uleb(&out, pass->facts.len);
    vec_each (fact, &pass->facts) {
        add_text(&out, fact->path);
        bytes_add_uleb(&out, fact->kind);
        digest_add(&out, fact->digest);
    }
    return buf_str(&out);
}

static size_t take_count(ByteCursor *in)
{
    return bytes_bound_count(in, bytes_take_uleb(in), sizeof(Digest));
}

bool entry_decode_pass(Arena *arena, Str encoded, Pass *pass)
{
    ByteCursor in = bytes_cursor(encoded);
    *pass = (Pass){.microseconds = bytes_take_uleb(&in)};
    pass->was_warm = bytes_take_uleb(&in);
    for (size_t left = take_count(&in); left > 0; left--) {
        Str name = bytes_take_c_string(&in);
        vec_push(arena, &pass->key, (KeyPart){name, digest_take(&in)});
    }
    size_t count = take_count(&in);
    vec_reserve(arena, &pass->facts, count);
    while (pass->facts.len < count) {
        Str path = bytes_take_c_string(&in);
        uint64_t kind = bytes_take_uleb(&in);
        if (!path_is_absolute(path) || kind >= FACT_KINDS)
            return false;
        vec_push(arena, &pass->facts, (Fact){path, (FactKind)kind, digest_take(&in)});
    }
    return !in.fault && in.rest.len == 0;
}

bool entry_split(Arena *arena, Str bytes, StrList *passes)
{
    *passes = (StrList){0};
    if (!str_consume(&bytes, STR(VERSION_LINE)))
        return false;
    ByteCursor in = bytes_cursor(bytes);
    Digest checksum = digest_take(&in);
    if (!digest_eq(checksum, digest_of(in.rest)))
        return false;
    while (in.rest.len > 0 && passes->len < ENTRY_MAX_PASSES)
        vec_push(arena, passes, bytes_take(&in, bytes_take_uleb(&in)));
    if (in.fault)
        passes->len = 0;
    return passes->len > 0;
}

static void add_pass(Buf *out, Str encoded)
{
    bytes_add_uleb(out, encoded.len);
    buf_add(out, encoded);
}

Str entry_encode(Arena *arena, const Pass *newest, StrList older)
{
    Buf passes = buf_new(arena), out = buf_new(arena);
    add_pass(&passes, encode_pass(arena, newest));
    for (size_t i = 0; i < older.len && i + 1 < ENTRY_MAX_PASSES; i++)
        add_pass(&passes, older.items[i]);
    buf_add(&out, STR(VERSION_LINE));
    digest_add(&out, digest_of(buf_str(&passes)));
    buf_add(&out, buf_str(&passes));
    return buf_str(&out);
}
