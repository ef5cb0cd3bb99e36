#include "harness/generate/literal.h"

#include "harness/check/scan.h"
#include "harness/script/script.h"

static void add_part(Arena *arena, PatternParts *parts, PatternPart part)
{
    PatternPart *last = parts->len > 0 ? vec_last(parts) : NULL;
    if (last && last->is_output == part.is_output && str_end(last->text) == part.text.ptr)
        last->text.len += part.text.len;
    else if (part.text.len > 0)
        vec_push(arena, parts, part);
}

void pattern_add_output(Arena *arena, PatternParts *parts, Str output)
{
    add_part(arena, parts, (PatternPart){output, true});
}

void pattern_add_markup(Arena *arena, PatternParts *parts, Str markup)
{
    add_part(arena, parts, (PatternPart){markup, false});
}

/* "/src" is also the end of many a path that is not this checkout's. */
static size_t folder_length(Str text, size_t at, StrList folders)
{
    size_t longest = 0;
    bool follows_word = at > 0 && char_is_alnum(text.ptr[at - 1]);
    vec_each (folder, &folders) {
        Str rest = str_skip(text, at);
        if (folder->len > MAX_OF(longest, 1) && str_consume(&rest, *folder) &&
            (rest.len == 0 || !char_is_alnum(rest.ptr[0])) &&
            !(follows_word && str_count_byte(*folder, '/') == 1))
            longest = folder->len;
    }
    return longest;
}

bool literal_names_folder(Str text, StrList folders)
{
    for (size_t at = 0; at < text.len; at++)
        if (text.ptr[at] == '/' && folder_length(text, at, folders) > 0)
            return true;
    return false;
}

/* `text` ends with the byte in question. */
static bool ends_keyword(Str text)
{
    for (Keyword keyword = 0; keyword <= KEYWORD_END; keyword++)
        if (str_ends_with(text, script_keyword_text(keyword)))
            return true;
    return false;
}

static bool ends_directive_head(Str text, StrList prefixes)
{
    if (!str_consume_suffix(&text, STR(":")))
        return false;
    size_t start = text.len;
    while (start > 0 && check_is_prefix_byte(text.ptr[start - 1]))
        start--;
    vec_each (prefix, &prefixes) {
        Str word = str_skip(text, start);
        if (str_consume(&word, *prefix) && (word.len == 0 || char_is_in(word.ptr[0], "-_")))
            return true;
    }
    return false;
}

static bool is_control(char c)
{
    return ((unsigned char)c < ' ' && c != '\t') || c == 0x7F;
}

/* Whether the bracket would open a regex or a variable, with its neighbour or with an escape. The
 * output lies from `start` to `end`. Of three "[" in a row, FileCheck takes the first for text. */
static bool opens_markup(Str whole, size_t at, size_t start, size_t end, const Escapes *escapes)
{
    char c = whole.ptr[at];
    Str next = str_skip(whole, at + 1);
    if (c != '{' && c != '[')
        return false;
    if (at == start && at > 0 && whole.ptr[at - 1] == c)
        return true;
    if (c == '[' && at + 1 == end && str_starts_with(next, STR("[[")))
        return false;
    return next.len > 0 &&
           (next.ptr[0] == c ||
            (c == '{' &&
             (is_control(next.ptr[0]) || (at + 1 < end && str_starts_with(next, STR("[["))) ||
              folder_length(whole, at + 1, escapes->local_folders) > 0)));
}

static void add_escaped(Buf *out, Str whole, size_t start, size_t end, const Escapes *escapes)
{
    for (size_t at = start; at < end; at++) {
        char c = whole.ptr[at];
        Str so_far = str_head(whole, at + 1);
        size_t folder =
            c == '/' ? folder_length(str_head(whole, end), at, escapes->local_folders) : 0;
        if (folder > 0) {
            buf_add(out, STR("{{.*}}"));
            at += folder - 1;
        } else if (is_control(c)) {
            buf_add(out, STR("{{[[:cntrl:]]}}"));
        } else if (opens_markup(whole, at, start, end, escapes) || ends_keyword(so_far) ||
                   ends_directive_head(so_far, escapes->prefixes)) {
            buf_printf(out, "{{\\%c}}", c);
        } else {
            buf_add_byte(out, c);
        }
    }
}

Str pattern_join(Arena *arena, PatternParts parts, const Escapes *escapes)
{
    Buf plain = buf_new(arena), out = buf_new(arena);
    vec_each (part, &parts)
        buf_add(&plain, part->text);
    Str whole = buf_str(&plain);
    size_t at = 0;
    vec_each (part, &parts) {
        if (part->is_output)
            add_escaped(&out, whole, at, at + part->text.len, escapes);
        else
            buf_add(&out, part->text);
        at += part->text.len;
    }
    return buf_str(&out);
}
