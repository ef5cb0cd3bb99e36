#include "harness/binary/compare.h"

#include "base/map.h"

typedef VEC(uint32_t) PartList;

typedef struct {
    Arena *arena;
    const CodeMap *old, *now;
    uint32_t old_count, new_count;
    Comparison result;
    bool *is_taken; /* By new part. */
    PartList pending;
} Comparer;

static uint32_t *new_table(Arena *arena, size_t count)
{
    size_t bytes = count * sizeof(uint32_t);
    return memset(arena_alloc_raw(arena, bytes), 0xff, bytes);
}

static bool has_same_layout(const Comparer *c)
{
    if (c->old_count != c->new_count)
        return false;
    for (uint32_t i = 0; i < c->old_count; i++) {
        const Part *old = &c->old->parts[i], *now = &c->now->parts[i];
        bool is_symbol = old->kind == PART_EXPORT || old->kind == PART_IMPORT;
        if (old->address != now->address || old->kind != now->kind ||
            (is_symbol && old->hash != now->hash))
            return false;
    }
    return true;
}

static bool look_alike(const Comparer *c, uint32_t old, uint32_t now)
{
    const Part *a = &c->old->parts[old], *b = &c->now->parts[now];
    return a->hash == b->hash && a->kind == b->kind && a->link_count == b->link_count &&
           a->is_probed == b->is_probed && a->is_root == b->is_root;
}

static void pair(Comparer *c, uint32_t old, uint32_t now)
{
    if (c->result.partners[old] != NO_PART || c->is_taken[now])
        return;
    c->result.partners[old] = now;
    c->is_taken[now] = true;
    if (look_alike(c, old, now))
        vec_push(c->arena, &c->pending, old);
}

/* What two like parts link to is most likely the same thing, whatever its name. */
static void pair_by_links(Comparer *c)
{
    while (c->pending.len > 0) {
        uint32_t index = c->pending.items[--c->pending.len];
        const Part *old = &c->old->parts[index], *now = &c->now->parts[c->result.partners[index]];
        for (uint32_t i = 0; i < old->link_count; i++) {
            uint32_t from = c->old->links[old->first_link + i] / 2,
                     to = c->now->links[now->first_link + i] / 2;
            if (c->result.partners[from] == NO_PART && look_alike(c, from, to))
                pair(c, from, to);
        }
    }
}

static uint64_t key_of(const CodeMap *map, uint32_t index)
{
    const Part *part = &map->parts[index];
    return str_hash(code_map_name(map, index)) + ((uint64_t)part->scope << 8 | part->kind);
}

/* By old part: the only new one of its name, or NO_PART. */
static uint32_t *find_namesakes(const Comparer *c)
{
    IdMap by_key = {0};
    for (uint32_t i = 0; i < c->new_count; i++) {
        bool is_first;
        if (!c->now->parts[i].name)
            continue;
        IdEntry *entry = idmap_insert(c->arena, &by_key, key_of(c->now, i), &is_first);
        entry->number = is_first ? i : NO_PART;
    }
    uint32_t *namesakes = new_table(c->arena, c->old_count);
    for (uint32_t i = 0; i < c->old_count; i++) {
        const IdEntry *entry =
            c->old->parts[i].name ? idmap_find(&by_key, key_of(c->old, i)) : NULL;
        if (entry)
            namesakes[i] = (uint32_t)entry->number;
    }
    return namesakes;
}

/* Compilers number local data, as in "CSWTCH.12", and any edit may change the numbers. */
static bool has_numbered_name(const CodeMap *map, uint32_t index)
{
    Str name = code_map_name(map, index);
    return map->parts[index].kind == PART_DATA && name.len > 0 &&
           char_is_digit(name.ptr[name.len - 1]) && str_contains(name, STR("."));
}

static void pair_by_names(Comparer *c)
{
    const uint32_t *namesakes = find_namesakes(c);
    for (uint32_t i = 0; i < c->old_count; i++)
        if (namesakes[i] != NO_PART && !has_numbered_name(c->old, i))
            pair(c, i, namesakes[i]);
    pair_by_links(c);
    for (uint32_t i = 0; i < c->old_count; i++)
        if (namesakes[i] != NO_PART)
            pair(c, i, namesakes[i]);
    pair_by_links(c);
}

static bool has_same_links(const Comparer *c, uint32_t index, uint32_t *lost)
{
    const Part *old = &c->old->parts[index], *now = &c->now->parts[c->result.partners[index]];
    for (uint32_t i = 0; i < old->link_count; i++) {
        Link from = c->old->links[old->first_link + i], to = c->now->links[now->first_link + i];
        uint32_t partner = c->result.partners[from / 2];
        if (partner != to / 2 || from % 2 != to % 2) {
            *lost =
                partner == NO_PART && c->old->parts[from / 2].kind == PART_DATA ? from / 2 : index;
            return false;
        }
    }
    return true;
}

static void find_changed(Comparer *c)
{
    for (uint32_t i = 0; i < c->old_count; i++) {
        uint32_t partner = c->result.partners[i], cause = i;
        if (partner == NO_PART || !look_alike(c, i, partner) || !has_same_links(c, i, &cause)) {
            c->result.causes[i] = cause;
            vec_push(c->arena, &c->pending, i);
        }
    }
}

/* For each old part, those that link to it other than by way of its probe. */
typedef struct {
    uint32_t *first; /* By part, and one more. */
    uint32_t *users;
    bool *has_sure_user;
} Users;

static Users find_users(const Comparer *c)
{
    const CodeMap *map = c->old;
    bool *is_wanted = NEW_ARRAY(c->arena, bool, 2 * (size_t)c->old_count); /* By link. */
    for (Link link = 0; link < 2 * c->old_count; link++)
        is_wanted[link] = !code_map_leads_to_probe(map, link);
    Users users = {NEW_ARRAY(c->arena, uint32_t, (size_t)c->old_count + 1),
                   .has_sure_user = NEW_ARRAY(c->arena, bool, c->old_count)};
    for (size_t i = 0; i < map->header.link_count; i++)
        users.first[map->links[i] / 2] += is_wanted[map->links[i]];
    for (uint32_t i = 0; i < c->old_count; i++)
        users.first[i + 1] += users.first[i];
    users.users = NEW_ARRAY(c->arena, uint32_t, users.first[c->old_count]);
    for (uint32_t i = 0; i < c->old_count; i++)
        for (uint32_t each = 0; each < map->parts[i].link_count; each++) {
            Link link = map->links[map->parts[i].first_link + each];
            if (!is_wanted[link])
                continue;
            users.users[--users.first[link / 2]] = i;
            users.has_sure_user[link / 2] |= link / 2 != i && !code_map_is_guess(map, link);
        }
    return users;
}

static void spread(Comparer *c, Spread how, Str name)
{
    if (c->result.spread == SPREAD_NONE)
        c->result = (Comparison){how, name, c->result.partners, c->result.causes};
}

static void spread_from_root(Comparer *c, const CodeMap *map, uint32_t root, uint32_t cause)
{
    Str name = code_map_name(map, cause);
    if (map->parts[cause].kind == PART_HEADERS)
        spread(c, SPREAD_HEADERS, (Str){0});
    else if (map->parts[root].kind == PART_IMPORT)
        spread(c, SPREAD_IMPORT, name);
    else if (map->header.is_stripped && map->parts[cause].kind == PART_DATA)
        spread(c, SPREAD_DATA_IN_STRIPPED, name);
    else
        spread(c, SPREAD_LOADING, name);
}

/* Nameless data without users is accounted for by `keeps_unowned_data`. What is gone cannot
 * have had a user that stayed the same. */
static bool needs_user(const Comparer *c, uint32_t index)
{
    const Part *part = &c->old->parts[index];
    return c->result.partners[index] != NO_PART && !part->is_probed &&
           (part->kind == PART_CODE || (part->kind == PART_DATA && part->name));
}

static void pass_change(Comparer *c, uint32_t from, uint32_t user)
{
    if (c->result.causes[user] == NO_PART) {
        c->result.causes[user] = c->result.causes[from];
        vec_push(c->arena, &c->pending, user);
    }
}

static void pass_to_users(Comparer *c, const Users *users, uint32_t index)
{
    const Part *part = &c->old->parts[index];
    uint32_t cause = c->result.causes[index];
    for (uint32_t i = users->first[index]; i < users->first[index + 1]; i++)
        pass_change(c, index, users->users[i]);
    if (part->is_root && part->kind != PART_IMPORT)
        spread_from_root(c, c->old, index, cause);
    else if (part->kind == PART_EXPORT)
        vec_push(c->arena, &c->result.exports, code_map_name(c->old, index));
    else if (!users->has_sure_user[index] && needs_user(c, index))
        spread(c, SPREAD_UNREACHED, code_map_name(c->old, cause));
}

/* The last old part that starts at or before the address, or else the first. */
static uint32_t find_part(const Comparer *c, uint32_t address)
{
    uint32_t low = 0, high = c->old_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        const Part *part = &c->old->parts[middle];
        *(part->kind <= PART_DATA && part->address <= address ? &low : &high) = middle;
    }
    return low;
}

/* A table without a name also loses its partner when only the code that names it has changed. */
static bool is_changed_table(const Comparer *c, const IdMap *new_tables, uint32_t index)
{
    const Part *part = &c->old->parts[index];
    return part->is_table && c->result.causes[index] != NO_PART &&
           (c->result.partners[index] != NO_PART || part->link_count > 0 ||
            !idmap_find(new_tables, part->hash));
}

static void pass_to_far_users(Comparer *c, const IdMap *new_tables, uint32_t *next_changed)
{
    for (uint32_t i = c->old_count, next = NO_PART; i-- > 0;)
        next_changed[i] = next = is_changed_table(c, new_tables, i) ? i : next;
    for (size_t i = 0; i < c->old->header.reach_count; i++) {
        Reach reach = c->old->reaches[i];
        uint32_t table = next_changed[find_part(c, reach.low)];
        if (table != NO_PART && c->old->parts[table].address <= reach.high)
            pass_change(c, table, find_part(c, reach.user));
    }
}

static void pass_changes_on(Comparer *c)
{
    Users users = find_users(c);
    uint32_t *next_changed = new_table(c->arena, c->old_count);
    IdMap new_tables = {0};
    for (uint32_t i = 0; i < c->new_count; i++)
        if (c->now->parts[i].is_table && !c->is_taken[i])
            idmap_insert(c->arena, &new_tables, c->now->parts[i].hash, NULL);
    for (size_t done = 0; done < c->pending.len;) {
        while (done < c->pending.len)
            pass_to_users(c, &users, c->pending.items[done++]);
        pass_to_far_users(c, &new_tables, next_changed);
    }
}

static void find_additions(Comparer *c)
{
    bool *is_known = NEW_ARRAY(c->arena, bool, c->new_count);
    for (uint32_t i = 0; i < c->old_count; i++) {
        uint32_t partner = c->result.partners[i];
        if (partner != NO_PART)
            is_known[partner] = c->old->parts[i].is_root || !c->now->parts[partner].is_root;
    }
    for (uint32_t i = 0; i < c->new_count; i++)
        if (!is_known[i] && c->now->parts[i].is_root)
            spread_from_root(c, c->now, i, i);
        else if (!is_known[i] && c->now->parts[i].kind == PART_EXPORT)
            vec_push(c->arena, &c->result.exports, code_map_name(c->now, i));
}

/* Linkers shuffle strings, so a text without a known user need only still be there. */
static bool keeps_unowned_data(const Comparer *c)
{
    IdMap texts = {0};
    for (size_t i = 0; i < c->now->header.text_count; i++)
        idmap_insert(c->arena, &texts, c->now->texts[i] | TEXT_IS_UNOWNED, NULL);
    for (size_t i = 0; i < c->old->header.text_count; i++)
        if ((c->old->texts[i] & TEXT_IS_UNOWNED) && !idmap_find(&texts, c->old->texts[i]))
            return false;
    return c->old->header.unowned_hash == c->now->header.unowned_hash;
}

Comparison compare_maps(Arena *arena, const CodeMap *old, const CodeMap *now)
{
    Comparer c = {arena, old, now, (uint32_t)old->header.part_count,
                  (uint32_t)now->header.part_count};
    c.result.partners = new_table(arena, c.old_count);
    c.result.causes = new_table(arena, c.old_count);
    c.is_taken = NEW_ARRAY(arena, bool, c.new_count);
    bool is_in_place = has_same_layout(&c);
    if (!old->header.is_stripped && !now->header.is_stripped)
        pair_by_names(&c);
    else if (!is_in_place)
        return (Comparison){SPREAD_MOVED_IN_STRIPPED};
    for (uint32_t i = 0; is_in_place && i < c.old_count; i++)
        pair(&c, i, i);
    c.pending.len = 0;
    find_changed(&c);
    pass_changes_on(&c);
    find_additions(&c);
    if (!keeps_unowned_data(&c))
        spread(&c, SPREAD_UNREACHED, (Str){0});
    return c.result;
}
