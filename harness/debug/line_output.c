#include "harness/debug/line_output.h"

#include "harness/builtins/filecheck.h"

/* `ptr` is NULL if the command is no checker. */
static Str checked_input(const CommandRecord *record)
{
    const CheckReport *check = record->notes.check;
    if (check && check->original_input.len > 0)
        return check->original_input;
    if (check && check->result)
        return check->result->input;
    for (size_t i = 0; record->notes.diff && i < COUNT_OF(record->notes.diff->sides); i++)
        if (record->notes.diff->sides[i].path.len == 0)
            return record->notes.diff->sides[i].text;
    return check && check->file->state == CHECK_FILE_OK ? STR("") : (Str){0};
}

LineOutput line_output(Arena *arena, const ShellResult *shell, const ShellLine *line)
{
    Buf out = buf_new(arena), err = buf_new(arena);
    Str checked = {0};
    vec_each (record, &shell->commands) {
        /* bash has one record for all lines. */
        if (record->line != line && !shell->used_bash)
            continue;
        Str input = checked_input(record);
        checked = input.ptr ? input : checked;
        if (!record->notes.check && !record->notes.diff) {
            buf_add(&out, record->out);
            buf_add(&err, record->err);
        }
    }
    return (LineOutput){checked.ptr ? checked : buf_str(&out), buf_str(&err), checked.ptr != NULL};
}
