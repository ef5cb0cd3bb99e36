#include "harness/lint/tool_input.h"

#include "base/path.h"
#include "harness/builtins/fs.h"
#include "harness/lint/spelling.h"

enum { MAX_INPUT_BYTES = 16 << 20, MAX_COMMANDS_BACK = 16 };

static Str find_part(const PassedChecks *checks, Str path)
{
    vec_each (record, &checks->attempt->shell.commands) {
        const SplitNote *split = record->notes.split;
        Str name;
        if (split && path_is_within(path, split->folder, &name))
            vec_each (part, &split->parts)
                if (str_eq(part->name, name))
                    return part->body;
    }
    return (Str){0};
}

static Str text_at(const PassedChecks *checks, const CommandRecord *record, Str word)
{
    const Attempt *attempt = checks->attempt;
    if (word.len == 0 || word.ptr[0] == '-')
        return (Str){0};
    Str path = path_resolve(checks->arena, record->cwd, word), text;
    if (str_eq(path, attempt->test->file))
        return attempt->source.text;
    if (path_is_within(path, attempt->output_folder, NULL))
        return find_part(checks, path);
    struct stat info;
    bool is_text = path_is_within(path, attempt->test->config->suite->source_root, NULL) &&
                   file_stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
                   info.st_size <= MAX_INPUT_BYTES && file_read(checks->arena, path, &text) == 0 &&
                   str_find_byte(text, '\0') == STR_NOT_FOUND;
    return is_text ? text : (Str){0};
}

Str tool_input_find(const PassedChecks *checks, const PassedCheck *call)
{
    const CommandRecord *first = checks->attempt->shell.commands.items, *record = call->record;
    for (size_t back = 0; record > first && back < MAX_COMMANDS_BACK; back++) {
        record--;
        if (record->notes.check || record->notes.split)
            continue;
        /* From the last word, since a script comes before its input. */
        Str text = text_at(checks, record, record->files[0].path);
        for (size_t i = record->args.len; !text.ptr && i-- > 1;)
            text = text_at(checks, record, record->args.items[i]);
        if (text.ptr)
            return text;
    }
    return (Str){0};
}

static bool is_directive(Str text)
{
    Opening opening = spelling_opening(text);
    return opening.has_colon && opening.word.len > 1 && char_is_alpha(opening.word.ptr[0]) &&
           !spelling_has_lower_case(opening.word);
}

bool tool_input_next_line(const PassedChecks *checks, Str *rest, Str *line)
{
    Str leader = checks->comment_leader;
    while (rest->len > 0) {
        *line = str_take_line(rest);
        if (is_directive(*line) ||
            (leader.len > 0 && str_starts_with(str_trim_left(*line), leader)))
            continue;
        size_t comment = leader.len > 0 ? str_find(*line, leader) : STR_NOT_FOUND;
        if (comment != STR_NOT_FOUND && is_directive(str_skip(*line, comment)))
            *line = str_trim_right(str_head(*line, comment));
        return true;
    }
    return false;
}
