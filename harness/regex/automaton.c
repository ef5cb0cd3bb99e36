#include "harness/regex/automaton.h"

/* Each `build_` function is given the state that follows its part, and returns the part's first. */
typedef struct {
    Arena *arena;
    const Elements *elements;
    Automaton *automaton;
} Builder;

static void add_elements(Arena *arena, Elements *elements, const RegexNode *node);

/* FileCheck writes a counted group out in copies, each of which is an element of its own. */
static void add_counted_elements(Arena *arena, Elements *elements, RegexNode repeat)
{
    for (; repeat.min > 1; repeat.min--) {
        add_elements(arena, elements, repeat.children.items);
        repeat.max -= repeat.max != REGEX_UNBOUNDED;
    }
    if (repeat.max == REGEX_UNBOUNDED) {
        vec_push(arena, &elements->nodes, repeat);
        return;
    }
    RegexNode optional = repeat;
    optional.min = 0;
    optional.max = 1;
    for (; repeat.max > 1; repeat.max--)
        vec_push(arena, &elements->nodes, optional);
    add_elements(arena, elements, repeat.children.items);
}

static void add_elements(Arena *arena, Elements *elements, const RegexNode *node)
{
    enum { MOST_WRITTEN_OUT = 1024 };
    size_t first = elements->nodes.len;
    if (node->kind == REGEX_SEQUENCE || node->kind == REGEX_GROUP) {
        vec_each (child, &node->children)
            add_elements(arena, elements, child);
    } else if (node->kind == REGEX_REPEAT && node->min > 0 && first < MOST_WRITTEN_OUT &&
               node->children.items->kind == REGEX_GROUP &&
               node->children.items->children.items->children.len > 0) {
        add_counted_elements(arena, elements, *node);
    } else {
        vec_push(arena, &elements->nodes, *node);
    }
    if (node->kind == REGEX_GROUP)
        elements->groups[node->group] = (struct ElementSpan){first, elements->nodes.len};
}

/* A reference follows the end of its group, so one pass from left to right is enough. */
static ByteSet collect_bytes(const Elements *elements, const RegexNode *node)
{
    ByteSet bytes = {0};
    if (node->kind == REGEX_TEXT)
        byteset_add_text(&bytes, node->text, elements->ignore_case);
    else if (node->kind == REGEX_SET)
        bytes = *node->set;
    else if (node->kind == REGEX_BACK_REFERENCE)
        bytes = elements->group_bytes[node->group];
    vec_each (child, &node->children) {
        ByteSet more = collect_bytes(elements, child);
        byteset_add_set(&bytes, &more);
    }
    if (node->kind == REGEX_GROUP)
        elements->group_bytes[node->group] = bytes;
    return bytes;
}

Elements automaton_elements(Arena *arena, const RegexTree *tree)
{
    Elements elements = {.groups = NEW_ARRAY(arena, struct ElementSpan, tree->group_count + 1),
                         .group_bytes = NEW_ARRAY(arena, ByteSet, tree->group_count + 1),
                         .ignore_case = tree->ignore_case};
    add_elements(arena, &elements, &tree->root);
    elements.group_bytes[0] = collect_bytes(&elements, &tree->root);
    return elements;
}

/* At least the states of a node, and the nodes visited to build them; capped at the limit. */
static size_t size_of(const RegexNode *node)
{
    size_t size = node->kind == REGEX_TEXT ? node->text.len : node->kind == REGEX_BACK_REFERENCE;
    vec_each (child, &node->children)
        size += size_of(child) + 1;
    if (node->kind == REGEX_REPEAT)
        size *= node->max == REGEX_UNBOUNDED ? node->min + 1 : node->max;
    return MIN_OF(size + 1, AUTOMATON_MAX_STATES);
}

bool automaton_is_too_large(const RegexTree *tree)
{
    return size_of(&tree->root) == AUTOMATON_MAX_STATES;
}

static uint32_t add_state(Builder *b, State state)
{
    vec_push(b->arena, &b->automaton->states, state);
    return (uint32_t)b->automaton->states.len - 1;
}

static uint32_t add_fork(Builder *b, uint32_t one, uint32_t other)
{
    return add_state(b, (State){.kind = STATE_FORK, .next = one, .other = other});
}

/* Of `count` parts, the one to build in this turn: building starts with the last to be run. */
static size_t part_in_turn(const Builder *b, size_t turn, size_t count)
{
    return b->automaton->is_backward ? turn : count - 1 - turn;
}

static uint32_t build_node(Builder *b, const RegexNode *node, uint32_t next);

static uint32_t build_text(Builder *b, Str text, uint32_t next)
{
    for (size_t turn = 0; turn < text.len; turn++) {
        char byte = text.ptr[part_in_turn(b, turn, text.len)];
        char other = (char)(b->elements->ignore_case ? char_other_case(byte) : byte);
        next = add_state(b, (State){.kind = STATE_BYTE, .next = next, .bytes = {byte, other}});
    }
    return next;
}

static uint32_t build_loop(Builder *b, const RegexNode *body, bool is_optional, uint32_t next)
{
    uint32_t fork = add_fork(b, next, next), first = build_node(b, body, fork);
    b->automaton->states.items[fork].next = first;
    return is_optional ? fork : first;
}

static uint32_t build_repeat(Builder *b, const RegexNode *repeat, uint32_t next)
{
    const RegexNode *body = repeat->children.items;
    uint32_t first = next, required = repeat->min;
    if (repeat->max == REGEX_UNBOUNDED) {
        first = build_loop(b, body, required == 0, next);
        required -= required > 0;
    } else {
        for (uint32_t i = required; i < repeat->max; i++)
            first = add_fork(b, build_node(b, body, first), next);
    }
    for (; required > 0; required--)
        first = build_node(b, body, first);
    return first;
}

static uint32_t build_choice(Builder *b, const RegexNode *choice, uint32_t next)
{
    uint32_t first = build_node(b, choice->children.items, next);
    for (size_t i = 1; i < choice->children.len; i++)
        first = add_fork(b, first, build_node(b, &choice->children.items[i], next));
    return first;
}

static uint32_t build_node(Builder *b, const RegexNode *node, uint32_t next)
{
    switch (node->kind) {
    case REGEX_TEXT:
        return build_text(b, node->text, next);
    case REGEX_SET:
        return add_state(b, (State){.kind = STATE_SET, .next = next, .set = node->set});
    case REGEX_ANCHOR:
        return add_state(b, (State){.kind = STATE_ANCHOR, .next = next, .anchor = node->anchor});
    case REGEX_BACK_REFERENCE:
        return build_loop(
            b, &(RegexNode){.kind = REGEX_SET, .set = &b->elements->group_bytes[node->group]}, true,
            next);
    case REGEX_CHOICE:
        return build_choice(b, node, next);
    case REGEX_REPEAT:
        return build_repeat(b, node, next);
    case REGEX_SEQUENCE:
    case REGEX_GROUP:
        break;
    }
    for (size_t turn = 0; turn < node->children.len; turn++)
        next =
            build_node(b, &node->children.items[part_in_turn(b, turn, node->children.len)], next);
    return next;
}

void automaton_build(Arena *arena, const Elements *elements, bool is_backward, Automaton *automaton)
{
    size_t count = elements->nodes.len;
    *automaton = (Automaton){.boundaries = NEW_ARRAY(arena, uint32_t, count + 1),
                             .element_count = count,
                             .is_backward = is_backward};
    Builder b = {.arena = arena, .elements = elements, .automaton = automaton};
    uint32_t next = 0;
    for (size_t turn = 0; turn <= count; turn++) {
        uint32_t boundary = (uint32_t)part_in_turn(&b, turn, count + 1);
        next = add_state(&b, (State){.kind = STATE_BOUNDARY, .next = next, .boundary = boundary});
        automaton->boundaries[boundary] = next;
        if (turn < count)
            next = build_node(&b, &elements->nodes.items[part_in_turn(&b, turn, count)], next);
    }
}
