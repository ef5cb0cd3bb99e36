#include "harness/lint/spelling.h"

#include "base/edit_distance.h"
#include "base/text.h"

static const char *const suffixes[] = {"NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL"};

/* Shorter prefixes are too often one letter apart by design. */
enum { MIN_CORRECTED_PREFIX = 5, MAX_WORD_BYTES = 200 };

bool spelling_is_prefix_char(char c)
{
    return char_is_alnum(c) || c == '-' || c == '_';
}

static bool is_leader_char(char c)
{
    return char_is_blank(c) || char_is_in(c, ";#/*!@%-'|<>");
}

Opening spelling_opening(Str text)
{
    Opening opening = {str_trim(str_take_while(&text, is_leader_char))};
    opening.word = str_take_while(&text, spelling_is_prefix_char);
    size_t brace = str_find_byte(str_head(text, sizeof "{ LITERAL }"), '}');
    if (opening.word.len > 0 && brace != STR_NOT_FOUND && text.ptr[0] == '{' &&
        text.ptr[1] != '{') {
        opening.word.len += brace + 1;
        text = str_skip(text, brace + 1);
    }
    opening.has_colon = str_consume(&text, STR(":"));
    opening.rest = text;
    return opening;
}

Str spelling_stem(Str word)
{
    Str stem = str_head(word, str_find_byte(word, '{'));
    size_t dash = str_find_last_byte(stem, '-');
    if (dash == STR_NOT_FOUND)
        return stem;
    Str before = str_head(stem, dash), last = str_skip(stem, dash + 1);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (str_is(last, suffixes[i]))
            return before;
    uint32_t count;
    return str_to_u32(last, &count) && str_consume_suffix(&before, STR("-COUNT")) ? before : stem;
}

/* In capitals, and with "-" for "_". */
static Str folded(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        buf_add_byte(&out, char_is_alpha(c) ? (char)(c & ~0x20) : c == '_' ? '-' : c);
    }
    return buf_str(&out);
}

static bool is_dash(char c)
{
    return c == '-';
}

static bool has_digit(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (char_is_digit(text.ptr[i]))
            return true;
    return false;
}

/* `written` is folded, and has no dash before it. */
static Str correct_suffix(Arena *arena, Str written)
{
    Str rest = written, first = str_take_while(&rest, char_is_alpha);
    str_take_while(&rest, is_dash);
    if (edit_distance_within(first, STR("COUNT"), 1) <= 1 &&
        (rest.len == 0 || char_is_digit(rest.ptr[0])))
        return str_concat(arena, STR("-COUNT-"), rest.len ? rest : STR("n"));
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        Str suffix = str_from(suffixes[i]);
        size_t distance = edit_distance_within(written, suffix, 1);
        bool is_doubled = str_eq(first, suffix) && spelling_stem(written).len == first.len;
        /* A short one with another letter is more often a name: NOP, NOF, DAZ. */
        bool is_other_word =
            suffix.len == 3 && distance == 1 &&
            (written.len < 3 || (written.len == 3 && (written.ptr[0] == suffix.ptr[0]) +
                                                             (written.ptr[1] == suffix.ptr[1]) +
                                                             (written.ptr[2] == suffix.ptr[2]) ==
                                                         2));
        if (is_doubled || (distance <= 1 && !is_other_word && !has_digit(written)))
            return str_concat(arena, STR("-"), suffix);
    }
    return (Str){0};
}

/* The prefix is right but for its case, and what goes with it may be wrong. */
static Str correct_around(Arena *arena, Str word, Str prefix)
{
    Str rest = folded(arena, word), own = folded(arena, prefix);
    if (str_eq(rest, own))
        return prefix;
    if (str_consume(&rest, own)) {
        str_take_while(&rest, is_dash);
        if (rest.len == 0)
            return prefix;
    } else if (!str_consume_suffix(&rest, str_concat(arena, STR("-"), own))) {
        return (Str){0};
    }
    Str suffix = correct_suffix(arena, rest);
    return suffix.len ? str_concat(arena, prefix, suffix) : suffix;
}

/* Prefixes of a family differ in a digit, an ending, or a letter of a short last word. */
static bool is_slip_for(Str stem, Str prefix)
{
    size_t same = 0;
    while (same < MIN_OF(stem.len, prefix.len) && stem.ptr[same] == prefix.ptr[same])
        same++;
    size_t word_start = str_find_last_byte(str_head(prefix, same), '-') + 1;
    Str word = str_skip(prefix, word_start), written = str_skip(stem, word_start);
    word = str_take_until(&word, '-');
    written = str_take_until(&written, '-');
    return word.len >= MIN_CORRECTED_PREFIX && !has_digit(word) && !has_digit(written) &&
           edit_distance_within(stem, prefix, 1) == 1;
}

Str spelling_correct(Arena *arena, Str word, StrList prefixes)
{
    if (word.len > MAX_WORD_BYTES)
        return (Str){0};
    Str bare = str_head(word, str_find_byte(word, '{')), stem = spelling_stem(word), best = {0};
    vec_each (prefix, &prefixes) {
        Str meant = correct_around(arena, bare, *prefix);
        if (meant.len > best.len)
            best = meant;
    }
    vec_each (prefix, &prefixes)
        if (best.len == 0 && is_slip_for(stem, *prefix))
            best = str_concat(arena, *prefix, str_skip(bare, stem.len));
    return best.len > 0 && bare.len < word.len ? str_concat(arena, best, STR("{LITERAL}")) : best;
}
