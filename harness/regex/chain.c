#include "harness/regex/chain.h"

Chain chain_new(Arena *arena, bool ignore_case)
{
    return (Chain){.arena = arena, .ignore_case = ignore_case, .texts = buf_new(arena)};
}

void chain_clear(Chain *chain)
{
    chain->links.len = chain->texts.len = 0;
    chain->has_choices = chain->has_back_references = false;
}

void chain_add_text(Chain *chain, Str text)
{
    if (text.len == 0)
        return;
    if (chain->links.len == 0 || vec_last(&chain->links)->kind != REGEX_TEXT)
        vec_push(chain->arena, &chain->links,
                 (ChainLink){.kind = REGEX_TEXT, .text_offset = chain->texts.len});
    ChainLink *link = vec_last(&chain->links);
    link->max = link->min += text.len;
    buf_add(&chain->texts, text);
}

void chain_add_anchor(Chain *chain, RegexAnchor anchor)
{
    vec_push(chain->arena, &chain->links, (ChainLink){.kind = REGEX_ANCHOR, .anchor = anchor});
}

void chain_add_run(Chain *chain, const ByteSet *set, size_t min, size_t max)
{
    vec_push(chain->arena, &chain->links,
             (ChainLink){.kind = REGEX_REPEAT, .set = set, .min = min, .max = max});
}

void chain_add_back_reference(Chain *chain, const ChainMark *copied)
{
    chain->has_back_references = true;
    vec_push(chain->arena, &chain->links,
             (ChainLink){.kind = REGEX_BACK_REFERENCE, .copied = copied, .max = SIZE_MAX});
}

void chain_add_chain(Chain *chain, const Chain *more)
{
    chain->has_choices |= more->has_choices;
    vec_each (link, &more->links) {
        if (link->kind == REGEX_TEXT)
            chain_add_text(chain, chain_link_text(more, link));
        else
            vec_push(chain->arena, &chain->links, *link);
    }
}

/* False unless the node is a text, or a choice among texts, each of which may be optional. */
static bool collect_choices(Arena *arena, const RegexNode *node, StrList *choices)
{
    if (node->kind == REGEX_TEXT) {
        vec_push(arena, choices, node->text);
        return true;
    }
    bool is_optional = node->kind == REGEX_REPEAT && node->min == 0 && node->max == 1;
    if (is_optional)
        vec_push(arena, choices, STR(""));
    else if (node->kind != REGEX_CHOICE && (node->kind == REGEX_REPEAT || node->children.len != 1))
        return false;
    vec_each (child, &node->children)
        if (!collect_choices(arena, child, choices))
            return false;
    return true;
}

static bool add_choice(Chain *chain, const RegexNode *node)
{
    StrList *choices = NEW(chain->arena, StrList);
    if (!collect_choices(chain->arena, node, choices))
        return false;
    ChainLink link = {.kind = REGEX_CHOICE, .choices = choices};
    vec_each (choice, choices)
        link.max = MAX_OF(link.max, choice->len);
    vec_push(chain->arena, &chain->links, link);
    return chain->has_choices = true;
}

static bool add_repeat(Chain *chain, const RegexNode *repeat)
{
    const RegexNode *atom = repeat->children.items;
    if (atom->kind != REGEX_SET && atom->kind != REGEX_TEXT)
        return add_choice(chain, repeat);
    const ByteSet *set = atom->set;
    if (atom->kind == REGEX_TEXT) {
        ByteSet *byte = NEW(chain->arena, ByteSet);
        byteset_add_text(byte, atom->text, chain->ignore_case);
        set = byte;
    }
    chain_add_run(chain, set, repeat->min, repeat->max == REGEX_UNBOUNDED ? SIZE_MAX : repeat->max);
    return true;
}

bool chain_add_node(Chain *chain, const RegexNode *node)
{
    if (node->kind == REGEX_BACK_REFERENCE)
        return false;
    if (node->kind == REGEX_CHOICE)
        return add_choice(chain, node);
    if (node->kind == REGEX_REPEAT)
        return add_repeat(chain, node);
    if (node->kind == REGEX_TEXT)
        chain_add_text(chain, node->text);
    else if (node->kind == REGEX_SET)
        chain_add_run(chain, node->set, 1, 1);
    else if (node->kind == REGEX_ANCHOR)
        chain_add_anchor(chain, node->anchor);
    vec_each (child, &node->children)
        if (!chain_add_node(chain, child))
            return false;
    return true;
}

ChainMark chain_mark(const Chain *chain)
{
    size_t count = chain->links.len;
    if (count > 0 && vec_last(&chain->links)->kind == REGEX_TEXT)
        return (ChainMark){count - 1, vec_last(&chain->links)->min};
    return (ChainMark){count, 0};
}
