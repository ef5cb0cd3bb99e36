#include "harness/text/github_annotation.h"

#include "base/path.h"
#include "base/text.h"

#define PROPERTY_SPECIALS "%\n:,"
#define MESSAGE_SPECIALS "%\n"

static void add_encoded(Buf *out, Str text, const char *specials)
{
    Str visible = text_visible(out->arena, text);
    for (size_t i = 0; i < visible.len; i++)
        if (char_is_in(visible.ptr[i], specials))
            buf_printf(out, "%%%02X", visible.ptr[i]);
        else
            buf_add_byte(out, visible.ptr[i]);
}

Str github_workspace(Arena *arena)
{
    return path_resolve(arena, path_current(arena), str_from(getenv("GITHUB_WORKSPACE")));
}

Str github_keep_as_text(Arena *arena, Str lines)
{
    Buf out = buf_new(arena);
    while (lines.len > 0) {
        /* The runner skips any white space before a command. */
        for (size_t blank; (blank = text_space_length(lines)) > 0; lines = str_skip(lines, blank))
            buf_add(&out, str_head(lines, blank));
        if (str_consume(&lines, STR("::")))
            buf_add(&out, STR("\\x3a:"));
        Str line = str_head(lines, MIN_OF(str_find_byte(lines, '\n'), lines.len));
        buf_add(&out, str_replace(arena, line, STR("##["), STR("#\\x23[")));
        lines = str_skip(lines, line.len);
    }
    return buf_str(&out);
}

void github_add_annotation(Buf *out, Str workspace, GithubAnnotation annotation)
{
    buf_add(out, STR("::error "));
    if (annotation.file.len > 0) {
        Str file = annotation.file, relative;
        buf_add(out, STR("file="));
        add_encoded(out, path_is_within(file, workspace, &relative) ? relative : file,
                    PROPERTY_SPECIALS);
        buf_printf(out, ",line=%zu,", MAX_OF(annotation.line, 1));
        if (annotation.column > 0)
            buf_printf(out, "col=%zu,", annotation.column);
    }
    buf_add(out, STR("title="));
    add_encoded(out, annotation.title, PROPERTY_SPECIALS);
    buf_add(out, STR("::"));
    add_encoded(out, str_trim_right(str_head(annotation.message, GITHUB_MAX_MESSAGE_BYTES)),
                MESSAGE_SPECIALS);
    buf_add_byte(out, '\n');
}
