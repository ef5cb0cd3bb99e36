#include "harness/update/rewrite.h"

#include "harness/check/blanks.h"
#include "harness/update/literal.h"

enum { MIN_RELATED_RESEMBLANCE = 25 };

bool rewrite_refuse(Rewrite *rewrite, const CheckDirective *directive, Str reason)
{
    rewrite->refused = directive;
    rewrite->refusal = reason;
    return false;
}

static void note_change(Rewrite *rewrite, const CheckDirective *directive)
{
    if (!strlist_contains(rewrite->changed_prefixes, directive->prefix->name))
        vec_push(rewrite->arena, &rewrite->changed_prefixes, directive->prefix->name);
}

static bool finds(const Rewrite *rewrite, const CheckDirective *directive, Str text)
{
    return check_try(rewrite->arena, rewrite->result, directive, text, false).outcome ==
           EVENT_MATCHED;
}

static bool spare_not(Rewrite *rewrite, const CheckDirective *directive,
                      const CheckDirective *guard, Str covered, Str old)
{
    return !finds(rewrite, guard, covered) || (old.len > 0 && finds(rewrite, guard, old)) ||
           rewrite_refuse(rewrite, directive,
                          str_format(rewrite->arena,
                                     "would have to accept '%.*s', which a NOT forbids",
                                     STR_ARG(guard->text)));
}

static bool stays_on_line(const CheckDirective *directive)
{
    return directive->kind == CHECK_NOT || directive->kind == CHECK_SAME;
}

/* A NOT does not see what its neighbours match, so to match more is to blind it. `old` is the
 * pattern that covered this place before. */
static bool spare_nots(Rewrite *rewrite, const CheckDirective *directive, Str covered, Str old)
{
    const CheckFile *file = rewrite->result->file;
    const CheckDirective *first = directive, *last = directive;
    while (first > file->directives.items && stays_on_line(first - 1))
        first--;
    while (last < vec_last(&file->directives) && stays_on_line(last + 1))
        last++;
    for (const CheckDirective *guard = first; guard <= last; guard++)
        if (guard->kind == CHECK_NOT && !spare_not(rewrite, directive, guard, covered, old))
            return false;
    vec_each (guard, &file->implicit_nots)
        if (!spare_not(rewrite, directive, guard, covered, old))
            return false;
    return true;
}

bool rewrite_is_unrelated(const Fit *fit)
{
    return !fit->exists || (fit->resemblance < MIN_RELATED_RESEMBLANCE &&
                            (!fit->shares_a_word || fit->differences.len > 1));
}

static bool keeps_outer_blanks(const Rewrite *rewrite)
{
    const CheckOptions *options = &rewrite->result->file->options;
    return options->strict_whitespace && options->match_full_lines;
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
static bool loses_every_word(const CheckDirective *directive, const Fit *fit)
{
    vec_each (difference, &fit->differences)
        if (str_trim(difference->line).len > 0)
            return false;
    return has_plain_word(directive) && fit->resemblance == 0;
}

static bool is_word_char(char c)
{
    return char_is_alnum(c) || c == '_';
}

/* Whether the last directive to match, labels aside, left part of its line unchecked. */
static bool checks_parts_of_lines(const CheckResult *result)
{
    for (size_t i = result->events.len; i-- > 0;) {
        const CheckEvent *event = &result->events.items[i];
        if (event->outcome != EVENT_MATCHED || event->directive->kind == CHECK_LABEL)
            continue;
        Str before = str_between(result->input.ptr, event->match.ptr);
        Str after = str_between(str_end(event->match), str_end(result->input));
        return str_trim(str_skip(before, str_find_last_byte(before, '\n') + 1)).len > 0 ||
               str_trim(str_take_line(&after)).len > 0;
    }
    return false;
}

/* What an unrelated pattern becomes: the whole line or, for a lone word in a file that checks only
 * parts of lines, the longest of the line's words that the file has elsewhere. */
static Str successor_of(const Rewrite *rewrite, const CheckDirective *directive, Str line)
{
    Str pattern = directive->text, best = {0};
    str_take_while(&pattern, is_word_char);
    bool is_lone_word = pattern.len == 0 && checks_parts_of_lines(rewrite->result);
    for (Str rest = line; is_lone_word && rest.len > 0; rest = str_skip(rest, 1)) {
        Str word = str_take_while(&rest, is_word_char);
        if (word.len > MAX_OF(best.len, 2) && char_is_alpha(word.ptr[0]) &&
            str_contains(rewrite->result->file->source.text, word))
            best = word;
    }
    return best.len > 0 ? best : keeps_outer_blanks(rewrite) ? line : str_trim(line);
}

static void replace(Rewrite *rewrite, const CheckDirective *directive, Str old, Str line_text)
{
    LiteralSite site = {str_between(directive->written.ptr, old.ptr),
                        str_between(str_end(old), str_end(directive->written)),
                        rewrite->local_folders};
    Str text =
        directive->is_literal ? line_text : literal_pattern(rewrite->arena, line_text, &site);
    vec_push(rewrite->arena, &rewrite->edits, (TextEdit){old, text});
}

bool rewrite_pattern(Rewrite *rewrite, const CheckDirective *directive, Str line, const Fit *fit)
{
    bool is_in_chain = directive->kind == CHECK_NEXT;
    /* In a chain, an unrelated line means that one line went and another came. */
    bool is_whole = rewrite_is_unrelated(fit) &&
                    (fit_is_plain_text(directive) ||
                     (is_in_chain && fit->broken_piece.ptr && has_plain_word(directive)));
    if (!is_whole && fit->broken_piece.ptr)
        return rewrite_refuse(
            rewrite, directive,
            str_format(rewrite->arena, "would lose its %.*s", STR_ARG(fit->broken_piece)));
    if (str_trim(is_whole ? line : fit->extent).len == 0 ||
        (!is_whole && (fit->differences.len == 0 || loses_every_word(directive, fit))))
        return rewrite_refuse(rewrite, directive, STR("cannot be mended by changing its words"));
    if (!spare_nots(rewrite, directive, is_whole ? line : fit->extent, directive->text))
        return false;
    note_change(rewrite, directive);
    if (is_whole) {
        replace(rewrite, directive, directive->written, successor_of(rewrite, directive, line));
        return true;
    }
    vec_each (difference, &fit->differences)
        replace(rewrite, directive, check_written(directive, difference->pattern),
                difference->line);
    return true;
}

/* The source line of a directive, in its parts. */
typedef struct {
    Str code;   /* What precedes the comment, if that trails something. */
    Str leader; /* Up to the prefix. */
    Str gap;    /* Between the colon and the pattern. */
    Str ending; /* Empty on a last line that has none. */
    Str whole;
} Layout;

static bool is_not_blank(char c)
{
    return !char_is_blank(c);
}

static Layout layout_of(const Rewrite *rewrite, const CheckDirective *directive)
{
    Str text = str_skip_bom(rewrite->result->file->source.text),
        head = check_directive_head(directive);
    Str before = str_between(text.ptr, head.ptr), after = str_between(str_end(head), str_end(text));
    Layout layout = {.leader = str_skip(before, str_find_last_byte(before, '\n') + 1)};
    str_consume(&after, STR(":"));
    layout.gap = str_take_while(&after, char_is_blank);
    Str pattern = str_take_line(&after);
    layout.ending = str_between(str_end(pattern), after.ptr);
    layout.whole = str_between(layout.leader.ptr, after.ptr);

    /* Of several words before the prefix, the last opens the comment. */
    Str rest = str_trim(layout.leader), last = rest;
    bool has_code = false;
    for (; rest.len > 0; rest = str_trim_left(rest)) {
        for (const char *at = last.ptr; at < rest.ptr; at++)
            has_code |= !char_is_in(*at, " \t#;/*!");
        last = str_take_while(&rest, is_not_blank);
    }
    if (has_code) {
        layout.code = str_trim_right(str_between(layout.leader.ptr, last.ptr));
        layout.leader = str_between(last.ptr, head.ptr);
    }
    return layout;
}

static void add_gap(Buf *out, Str model, long indent)
{
    if (indent == 0 && model.len > 0)
        buf_add(out, model);
    else
        buf_add_repeated(out, ' ', (size_t)MAX_OF((long)model.len + indent, 1));
}

bool rewrite_insert(Rewrite *rewrite, const CheckDirective *next, Str line, long indent)
{
    Arena *arena = rewrite->arena;
    if (!spare_nots(rewrite, next,
                    blanks_rewrite(arena, line, rewrite->result->file->options.strict_whitespace),
                    (Str){0}))
        return false;
    Layout layout = layout_of(rewrite, next);
    Buf out = buf_new(arena);
    buf_add(&out, layout.leader);
    buf_add(&out, next->prefix->name);
    buf_add_c(&out, line.len > 0 ? "-NEXT:" : "-EMPTY:");
    if (line.len > 0 && !keeps_outer_blanks(rewrite)) {
        add_gap(&out, layout.gap, next->kind == CHECK_EMPTY ? 0 : indent);
        line = str_trim(line);
        if (line.len == 0)
            buf_add(&out, STR("{{^[[:blank:]]+$}}"));
    }
    buf_add(&out,
            literal_pattern(arena, line, &(LiteralSite){.local_folders = rewrite->local_folders}));
    Str source = rewrite->result->file->source.text;
    bool follows_crlf = str_ends_with(str_between(source.ptr, layout.whole.ptr), STR("\r\n"));
    buf_add(&out, layout.ending.len ? layout.ending : follows_crlf ? STR("\r\n") : STR("\n"));
    vec_push(arena, &rewrite->edits, (TextEdit){str_head(layout.whole, 0), buf_str(&out)});
    return true;
}

void rewrite_remove(Rewrite *rewrite, const CheckDirective *directive)
{
    Layout layout = layout_of(rewrite, directive);
    Str old = layout.code.len ? str_between(str_end(layout.code), layout.ending.ptr) : layout.whole;
    note_change(rewrite, directive);
    vec_push(rewrite->arena, &rewrite->edits, (TextEdit){old});
}

Str rewrite_text(Arena *arena, const Rewrite *rewrite)
{
    Str rest = rewrite->result->file->source.text;
    Buf out = buf_new(arena);
    buf_reserve(&out, rest.len);
    vec_each (edit, &rewrite->edits) {
        buf_add(&out, str_between(rest.ptr, edit->old.ptr));
        buf_add(&out, edit->text);
        rest = str_between(str_end(edit->old), str_end(rest));
    }
    buf_add(&out, rest);
    return buf_str(&out);
}
