#include "harness/cause/errors.h"

#include "base/text.h"
#include "harness/text/word_diff.h"

enum {
    MAX_READ_BYTES = 512,
    MAX_WORD_BYTES = 16,
    MAX_FINDING_LINES = 40,
    MAX_UNLABELLED_LINES = 1000
};

static const char complaints[] = "bad cannot couldn denied failed fatal illegal incorrect invalid "
                                 "missing such undefined unable unexpected unknown unrecognized "
                                 "unrecognised unsupported";
/* These are common in harmless output too. */
static const char mild_complaints[] = "expected must not only should";

static size_t find_in_any_case(Str line, const char *lower_case)
{
    char copy[MAX_READ_BYTES];
    line = str_head(line, sizeof copy);
    for (size_t i = 0; i < line.len; i++)
        copy[i] = char_lower(line.ptr[i]);
    return str_find((Str){copy, line.len}, str_from(lower_case));
}

static bool has_word_among(Str line, const char *words)
{
    line = str_head(line, MAX_READ_BYTES);
    for (Str word; (word = word_take(&line)).len > 0;) {
        char lower[MAX_WORD_BYTES];
        word = str_head(word, sizeof lower);
        for (size_t i = 0; i < word.len; i++)
            lower[i] = char_lower(word.ptr[i]);
        if (text_is_among((Str){lower, word.len}, words))
            return true;
    }
    return false;
}

static size_t find_error_label(Str line)
{
    size_t plain = find_in_any_case(line, "error:"), with_code = str_find(line, STR("error["));
    return MIN_OF(plain, with_code);
}

static bool is_lesser_diagnostic(Str line)
{
    Str before_error = str_head(line, find_error_label(line));
    return find_in_any_case(before_error, "warning:") != STR_NOT_FOUND ||
           find_in_any_case(before_error, "note:") != STR_NOT_FOUND ||
           find_in_any_case(before_error, "remark:") != STR_NOT_FOUND;
}

/* A compiler puts a caret under the source that it quotes. */
static bool is_quoted_source(Str next_line)
{
    Str caret = str_trim(str_skip(next_line, str_find_byte(next_line, '|') + 1));
    for (size_t i = 0; i < caret.len; i++)
        if (!char_is_in(caret.ptr[i], "^~ "))
            return false;
    return str_contains(caret, STR("^"));
}

/* In the words of compilers, assert, llvm_unreachable, Rust and GoogleTest. */
static bool is_labelled_error(Str line)
{
    if (str_find_byte(line, ':') == STR_NOT_FOUND)
        return false;
    return find_error_label(line) != STR_NOT_FOUND || str_contains(line, STR(": Assertion ")) ||
           str_starts_with(line, STR("UNREACHABLE executed")) ||
           str_contains(line, STR("' panicked at ")) || str_ends_with(line, STR(": Failure"));
}

static bool has_place(Str line)
{
    Str before = str_head(line, find_error_label(line));
    for (size_t i = 1; i < before.len; i++)
        if (before.ptr[i - 1] == ':' && char_is_digit(before.ptr[i]))
            return true;
    return false;
}

static bool is_finding(Str line)
{
    return !char_is_blank(line.ptr[0]) &&
           (str_ends_with(line, STR("!")) || has_word_among(line, complaints) ||
            has_word_among(line, mild_complaints));
}

Str errors_find_first(Str output)
{
    Str complaint = {0}, finding = {0};
    output = str_head(output, CAUSE_SEARCHED_BYTES);
    for (size_t number = 0; output.len > 0; number++) {
        Str line = str_take_line(&output), ahead = output;
        if (number >= MAX_UNLABELLED_LINES && !is_labelled_error(line))
            continue;
        if (line.len == 0 || is_lesser_diagnostic(line) || is_quoted_source(str_take_line(&ahead)))
            continue;
        if (is_labelled_error(line))
            return finding.ptr && number <= MAX_FINDING_LINES && !has_place(line) ? finding : line;
        if (!finding.ptr && number < MAX_FINDING_LINES && is_finding(line))
            finding = line;
        if (!complaint.ptr && has_word_among(line, complaints))
            complaint = line;
    }
    return complaint;
}

Str errors_message(Str line)
{
    size_t label = find_in_any_case(line, "error:");
    bool is_own_word = label != STR_NOT_FOUND && (label == 0 || line.ptr[label - 1] == ' ');
    return str_trim(is_own_word ? str_skip(line, label + strlen("error:")) : line);
}
