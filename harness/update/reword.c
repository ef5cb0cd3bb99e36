#include "harness/update/reword.h"

#include "harness/check/parts.h"
#include "harness/text/word_diff.h"
#include "harness/update/drift.h"
#include "harness/update/ending.h"

enum { MIN_RELATED_RESEMBLANCE = 25 };

static bool is_other_value(const Names *names, const CaptureStyle *style, const NameToken *token)
{
    const Str *value = strmap_get(&names->variables.by_name, style->variable.name);
    return !value || !str_eq(*value, token->value);
}

/* A script writes {{%.*}} for a value that nothing uses, which may have changed. */
static bool is_unnamed_value(const Rewrite *rewrite, const CheckDirective *directive, size_t piece)
{
    Str text = check_piece_text(directive, piece);
    return rewrite->is_generated && rewrite->names->scope.is_reshaped &&
           rewrite->names->captures.styles.len > 0 && rewrite->output->is_name_sigil['%'] &&
           (str_is(text, "{{%[0-9]+}}") || str_is(text, "{{%.*}}"));
}

static void add_choices(const Rewrite *rewrite, const Rewording *r, size_t piece, bool *is_name,
                        FitOptions *options)
{
    const Captures *captures = &rewrite->names->captures;
    CaptureStyle style = captures_style_of(captures, r->directive, piece);
    bool is_use = style.sigil && !piece_is_definition(&r->directive->pieces[piece]);
    if (!style.sigil && is_unnamed_value(rewrite, r->directive, piece))
        style.sigil = '%';
    is_name[piece] = style.sigil;
    vec_each (token, &r->tokens) {
        bool is_label = token->text.len < token->value.len;
        if (style.sigil == captures_sigil_of(captures, token->value) && style.is_label == is_label)
            vec_push(rewrite->arena, &options->choices,
                     (FitChoice){piece, str_skip(token->text, is_label ? 0 : style.variable.lead),
                                 is_use && is_other_value(rewrite->names, &style, token)});
    }
}

/* Where words after a wildcard are gone, the fit may take the tail of the wildcard's operand for
 * one of them. That would pin half of a name. */
static void complete_wildcards(const Rewrite *rewrite, Rewording *r)
{
    vec_each (part, &r->fit.parts) {
        const FitPart *last = vec_last(&r->fit.parts);
        if (!part->is_piece || !part->is_kept || part == last || part[1].is_piece ||
            r->directive->pieces[part->piece].kind != PIECE_REGEX || part[1].pattern.len == 0 ||
            char_is_in_word(part[1].pattern.ptr[0]))
            continue;
        FitPart *next = part + 1;
        while (next < last && !next->is_kept && next->line.len == 0)
            next++;
        Str longer = str_between(part->line.ptr, str_end(next->line));
        if (next->is_kept || next->is_piece || part->line.len == 0 || next->line.len == 0 ||
            char_is_blank(next->line.ptr[-1]) || !char_is_in_word(next->line.ptr[0]) ||
            !fit_piece_matches(rewrite->result, r->directive, part->piece, longer))
            continue;
        part->line = longer;
        for (FitPart *gone = part + 1; gone <= next; gone++)
            gone->line = str_tail(longer, 0);
    }
}

Rewording reword_fit(const Rewrite *rewrite, const CheckDirective *directive, Str line,
                     bool covers_line)
{
    bool *is_name = NEW_ARRAY(rewrite->arena, bool, directive->piece_count + 1);
    Rewording r = {directive, line, .is_name = is_name};
    FitOptions options = {covers_line, is_name};
    if (directive->kind != CHECK_LABEL && !directive->is_literal) {
        r.tokens = captures_find_names(rewrite->arena, &rewrite->names->captures, line);
        for (size_t piece = 0; piece < directive->piece_count; piece++)
            add_choices(rewrite, &r, piece, is_name, &options);
    }
    r.fit = fit_pattern_with(rewrite->arena, rewrite->result, directive, line, &options);
    complete_wildcards(rewrite, &r);
    return r;
}

/* After a regex or a variable, a lone number is the column. */
Str reword_line_number(Str text)
{
    while (text.len > 0) {
        Str before = str_take_until(&text, ':'), rest = text;
        Str digits = str_take_while(&rest, char_is_digit);
        bool follows_piece = str_ends_with(before, STR("}}")) || str_ends_with(before, STR("]]"));
        if (digits.len > 0 && str_consume(&rest, STR(":")) &&
            (!follows_piece || (rest.len > 0 && !char_is_blank(rest.ptr[0]))))
            return digits;
    }
    return (Str){0};
}

static bool is_number(Str text)
{
    str_take_while(&text, char_is_digit);
    return text.len == 0;
}

bool reword_changes_subject(const Rewording *r)
{
    Str number = reword_line_number(r->directive->text);
    bool has_moved = false, says_otherwise = false;
    vec_each (part, &r->fit.parts) {
        if (number.len == 0 || part->is_kept)
            continue;
        if (part->pattern.ptr < str_end(number))
            has_moved = true;
        else
            says_otherwise |= !is_number(part->pattern) || !is_number(part->line);
    }
    return has_moved && says_otherwise;
}

bool reword_is_unrelated(const Rewording *r)
{
    const Fit *fit = &r->fit;
    return !fit->exists ||
           (fit->differences.len > 0 && fit->resemblance < MIN_RELATED_RESEMBLANCE &&
            (!fit->shares_a_word || fit->differences.len > 1));
}

static bool has_plain_word(const CheckDirective *directive)
{
    for (size_t i = 0; i < directive->piece_count; i++) {
        Str text =
            directive->pieces[i].kind == PIECE_LITERAL ? check_piece_text(directive, i) : (Str){0};
        for (size_t at = 0; at < text.len; at++)
            if (char_is_alpha(text.ptr[at]))
                return true;
    }
    return false;
}

/* Whether the fit keeps nothing but the regexes and variables. */
static bool loses_every_word(const Rewording *r)
{
    vec_each (difference, &r->fit.differences)
        if (str_trim(difference->line).len > 0)
            return false;
    return has_plain_word(r->directive) && r->fit.resemblance == 0;
}

/* What an unrelated pattern becomes: the whole line or, for a lone word in a file that checks only
 * parts of lines, the longest of the line's words that the file has elsewhere. */
static Str successor_of(const Rewrite *rewrite, const CheckDirective *directive, Str line)
{
    Str pattern = directive->text, best = {0};
    str_take_while(&pattern, char_is_in_word);
    bool is_lone_word = pattern.len == 0 && ending_is_left_open_above(rewrite, true);
    for (Str rest = line; is_lone_word && rest.len > 0; rest = str_skip(rest, 1)) {
        Str word = str_take_while(&rest, char_is_in_word);
        if (word.len > MAX_OF(best.len, 2) && char_is_alpha(word.ptr[0]) &&
            str_contains(rewrite->result->file->source.text, word))
            best = word;
    }
    if (best.len > 0 || rewrite_keeps_outer_blanks(rewrite))
        return best.len > 0 ? best : line;
    return str_trim(dialect_checked_part(&rewrite->output->dialect, line));
}

/* Columns of a table stay lined up, where the checks have them so. */
static bool is_in_table(const Rewrite *rewrite, const Rewording *r, Str covered)
{
    const CheckDirective *directive = r->directive;
    return fit_is_plain_text(directive) && r->tokens.len == 0 &&
           (directive->written.len > directive->text.len || rewrite->is_generated) &&
           !rewrite->result->file->options.ignore_case && rewrite_copies_spacing(rewrite) &&
           (str_contains(directive->written, STR("\t")) ||
            !str_contains(output_written(rewrite->output, covered), STR("\t")));
}

static bool replace(Rewrite *rewrite, const CheckDirective *directive, Str covered, Str pattern)
{
    return rewrite_replace(rewrite, directive, covered,
                           ending_anchor(rewrite, directive, covered, pattern));
}

static bool replace_with_text(Rewrite *rewrite, const CheckDirective *directive, Str covered)
{
    Str pattern =
        rewrite_copies_spacing(rewrite) ? output_written(rewrite->output, covered) : covered;
    if (!directive->is_literal && directive->kind == CHECK_LABEL) {
        PatternPart part = {pattern, true};
        pattern = pattern_join(rewrite->arena, (PatternParts){&part, 1}, rewrite->escapes);
    } else if (!directive->is_literal &&
               !rewrite_new_pattern(rewrite, directive, pattern, &pattern)) {
        return false;
    }
    return replace(rewrite, directive, covered, pattern);
}

/* Walks the line, and takes from the old pattern what the fit has kept. */
typedef struct {
    Rewrite *rewrite;
    const Rewording *r;
    LinePattern pattern;
    const FitPart *part; /* The first that is not wholly written. */
    const char *done;
} Walk;

static const FitPart *parts_end(const Walk *w)
{
    return w->r->fit.parts.items + w->r->fit.parts.len;
}

static void add_output(Walk *w, const char *end)
{
    if (end > w->done)
        (w->r->directive->is_literal ? pattern_add_markup : pattern_add_output)(
            w->rewrite->arena, &w->pattern.parts, str_between(w->done, end));
    w->done = MAX_OF(w->done, end);
}

static void copy_until(Walk *w, const char *end)
{
    for (; w->part < parts_end(w) && str_end(w->part->line) <= end; w->part++) {
        if (!w->part->is_kept || w->part->line.ptr < w->done)
            continue;
        add_output(w, w->part->line.ptr);
        pattern_add_markup(w->rewrite->arena, &w->pattern.parts,
                           check_written(w->r->directive, w->part->pattern));
        w->done = str_end(w->part->line);
    }
    add_output(w, end);
}

/* Returns false for a name that the old pattern spells out or leaves to a regex. */
static bool find_site(const Walk *w, const NameToken *token, NameSite *site)
{
    bool is_spelled_out = token->text.ptr >= w->r->fit.parts.items[0].line.ptr &&
                          str_end(token->text) <= str_end(parts_end(w)[-1].line);
    *site = (NameSite){w->r->line, w->r->directive, .is_unchanged = w->r->fit.differences.len == 0,
                       .swaps_names = w->r->fit.swaps_a_name || w->r->fit.dropped_name.ptr};
    for (const FitPart *part = w->part;
         part < parts_end(w) && part->line.ptr < str_end(token->text); part++) {
        if (str_end(part->line) <= token->text.ptr)
            continue;
        if (part->is_kept && part->is_piece && !w->r->is_name[part->piece])
            return false;
        if (part->is_kept && part->is_piece) {
            site->has_piece = true;
            site->piece = part->piece;
        }
        is_spelled_out &= part->is_kept && !part->is_piece;
    }
    const StrEntry *mentions = strmap_find(&w->rewrite->names->mentions, token->value);
    if (site->has_piece && w->r->directive->pieces[site->piece].kind == PIECE_REGEX)
        return mentions && mentions->number > 1;
    return !is_spelled_out && (site->has_piece || !ending_swaps_one_word(&w->r->fit) ||
                               w->r->fit.dropped_name.ptr || w->rewrite->names->scope.is_reshaped);
}

static bool write_pattern(Rewrite *rewrite, const Rewording *r, Str covered)
{
    Walk w = {rewrite, r, .part = r->fit.parts.items, .done = covered.ptr};
    vec_each (token, &r->tokens) {
        NameSite site;
        if (token->text.ptr < w.done || str_end(token->text) > str_end(covered) ||
            !find_site(&w, token, &site))
            continue;
        copy_until(&w, token->text.ptr);
        if (!names_add(rewrite->names, &w.pattern, token, &site))
            return rewrite_refuse(
                rewrite, r->directive,
                str_format(rewrite->arena, "would lose its %.*s",
                           STR_ARG(site.has_piece ? check_piece_text(r->directive, site.piece)
                                                  : STR("variables"))));
        w.done = str_end(token->text);
    }
    copy_until(&w, str_end(covered));
    return replace(rewrite, r->directive, covered,
                   pattern_join(rewrite->arena, w.pattern.parts, rewrite->escapes));
}

/* Where its line is certain, a directive may lose a value that the line no longer has. */
static Str lost_piece(const Rewrite *rewrite, const Rewording *r)
{
    const Captures *captures = &rewrite->names->captures;
    bool is_certain = r->directive->kind == CHECK_NEXT || rewrite->names->scope.covers_function;
    const FitPart *last = r->fit.exists ? vec_last(&r->fit.parts) : NULL;
    /* A variable that stands for r1 has no business on r16. */
    if (last && last->is_piece && last->is_kept &&
        r->directive->pieces[last->piece].kind != PIECE_REGEX &&
        ending_is_within_word(r->line, str_end(last->line)))
        return last->pattern;
    vec_each (part, &r->fit.parts)
        if (part->is_piece && !part->is_kept &&
            (!r->is_name[part->piece] || !is_certain ||
             captures_style_of(captures, r->directive, part->piece).sigil == SIGIL_OF_REGISTER))
            return part->pattern;
    return (Str){0};
}

bool reword(Rewrite *rewrite, const Rewording *r)
{
    const CheckDirective *directive = r->directive;
    if (drift_is_split(rewrite, r))
        return rewrite_refuse(rewrite, directive, STR("is now spread over two lines"));
    Str lost = lost_piece(rewrite, r);
    /* In a chain, an unrelated line means that one line went and another came. */
    if (reword_is_unrelated(r) && (fit_is_plain_text(directive) ||
                                   (directive->kind == CHECK_NEXT && has_plain_word(directive) &&
                                    (lost.ptr || r->fit.dropped_name.ptr)))) {
        Str covered = successor_of(rewrite, directive, r->line);
        rewrite->changed_words += WORDS_OF_A_LINE;
        return str_trim(covered).len > 0
                   ? replace_with_text(rewrite, directive, covered)
                   : rewrite_refuse(rewrite, directive,
                                    STR("cannot be mended by changing its words"));
    }
    if (lost.ptr)
        return rewrite_refuse(rewrite, directive,
                              str_format(rewrite->arena, "would lose its %.*s", STR_ARG(lost)));
    if (!r->fit.exists ||
        (r->fit.differences.len > 0 &&
         (str_trim(r->fit.extent).len == 0 || loses_every_word(r) || drift_is_due_to_wildcard(r))))
        return rewrite_refuse(rewrite, directive, STR("cannot be mended by changing its words"));
    Str covered = ending_extend(rewrite, directive, r->line, &r->fit);
    rewrite->changed_words += MAX_OF(r->fit.differences.len, 1);
    fit_define(rewrite->arena, rewrite->result, directive, &r->fit);
    return is_in_table(rewrite, r, covered) ? replace_with_text(rewrite, directive, covered)
                                            : write_pattern(rewrite, r, covered);
}
