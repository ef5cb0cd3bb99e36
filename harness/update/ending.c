#include "harness/update/ending.h"

#include "harness/check/blanks.h"
#include "harness/text/word_diff.h"
#include "harness/update/alignment.h"

enum { NEIGHBOURS_BELOW = 3, DIGITS_OF_A_THOUSAND = 3, MANY_DIFFERENCES = 3 };

static bool is_one_word(Str text)
{
    return str_take_while(&text, char_is_in_word).len > 0 && text.len == 0;
}

bool ending_swaps_one_word(const Fit *fit)
{
    return fit->differences.len == 1 && is_one_word(fit->differences.items[0].pattern) &&
           is_one_word(fit->differences.items[0].line);
}

static bool has_word(Str text)
{
    while (text.len > 0 && !char_is_in_word(text.ptr[0]))
        text = str_skip(text, 1);
    return text.len > 0;
}

static bool leaves_open(const Rewrite *rewrite, Str match, bool either_end)
{
    Str line =
        str_trim(output_checked(rewrite->output, output_line_at(rewrite->output, match.ptr)));
    return (str_end(match) < str_end(line) &&
            has_word(str_between(str_end(match), str_end(line)))) ||
           (either_end && match.ptr > line.ptr);
}

/* NULL if only labels have matched. */
static const CheckEvent *match_above(const Rewrite *rewrite)
{
    const CheckResult *result = rewrite->result;
    for (size_t i = result->events.len; i-- > 0;) {
        const CheckEvent *event = &result->events.items[i];
        if (event->outcome == EVENT_MATCHED && event->directive->kind != CHECK_LABEL)
            return event;
    }
    return NULL;
}

bool ending_is_left_open_above(const Rewrite *rewrite, bool either_end)
{
    const CheckEvent *above = match_above(rewrite);
    return above && leaves_open(rewrite, above->match, either_end);
}

bool ending_follows_whole_line(const Rewrite *rewrite)
{
    return match_above(rewrite) && !ending_is_left_open_above(rewrite, true);
}

static bool is_left_open_below(const Rewrite *rewrite, const CheckDirective *directive, Str line)
{
    Str below = str_between(str_end(line), str_end(rewrite->result->input));
    const CheckDirective *next = directive;
    for (size_t count = 0;
         count < NEIGHBOURS_BELOW && (next = row_after(rewrite->result->file, next)) &&
         next->kind != CHECK_LABEL;
         count++) {
        CheckEvent event = check_try(rewrite->arena, rewrite->result, next, below, false);
        if (next->kind != CHECK_EMPTY && event.outcome == EVENT_MATCHED &&
            leaves_open(rewrite, event.match, false))
            return true;
    }
    return false;
}

/* A decimal point is part of its number, and so is a comma before thousands. */
bool ending_is_within_word(Str line, const char *at)
{
    if (at <= line.ptr || at >= str_end(line))
        return false;
    Str rest = str_between(at + 1, str_end(line));
    size_t digits = char_is_digit(at[-1]) ? str_take_while(&rest, char_is_digit).len : 0;
    return (char_is_in_word(at[-1]) && char_is_in_word(*at)) || (*at == '.' && digits > 0) ||
           (*at == ',' && digits == DIGITS_OF_A_THOUSAND);
}

/* As after the "v1" of "v1.4s", the "s" of "s[0:1]" or the "foo" of "foo+8". */
static bool is_within_operand(Str line, const char *at)
{
    return at > line.ptr && at + 1 < str_end(line) && char_is_in_word(at[-1]) &&
           char_is_in(*at, ".$@+-[") && char_is_in_word(at[1]);
}

static const char *name_end(Str line, const char *at)
{
    while (ending_is_within_word(line, at) || (is_within_operand(line, at) && *at != '['))
        at += 1 + !char_is_in_word(*at);
    return at;
}

/* An operand ends at a blank or a comma that is outside its own brackets. */
static const char *operand_end(Str line, const char *start, const char *at)
{
    const char *field = at;
    while (field > start && !char_is_blank(field[-1]))
        field--;
    for (long depth = 0; field < str_end(line); field++) {
        if (field >= at && depth <= 0 && char_is_in(*field, " \t,;)]}") &&
            !ending_is_within_word(line, field))
            break;
        depth += char_is_in(*field, "([{") - (depth > 0 && char_is_in(*field, ")]}"));
    }
    return field;
}

/* Whether the directive after this one needs some of the rest of the line. */
static bool shares_line(const Rewrite *rewrite, const CheckDirective *directive, Str rest)
{
    const CheckDirective *next = directive, *last = vec_last(&rewrite->result->file->directives);
    while (++next <= last && next->kind == CHECK_NOT)
        continue;
    if (next > last || next->kind == CHECK_NEXT || next->kind == CHECK_EMPTY)
        return false;
    return next->kind == CHECK_SAME ||
           check_try(rewrite->arena, rewrite->result, next, rest, false).outcome == EVENT_MATCHED;
}

/* Whether the text goes on as a sentence does, and not with operands or a comment. */
static bool continues_sentence(Str rest)
{
    if (!str_consume(&rest, STR(" ")))
        return false;
    return str_take_while(&rest, char_is_alpha).len > 0 &&
           (rest.len == 0 || char_is_in(rest.ptr[0], " .:"));
}

/* A number starts at its sign. */
static const char *number_start(Str line, const char *at)
{
    if (at == str_end(line) || !char_is_digit(*at))
        return at;
    const char *start = at;
    while (start > line.ptr &&
           (char_is_digit(start[-1]) ||
            (!char_is_in_word(start[-1]) && ending_is_within_word(line, start - 1))))
        start--;
    if (start > line.ptr && char_is_in_word(start[-1]))
        return at;
    bool has_sign = start > line.ptr && start[-1] == '-' &&
                    (start - 1 == line.ptr || !char_is_in_word(start[-2]));
    return start - has_sign;
}

/* Among directives that stop short of their lines' ends, this one did so on purpose. */
static bool may_stop_short(const Rewrite *rewrite, const CheckDirective *directive, Str line,
                           const Fit *fit)
{
    return ending_swaps_one_word(fit) && !rewrite->is_generated &&
           (ending_is_left_open_above(rewrite, false) ||
            is_left_open_below(rewrite, directive, line));
}

/* A first word that the line still has stays. Otherwise a new start goes with its neighbours. */
static const char *find_start(const Rewrite *rewrite, const CheckDirective *directive, Str line,
                              const Fit *fit, const char *start)
{
    const FitPart *first = fit->parts.items;
    if (first->is_piece || directive->kind == CHECK_SAME)
        return start;
    if (!first->is_kept) {
        const char *same = word_find(str_between(line.ptr, start), first->pattern);
        if (same)
            return same;
        if (!ending_swaps_one_word(fit) && ending_follows_whole_line(rewrite))
            return MIN_OF(start, str_trim_left(line).ptr);
    }
    return number_start(line, start);
}

/* After several changes, signs that happen to agree do not show where the pattern should end. */
static bool has_new_end(const Rewrite *rewrite, Str line, const Fit *fit)
{
    if (fit->differences.len == 0 || ending_swaps_one_word(fit))
        return false;
    const FitPart *part = vec_last(&fit->parts);
    while (part > fit->parts.items && part->is_kept && !part->is_piece && !has_word(part->pattern))
        part--;
    return !part->is_kept ||
           continues_sentence(str_between(str_end(str_trim(fit->extent)), str_end(line))) ||
           (fit->differences.len >= MANY_DIFFERENCES && ending_follows_whole_line(rewrite));
}

Str ending_extend(const Rewrite *rewrite, const CheckDirective *directive, Str line, const Fit *fit)
{
    Str extent = rewrite_keeps_outer_blanks(rewrite) ? fit->extent : str_trim(fit->extent);
    const char *start = find_start(rewrite, directive, line, fit, extent.ptr);
    const char *end = str_end(extent);
    const FitPart *last = vec_last(&fit->parts);
    bool keeps_end = last->is_kept && !has_new_end(rewrite, line, fit) &&
                     (last->is_piece ? !fit->swaps_a_name : !ending_is_within_word(line, end));
    if (keeps_end && (last->is_piece || !is_within_operand(line, end) ||
                      may_stop_short(rewrite, directive, line, fit)))
        return str_between(start, end);
    if (directive->kind == CHECK_LABEL)
        return str_between(start, name_end(line, end));
    end = operand_end(line, start, end);
    Str rest = str_between(end, str_end(line));
    if (keeps_end || shares_line(rewrite, directive, rest) ||
        (end == str_end(extent) && !continues_sentence(rest) &&
         may_stop_short(rewrite, directive, line, fit)))
        return str_between(start, end);
    Str checked = str_trim_right(dialect_checked_part(&rewrite->output->dialect, line));
    return str_between(start, MAX_OF(end, str_end(checked)));
}

/* `outside` is the rest of the line on the anchor's side. */
static Str anchor_for(Str outside, char edge, Str at_line, Str before_blanks, Str at_word)
{
    return outside.len == 0             ? at_line
           : str_trim(outside).len == 0 ? before_blanks
           : char_is_in_word(edge)      ? at_word
                                        : (Str){0};
}

Str ending_anchor(const Rewrite *rewrite, const CheckDirective *directive, Str covered, Str pattern)
{
    const CheckOptions *options = &rewrite->result->file->options;
    Str text = blanks_rewrite(rewrite->arena, pattern, options->strict_whitespace);
    size_t at = str_find(directive->text, text);
    if (at == STR_NOT_FOUND || covered.len == 0 || directive->is_literal ||
        options->match_full_lines)
        return pattern;
    Str line = rewrite->output->lines.items[output_line_at(rewrite->output, covered.ptr)];
    Str start = anchor_for(str_between(line.ptr, covered.ptr), covered.ptr[0], STR("{{^}}"),
                           STR("{{^[[:blank:]]*}}"), STR("{{[[:<:]]}}"));
    Str end = anchor_for(str_between(str_end(covered), str_end(line)), covered.ptr[covered.len - 1],
                         STR("{{$}}"), STR("{{[[:blank:]]*$}}"), STR("{{[[:>:]]}}"));
    bool is_cut_at_end = at + text.len < directive->text.len;
    return is_cut_at_end ? str_concat(rewrite->arena, pattern, end)
           : at > 0      ? str_concat(rewrite->arena, start, pattern)
                         : pattern;
}
