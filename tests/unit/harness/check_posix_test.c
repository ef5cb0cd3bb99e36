/* Random directives, against the plain matcher. */
#include "harness/check/run.h"
#include "tests/unit/harness/plain_matcher.h"
#include "tests/unit/unit.h"

enum { MOST_PIECES = 3 };

/* A check file and its meaning, made side by side. Piece n defines the variable Vn. */
typedef struct {
    uint64_t *seed;
    bool ignore_case, has_words, stays_in_line, has_copy;
    Buf text;
    PlainPattern pattern;
    size_t piece_count, piece_bounds[MOST_PIECES + 1];
} Sample;

static size_t pick(Sample *s, size_t bound)
{
    return unit_random(s->seed, bound);
}

static const PlainNode *node_of(PlainNode node)
{
    return memcpy(NEW(test_arena, PlainNode), &node, sizeof node);
}

/* Subjects hold no other bytes than "abAc \n". */
static const PlainNode *write_set(Sample *s)
{
    static const struct {
        const char *written, *bytes, *folded;
    } sets[] = {{"a", "a", "aA"},       {"a", "a", "aA"},        {"b", "b", "b"},
                {"\\b", "b", "b"},      {"A", "A", "aA"},        {".", "abAc ", "abAc "},
                {"[a-b]", "ab", "abA"}, {"[^a]", "bAc ", "bc "}, {"[[:space:]]", " \n", " \n"}};
    size_t i = pick(s, COUNT_OF(sets) - s->stays_in_line);
    buf_add_c(&s->text, sets[i].written);
    return node_of((PlainNode){PLAIN_BYTE, s->ignore_case ? sets[i].folded : sets[i].bytes});
}

static const PlainNode *write_anchor(Sample *s)
{
    static const char *const written[] = {"^", "$", "[[:<:]]", "[[:>:]]"}, *anchors = "^$<>";
    size_t i = pick(s, COUNT_OF(written));
    buf_add_c(&s->text, written[i]);
    return node_of((PlainNode){PLAIN_ANCHOR, anchors + i});
}

/* FileCheck divides a group that must come more than once as if it were written out, so only
 * `may_count` gives those. */
static const PlainNode *write_quantifier(Sample *s, const PlainNode *atom, bool may_count)
{
    static const struct {
        const char *written;
        size_t min, max;
    } quantifiers[] = {{"*", 0, SIZE_MAX},   {"+", 1, SIZE_MAX}, {"?", 0, 1},
                       {"{0,2}", 0, 2},      {"{2}", 2, 2},      {"{1,3}", 1, 3},
                       {"{2,}", 2, SIZE_MAX}};
    size_t i = pick(s, may_count ? COUNT_OF(quantifiers) : 4);
    buf_add_c(&s->text, quantifiers[i].written);
    return node_of((PlainNode){PLAIN_REPEAT, .left = atom, .min = quantifiers[i].min,
                               .max = quantifiers[i].max});
}

static const PlainNode *write_term(Sample *s, size_t depth, bool is_element);

static const PlainNode *write_branch(Sample *s, size_t depth)
{
    const PlainNode *first = write_term(s, depth, false);
    if (pick(s, 2))
        return first;
    return node_of((PlainNode){PLAIN_PAIR, .left = first, .right = write_term(s, depth, false)});
}

static const PlainNode *write_group(Sample *s, size_t depth, bool is_element)
{
    buf_add_c(&s->text, "(");
    const PlainNode *body = write_branch(s, depth - 1);
    bool is_choice = pick(s, 3);
    if (is_choice) {
        buf_add_c(&s->text, "|");
        body =
            node_of((PlainNode){PLAIN_EITHER, .left = body, .right = write_branch(s, depth - 1)});
    }
    buf_add_c(&s->text, ")");
    return is_choice && pick(s, 2) ? body : write_quantifier(s, body, !is_element);
}

static const PlainNode *write_term(Sample *s, size_t depth, bool is_element)
{
    if (depth > 0 && pick(s, 3) == 0)
        return write_group(s, depth, is_element);
    if (pick(s, 10) == 0)
        return write_anchor(s);
    const PlainNode *set = write_set(s);
    return pick(s, 2) ? set : write_quantifier(s, set, true);
}

/* Plain text makes the engine start from it, and a choice of texts needs no automaton. */
static void write_words(Sample *s)
{
    static const char *const words[] = {"b", "bb", "bc", "bbb", "cb"};
    const PlainNode *choices[2] = {0};
    bool is_choice = pick(s, 2);
    buf_add_c(&s->text, is_choice ? "(" : "");
    for (size_t i = 0; i <= is_choice; i++) {
        const char *word = is_choice ? words[pick(s, COUNT_OF(words))] : "bbb";
        buf_printf(&s->text, "%s%s", i ? "|" : "", word);
        for (; *word; word++) {
            const PlainNode *byte = node_of((PlainNode){PLAIN_BYTE, *word == 'b' ? "b" : "c"});
            choices[i] = choices[i]
                             ? node_of((PlainNode){PLAIN_PAIR, .left = choices[i], .right = byte})
                             : byte;
        }
    }
    buf_add_c(&s->text, is_choice ? ")" : "");
    const PlainNode *element =
        is_choice ? node_of((PlainNode){PLAIN_EITHER, .left = choices[0], .right = choices[1]})
                  : choices[0];
    s->pattern.elements[s->pattern.count++] =
        is_choice && pick(s, 2) ? write_quantifier(s, element, false) : element;
}

static void write_piece(Sample *s, size_t depth)
{
    bool has_parentheses = pick(s, 4) == 0;
    buf_printf(&s->text, "[[V%zu:%s", s->piece_count, has_parentheses ? "(" : "");
    for (size_t terms = 1 + pick(s, 2); terms > 0; terms--) {
        if (s->has_words && pick(s, 3))
            write_words(s);
        else
            s->pattern.elements[s->pattern.count++] = write_term(s, depth, true);
    }
    buf_add_c(&s->text, has_parentheses ? ")]]" : "]]");
    s->piece_bounds[++s->piece_count] = s->pattern.count;
}

static void write_copy(Sample *s)
{
    size_t piece = pick(s, s->piece_count);
    buf_printf(&s->text, "[[V%zu]]", piece);
    s->pattern.elements[s->pattern.count++] = node_of(
        (PlainNode){PLAIN_COPY, .min = s->piece_bounds[piece], .max = s->piece_bounds[piece + 1]});
    s->has_copy = true;
}

static Sample *sample_new(uint64_t *seed, bool stays_in_line)
{
    Sample *s = NEW(test_arena, Sample);
    *s = (Sample){seed, .stays_in_line = stays_in_line, .text = buf_new(test_arena)};
    s->ignore_case = pick(s, 5) == 0;
    s->has_words = pick(s, 3) == 0;
    buf_add_c(&s->text, "CHECK: ");
    for (size_t pieces = 1 + pick(s, MOST_PIECES), depth = pick(s, 3); pieces > 0; pieces--)
        write_piece(s, depth);
    if (pick(s, 5) == 0)
        write_copy(s);
    return s;
}

static Str random_text(Sample *s, const char *alphabet)
{
    Buf text = buf_new(test_arena);
    alphabet = s->has_words ? "bbbbbbca" : alphabet;
    for (size_t length = pick(s, 11); length > 0; length--)
        buf_add_byte(&text, alphabet[pick(s, strlen(alphabet))]);
    return buf_str(&text);
}

static const CheckEvent *run(Sample *s, Str input)
{
    CheckOptions options = {.ignore_case = s->ignore_case};
    const CheckFile *file =
        check_parse(test_arena, (Source){STR("t"), buf_str(&s->text)}, &options);
    assert_int_equal(file->state, CHECK_FILE_OK);
    return check_run(test_arena, file, input, (CheckRequest){RECORD_MATCHES})->events.items;
}

static bool is_at(Str found, Str subject, size_t start, size_t end)
{
    return found.ptr == subject.ptr + start && found.len == end - start;
}

/* With a back-reference the captures follow another rule, so only the extent is compared. */
static void assert_agrees(Sample *s, const CheckEvent *event, Str subject)
{
    size_t bounds[PLAIN_MAX_ELEMENTS + 1];
    bool is_found = plain_search(&s->pattern, subject, bounds);
    bool agrees = event->outcome == (is_found ? EVENT_MATCHED : EVENT_NOT_FOUND) &&
                  (!is_found || is_at(event->match, subject, bounds[0], bounds[s->pattern.count]));
    for (size_t i = 0; agrees && is_found && !s->has_copy && i < s->piece_count; i++)
        agrees = is_at(event->captures.items[i].value, subject, bounds[s->piece_bounds[i]],
                       bounds[s->piece_bounds[i + 1]]);
    if (!agrees)
        fail_msg("%s on \"%.*s\"%s", buf_str(&s->text).ptr, STR_ARG(subject),
                 s->ignore_case ? ", ignoring case" : "");
}

static void matches_and_captures_are_those_of_posix(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < 30000; i++) {
        Sample *s = sample_new(&seed, false);
        Str subject = random_text(s, "aaaabbbAc \n");
        assert_agrees(s, run(s, subject), subject);
        arena_reset(test_arena);
    }
}

/* That many failed attempts take the search through each of the engine's changes of method. */
static void a_match_is_found_after_thousands_of_near_misses(void **state)
{
    uint64_t seed = 2;
    for (int compared = 0; compared < 150; arena_reset(test_arena)) {
        Sample *s = sample_new(&seed, true);
        Buf misses = buf_new(test_arena), input = buf_new(test_arena);
        Str hit = {0};
        for (size_t i = 0, bounds[PLAIN_MAX_ELEMENTS + 1]; i < 40; i++) {
            Str line = random_text(s, "aaabbAc ");
            if (plain_search(&s->pattern, line, bounds))
                hit = line;
            else
                buf_printf(&misses, "%s\n", line.ptr);
        }
        if (misses.len == 0 || !hit.ptr)
            continue;
        while (input.len < 40000)
            buf_add(&input, buf_str(&misses));
        buf_printf(&input, "%s\n%s", hit.ptr, hit.ptr);
        Str text = buf_str(&input);
        assert_agrees(s, run(s, text), str_head(str_tail(text, 2 * hit.len + 1), hit.len));
        compared++;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(matches_and_captures_are_those_of_posix),
        UNIT(a_match_is_found_after_thousands_of_near_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
