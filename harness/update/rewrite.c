#include "harness/update/rewrite.h"

#include "harness/check/blanks.h"
#include "harness/explain/pattern_fit.h"
#include "harness/generate/directive_line.h"

void rewrite_begin(Rewrite *rewrite, NameScope scope)
{
    scope.is_generated = rewrite->is_generated;
    rewrite->names = names_new(rewrite->arena, rewrite->result, rewrite->output, scope);
}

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

bool rewrite_replace(Rewrite *rewrite, const CheckDirective *directive, Str covered, Str pattern)
{
    if (str_eq(pattern, directive->written))
        return true;
    if (!spare_nots(rewrite, directive, covered, directive->text))
        return false;
    if (directive->is_literal && literal_names_folder(pattern, rewrite->escapes->local_folders))
        return rewrite_refuse(rewrite, directive,
                              STR("would have to name a folder of this checkout"));
    note_change(rewrite, directive);
    vec_push(rewrite->arena, &rewrite->edits, (TextEdit){directive->written, pattern});
    return true;
}

bool rewrite_keeps_outer_blanks(const Rewrite *rewrite)
{
    const CheckOptions *options = &rewrite->result->file->options;
    return options->strict_whitespace && options->match_full_lines;
}

bool rewrite_copies_spacing(const Rewrite *rewrite)
{
    for (size_t i = rewrite->result->events.len; i-- > 0;) {
        const CheckEvent *event = &rewrite->result->events.items[i];
        if (event->outcome != EVENT_MATCHED || !fit_is_plain_text(event->directive))
            continue;
        Str written = output_written(rewrite->output, event->match);
        if (written.len > event->match.len)
            return str_eq(written, event->directive->written);
    }
    return false;
}

bool rewrite_new_pattern(Rewrite *rewrite, const CheckDirective *neighbour, Str text, Str *pattern)
{
    Arena *arena = rewrite->arena;
    LinePattern made = {0};
    NameTokens tokens = captures_find_names(arena, &rewrite->names->captures, text);
    const char *done = text.ptr;
    vec_each (token, &tokens) {
        pattern_add_output(arena, &made.parts, str_between(done, token->text.ptr));
        if (!names_add(rewrite->names, &made, token, &(NameSite){text}))
            return rewrite_refuse(rewrite, neighbour,
                                  str_format(arena, "would need '%.*s', whose variable is reused",
                                             STR_ARG(token->text)));
        done = str_end(token->text);
    }
    pattern_add_output(arena, &made.parts, str_between(done, str_end(text)));
    if (str_ends_with(neighbour->text, STR("{{$}}")) && text.len > 0 &&
        char_is_alnum(text.ptr[text.len - 1]))
        pattern_add_markup(arena, &made.parts, STR("{{$}}"));
    *pattern = pattern_join(arena, made.parts, rewrite->escapes);
    return true;
}

static DirectiveLine line_of(const Rewrite *rewrite, const CheckDirective *directive)
{
    return directive_line_at(rewrite->result->file->source.text,
                             check_directive_head(directive).ptr);
}

Str rewrite_gap_of(const Rewrite *rewrite, const CheckDirective *directive)
{
    return line_of(rewrite, directive).gap;
}

/* LLVM's checks of MIR have their own way to say this. */
static Str blank_line_pattern(const Rewrite *rewrite)
{
    vec_each (directive, &rewrite->result->file->directives)
        if (str_is(directive->text, "{{ $}}"))
            return directive->written;
    return STR("{{^[[:blank:]]+$}}");
}

bool rewrite_insert(Rewrite *rewrite, const Insertion *insertion)
{
    Arena *arena = rewrite->arena;
    const CheckFile *file = rewrite->result->file;
    const CheckDirective *neighbour = insertion->neighbour;
    Str line = insertion->line, pattern;
    bool is_exact = rewrite_keeps_outer_blanks(rewrite);
    if (!spare_nots(rewrite, neighbour,
                    blanks_rewrite(arena, line, file->options.strict_whitespace), (Str){0}) ||
        !rewrite_new_pattern(rewrite, neighbour, is_exact ? line : str_trim(line), &pattern))
        return false;
    DirectiveLine model = line_of(rewrite, neighbour);
    DirectiveLine anchor = insertion->above ? line_of(rewrite, insertion->above) : model;
    Str ending = anchor.ending.len > 0 ? anchor.ending : line_ending_of(file->source.text);
    bool ends_file = insertion->above && anchor.ending.len == 0;
    Buf out = buf_new(arena);
    buf_add(&out, ends_file ? ending : (Str){0});
    buf_add(&out, model.leader);
    buf_add(&out, neighbour->prefix->name);
    buf_add_c(&out, line.len == 0 ? "-EMPTY:" : insertion->starts_chain ? ":" : "-NEXT:");
    if (line.len > 0 && !is_exact)
        buf_add(&out, insertion->gap.len > 0 ? insertion->gap : STR(" "));
    buf_add(&out, line.len > 0 && pattern.len == 0 ? blank_line_pattern(rewrite) : pattern);
    buf_add(&out, ends_file ? (Str){0} : ending);
    Str place = insertion->above ? str_tail(anchor.whole, 0) : str_head(anchor.whole, 0);
    vec_push(arena, &rewrite->edits, (TextEdit){place, buf_str(&out)});
    rewrite->changed_words += WORDS_OF_A_LINE;
    return true;
}

void rewrite_remove(Rewrite *rewrite, const CheckDirective *directive)
{
    DirectiveLine line = line_of(rewrite, directive);
    note_change(rewrite, directive);
    vec_push(rewrite->arena, &rewrite->edits, (TextEdit){directive_line_removal(&line)});
    rewrite->changed_words += WORDS_OF_A_LINE;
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
