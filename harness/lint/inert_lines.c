#include "harness/lint/inert_lines.h"

InertLines inert_lines_of(const Source *source, const Script *script)
{
    return (InertLines){script, str_skip_bom(source->text)};
}

static const KeywordLine *keyword_at(const InertLines *lines, size_t index, size_t line)
{
    const Script *script = lines->script;
    return index < script->keyword_lines.len && script->keyword_lines.items[index].line == line
               ? &script->keyword_lines.items[index]
               : NULL;
}

bool inert_lines_next(InertLines *lines, InertLine *line)
{
    while (lines->rest.len > 0) {
        Str text = str_take_line(&lines->rest);
        const KeywordLine *own = keyword_at(lines, lines->next_keyword, ++lines->line);
        if (!own) {
            *line = (InertLine){text, keyword_at(lines, lines->next_keyword - 1, lines->line - 1),
                                keyword_at(lines, lines->next_keyword, lines->line + 1)};
            return true;
        }
        if (own->keyword == KEYWORD_END && str_trim(own->rest).len == 0)
            break;
        lines->next_keyword++;
    }
    return false;
}

Str keyword_line_leader(const Source *source, const KeywordLine *line)
{
    Str before = str_between(source->text.ptr, line->at.ptr);
    return str_trim(str_skip_bom(str_last_line(before)));
}

bool keyword_line_is_open(const KeywordLine *line)
{
    return str_ends_with(str_trim_right(line->rest), STR("\\"));
}

bool text_has_run_syntax(Str text)
{
    for (Str rest = text; rest.len > 0;) {
        Str before = str_take_until(&rest, '%');
        bool starts_word = before.len == 0 || char_is_in(str_end(before)[-1], " \t<>=");
        if (starts_word && rest.len > 0 && char_is_in(rest.ptr[0], "sSpt") &&
            (rest.len == 1 || !char_is_alpha(rest.ptr[1])))
            return true;
        if (str_starts_with(rest, STR("{")))
            return true;
    }
    size_t name = str_find(text, STR("FileCheck"));
    return name != STR_NOT_FOUND && str_ends_with(str_trim_right(str_head(text, name)), STR("|"));
}
