/* A pattern has no boundaries, so "1" matches in "16" and "add" in "address". Tests often rely on
 * that to leave out a suffix, so a word is reported only if nothing speaks for that. */
#include "base/path.h"
#include "harness/lint/passed_checks.h"

/* How far on a whole match is looked for. */
enum { MAX_SEARCHED_BYTES = 64 << 10 };

typedef struct {
    Arena *arena;
    Str file_name; /* Of the test. */
    Arena scratch;
    const PassedCheck *call;
    StrMap cut_words; /* How many of that call's directives stop inside a word after each text. */
} Finder;

static bool is_word_char(char c)
{
    return char_is_alnum(c) || c == '_';
}

static Str last_word(Str text)
{
    size_t length = 0;
    while (length < text.len && is_word_char(text.ptr[text.len - length - 1]))
        length++;
    return str_tail(text, length);
}

static Str word_after(const PassedCheck *call, Str match)
{
    Str rest = str_between(str_end(match), str_end(passed_check_lines(call, str_tail(match, 0))));
    return str_take_while(&rest, is_word_char);
}

/* The part of the output's word that the match ends in, if the word goes on and the pattern spelt
 * that part out. */
static Str cut_word(const PassedCheck *call, const HeldDirective *held)
{
    const CheckDirective *directive = held->directive;
    if (held->last_match.len == 0 || directive->piece_count == 0)
        return (Str){0};
    const CheckPiece *last = &directive->pieces[directive->piece_count - 1];
    bool is_wildcard = last->kind == PIECE_REGEX || last->kind == PIECE_STRING_DEFINITION ||
                       (last->kind == PIECE_NUMBER && last->variable);
    bool is_continued = held < vec_last(&call->directives) &&
                        held[1].directive->kind == CHECK_SAME &&
                        held[1].extent.ptr == str_end(held->last_match);
    return is_wildcard || is_continued || word_after(call, held->last_match).len == 0
               ? (Str){0}
               : last_word(held->last_match);
}

static bool is_hex_digit(char c)
{
    return char_digit_value(c) < 16;
}

/* Not a fraction, a dump or a padded address, whose first digits mean something by themselves. */
static bool is_cut_number(Str match, Str word, Str more)
{
    bool is_hex = str_consume(&word, STR("0x"));
    Str digits = word;
    if (!is_hex)
        str_take_while(&digits, char_is_alpha);
    bool is_fraction =
        word.ptr - 2 >= match.ptr && word.ptr[-1] == '.' && char_is_digit(word.ptr[-2]);
    bool (*is_digit)(char) = is_hex ? is_hex_digit : char_is_digit;
    return word.len > 0 && is_digit(str_end(word)[-1]) && is_digit(more.ptr[0]) && !is_fraction &&
           !(digits.len > 1 && digits.ptr[0] == '0');
}

static bool matches_whole_later(Finder *f, const PassedCheck *call, const HeldDirective *held)
{
    const CheckDirective *directive = held->directive;
    if (directive->kind == CHECK_NEXT || directive->kind == CHECK_SAME || directive->has_uses)
        return false;
    Str block = directive->kind == CHECK_LABEL ? call->result->input : held->block;
    Str rest = str_head(str_between(str_end(held->last_match), str_end(block)), MAX_SEARCHED_BYTES);
    for (;;) {
        arena_reset(&f->scratch);
        CheckEvent event = check_try(&f->scratch, call->result, directive, rest, false);
        if (event.outcome != EVENT_MATCHED || event.match.len == 0)
            return false;
        if (word_after(call, event.match).len == 0 && !is_word_char(event.match.ptr[-1]) &&
            event.match.ptr[-1] != '.')
            return true;
        rest = str_between(str_end(event.match), str_end(rest));
    }
}

/* As in "ret" for "retq", and "or" for "orr". */
static bool is_size_letter(Str word, Str more)
{
    return more.len == 1 &&
           (char_is_in(more.ptr[0], "bhwlqdsu") || more.ptr[0] == str_end(word)[-1]);
}

/* Tools print the name of their input, and a test is often named after what it looks for. */
static bool is_in_file_name(const Finder *f, const PassedCheck *call, Str match)
{
    size_t offset = str_find(f->file_name, match),
           start = (size_t)(match.ptr - call->result->input.ptr);
    return offset <= start &&
           str_starts_with(str_skip(call->result->input, start - offset), f->file_name);
}

static bool is_habit(Finder *f, const PassedCheck *call, Str word)
{
    if (f->call != call) {
        f->call = call;
        f->cut_words = (StrMap){0};
        vec_each (held, &call->directives)
            strmap_insert(f->arena, &f->cut_words, cut_word(call, held), NULL)->number++;
    }
    return strmap_find(&f->cut_words, word)->number > 1;
}

static bool is_cut_by_mistake(Finder *f, const PassedCheck *call, const HeldDirective *held,
                              Str word)
{
    Str more = word_after(call, held->last_match);
    bool is_number = char_is_digit(word.ptr[0]) ||
                     (char_is_digit(str_end(word)[-1]) && char_is_digit(more.ptr[0]));
    /* As in "v" for "v12", and "warn" for "warn_once". */
    bool names_family = !char_is_alpha(more.ptr[0]) || str_ends_with(word, STR("_"));
    return !is_number && !is_size_letter(word, more) && !is_habit(f, call, word) &&
           (!names_family || matches_whole_later(f, call, held));
}

/* As "0 errors" does in "10 errors". */
static bool starts_inside_number(const PassedCheck *call, const HeldDirective *held)
{
    Str match = held->last_match;
    return match.len > 0 && match.ptr > call->result->input.ptr &&
           held->directive->kind != CHECK_SAME && char_is_digit(held->directive->text.ptr[0]) &&
           match.ptr[-1] >= '1' && match.ptr[-1] <= '9';
}

static bool is_partial(void *context, const PassedCheck *call, const HeldDirective *held,
                       Fault *fault)
{
    Finder *f = context;
    Str match = held->last_match, word = cut_word(call, held);
    fault->rule = RULE_PARTIAL_MATCH;
    if (starts_inside_number(call, held)) {
        Str before =
            last_word(str_between(passed_check_lines(call, str_head(match, 0)).ptr, match.ptr));
        word = str_take_while(&match, is_word_char);
        fault->problem = str_format(f->arena, "'%.*s' matched only the end of '%.*s%.*s'",
                                    STR_ARG(word), STR_ARG(before), STR_ARG(word));
        fault->fix = STR(
            "if the output is right, write all of it; to allow no more, put {{[[:<:]]}} before it");
        return true;
    }
    if (word.len == 0)
        return false;
    Str more = word_after(call, match);
    if (!is_cut_number(match, word, more) && !is_in_file_name(f, call, match) &&
        !is_cut_by_mistake(f, call, held, word))
        return false;
    fault->problem = str_format(f->arena, "'%.*s' matched only the start of '%.*s%.*s'",
                                STR_ARG(word), STR_ARG(word), STR_ARG(more));
    fault->fix =
        STR("if the output is right, write all of it; to allow no more, put {{[[:>:]]}} after it");
    return true;
}

void lint_partial_matches(PassedChecks *checks)
{
    Finder f = {checks->arena, path_name(checks->attempt->test->file)};
    passed_checks_apply(checks, is_partial, &f);
    arena_free(&f.scratch);
}
