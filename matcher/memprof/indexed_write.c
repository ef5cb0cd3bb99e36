#include "matcher/memprof/indexed.h"
#include "matcher/memprof/layout.h"

/* An entry of a hash table whose keys are their own hashes. */
typedef struct Item Item;
struct Item {
    uint64_t key;
    Str body;
    Item *next;
};
typedef VEC(Item) Items;

typedef struct {
    Item **heads;
    size_t count;
} Buckets;

typedef struct {
    Arena *arena;
    const MemprofProfile *profile;
    Buf *out;
    Diag *diag;
    StrMap frames; /* Encoded. A frame's number is its place here. */
    StrMap stacks; /* The `number` that stands for each list of frame numbers. */
    /* The stack array is built backwards, so that a stack can jump to outer frames that are
     * already there. A word's `height` is its distance from the array's end, and at least 1. */
    VEC(uint32_t) words;
    IdMap heights; /* Of a frame's word, by its number and the height of its caller's word. */
} Writer;

static void link_item(Buckets buckets, Item *item)
{
    Item **head = &buckets.heads[item->key & (buckets.count - 1)];
    item->next = *head;
    *head = item;
}

static Buckets rehash(Arena *arena, Buckets old, size_t count)
{
    Buckets buckets = {NEW_ARRAY(arena, Item *, count), count};
    for (size_t i = 0; i < old.count; i++) {
        for (Item *item = old.heads[i], *next; item; item = next) {
            next = item->next;
            link_item(buckets, item);
        }
    }
    return buckets;
}

/* The table grows by LLVM's steps, since they decide the order in which `show` lists records. */
static Buckets fill_buckets(Arena *arena, Items items)
{
    Buckets buckets = rehash(arena, (Buckets){0}, 64);
    for (size_t i = 0; i < items.len; i++) {
        if (4 * (i + 1) >= 3 * buckets.count)
            buckets = rehash(arena, buckets, 2 * buckets.count);
        link_item(buckets, &items.items[i]);
    }
    size_t count = 1;
    while (items.len > 2 && count <= items.len * 4 / 3)
        count *= 2;
    return count == buckets.count ? buckets : rehash(arena, buckets, count);
}

static bool add_bucket(Writer *w, const Item *head, bool stores_key_length)
{
    size_t count = 0;
    for (const Item *item = head; item; item = item->next)
        count++;
    if (count > UINT16_MAX)
        return diag_fail(w->diag, "more than %d GUIDs share their low bits; no index can hold them",
                         UINT16_MAX);
    bytes_add_fixed(w->out, count, sizeof(uint16_t));
    for (const Item *item = head; item; item = item->next) {
        bytes_add_u64(w->out, item->key);
        if (stores_key_length)
            bytes_add_u64(w->out, sizeof item->key);
        bytes_add_u64(w->out, item->body.len);
        bytes_add_u64(w->out, item->key);
        buf_add(w->out, item->body);
    }
    return true;
}

/* Adds the items and then their table, whose offset is stored at `offset_at`. */
static bool add_table(Writer *w, Items items, bool stores_key_length, size_t offset_at)
{
    Buckets buckets = fill_buckets(w->arena, items);
    Buf table = buf_new(w->arena);
    bytes_add_u64(&table, buckets.count);
    bytes_add_u64(&table, items.len);
    for (size_t i = 0; i < buckets.count; i++) {
        bytes_add_u64(&table, buckets.heads[i] ? w->out->len : 0);
        if (buckets.heads[i] && !add_bucket(w, buckets.heads[i], stores_key_length))
            return false;
    }
    layout_align(w->out);
    bytes_patch_u64(w->out, offset_at, w->out->len);
    buf_add(w->out, buf_str(&table));
    return true;
}

/* Keeps a copy of a new key. */
static StrEntry *intern(Arena *arena, StrMap *map, Buf *key, bool *is_new)
{
    StrEntry *entry = strmap_find(map, buf_str(key));
    *is_new = !entry;
    return entry ? entry : strmap_insert(arena, map, str_copy(arena, buf_str(key)), NULL);
}

static uint64_t number_frame(Writer *w, const MemprofFrame *frame, Buf *encoded)
{
    encoded->len = 0;
    bytes_add_u64(encoded, frame->function);
    bytes_add_u32(encoded, frame->line_offset);
    bytes_add_u32(encoded, frame->column);
    buf_add_byte(encoded, (char)frame->is_inline);
    const StrEntry *entry = intern(w->arena, &w->frames, encoded, &(bool){0});
    return (uint64_t)(entry - w->frames.items);
}

/* Adds a jump to the word at `height`, unless there is no such word or it comes next anyway. */
static void add_jump(Writer *w, uint64_t height)
{
    if (height != 0 && height != w->words.len)
        vec_push(w->arena, &w->words, (uint32_t)(height - w->words.len - 1));
}

/* Returns the height of the stack's length word. */
static uint64_t add_to_stack_array(Writer *w, Str numbers)
{
    uint64_t caller = 0;
    size_t length = numbers.len / sizeof(uint64_t);
    for (size_t left = length; left > 0; left--) {
        ByteCursor cursor = bytes_cursor(str_skip(numbers, (left - 1) * sizeof(uint64_t)));
        uint64_t frame = bytes_take_u64(&cursor);
        IdEntry *entry = idmap_insert(w->arena, &w->heights, caller << 32 | frame, NULL);
        if (entry->number == 0) {
            add_jump(w, caller);
            vec_push(w->arena, &w->words, (uint32_t)frame);
            entry->number = w->words.len;
        }
        caller = entry->number;
    }
    add_jump(w, caller);
    vec_push(w->arena, &w->words, (uint32_t)length);
    return w->words.len;
}

/* Buffers that are reused for each stack, and the numbers given so far. */
typedef struct {
    Buf frame, numbers;
    MemprofIds found; /* The `number` of each stack, in the order in which records mention them. */
} Numbering;

static void number_stack(Writer *w, MemprofStack stack, Numbering *numbering)
{
    numbering->numbers.len = 0;
    vec_each (frame, &stack)
        bytes_add_u64(&numbering->numbers, number_frame(w, frame, &numbering->frame));
    bool is_new;
    StrEntry *entry = intern(w->arena, &w->stacks, &numbering->numbers, &is_new);
    if (is_new)
        entry->number =
            w->profile->version == 2 ? w->stacks.len : add_to_stack_array(w, entry->key);
    vec_push(w->arena, &numbering->found, entry->number);
}

static MemprofIds number_stacks(Writer *w)
{
    Numbering numbering = {buf_new(w->arena), buf_new(w->arena)};
    vec_reserve(w->arena, &numbering.found, 1);
    vec_each (entry, &w->profile->records) {
        const MemprofRecord *record = entry->value;
        vec_each (context, &record->contexts)
            number_stack(w, context->stack, &numbering);
        vec_each (site, &record->call_sites)
            number_stack(w, site->stack, &numbering);
    }
    return numbering.found;
}

static void add_stack_id(const Writer *w, Buf *body, const uint64_t **next_number)
{
    uint64_t number = *(*next_number)++;
    if (w->profile->version == 2)
        bytes_add_u64(body, number);
    else
        bytes_add_u32(body, (uint32_t)(w->words.len - number));
}

static Str encode_record(const Writer *w, const MemprofRecord *record, const uint64_t **next_number)
{
    Buf body = buf_new(w->arena);
    bytes_add_u64(&body, record->contexts.len);
    vec_each (context, &record->contexts) {
        add_stack_id(w, &body, next_number);
        for (size_t tag = 1; tag < MEMPROF_TAG_END; tag++) {
            if (memprof_schema_has(w->profile->schema, tag))
                bytes_add_fixed(&body, context->values[tag], memprof_fields[tag].bytes);
        }
    }
    bytes_add_u64(&body, record->call_sites.len);
    vec_each (site, &record->call_sites) {
        add_stack_id(w, &body, next_number);
        if (w->profile->version < 4)
            continue;
        bytes_add_u64(&body, site->callees.len);
        vec_each (callee, &site->callees)
            bytes_add_u64(&body, *callee);
    }
    return buf_str(&body);
}

static Items encode_records(Writer *w)
{
    Items items = {0};
    const uint64_t *next_number = number_stacks(w).items;
    vec_each (entry, &w->profile->records)
        vec_push(w->arena, &items,
                 (Item){entry->key, encode_record(w, entry->value, &next_number)});
    return items;
}

static void add_schema(const Writer *w)
{
    bytes_add_u64(w->out, (uint64_t)__builtin_popcount(w->profile->schema));
    for (size_t tag = 1; tag < MEMPROF_TAG_END; tag++) {
        if (memprof_schema_has(w->profile->schema, tag))
            bytes_add_u64(w->out, tag);
    }
}

static void add_summary(const Writer *w)
{
    MemprofSummary summary = memprof_summarize(w->profile);
    bytes_add_u32(w->out, SUMMARY_FIELDS);
    bytes_add_u64(w->out, summary.contexts);
    bytes_add_u64(w->out, summary.counts[MEMPROF_COLD]);
    bytes_add_u64(w->out, summary.counts[MEMPROF_HOT]);
    bytes_add_u64(w->out, summary.largest[MEMPROF_COLD]);
    bytes_add_u64(w->out, summary.largest[MEMPROF_NOT_COLD]);
    bytes_add_u64(w->out, summary.largest[MEMPROF_HOT]);
}

/* Leaves room for an offset, and returns where. */
static size_t reserve_offset(Buf *out)
{
    bytes_add_u64(out, 0);
    return out->len - sizeof(uint64_t);
}

static void mark_offset(Buf *out, size_t offset_at)
{
    bytes_patch_u64(out, offset_at, out->len);
}

static bool add_hashed_section(Writer *w, Items records)
{
    size_t record_table = reserve_offset(w->out);
    size_t frame_items = reserve_offset(w->out), frame_table = reserve_offset(w->out);
    size_t stack_items = reserve_offset(w->out), stack_table = reserve_offset(w->out);
    Items frames = {0}, stacks = {0};
    vec_each (frame, &w->frames)
        vec_push(w->arena, &frames, (Item){frames.len, frame->key});
    vec_each (stack, &w->stacks)
        vec_push(w->arena, &stacks, (Item){stack->number, stack->key});
    add_schema(w);
    if (!add_table(w, records, true, record_table))
        return false;
    mark_offset(w->out, frame_items);
    if (!add_table(w, frames, true, frame_table))
        return false;
    mark_offset(w->out, stack_items);
    return add_table(w, stacks, false, stack_table);
}

static bool add_array_section(Writer *w, Items records)
{
    if (w->words.len > INT32_MAX)
        return diag_fail(w->diag, "the stacks have more frames than an index can hold");
    size_t stack_array = reserve_offset(w->out), record_items = reserve_offset(w->out);
    size_t record_table = reserve_offset(w->out), data = 0;
    if (w->profile->version >= 4) {
        data = reserve_offset(w->out);
        add_summary(w);
    }
    add_schema(w);
    vec_each (frame, &w->frames)
        buf_add(w->out, frame->key);
    mark_offset(w->out, stack_array);
    for (size_t height = w->words.len; height > 0; height--)
        bytes_add_u32(w->out, w->words.items[height - 1]);
    mark_offset(w->out, record_items);
    if (!add_table(w, records, true, record_table))
        return false;
    if (data && !memprof_data_is_empty(&w->profile->data)) {
        mark_offset(w->out, data);
        data_section_write(&w->profile->data, w->out);
    }
    return true;
}

/* The format is that of counter profiles, so an empty one comes first: a summary and a table. */
static bool add_no_counters(Writer *w)
{
    static const uint32_t cutoffs[] = {10000,  100000, 200000, 300000, 400000, 500000,
                                       600000, 700000, 800000, 900000, 950000, 990000,
                                       999000, 999900, 999990, 999999};
    bytes_add_u64(w->out, SUMMARY_FIELDS);
    bytes_add_u64(w->out, COUNT_OF(cutoffs));
    buf_add_repeated(w->out, '\0', SUMMARY_FIELDS * sizeof(uint64_t));
    for (size_t i = 0; i < COUNT_OF(cutoffs); i++) {
        bytes_add_u64(w->out, cutoffs[i]);
        buf_add_repeated(w->out, '\0', 2 * sizeof(uint64_t));
    }
    return add_table(w, (Items){0}, true, COUNTERS_OFFSET_AT);
}

static bool add_file(Writer *w)
{
    Buf *out = w->out;
    bytes_add_u64(out, INDEXED_MAGIC);
    bytes_add_u64(out, INDEXED_VERSION | INDEXED_HAS_MEMPROF);
    buf_add_repeated(out, '\0', HEADER_BYTES - out->len);
    if (!add_no_counters(w))
        return false;
    mark_offset(out, MEMPROF_OFFSET_AT);
    bytes_add_u64(out, w->profile->version);
    Items records = encode_records(w);
    if (!(w->profile->version == 2 ? add_hashed_section(w, records)
                                   : add_array_section(w, records)))
        return false;
    mark_offset(out, BINARY_IDS_OFFSET_AT);
    bytes_add_u64(out, 0);
    mark_offset(out, VTABLE_NAMES_OFFSET_AT);
    bytes_add_u64(out, 0);
    return true;
}

bool memprof_indexed_write(const MemprofProfile *profile, Buf *out, Diag *diag)
{
    Arena scratch = {0};
    bool ok = add_file(&(Writer){&scratch, profile, out, diag});
    arena_free(&scratch);
    return ok;
}
