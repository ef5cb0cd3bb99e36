#include "harness/update/lost_checks.h"

#include "harness/generate/old_checks.h"
#include "harness/generate/tool_output.h"

/* By section: whether the text has a LABEL for it. */
static const bool *find_labelled(Arena *arena, Sections sections, const CheckOptions *options,
                                 Str text)
{
    bool *is_labelled = NEW_ARRAY(arena, bool, sections.len);
    StrMap index = old_checks_index_all(arena, sections);
    CheckHeads heads =
        old_checks_find(arena, text, check_prefixes(options), options->comment_prefixes);
    vec_each (head, &heads) {
        const StrEntry *function =
            head->kind == CHECK_LABEL ? old_checks_labelled(&index, str_trim(head->rest)) : NULL;
        if (function)
            is_labelled[function->number] = true;
    }
    return is_labelled;
}

static Str find_in_call(Arena *arena, const Attempt *passed, const CheckReport *call, Str old_text)
{
    const CheckOptions *options = &call->arguments.options;
    Sections sections = sections_write(arena, &passed->test->config->generate, options,
                                       &(Escapes){0}, call->result->input);
    const bool *had = find_labelled(arena, sections, options, old_text);
    const bool *has = find_labelled(arena, sections, options, call->file->source.text);
    for (size_t i = 0; i < sections.len; i++)
        if (had[i] && !has[i])
            return sections.items[i].name;
    return (Str){0};
}

bool lost_checks_find(Arena *arena, const Attempt *passed, Str old_text, LostChecks *lost)
{
    vec_each (record, &passed->shell.commands) {
        if (!tool_output_checks_the_test(arena, passed, record) || !record->notes.check->result)
            continue;
        *lost = (LostChecks){find_in_call(arena, passed, record->notes.check, old_text),
                             record->line->line};
        if (lost->function.len > 0)
            return true;
    }
    return false;
}
