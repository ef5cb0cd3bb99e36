#include "harness/update/drift.h"

#include "harness/text/word_diff.h"
#include "harness/update/alignment.h"
#include "harness/update/ending.h"

enum { MANY_WORDS = 3, HIGH_RESEMBLANCE = 75 };

static bool is_word(const FitPart *part)
{
    return !part->is_piece && part->pattern.len > 0 && char_is_in_word(part->pattern.ptr[0]);
}

typedef struct {
    size_t kept, lost, kept_pieces;
} WordCount;

static WordCount count_words(const FitPart *first, const FitPart *end)
{
    WordCount count = {0};
    for (const FitPart *part = first; part < end; part++) {
        count.kept += is_word(part) && part->is_kept;
        count.lost += (is_word(part) || part->is_piece) && !part->is_kept;
        count.kept_pieces += part->is_piece && part->is_kept;
    }
    return count;
}

static const FitPart *parts_end(const Fit *fit)
{
    return fit->parts.items + fit->parts.len;
}

bool drift_keeps_no_word(const Fit *fit)
{
    return count_words(fit->parts.items, parts_end(fit)).kept == 0;
}

/* The first word is mostly an opcode or a keyword, so with another the rest must agree well. */
bool drift_is_lookalike(const Rewording *rewording, Str searched)
{
    const Fit *fit = &rewording->fit;
    const FitPart *first = fit->parts.items;
    WordCount count = count_words(first, parts_end(fit));
    size_t kept = count.kept + count.kept_pieces;
    if ((count.lost >= MANY_WORDS && count.lost > kept) ||
        (fit->differences.len >= MANY_WORDS && kept < MANY_WORDS))
        return true;
    while (first < vec_last(&fit->parts) && !is_word(first))
        first++;
    if (!is_word(first) || first->is_kept || fit->differences.len < 2 ||
        word_find(rewording->line, first->pattern))
        return false;
    return (first->line.len > 0 && count.kept < MANY_WORDS) ||
           (fit->resemblance < HIGH_RESEMBLANCE && word_find(searched, first->pattern));
}

bool drift_leaves_its_value(const Rewording *rewording, Str searched)
{
    Str text = rewording->directive->text, name = output_name_at(text);
    Str subject = str_head(text, name.len + STR(" = ").len);
    return name.len > 0 && !char_is_digit(name.ptr[1]) && str_ends_with(subject, STR(" = ")) &&
           rewording->fit.differences.len > 1 && !str_contains(rewording->line, subject) &&
           str_contains(searched, subject);
}

/* Whether the pattern is all of this line of the output and a part of the next. */
static bool wraps_after(const Output *output, Str pattern, size_t line)
{
    Str first = str_trim(output->lines.items[line]), rest = pattern;
    return first.len > 0 && line + 1 < output->lines.len && str_consume(&rest, first) &&
           str_trim(rest).len > 0 && !ending_is_within_word(pattern, rest.ptr) &&
           str_contains(output->lines.items[line + 1], str_trim(rest));
}

/* Whether many words go, and `next` has all of those that the pattern's own line lacks. */
static bool sheds_words_to(const Rewording *rewording, Str next)
{
    size_t dropped = 0, moved = 0;
    vec_each (part, &rewording->fit.parts) {
        if (!is_word(part) || part->line.len > 0)
            continue;
        dropped++;
        if (char_is_digit(part->pattern.ptr[0]) || word_find(rewording->line, part->pattern))
            continue;
        if (!word_find(next, part->pattern))
            return false;
        moved++;
    }
    /* A diagnostic's next line may quote the test, and with it the pattern. */
    return dropped > MANY_WORDS && moved > 0 && !str_contains(next, rewording->directive->text);
}

bool drift_is_split(const Rewrite *rewrite, const Rewording *rewording)
{
    const Output *output = rewrite->output;
    const CheckDirective *own = rewording->directive, *next = row_after(rewrite->result->file, own);
    size_t line = output_line_at(output, rewording->line.ptr);
    if (rewording->fit.differences.len == 0 || rewrite->names->scope.covers_function)
        return false;
    if (line > 0 && !row_is_chained(own) && wraps_after(output, own->text, line - 1))
        return true;
    return (!next || !row_is_chained(next)) && line + 1 < output->lines.len &&
           (wraps_after(output, own->text, line) ||
            sheds_words_to(rewording, output->lines.items[line + 1]));
}

static bool is_wildcard(const FitPart *part)
{
    return part->is_piece && part->is_kept &&
           (str_is(part->pattern, "{{.*}}") || str_is(part->pattern, "{{.+}}"));
}

/* Whether the part is a sigil that goes, or a word that goes though the wildcard's text has it. */
static bool is_swallowed(const FitPart *part, const FitPart *wildcard)
{
    if (part->is_piece || part->line.len > 0 || part->pattern.len == 0)
        return false;
    return char_is_alpha(part->pattern.ptr[0])
               ? word_find(wildcard->line, part->pattern) != NULL
               : part + 1 == wildcard && char_is_in(part->pattern.ptr[0], "%@");
}

static bool swallows_a_neighbour(const Fit *fit, const FitPart *wildcard)
{
    for (const FitPart *part = wildcard + 1; part < parts_end(fit) && !part->is_kept; part++)
        if (is_swallowed(part, wildcard))
            return true;
    for (const FitPart *part = wildcard; part > fit->parts.items && !part[-1].is_kept; part--)
        if (is_swallowed(part - 1, wildcard))
            return true;
    return false;
}

/* Whether all that stood between this piece and the next goes, so that the two share one word. */
static bool fuses_with_next(const Fit *fit, const FitPart *piece)
{
    const FitPart *next = piece + 1;
    while (next < parts_end(fit) && !next->is_kept && next->line.len == 0)
        next++;
    return piece->is_piece && piece->is_kept && next > piece + 1 && next < parts_end(fit) &&
           next->is_piece && next->is_kept && next->line.len > 0;
}

bool drift_is_due_to_wildcard(const Rewording *rewording)
{
    const FitPart *previous = NULL;
    vec_each (part, &rewording->fit.parts) {
        if (fuses_with_next(&rewording->fit, part))
            return true;
        if (!is_wildcard(part))
            continue;
        WordCount between = count_words(previous ? previous : part, part);
        if (swallows_a_neighbour(&rewording->fit, part) ||
            (between.lost >= MANY_WORDS && between.lost > between.kept))
            return true;
        previous = part;
    }
    return false;
}
