#include "harness/cause/change.h"

enum { MAX_CHANGES = 3, MIN_CONTEXT_LETTERS = 3 };

static bool has_real_word(Arena *arena, Str text)
{
    Str shape = cause_shape(arena, text);
    for (Str word; (word = word_take(&shape)).len > 0;)
        if (!(str_ends_with(word, STR("N")) && word.len <= MIN_CONTEXT_LETTERS))
            return true;
    return false;
}

static Str describe(Arena *arena, Str old, Str new)
{
    if (old.len == 0 && new.len == 0)
        return STR("the white space differs");
    if (old.len == 0 || new.len == 0)
        return str_format(arena, "'%.*s' is %s", STR_ARG(old.len ? old : new),
                          old.len ? "missing" : "new");
    return str_format(arena, "'%.*s' became '%.*s'", STR_ARG(old), STR_ARG(new));
}

static Str describe_shapes(Arena *arena, Str old, Str new)
{
    Str old_shape = cause_shape(arena, old), new_shape = cause_shape(arena, new);
    return str_eq(old_shape, new_shape) ? describe(arena, str_trim(old), str_trim(new))
                                        : describe(arena, old_shape, new_shape);
}

/* The last word of the text that could name what a number is, or the first. */
static Str find_context(Arena *arena, Str text, bool wants_last)
{
    Str found = {0}, shape = cause_shape(arena, text);
    for (Str word; (word = word_take(&shape)).len > 0 && (wants_last || found.len == 0);)
        if (word.len >= MIN_CONTEXT_LETTERS && has_real_word(arena, word))
            found = word;
    return found;
}

/* Unrelated failures change 1 into 2 as well, so a number counts together with a word near it. */
static Str describe_numbers(Arena *arena, const WordChange *change, Str actual)
{
    enum { NEAR_BYTES = 200 };
    Str new = change->sides[1], text = describe(arena, str_trim(change->sides[0]), str_trim(new));
    Str before = find_context(arena, str_tail(str_between(actual.ptr, new.ptr), NEAR_BYTES), true);
    Str near = before.len ? before
                          : find_context(arena, str_between(str_end(new), str_end(actual)), false);
    return near.len ? str_format(arena, "%.*s %s '%.*s'", STR_ARG(text),
                                 before.len ? "after" : "before", STR_ARG(near))
                    : text;
}

/* "%sum" and "%3" are as arbitrary as numbers. */
static bool renames_value(const WordChange *change, Str actual)
{
    Str new = change->sides[1];
    return new.ptr > actual.ptr &&new.ptr[-1] == '%' && !str_contains(new, STR(" ")) &&
           !str_contains(change->sides[0], STR(" "));
}

Cause cause_of_changes(Arena *arena, WordChanges changes, Str actual)
{
    /* Where words change, the numbers that change with them are mostly a consequence. */
    StrList of_words = {0}, of_numbers = {0};
    for (size_t i = 0; i < changes.len && of_words.len < MAX_CHANGES; i++) {
        const Str *sides = changes.items[i].sides;
        bool has_words = (has_real_word(arena, sides[0]) || has_real_word(arena, sides[1])) &&
                         !renames_value(&changes.items[i], actual);
        StrList *list = has_words ? &of_words : &of_numbers;
        if (list->len == MAX_CHANGES)
            continue;
        Str text = has_words   ? describe_shapes(arena, sides[0], sides[1])
                   : list->len ? describe(arena, str_trim(sides[0]), str_trim(sides[1]))
                               : describe_numbers(arena, &changes.items[i], actual);
        if (!strlist_contains(*list, text))
            vec_push(arena, list, text);
    }
    if (changes.len == 0)
        return cause_of_line(arena, actual, "does not match");
    Str summary = str_join(arena, of_words.len ? of_words : of_numbers, STR(", and "));
    return cause_new(arena, summary, summary);
}

Cause cause_of_line(Arena *arena, Str line, const char *predicate)
{
    /* A shape without a word would be that of many unrelated lines. */
    Str shape = has_real_word(arena, line) ? cause_shape(arena, line) : str_trim(line);
    Str summary = shape.len ? str_format(arena, "'%.*s' %s", STR_ARG(shape), predicate)
                            : str_format(arena, "an empty line %s", predicate);
    return cause_new(arena, summary, summary);
}

Cause cause_of_replacement(Arena *arena, Str expected, Str actual)
{
    Str summary = describe_shapes(arena, expected, actual);
    return cause_new(arena, summary, summary);
}

Cause cause_of_lines(Arena *arena, Str expected, Str actual)
{
    if (!expected.ptr || !actual.ptr)
        return expected.ptr ? cause_of_line(arena, expected, "is missing")
                            : cause_of_line(arena, actual, "is new");
    WordChanges changes = word_diff(arena, expected, actual);
    return word_diff_is_slight(expected, changes) ? cause_of_changes(arena, changes, actual)
                                                  : cause_of_replacement(arena, expected, actual);
}
