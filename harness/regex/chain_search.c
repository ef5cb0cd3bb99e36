#include "harness/regex/chain.h"

/* The steps of backtracking after which compiling the pattern is the better bet. A long run earns
 * more, since merely backing out of it takes that long. */
enum { PATIENCE = 20000, PATIENCE_PER_RUN_BYTE = 4, BYTES_PER_STEP = 16 };
enum { TELLING_KEY = 3 };

typedef struct {
    Chain *chain;
    ChainLink *links;
    Str subject;
    size_t work, longest_run;
} Search;

/* The longest text, searched for first, and what may lie between a match's start and it. */
typedef struct {
    Literal literal;
    size_t most_before;
    bool is_on_first_line;
} Key;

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

/* Lets a choice take the longest of its texts that starts `rest`. */
static bool choose(Search *s, ChainLink *link, size_t at, Str rest)
{
    bool is_taken = false;
    vec_each (choice, link->choices) {
        if (choice->len > rest.len || (is_taken && at + choice->len <= link->end) ||
            literal_agreement(*choice, rest.ptr, s->chain->ignore_case) < choice->len)
            continue;
        link->end = at + choice->len;
        is_taken = true;
    }
    s->work += link->choices->len;
    return is_taken;
}

/* Lets the link take all that it can at `at`. */
static bool take(Search *s, ChainLink *link, size_t at)
{
    Str rest = str_head(str_skip(s->subject, at), link->max);
    size_t length = 0, needed = link->min;
    if (link->kind == REGEX_REPEAT) {
        length = run_length(link->set, rest);
        s->longest_run = MAX_OF(s->longest_run, length);
    } else if (link->kind == REGEX_CHOICE) {
        return choose(s, link, at, rest);
    } else if (link->kind == REGEX_ANCHOR) {
        needed = !regex_anchor_holds(link->anchor, s->subject, at);
    } else if (link->kind == REGEX_BACK_REFERENCE) {
        Str copy = str_slice(s->subject, chain_offset(s->chain, link->copied[0]),
                             chain_offset(s->chain, link->copied[1]));
        needed = copy.len;
        length = needed <= rest.len ? literal_agreement(copy, rest.ptr, false) : 0;
    } else if (rest.len == needed) {
        length =
            literal_agreement(chain_link_text(s->chain, link), rest.ptr, s->chain->ignore_case);
    }
    s->work += 1 + length / BYTES_PER_STEP;
    link->end = at + length;
    return length >= needed;
}

/* Shortens a choice, or a run to the next place at which the link after it might hold. */
static bool give_back(Search *s, size_t index)
{
    ChainLink *link = &s->links[index], *next = link + 1;
    size_t shortest = link_start(s->chain, index) + link->min, end = link->end;
    if (end == shortest || link->kind == REGEX_BACK_REFERENCE)
        return false;
    if (link->kind == REGEX_CHOICE)
        return choose(s, link, shortest, str_slice(s->subject, shortest, end - 1));
    link->end--;
    if (index + 1 < s->chain->links.len && next->kind == REGEX_TEXT) {
        char wanted = (char)(chain_link_text(s->chain, next).ptr[0] | 0x20);
        while (link->end > shortest && (s->subject.ptr[link->end] | 0x20) != wanted)
            link->end--;
    }
    s->work += (end - link->end) / BYTES_PER_STEP;
    return true;
}

static bool is_out_of_patience(Search *s)
{
    return ++s->work > PATIENCE + PATIENCE_PER_RUN_BYTE * s->longest_run;
}

/* Shortens the last of the first `taken` links that allows it. Returns how many then hold. */
static size_t go_back(Search *s, size_t taken)
{
    while (taken > 0 && !give_back(s, taken - 1))
        taken--;
    return taken;
}

/* Finds the next way to match, given that the first `taken` links hold. 0 if none is left. */
static RegexVerdict complete(Search *s, size_t taken)
{
    for (size_t count = s->chain->links.len; taken > 0; taken = go_back(s, taken)) {
        if (is_out_of_patience(s))
            return REGEX_UNDECIDED;
        while (taken < count && take(s, &s->links[taken], link_start(s->chain, taken)))
            taken++;
        if (taken == count)
            return REGEX_MATCH;
    }
    return REGEX_NO_MATCH;
}

/* Goes from the first way to match to the first of the longest. */
static RegexVerdict lengthen(Search *s)
{
    const ChainLink *last = vec_last(&s->chain->links);
    RegexVerdict verdict = REGEX_MATCH;
    for (bool is_first = true; verdict == REGEX_MATCH; is_first = false) {
        if (is_first || last->end > last->best_end)
            vec_each (link, &s->chain->links)
                link->best_end = link->end;
        verdict = complete(s, go_back(s, s->chain->links.len));
    }
    vec_each (link, &s->chain->links)
        link->end = link->best_end;
    return verdict == REGEX_NO_MATCH ? REGEX_MATCH : verdict;
}

/* Tries the chain's `start`. After a failure, `*next_start` is the next one worth trying: a later
 * start within a leading unbounded run would only offer the rest the same places again. */
static RegexVerdict match_here(Search *s, size_t *next_start)
{
    const Chain *chain = s->chain;
    bool is_taken = take(s, s->links, chain->start);
    bool skips_run = s->links->max == SIZE_MAX && !chain->has_back_references;
    *next_start = (skips_run ? s->links->end : chain->start) + 1;
    if (!is_taken)
        return is_out_of_patience(s) ? REGEX_UNDECIDED : REGEX_NO_MATCH;
    RegexVerdict verdict = complete(s, 1);
    bool is_longest = !chain->has_choices && !chain->has_back_references;
    return verdict == REGEX_MATCH && !is_longest ? lengthen(s) : verdict;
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
        return str_find_byte(chain_link_text(chain, link), '\n') != STR_NOT_FOUND;
    if (link->kind == REGEX_CHOICE)
        vec_each (choice, link->choices)
            if (str_find_byte(*choice, '\n') != STR_NOT_FOUND)
                return true;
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
    *key = (Key){literal_new(chain_link_text(chain, longest), chain->ignore_case), 0, true};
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
    Key key = {0};
    bool has_key = choose_key(chain, &key);
    /* With back-references, FileCheck prefers the first choice to the longest. Without a telling
     * key, the texts to choose from are the better ones to search for. */
    if (chain->has_choices && (chain->has_back_references || key.literal.text.len < TELLING_KEY))
        return REGEX_UNDECIDED;
    if (!has_key)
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
