#include "harness/lint/linter.h"

static int step_order(const void *line, const void *step)
{
    return ORDER_OF(*(const size_t *)line, ((const Step *)step)->first_line);
}

static int keyword_order(const void *line, const void *keyword)
{
    return ORDER_OF(*(const size_t *)line, ((const KeywordLine *)keyword)->line);
}

const Step *linter_step_of(const Linter *linter, const OutlineCommand *command)
{
    const Script *script = &linter->outline.script;
    return script->steps.len == 0 ? NULL
                                  : bsearch(&command->line, script->steps.items, script->steps.len,
                                            sizeof(Step), step_order);
}

Str linter_find_written(const Linter *linter, const OutlineCommand *command, Str text)
{
    const Script *script = &linter->outline.script;
    const Step *step = linter_step_of(linter, command);
    if (!step)
        return (Str){0};
    for (const KeywordLine *line = bsearch(&command->line, script->keyword_lines.items,
                                           script->keyword_lines.len, sizeof *line, keyword_order);
         line && line <= vec_last(&script->keyword_lines) && line->line <= step->last_line;
         line++) {
        size_t at = str_find(line->rest, text);
        if (at != STR_NOT_FOUND)
            return str_slice(line->rest, at, at + text.len);
    }
    return step->at;
}
