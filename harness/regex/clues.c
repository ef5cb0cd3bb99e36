#include "harness/regex/clues.h"

enum { FIRST_WINDOW_BYTES = 256, LARGEST_WINDOW_BYTES = 128 << 10 };

/* Longer texts are rarer; of two equal lists the shorter is quicker to search for. */
static size_t worth(const Clues *clues)
{
    size_t shortest = SIZE_MAX;
    for (size_t i = 0; i < clues->count; i++)
        shortest = MIN_OF(shortest, clues->items[i].text.len);
    return clues->count ? shortest * (MOST_CLUES + 1) - clues->count : 0;
}

static Clues clues_of_node(const RegexNode *node, bool ignore_case);

static Clues clues_of_choice(const RegexNode *choice, bool ignore_case)
{
    Clues all = {0};
    vec_each (child, &choice->children) {
        Clues more = clues_of_node(child, ignore_case);
        if (more.count == 0 || all.count + more.count > MOST_CLUES)
            return (Clues){0};
        memcpy(all.items + all.count, more.items, more.count * sizeof(Literal));
        all.count += more.count;
    }
    return all;
}

static Clues clues_of_node(const RegexNode *node, bool ignore_case)
{
    if (node->kind == REGEX_TEXT)
        return (Clues){{literal_new(node->text, ignore_case)}, 1};
    if (node->kind == REGEX_CHOICE)
        return clues_of_choice(node, ignore_case);
    Clues best = {0};
    if (node->kind == REGEX_REPEAT && node->min == 0)
        return best;
    vec_each (child, &node->children) {
        Clues clues = clues_of_node(child, ignore_case);
        if (worth(&clues) > worth(&best))
            best = clues;
    }
    return best;
}

Clues clues_of(const RegexTree *tree)
{
    return clues_of_node(&tree->root, tree->ignore_case);
}

/* The first occurrence that starts in the first `starts` bytes. */
static const char *find_in_window(Clues *clues, Haystack *haystack, Str region, size_t starts)
{
    const char *first = NULL;
    for (Literal *clue = clues->items; clue < clues->items + clues->count; clue++) {
        const char *found =
            haystack_find(haystack, clue, str_head(region, starts + clue->text.len - 1));
        if (found) {
            first = found;
            starts = (size_t)(found - region.ptr);
        }
    }
    return first;
}

/* Windows keep a clue that is absent from being sought to the end when another is near. */
const char *clues_find(Clues *clues, Haystack *haystack, Str region)
{
    if (clues->count == 1)
        return haystack_find(haystack, clues->items, region);
    for (size_t window = FIRST_WINDOW_BYTES; region.len > 0;
         window = MIN_OF(2 * window, LARGEST_WINDOW_BYTES)) {
        const char *found = find_in_window(clues, haystack, region, window);
        if (found || cancel_is_raised(haystack->cancel))
            return found;
        region = str_skip(region, window);
    }
    return NULL;
}
