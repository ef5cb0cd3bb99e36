#include "matcher/memprof/indexed.h"
#include "matcher/memprof/layout.h"

#include <inttypes.h>

/* Stacks share their outer frames in the file, so a small file could stand for a vast profile. */
enum { FRAMES_ALWAYS_ALLOWED = 1 << 20, FRAMES_ALLOWED_PER_BYTE = 32 };

/* A chained hash table whose keys are their own hashes. */
typedef struct {
    Str buckets; /* Their offsets. */
    uint64_t entries;
    bool stores_key_length;
} Table;

typedef struct {
    ByteCursor cursor;
    size_t items_left;
} Bucket;

struct MemprofIndex {
    Arena *arena;
    Source source;
    Diag *diag;
    uint32_t version;
    uint8_t tags[MEMPROF_TAG_END];
    size_t tag_count;
    MemprofSummary summary;
    uint64_t data_offset;
    Table records;
    Table frame_table, stack_table; /* Version 2 */
    Str frame_array, stack_array;   /* Later versions */
    IdMap stacks;                   /* Each MemprofStack that has been decoded. */
    size_t frames_allowed;
};

static bool fail(const MemprofIndex *index, const char *reason)
{
    return diag_fail(index->diag, "%.*s: %s", STR_ARG(index->source.name), reason);
}

/* `at` is where in the file the fault shows. */
static bool damaged(const MemprofIndex *index, Str at, const char *what)
{
    return diag_fail(index->diag, "%.*s: malformed instrumentation profile data: %s, at byte %td",
                     STR_ARG(index->source.name), what, at.ptr - index->source.text.ptr);
}

static bool is_whole(const MemprofIndex *index, const ByteCursor *cursor, const char *part)
{
    return !cursor->fault ||
           damaged(index, cursor->rest, str_format(index->arena, "%s is cut short", part).ptr);
}

static ByteCursor cursor_at(const MemprofIndex *index, uint64_t offset)
{
    return bytes_cursor(str_skip(index->source.text, offset));
}

static uint64_t u64_at(const MemprofIndex *index, uint64_t offset)
{
    ByteCursor cursor = cursor_at(index, offset);
    return bytes_take_u64(&cursor);
}

static size_t bucket_count(const Table *table)
{
    return table->buckets.len / sizeof(uint64_t);
}

static bool open_table(const MemprofIndex *index, uint64_t offset, Table *table)
{
    ByteCursor cursor = cursor_at(index, offset);
    Str start = cursor.rest;
    uint64_t count = bytes_take_u64(&cursor);
    table->entries = bytes_take_u64(&cursor);
    table->buckets =
        bytes_take(&cursor, bytes_bound_count(&cursor, count, sizeof count) * sizeof count);
    return is_whole(index, &cursor, "a hash table") &&
           (__builtin_popcountll(count) == 1 ||
            damaged(index, start, "the number of buckets is no power of two"));
}

static Bucket open_bucket(const MemprofIndex *index, const Table *table, size_t number)
{
    ByteCursor slot = bytes_cursor(str_skip(table->buckets, number * sizeof(uint64_t)));
    uint64_t offset = bytes_take_u64(&slot);
    Bucket bucket = {cursor_at(index, offset)};
    if (offset != 0)
        bucket.items_left = bytes_take_fixed(&bucket.cursor, sizeof(uint16_t));
    return bucket;
}

/* Returns false at the bucket's end, or with a fault in its cursor. */
static bool next_item(const Table *table, Bucket *bucket, uint64_t *key, Str *body)
{
    if (bucket->items_left == 0)
        return false;
    bucket->items_left--;
    bytes_take(&bucket->cursor, sizeof *key * (table->stores_key_length ? 2 : 1));
    uint64_t length = bytes_take_u64(&bucket->cursor);
    *key = bytes_take_u64(&bucket->cursor);
    *body = bytes_take(&bucket->cursor, length);
    return !bucket->cursor.fault;
}

/* Leaves `body->ptr` NULL if the key is absent. */
static bool find_item(const MemprofIndex *index, const Table *table, uint64_t wanted, Str *body)
{
    Bucket bucket = open_bucket(index, table, wanted & (bucket_count(table) - 1));
    for (uint64_t key; next_item(table, &bucket, &key, body);) {
        if (key == wanted)
            return true;
    }
    *body = (Str){0};
    return is_whole(index, &bucket.cursor, "a bucket");
}

static bool decode_frame(Str bytes, MemprofFrame *frame)
{
    ByteCursor cursor = bytes_cursor(bytes);
    frame->function = bytes_take_u64(&cursor);
    frame->line_offset = bytes_take_u32(&cursor);
    frame->column = bytes_take_u32(&cursor);
    frame->is_inline = bytes_take_u8(&cursor) != 0;
    return !cursor.fault;
}

static MemprofFrame *new_frames(MemprofIndex *index, Str at, size_t count, MemprofStack *stack)
{
    if (count > MEMPROF_MAX_FRAMES) {
        damaged(
            index, at,
            str_format(index->arena, "a stack has more than %d frames", MEMPROF_MAX_FRAMES).ptr);
        return NULL;
    }
    if (count > index->frames_allowed) {
        damaged(index, at, "the stacks hold too many frames for a file of this size");
        return NULL;
    }
    index->frames_allowed -= count;
    MemprofFrame *frames = NEW_ARRAY(index->arena, MemprofFrame, count);
    *stack = (MemprofStack){frames, count};
    return frames;
}

static bool decode_hashed_stack(MemprofIndex *index, Str mention, uint64_t id, MemprofStack *stack)
{
    Str ids, frame;
    if (!find_item(index, &index->stack_table, id, &ids))
        return false;
    if (!ids.ptr)
        return damaged(index, mention, "a stack is missing");
    MemprofFrame *frames = new_frames(index, ids, ids.len / sizeof id, stack);
    ByteCursor cursor = bytes_cursor(ids);
    for (size_t i = 0; frames && i < stack->len; i++) {
        if (!find_item(index, &index->frame_table, bytes_take_u64(&cursor), &frame))
            return false;
        if (!decode_frame(frame, &frames[i]))
            return damaged(index, ids, "a frame is missing");
    }
    return frames != NULL;
}

/* A negative word says how many words further on the stack continues. */
static bool decode_array_stack(MemprofIndex *index, uint64_t position, MemprofStack *stack)
{
    Str start = str_skip(index->stack_array, position * sizeof(uint32_t));
    ByteCursor cursor = bytes_cursor(start);
    MemprofFrame *frames = new_frames(index, start, bytes_take_u32(&cursor), stack);
    for (size_t i = 0; frames && i < stack->len; i++) {
        uint32_t word = bytes_take_u32(&cursor);
        if (word > INT32_MAX) {
            bytes_take(&cursor, (uint64_t)~word * sizeof word);
            word = bytes_take_u32(&cursor);
        }
        if (!decode_frame(str_skip(index->frame_array, (size_t)word * FRAME_BYTES), &frames[i]))
            return damaged(index, cursor.rest, "a frame is missing");
    }
    return frames && is_whole(index, &cursor, "a stack");
}

static size_t stack_id_bytes(const MemprofIndex *index)
{
    return index->version == 2 ? sizeof(uint64_t) : sizeof(uint32_t);
}

static bool read_stack(MemprofIndex *index, ByteCursor *cursor, MemprofStack *stack)
{
    Str mention = cursor->rest;
    uint64_t id = bytes_take_fixed(cursor, stack_id_bytes(index));
    if (!is_whole(index, cursor, "a record"))
        return false;
    MemprofStack *known = idmap_get(&index->stacks, id);
    if (!known) {
        known = NEW(index->arena, MemprofStack);
        if (!(index->version == 2 ? decode_hashed_stack(index, mention, id, known)
                                  : decode_array_stack(index, id, known)))
            return false;
        idmap_insert(index->arena, &index->stacks, id, NULL)->value = known;
    }
    *stack = *known;
    return true;
}

static bool read_context(Arena *arena, MemprofIndex *index, ByteCursor *cursor,
                         MemprofRecord *record)
{
    Str start = cursor->rest;
    MemprofStack stack = {0};
    if (!read_stack(index, cursor, &stack))
        return false;
    uint64_t *values = NEW_ARRAY(arena, uint64_t, MEMPROF_TAG_END);
    for (const uint8_t *tag = index->tags; tag < index->tags + index->tag_count; tag++)
        values[*tag] = bytes_take_fixed(cursor, memprof_fields[*tag].bytes);
    vec_push(arena, &record->contexts, (MemprofContext){stack, values});
    return stack.len > 0 || damaged(index, start, "an allocation context has no frames");
}

static size_t take_count(ByteCursor *cursor, size_t item_bytes)
{
    return bytes_bound_count(cursor, bytes_take_u64(cursor), item_bytes);
}

static bool read_call_site(Arena *arena, MemprofIndex *index, ByteCursor *cursor,
                           MemprofRecord *record)
{
    MemprofCallSite site = {0};
    if (!read_stack(index, cursor, &site.stack))
        return false;
    for (size_t n = index->version >= 4 ? take_count(cursor, sizeof(uint64_t)) : 0; n > 0; n--)
        vec_push(arena, &site.callees, bytes_take_u64(cursor));
    vec_push(arena, &record->call_sites, site);
    return true;
}

/* NULL after an error. */
static MemprofRecord *read_record(Arena *arena, MemprofIndex *index, uint64_t guid, Str body)
{
    MemprofRecord *record = NEW(arena, MemprofRecord);
    ByteCursor cursor = bytes_cursor(body);
    record->guid = guid;
    for (size_t n = take_count(&cursor, stack_id_bytes(index)); n > 0; n--) {
        if (!read_context(arena, index, &cursor, record))
            return NULL;
    }
    for (size_t n = take_count(&cursor, stack_id_bytes(index)); n > 0; n--) {
        if (!read_call_site(arena, index, &cursor, record))
            return NULL;
    }
    return is_whole(index, &cursor, "a record") ? record : NULL;
}

bool memprof_index_find(Arena *arena, MemprofIndex *index, uint64_t guid,
                        const MemprofRecord **record)
{
    Str body;
    *record = NULL;
    if (!find_item(index, &index->records, guid, &body))
        return false;
    if (body.ptr)
        *record = read_record(arena, index, guid, body);
    return !body.ptr || *record;
}

/* Adds the GUIDs of one bucket to the set. */
static bool list_bucket(Arena *arena, MemprofIndex *index, size_t number, IdMap *guids,
                        size_t *bytes_listed)
{
    Bucket bucket = open_bucket(index, &index->records, number);
    Str body;
    for (uint64_t guid; next_item(&index->records, &bucket, &guid, &body);) {
        bool is_new;
        idmap_insert(arena, guids, guid, &is_new);
        *bytes_listed += body.len;
        if (!is_new || (guid & (bucket_count(&index->records) - 1)) != number ||
            *bytes_listed > index->source.text.len)
            return damaged(index, body, "a record is out of place");
    }
    return is_whole(index, &bucket.cursor, "a bucket");
}

bool memprof_index_guids(Arena *arena, MemprofIndex *index, MemprofIds *guids)
{
    IdMap listed = {0};
    size_t bytes_listed = 0;
    *guids = (MemprofIds){0};
    for (size_t number = 0; number < bucket_count(&index->records); number++) {
        if (!list_bucket(arena, index, number, &listed, &bytes_listed))
            return false;
    }
    vec_each (entry, &listed)
        vec_push(arena, guids, entry->key);
    return guids->len == index->records.entries ||
           damaged(index, index->records.buckets, "the number of records is wrong");
}

bool memprof_index_read_all(MemprofIndex *index, MemprofProfile *profile)
{
    *profile = (MemprofProfile){.version = index->version};
    for (size_t i = 0; i < index->tag_count; i++)
        profile->schema |= 1U << index->tags[i];
    MemprofIds guids;
    if (!memprof_index_guids(index->arena, index, &guids))
        return false;
    vec_each (guid, &guids) {
        const MemprofRecord *record;
        if (!memprof_index_find(index->arena, index, *guid, &record))
            return false;
        idmap_insert(index->arena, &profile->records, *guid, NULL)->value = (void *)record;
    }
    Str data = cursor_at(index, index->data_offset).rest;
    return index->data_offset == 0 || data_section_read(index->arena, data, &profile->data) ||
           damaged(index, data, "the data access profiles cannot be read");
}

static bool read_schema(MemprofIndex *index, ByteCursor *cursor)
{
    Str start = cursor->rest;
    uint64_t count = bytes_take_u64(cursor);
    for (; index->tag_count < count; index->tag_count++) {
        uint64_t tag = bytes_take_u64(cursor);
        if (cursor->fault)
            break;
        if (count >= MEMPROF_TAG_END || tag == 0 || tag >= MEMPROF_TAG_END)
            return damaged(index, start, "memprof schema invalid");
        index->tags[index->tag_count] = (uint8_t)tag;
    }
    return is_whole(index, cursor, "the MemProf header");
}

static void read_summary(ByteCursor *cursor, MemprofSummary *summary)
{
    ByteCursor fields = bytes_cursor(bytes_take(cursor, bytes_take_u32(cursor) * sizeof(uint64_t)));
    summary->contexts = bytes_take_u64(&fields);
    summary->counts[MEMPROF_COLD] = bytes_take_u64(&fields);
    summary->counts[MEMPROF_HOT] = bytes_take_u64(&fields);
    summary->largest[MEMPROF_COLD] = bytes_take_u64(&fields);
    summary->largest[MEMPROF_NOT_COLD] = bytes_take_u64(&fields);
    summary->largest[MEMPROF_HOT] = bytes_take_u64(&fields);
}

/* Each table's offset but the first follows that of its items, which the buckets lead to anyway. */
static bool open_hashed_section(MemprofIndex *index, ByteCursor *cursor)
{
    uint64_t offsets[5];
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        offsets[i] = bytes_take_u64(cursor);
    index->frame_table.stores_key_length = true;
    return read_schema(index, cursor) && open_table(index, offsets[0], &index->records) &&
           open_table(index, offsets[2], &index->frame_table) &&
           open_table(index, offsets[4], &index->stack_table);
}

static bool open_array_section(MemprofIndex *index, ByteCursor *cursor)
{
    uint64_t stacks = bytes_take_u64(cursor), records = bytes_take_u64(cursor);
    uint64_t table = bytes_take_u64(cursor);
    if (index->version >= 4) {
        index->data_offset = bytes_take_u64(cursor);
        read_summary(cursor, &index->summary);
    }
    if (!read_schema(index, cursor))
        return false;
    Str file = index->source.text;
    index->frame_array = str_slice(file, (size_t)(cursor->rest.ptr - file.ptr), stacks);
    index->stack_array = str_slice(file, stacks, records);
    return open_table(index, table, &index->records);
}

static bool open_section(MemprofIndex *index)
{
    ByteCursor cursor = cursor_at(index, u64_at(index, MEMPROF_OFFSET_AT));
    uint64_t version = bytes_take_u64(&cursor);
    if (!is_whole(index, &cursor, "the file"))
        return false;
    if (version < MEMPROF_OLDEST_VERSION || version > MEMPROF_NEWEST_VERSION)
        return diag_fail(
            index->diag,
            "%.*s: unsupported instrumentation profile format version: MemProf version "
            "%" PRIu64 " not supported; requires version between %d and %d, inclusive",
            STR_ARG(index->source.name), version, MEMPROF_OLDEST_VERSION, MEMPROF_NEWEST_VERSION);
    index->version = (uint32_t)version;
    return version == 2 ? open_hashed_section(index, &cursor) : open_array_section(index, &cursor);
}

static bool check_header(const MemprofIndex *index)
{
    if (!memprof_indexed_detect(index->source.text))
        return fail(index, "invalid instrumentation profile data (bad magic)");
    if (index->source.text.len < MEMPROF_OFFSET_AT + sizeof(uint64_t))
        return fail(index, "truncated profile data");
    uint64_t version = u64_at(index, sizeof(uint64_t));
    if ((uint32_t)version > INDEXED_VERSION)
        return fail(index, "unsupported instrumentation profile format version");
    return ((uint32_t)version >= FIRST_VERSION_WITH_MEMPROF && (version & INDEXED_HAS_MEMPROF)) ||
           fail(index, "Not a memory profile");
}

bool memprof_indexed_detect(Str contents)
{
    ByteCursor cursor = bytes_cursor(contents);
    return bytes_take_u64(&cursor) == INDEXED_MAGIC;
}

MemprofIndex *memprof_index_open(Arena *arena, const Source *source, Diag *diag)
{
    MemprofIndex *index = NEW(arena, MemprofIndex);
    *index = (MemprofIndex){
        .arena = arena,
        .source = *source,
        .diag = diag,
        .records.stores_key_length = true,
        .frames_allowed = FRAMES_ALWAYS_ALLOWED + FRAMES_ALLOWED_PER_BYTE * source->text.len,
    };
    return check_header(index) && open_section(index) ? index : NULL;
}

const MemprofSummary *memprof_index_summary(const MemprofIndex *index)
{
    return index->version >= 4 ? &index->summary : NULL;
}

bool memprof_index_has_counters(const MemprofIndex *index)
{
    return u64_at(index, u64_at(index, COUNTERS_OFFSET_AT) + sizeof(uint64_t)) != 0;
}
