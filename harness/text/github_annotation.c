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
    add_encoded(out, str_trim_right(annotation.message), MESSAGE_SPECIALS);
    buf_add_byte(out, '\n');
}
