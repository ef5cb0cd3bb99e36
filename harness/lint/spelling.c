#include "harness/lint/spelling.h"

#include "base/edit_distance.h"
#include "base/text.h"
#include "harness/check/scan.h"

static const char *const suffixes[] = {"NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL"};

/* One edit from a suffix, but words that end a prefix in their own right. */
static const char near_words[] =
    "TEXT NEST EXT NET NEAT NAME SAVE SAFE SOME SME SAMP DIAG DRAG NOTE "
    "NOAT NOLT NOST NOTI KNOT MOUNT";

/* Shorter prefixes are too often one letter separated by design. */
enum { MIN_CORRECTED_PREFIX = 5, MAX_WORD_BYTES = 200 };

static bool is_leader_char(char c)
{
    return char_is_blank(c) || char_is_in(c, ";#/*!@%-'|<>");
}

Opening spelling_opening(Str text)
{
    Opening opening = {str_trim(str_take_while(&text, is_leader_char))};
    opening.word = str_take_while(&text, check_is_prefix_byte);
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

bool spelling_has_lower_case(Str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (word.ptr[i] >= 'a' && word.ptr[i] <= 'z')
            return true;
    return false;
}

bool spelling_has_pattern_syntax(Str text)
{
    return str_contains(text, STR("{{")) ||
           (str_contains(text, STR("[[")) && str_contains(text, STR("]]")));
}

bool spelling_is_prose(Str text)
{
    static const char joining_words[] =
        "a an the that is are has have does should will if for we can doesn't uses only";
    if (spelling_has_pattern_syntax(text))
        return false;
    text = str_trim(text);
    while (text.len > 0) {
        Str word = str_take_until(&text, ' ');
        if (text.len > 0 && text_is_among(word, joining_words))
            return true;
    }
    return false;
}

Str spelling_after_colon(const Opening *opening)
{
    Str rest = str_trim_left(opening->rest);
    if (opening->has_colon)
        return opening->rest;
    if (str_consume(&rest, STR(":")))
        return rest;
    return str_skip(opening->rest, str_starts_with(opening->rest, STR(";")));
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

Str spelling_fold(Arena *arena, Str text)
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

static bool is_suffix(Str word)
{
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (str_is(word, suffixes[i]))
            return true;
    return false;
}

/* Of two suffixes, the one that keeps the meaning: LABEL-NOT forbids its text, as NOT does. */
static Str choose_suffix(Str first, Str second)
{
    if (str_starts_with(second, STR("COUNT-")))
        return str_is(first, "NOT") ? (Str){0} : second;
    return str_is(second, "NOT") ? second : first;
}

/* A short suffix with another letter is more often a name: NOP, NOF, DAZ. */
static bool is_slip_for_suffix(Str written, Str suffix)
{
    size_t distance = edit_distance_within(written, suffix, 1), same = 0;
    for (size_t i = 0; i < MIN_OF(written.len, suffix.len); i++)
        same += written.ptr[i] == suffix.ptr[i];
    bool is_name = suffix.len == 3 && (written.len < 3 || (written.len == 3 && same == 2));
    return distance == 0 || (distance == 1 && !is_name && !has_digit(written) &&
                             !text_is_among(written, near_words));
}

/* Both are without the dash before them, and `written` is folded. */
static Str correct_suffix(Arena *arena, Str written)
{
    Str rest = written, first = str_take_while(&rest, char_is_alpha);
    str_take_while(&rest, is_dash);
    if (is_slip_for_suffix(first, STR("COUNT")) && (rest.len == 0 || char_is_digit(rest.ptr[0])))
        return str_concat(arena, STR("COUNT-"), rest.len ? rest : STR(SPELLING_ANY_COUNT));
    if (is_suffix(first) && rest.len > 0 && spelling_stem(written).len == first.len)
        return choose_suffix(first, rest);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (is_slip_for_suffix(written, str_from(suffixes[i])))
            return str_from(suffixes[i]);
    return (Str){0};
}

/* The prefix is right but for its case, and what goes with it may be wrong. */
static Str correct_around(Arena *arena, Str word, Str prefix)
{
    Str rest = spelling_fold(arena, word), own = spelling_fold(arena, prefix);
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
    return suffix.len ? str_format(arena, "%.*s-%.*s", STR_ARG(prefix), STR_ARG(suffix)) : suffix;
}

/* "CHECK-NEXT-ARM" for "CHECK-ARM-NEXT". */
static Str correct_order(Arena *arena, Str word, StrList prefixes)
{
    for (Str rest = word; rest.len > 0;) {
        Str part = str_take_until(&rest, '-');
        Str prefix = str_concat(arena, str_between(word.ptr, part.ptr), rest);
        if (is_suffix(part) && strlist_contains(prefixes, prefix))
            return str_format(arena, "%.*s-%.*s", STR_ARG(prefix), STR_ARG(part));
    }
    return (Str){0};
}

/* As CHECKA and CHECK do, or CHECKLE and CHECKBE. A doubled last letter is a slip all the same. */
static bool differ_in_ending(Str written, Str word)
{
    if (written.len > word.len)
        return str_starts_with(written, word) && str_end(written)[-1] != str_end(word)[-1];
    if (written.len < word.len || str_is(word, "CHECK"))
        return str_starts_with(word, written) && !str_is(word, "CHECK");
    size_t last = word.len - 1;
    return str_starts_with(written, str_head(word, last - 1)) &&
           (written.ptr[last] == word.ptr[last] || written.ptr[last - 1] == word.ptr[last - 1]);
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
           edit_distance_within(stem, prefix, 1) == 1 && !differ_in_ending(written, word);
}

Str spelling_correct(Arena *arena, Str word, StrList prefixes)
{
    if (word.len > MAX_WORD_BYTES)
        return (Str){0};
    Str bare = str_head(word, str_find_byte(word, '{')), stem = spelling_stem(word);
    Str best = correct_order(arena, bare, prefixes);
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
