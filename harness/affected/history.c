#include "harness/affected/history.h"

#include "base/demangle.h"
#include "base/map.h"
#include "harness/binary/compare.h"

#define VERSION_LINE "relit code history, version 1\n\0\0"

enum { MAX_VERSIONS = 4096, MAX_EXPORT_CHANGES = 1024, MAX_NAMED_IN_NEWS = 8, ALIGNMENT = 8 };

/* In the order in which they are preferred as a reason. */
typedef enum { CHANGE_OWN, CHANGE_GONE, CHANGE_IN_CALLEE, CHANGE_IN_DATA } ChangeKind;

/* A history that is being made. */
typedef struct {
    Arena *arena, scratch;
    History history;
    StrMap known_texts;
} Draft;

static uint32_t add_text(Draft *d, Str text)
{
    bool is_new;
    StrEntry *entry = strmap_insert(&d->scratch, &d->known_texts, text, &is_new);
    if (is_new) {
        entry->number = d->history.texts.len;
        vec_reserve(d->arena, &d->history.texts, text.len + 1);
        if (text.len > 0)
            memcpy(d->history.texts.items + entry->number, text.ptr, text.len);
        d->history.texts.len += text.len + 1;
        *vec_last(&d->history.texts) = '\0';
    }
    return (uint32_t)entry->number;
}

static void open_draft(Draft *d, Arena *arena, Digest contents, const CodeMap *map)
{
    *d = (Draft){arena, .history.head.contents = contents};
    add_text(d, (Str){0});
    if (!map)
        return;
    HistoryHead *head = &d->history.head;
    head->map = digest_of(map->bytes);
    head->code = map->header.code;
    head->dynamic_address = map->header.dynamic_address;
    head->is_at_fixed_address = map->header.is_at_fixed_address;
    for (size_t i = 0; i < map->header.part_count; i++)
        if (map->parts[i].is_probed)
            vec_push(arena, &d->history.addresses, map->parts[i].address);
}

static History close_draft(Draft *d)
{
    History *history = &d->history;
    Digest before = {history->versions.len > 0 ? *vec_last(&history->versions) : 0};
    vec_push(d->arena, &history->versions, digest_join(before, history->head.contents).low);
    arena_free(&d->scratch);
    return *history;
}

History history_of_obstacle(Arena *arena, Digest contents, Str obstacle)
{
    Draft d;
    open_draft(&d, arena, contents, NULL);
    d.history.head.obstacle = d.history.head.restart_reason = add_text(&d, obstacle);
    return close_draft(&d);
}

History history_begin(Arena *arena, Digest contents, const CodeMap *map, Str reason)
{
    Draft d;
    open_draft(&d, arena, contents, map);
    d.history.head.restart_reason = add_text(&d, reason);
    for (uint32_t id = 0; id < d.history.addresses.len; id++) {
        vec_push(arena, &d.history.ids, id);
        vec_push(arena, &d.history.changes, (FunctionChange){0});
    }
    return close_draft(&d);
}

Str history_quote_symbol(Arena *arena, Str symbol)
{
    if (symbol.len == 0)
        return STR("a string or constant");
    if (char_is_digit(symbol.ptr[0]))
        return str_concat(arena, STR("the function at "), symbol);
    return str_format(arena, "`%.*s`", STR_ARG(demangle_without_parameters(arena, symbol)));
}

/* An address stands for the name of a function that has none. */
static Str name_part(Arena *arena, const CodeMap *map, uint32_t index)
{
    const Part *part = &map->parts[index];
    return part->name || part->kind != PART_CODE ? code_map_name(map, index)
                                                 : str_format(arena, "0x%x", part->address);
}

static Str describe_spread(Arena *arena, const Comparison *comparison)
{
    static const char *const formats[] = {
        [SPREAD_MOVED_IN_STRIPPED] = "it is stripped, and its code or data moved",
        [SPREAD_DATA_IN_STRIPPED] = "it is stripped, and its data changed",
        [SPREAD_HEADERS] = "the way in which it is loaded changed",
        [SPREAD_LOADING] = "%s changed, which is used as it is loaded",
        [SPREAD_UNREACHED] = "%s changed, and it is not known which code uses that",
        [SPREAD_IMPORT] = "it now needs %s, which may be missing",
    };
    return str_format(arena, formats[comparison->spread],
                      history_quote_symbol(arena, comparison->spread_name).ptr);
}

static Str describe_news(Arena *arena, const CodeMap *map, const Comparison *comparison)
{
    Buf news = buf_new(arena);
    size_t count = 0;
    bool has_nameless = false;
    for (uint32_t i = 0; i < map->header.part_count; i++) {
        const Part *part = &map->parts[i];
        uint32_t cause = comparison->causes[i];
        if (cause == NO_PART || part->kind > PART_DATA || !(part->name || part->is_probed))
            continue;
        has_nameless |= !map->parts[cause].name && map->parts[cause].kind == PART_DATA;
        if (cause == i && ++count <= MAX_NAMED_IN_NEWS)
            buf_printf(&news, "%s%s", count > 1 ? ", " : "",
                       history_quote_symbol(arena, name_part(arena, map, i)).ptr);
    }
    if (count > MAX_NAMED_IN_NEWS)
        buf_printf(&news, ", and %zu more", count - MAX_NAMED_IN_NEWS);
    if (has_nameless)
        buf_add_c(&news, count > 0 ? "; also strings or constants" : "strings or constants");
    return news.len > 0 ? buf_str(&news) : STR("nothing that was there before");
}

static void inherit(Draft *d, const History *old)
{
    History *history = &d->history;
    size_t dropped = old->versions.len >= MAX_VERSIONS;
    history->head.first_generation = old->head.first_generation + (uint32_t)dropped;
    history->head.restart_reason = add_text(d, history_text(old, old->head.restart_reason));
    for (size_t i = dropped; i < old->versions.len; i++)
        vec_push(d->arena, &history->versions, old->versions.items[i]);
    vec_each (change, &old->exports)
        vec_push(d->arena, &history->exports,
                 (ExportChange){change->generation, add_text(d, history_text(old, change->name))});
    vec_reserve(d->arena, &history->changes, old->changes.len);
    vec_each (each, &old->changes) {
        FunctionChange change = *each;
        if (change.generation) {
            change.function = add_text(d, history_text(old, change.function));
            change.cause = add_text(d, history_text(old, change.cause));
        }
        vec_push(d->arena, &history->changes, change);
    }
}

static FunctionChange describe_change(Draft *d, const CodeMap *map, const Comparison *comparison,
                                      uint32_t part, uint32_t generation)
{
    uint32_t cause = comparison->causes[part];
    ChangeKind kind = comparison->partners[part] == NO_PART ? CHANGE_GONE
                      : cause == part                       ? CHANGE_OWN
                      : map->parts[cause].kind == PART_DATA ? CHANGE_IN_DATA
                                                            : CHANGE_IN_CALLEE;
    return (FunctionChange){generation, kind, add_text(d, name_part(&d->scratch, map, part)),
                            add_text(d, name_part(&d->scratch, map, cause))};
}

/* The id of a function that is gone is marked as changed, so a new function may take it. */
static void pass_on_ids(Draft *d, const History *old, const CodeMap *old_map, const CodeMap *map,
                        const Comparison *comparison, uint32_t generation)
{
    History *history = &d->history;
    uint32_t *id_after = NEW_ARRAY(&d->scratch, uint32_t, map->header.part_count); /* id + 1 */
    bool *is_in_use = NEW_ARRAY(&d->scratch, bool, old->changes.len);
    for (uint32_t part = 0, probe = 0; part < old_map->header.part_count; part++) {
        if (!old_map->parts[part].is_probed)
            continue;
        uint32_t id = old->ids.items[probe++], partner = comparison->partners[part];
        if (comparison->causes[part] != NO_PART)
            history->changes.items[id] = describe_change(d, old_map, comparison, part, generation);
        if (partner != NO_PART && map->parts[partner].is_probed) {
            id_after[partner] = id + 1;
            is_in_use[id] = true;
        }
    }
    for (uint32_t part = 0, spare = 0; part < map->header.part_count; part++) {
        if (!map->parts[part].is_probed)
            continue;
        while (!id_after[part] && spare < old->changes.len && is_in_use[spare])
            spare++;
        uint32_t id = id_after[part] ? id_after[part] - 1 : spare++;
        vec_push(d->arena, &history->ids, id);
        if (id == history->changes.len)
            vec_push(d->arena, &history->changes, (FunctionChange){0});
    }
}

History history_advance(Arena *arena, const History *old, const CodeMap *old_map, Digest contents,
                        const CodeMap *map)
{
    Arena scratch = {0};
    Comparison comparison = compare_maps(&scratch, old_map, map);
    History history;
    if (comparison.spread != SPREAD_NONE) {
        history = history_begin(arena, contents, map, describe_spread(&scratch, &comparison));
    } else if (old->exports.len + comparison.exports.len > MAX_EXPORT_CHANGES) {
        history = history_begin(arena, contents, map, STR("too many of its exports changed"));
    } else {
        Draft d;
        uint32_t generation = old->head.first_generation + (uint32_t)old->versions.len;
        open_draft(&d, arena, contents, map);
        inherit(&d, old);
        pass_on_ids(&d, old, old_map, map, &comparison, generation);
        vec_each (name, &comparison.exports)
            vec_push(arena, &d.history.exports, (ExportChange){generation, add_text(&d, *name)});
        d.history.head.news = add_text(&d, describe_news(&scratch, old_map, &comparison));
        history = close_draft(&d);
    }
    arena_free(&scratch);
    return history;
}

/* The file is the version line, the digest of the rest, the head, and each array after its size.
 * Numbers are as in memory, since only the relit that wrote it will use it. */
static void add_array(Buf *out, const void *items, size_t bytes)
{
    bytes_add_u64(out, bytes);
    buf_add(out, (Str){items, bytes});
    buf_add_repeated(out, 0, -bytes % ALIGNMENT);
}

static void *take_array(ByteCursor *in, size_t *count, size_t item_bytes)
{
    Str bytes = bytes_take(in, bytes_take_u64(in));
    bytes_take(in, -bytes.len % ALIGNMENT);
    *count = bytes.len / item_bytes;
    return (void *)bytes.ptr;
}

#define ADD_ARRAY(out, vec) add_array((out), (vec).items, (vec).len * sizeof *(vec).items)
#define TAKE_ARRAY(in, vec) ((vec).items = take_array((in), &(vec).len, sizeof *(vec).items))

Str history_encode(Arena *arena, const History *history)
{
    Buf out = buf_new(arena);
    buf_add(&out, STR(VERSION_LINE));
    digest_add(&out, (Digest){0});
    size_t start = out.len;
    add_array(&out, &history->head, sizeof history->head);
    ADD_ARRAY(&out, history->versions);
    ADD_ARRAY(&out, history->addresses);
    ADD_ARRAY(&out, history->ids);
    ADD_ARRAY(&out, history->changes);
    ADD_ARRAY(&out, history->exports);
    ADD_ARRAY(&out, history->texts);
    Digest checksum = digest_of(str_skip(buf_str(&out), start));
    bytes_patch_u64(&out, start - sizeof checksum, checksum.low);
    bytes_patch_u64(&out, start - sizeof checksum.high, checksum.high);
    return buf_str(&out);
}

bool history_decode(Str bytes, History *history)
{
    _Static_assert((sizeof VERSION_LINE - 1) % ALIGNMENT == 0, "the arrays are used in place");
    *history = (History){0};
    if (!str_consume(&bytes, STR(VERSION_LINE)))
        return false;
    ByteCursor in = bytes_cursor(bytes);
    Digest checksum = digest_take(&in);
    if (!digest_eq(checksum, digest_of(in.rest)))
        return false;
    size_t heads;
    const HistoryHead *head = take_array(&in, &heads, sizeof *head);
    TAKE_ARRAY(&in, history->versions);
    TAKE_ARRAY(&in, history->addresses);
    TAKE_ARRAY(&in, history->ids);
    TAKE_ARRAY(&in, history->changes);
    TAKE_ARRAY(&in, history->exports);
    TAKE_ARRAY(&in, history->texts);
    if (in.fault || heads != 1)
        return false;
    history->head = *head;
    return true;
}

bool history_find_generation(const History *history, uint64_t version, uint32_t *generation)
{
    for (size_t i = history->versions.len; i-- > 0;)
        if (history->versions.items[i] == version) {
            *generation = history->head.first_generation + (uint32_t)i;
            return true;
        }
    return false;
}

Str history_find_change(Arena *arena, const History *history, uint32_t generation, FunctionIds ids)
{
    static const char *const formats[] = {
        [CHANGE_OWN] = "it executes %s, which changed",
        [CHANGE_GONE] = "it executed %s, which is gone",
        [CHANGE_IN_CALLEE] = "it executes %s, which may call %s, which changed",
        [CHANGE_IN_DATA] = "it executes %s, which can reach %s, which changed",
    };
    const FunctionChange *best = NULL;
    vec_each (id, &ids) {
        if (*id >= history->changes.len)
            return STR("its record does not fit the program");
        const FunctionChange *change = &history->changes.items[*id];
        if (change->generation > generation && (!best || change->kind < best->kind))
            best = change;
    }
    if (!best)
        return (Str){0};
    return str_format(arena, formats[best->kind],
                      history_quote_symbol(arena, history_text(history, best->function)).ptr,
                      history_quote_symbol(arena, history_text(history, best->cause)).ptr);
}

StrList history_changed_exports(Arena *arena, const History *history, uint32_t generation)
{
    StrList names = {0};
    vec_each (change, &history->exports) {
        Str name = history_text(history, change->name);
        if (change->generation > generation && !strlist_contains(names, name))
            vec_push(arena, &names, name);
    }
    return names;
}
