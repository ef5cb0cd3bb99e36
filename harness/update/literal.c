#include "harness/update/literal.h"

#include "harness/script/script.h"

static size_t folder_length(Str text, StrList folders)
{
    size_t longest = 0;
    vec_each (folder, &folders) {
        Str rest = text;
        if (folder->len > MAX_OF(longest, 1) && str_consume(&rest, *folder) &&
            (rest.len == 0 || !char_is_alnum(rest.ptr[0])))
            longest = folder->len;
    }
    return longest;
}

/* `text` ends with the byte in question. */
static bool ends_keyword(Str text)
{
    for (Keyword keyword = 0; keyword <= KEYWORD_END; keyword++)
        if (str_ends_with(text, script_keyword_text(keyword)))
            return true;
    return false;
}

static bool is_control(char c)
{
    return ((unsigned char)c < ' ' && c != '\t') || c == 0x7F;
}

/* Whether the bracket would open a regex or a variable, with its neighbour or with an escape. */
static bool opens_markup(Str whole, size_t at, size_t start, const LiteralSite *site)
{
    char c = whole.ptr[at];
    Str next = str_skip(whole, at + 1);
    if (c != '{' && c != '[')
        return false;
    if (at == start && at > 0 && whole.ptr[at - 1] == c)
        return true;
    return next.len > 0 &&
           (next.ptr[0] == c ||
            (c == '{' && (is_control(next.ptr[0]) || str_starts_with(next, STR("[[")) ||
                          folder_length(next, site->local_folders) > 0)));
}

Str literal_pattern(Arena *arena, Str text, const LiteralSite *site)
{
    Str whole = str_concat(arena, str_concat(arena, site->before, text), site->after);
    size_t start = site->before.len, end = start + text.len;
    Buf out = buf_new(arena);
    for (size_t at = start; at < end; at++) {
        char c = whole.ptr[at];
        size_t folder = folder_length(str_slice(whole, at, end), site->local_folders);
        if (folder > 0) {
            buf_add(&out, STR("{{.*}}"));
            at += folder - 1;
        } else if (is_control(c)) {
            buf_add(&out, STR("{{[[:cntrl:]]}}"));
        } else if (opens_markup(whole, at, start, site) || ends_keyword(str_head(whole, at + 1))) {
            buf_printf(&out, "{{\\%c}}", c);
        } else {
            buf_add_byte(&out, c);
        }
    }
    return buf_str(&out);
}
