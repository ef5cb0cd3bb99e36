#include "harness/generate/sharing.h"

/* The search for a cover is exponential at worst, though real tests need a few steps. */
enum { MAX_COVER_STEPS = 10000 };

typedef struct {
    Str name;
    VEC(size_t) outputs;
    size_t order;
} Prefix;

typedef struct {
    Arena *arena;
    CheckedOutputs outputs;
    VEC(Prefix) prefixes; /* The most widely used first. */
    /* For the section in hand, by output. */
    const Section **sections;
    const Prefix **chosen;
    size_t steps;
    bool takes_shorter;
} Sharer;

static int by_reach(const void *a, const void *b)
{
    const Prefix *first = a, *second = b;
    return first->outputs.len != second->outputs.len
               ? ORDER_OF(second->outputs.len, first->outputs.len)
               : ORDER_OF(first->order, second->order);
}

static Prefix *find_prefix(Sharer *s, Str name)
{
    vec_each (prefix, &s->prefixes)
        if (str_eq(prefix->name, name))
            return prefix;
    vec_push(s->arena, &s->prefixes, (Prefix){name, .order = s->prefixes.len});
    return vec_last(&s->prefixes);
}

static void list_prefixes(Sharer *s)
{
    for (size_t output = 0; output < s->outputs.len; output++)
        vec_each (name, &s->outputs.items[output].prefixes) {
            Prefix *prefix = find_prefix(s, *name);
            vec_push(s->arena, &prefix->outputs, output);
        }
    vec_sort(&s->prefixes, by_reach);
}

static Str checks_of(const Sharer *s, size_t output)
{
    return s->takes_shorter ? s->sections[output]->shorter_checks : s->sections[output]->checks;
}

static bool is_alike(const Sharer *s, size_t first, size_t second)
{
    return s->sections[second] && str_eq(checks_of(s, first), checks_of(s, second));
}

static bool suits(const Sharer *s, const Prefix *prefix, size_t output)
{
    vec_each (user, &prefix->outputs)
        if (s->chosen[*user] || !is_alike(s, output, *user))
            return false;
    return strlist_contains(s->outputs.items[output].prefixes, prefix->name);
}

static void assign(Sharer *s, const Prefix *prefix, const Prefix *choice)
{
    vec_each (user, &prefix->outputs)
        s->chosen[*user] = choice;
}

/* Gives each output from this one on exactly one prefix. */
static bool cover(Sharer *s, size_t output)
{
    while (output < s->outputs.len && (s->chosen[output] || !s->sections[output]))
        output++;
    if (output == s->outputs.len)
        return true;
    vec_each (prefix, &s->prefixes) {
        if (!suits(s, prefix, output) || s->steps++ > MAX_COVER_STEPS)
            continue;
        assign(s, prefix, prefix);
        if (cover(s, output + 1))
            return true;
        assign(s, prefix, NULL);
    }
    return false;
}

static void cover_what_can_be(Sharer *s)
{
    vec_each (prefix, &s->prefixes)
        if (s->sections[prefix->outputs.items[0]] && suits(s, prefix, prefix->outputs.items[0]))
            assign(s, prefix, prefix);
}

static const CheckedOutput *find_rival(const Sharer *s, size_t output)
{
    const CheckedOutput *rival = &s->outputs.items[output];
    vec_each (prefix, &s->prefixes)
        vec_each (user, &prefix->outputs)
            if (!is_alike(s, output, *user) &&
                strlist_contains(s->outputs.items[output].prefixes, prefix->name))
                rival = &s->outputs.items[*user];
    return rival;
}

static SharedSection share(Sharer *s, const Section **sections)
{
    s->sections = sections;
    s->chosen = NEW_ARRAY(s->arena, const Prefix *, s->outputs.len);
    s->steps = 0;
    s->takes_shorter = false;
    s->takes_shorter = !cover(s, 0);
    s->steps = 0;
    if (s->takes_shorter && !cover(s, 0))
        cover_what_can_be(s);
    SharedSection shared = {0};
    for (size_t output = 0; output < s->outputs.len; output++) {
        const Prefix *prefix = s->chosen[output];
        shared.section = shared.section ? shared.section : sections[output];
        if (prefix && prefix->outputs.items[0] == output) {
            vec_push(s->arena, &shared.variants,
                     (PrefixedChecks){prefix->name, checks_of(s, output)});
        } else if (!prefix && sections[output] && !shared.unchecked) {
            shared.unchecked = &s->outputs.items[output];
            shared.rival = find_rival(s, output);
        }
    }
    return shared;
}

typedef struct Slot Slot;
struct Slot {
    const Section **sections;
    Slot *next;
};

/* A section that earlier outputs lack goes before the next one that they have. */
static void merge_output(const Sharer *s, size_t output, Slot **first, StrMap *slots)
{
    Sections sections = s->outputs.items[output].sections;
    Slot **link = first;
    for (size_t i = 0, next_known = 0; i < sections.len; i++) {
        Slot *slot = strmap_get(slots, sections.items[i].key);
        if (!slot) {
            next_known = MAX_OF(next_known, i);
            while (next_known < sections.len && !strmap_get(slots, sections.items[next_known].key))
                next_known++;
            while (next_known == sections.len && *link)
                link = &(*link)->next;
            slot = NEW(s->arena, Slot);
            *slot = (Slot){NEW_ARRAY(s->arena, const Section *, s->outputs.len), *link};
            *link = slot;
            strmap_insert(s->arena, slots, sections.items[i].key, NULL)->value = slot;
        }
        slot->sections[output] = &sections.items[i];
        link = &slot->next;
    }
}

SharedSections sharing_decide(Arena *arena, CheckedOutputs outputs)
{
    Sharer sharer = {arena, outputs};
    list_prefixes(&sharer);
    Slot *first = NULL;
    StrMap slots = {0};
    for (size_t output = 0; output < outputs.len; output++)
        merge_output(&sharer, output, &first, &slots);
    SharedSections shared = {0};
    for (const Slot *slot = first; slot; slot = slot->next)
        vec_push(arena, &shared, share(&sharer, slot->sections));
    return shared;
}
