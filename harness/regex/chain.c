#include "harness/regex/chain.h"

/* The steps of backtracking after which compiling the pattern is the better bet. A long run earns
 * more, since merely backing out of it takes that long. */
enum { PATIENCE = 20000, PATIENCE_PER_RUN_BYTE = 4, BYTES_PER_STEP = 16 };

typedef struct {
    Chain *chain;
    ChainLink *links;
    Str subject;
    size_t work, longest_run;
} Search;

/* The longest text, which is searched for first, and what may lie between a match's start and it.
 */
typedef struct {
    Literal literal;
    size_t most_before;
    bool is_on_first_line;
} Key;

Chain chain_new(Arena *arena, bool ignore_case)
{
    return (Chain){.arena = arena, .ignore_case = ignore_case, .texts = buf_new(arena)};
}

void chain_clear(Chain *chain)
{
    chain->links.len = chain->texts.len = 0;
}

static Str text_of(const Chain *chain, const ChainLink *link)
{
    return (Str){chain->texts.data + link->text_offset, link->min};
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

void chain_add_chain(Chain *chain, const Chain *more)
{
    vec_each (link, &more->links) {
        if (link->kind == REGEX_TEXT)
            chain_add_text(chain, text_of(more, link));
        else
            vec_push(chain->arena, &chain->links, *link);
    }
}

static bool add_repeat(Chain *chain, const RegexNode *repeat)
{
    const RegexNode *atom = repeat->children.items;
    if (atom->kind != REGEX_SET && atom->kind != REGEX_TEXT)
        return false;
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
    if (node->kind == REGEX_CHOICE || node->kind == REGEX_BACK_REFERENCE)
        return false;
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

static size_t link_start(const Chain *chain, size_t index)
{
    return index > 0 ? chain->links.items[index - 1].end : chain->start;
}

size_t chain_offset(const Chain *chain, ChainMark mark)
{
    return link_start(chain, mark.links_before) + mark.text_length;
}

static size_t run_length(const ByteSet *set, Str text)
{
    if (set == &byteset_dot)
        return MIN_OF(str_find_byte(text, '\n'), text.len);
    size_t length = 0;
    while (length < text.len && byteset_has(set, text.ptr[length]))
        length++;
    return length;
}

/* Lets the link take all that it can at `at`. */
static bool take(Search *s, ChainLink *link, size_t at)
{
    Str rest = str_head(str_skip(s->subject, at), link->max);
    size_t length = 0;
    if (link->kind == REGEX_REPEAT) {
        length = run_length(link->set, rest);
        s->longest_run = MAX_OF(s->longest_run, length);
    } else if (link->kind == REGEX_ANCHOR) {
        if (!regex_anchor_holds(link->anchor, s->subject, at))
            return false;
    } else if (rest.len == link->min) {
        length = literal_agreement(text_of(s->chain, link), rest.ptr, s->chain->ignore_case);
    }
    s->work += 1 + length / BYTES_PER_STEP;
    link->end = at + length;
    return length >= link->min;
}

/* Shortens a run to the next place at which the link after it might hold. */
static bool give_back(Search *s, size_t index)
{
    ChainLink *link = &s->links[index], *next = link + 1;
    size_t shortest = link_start(s->chain, index) + link->min, end = link->end;
    if (end == shortest)
        return false;
    link->end--;
    if (next->kind == REGEX_TEXT) {
        char wanted = (char)(text_of(s->chain, next).ptr[0] | 0x20);
        while (link->end > shortest && (s->subject.ptr[link->end] | 0x20) != wanted)
            link->end--;
    }
    s->work += (end - link->end) / BYTES_PER_STEP;
    return true;
}

/* Tries the chain's `start`. After a failure, `*next_start` is the next one worth trying: a later
 * start within a leading unbounded run would only offer the rest the same places again. */
static RegexVerdict match_here(Search *s, size_t *next_start)
{
    for (size_t index = 0; index < s->chain->links.len;) {
        bool is_taken = take(s, &s->links[index], link_start(s->chain, index));
        if (index == 0)
            *next_start = (s->links->max == SIZE_MAX ? s->links->end : s->chain->start) + 1;
        if (is_taken) {
            index++;
            continue;
        }
        if (++s->work > PATIENCE + PATIENCE_PER_RUN_BYTE * s->longest_run)
            return REGEX_UNDECIDED;
        while (index > 0 && !give_back(s, index - 1))
            index--;
        if (index == 0)
            return REGEX_NO_MATCH;
    }
    return REGEX_MATCH;
}

static RegexVerdict match_up_to(Search *s, size_t last_start)
{
    while (s->chain->start <= last_start) {
        size_t next_start = 0;
        RegexVerdict verdict = match_here(s, &next_start);
        if (verdict != REGEX_NO_MATCH)
            return verdict;
        s->chain->start = next_start;
    }
    return REGEX_NO_MATCH;
}

static bool can_take_line_end(const Chain *chain, const ChainLink *link)
{
    if (link->kind == REGEX_TEXT)
        return str_find_byte(text_of(chain, link), '\n') != STR_NOT_FOUND;
    return link->kind == REGEX_REPEAT && byteset_has(link->set, '\n');
}

static bool choose_key(const Chain *chain, Key *key)
{
    const ChainLink *longest = NULL;
    vec_each (link, &chain->links)
        if (link->kind == REGEX_TEXT && (!longest || link->min > longest->min))
            longest = link;
    if (!longest)
        return false;
    *key = (Key){literal_new(text_of(chain, longest), chain->ignore_case), 0, true};
    for (const ChainLink *link = chain->links.items; link < longest; link++) {
        key->most_before += MIN_OF(link->max, SIZE_MAX - key->most_before);
        key->is_on_first_line &= !can_take_line_end(chain, link);
    }
    return true;
}

/* Of the starts from `from` on, the first that could belong to a key found at `found`. */
static size_t earliest_start(const Key *key, Str subject, size_t from, size_t found)
{
    from = MAX_OF(from, found - MIN_OF(found, key->most_before));
    if (!key->is_on_first_line)
        return from;
    size_t line_end = str_find_last_byte(str_slice(subject, from, found), '\n');
    return line_end == STR_NOT_FOUND ? from : from + line_end + 1;
}

RegexVerdict chain_search(Chain *chain, Haystack *haystack, Str subject)
{
    Search s = {.chain = chain, .links = chain->links.items, .subject = subject};
    chain->start = 0;
    Key key;
    if (!choose_key(chain, &key))
        return match_up_to(&s, subject.len);
    for (;;) {
        const char *found = haystack_find(haystack, &key.literal, str_skip(subject, chain->start));
        if (!found)
            return cancel_is_raised(haystack->cancel) ? REGEX_UNDECIDED : REGEX_NO_MATCH;
        size_t offset = (size_t)(found - subject.ptr);
        chain->start = earliest_start(&key, subject, chain->start, offset);
        RegexVerdict verdict = match_up_to(&s, offset);
        if (verdict != REGEX_NO_MATCH)
            return verdict;
    }
}
