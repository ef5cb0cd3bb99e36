#include "base/text.h"

#include "base/edit_distance.h"

size_t text_decode_utf8(Str text, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text.len == 0)
        return 0;
    uint8_t lead = (uint8_t)text.ptr[0];
    *code_point = lead;
    if (lead < 0x80)
        return 1;
    size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead > 0xF4 || length > text.len)
        return 0;
    uint32_t code = lead & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text.ptr[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (uint32_t)(text.ptr[i] & 0x3F);
    }
    *code_point = code;
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < smallest[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

size_t text_find_invalid_utf8(Str text)
{
    uint32_t code;
    for (size_t at = 0, length; at < text.len; at += length) {
        length = (uint8_t)text.ptr[at] < 0x80 ? 1 : text_decode_utf8(str_skip(text, at), &code);
        if (length == 0)
            return at;
    }
    return STR_NOT_FOUND;
}

Str text_as_utf8(Arena *arena, Str text)
{
    Buf valid = buf_new(arena);
    for (size_t bad; (bad = text_find_invalid_utf8(text)) != STR_NOT_FOUND;
         text = str_skip(text, bad + 1)) {
        buf_add(&valid, str_head(text, bad));
        buf_printf(&valid, "\\x%02x", (uint8_t)text.ptr[bad]);
    }
    if (valid.len == 0)
        return text;
    buf_add(&valid, text);
    return buf_str(&valid);
}

static bool is_visible(uint32_t code)
{
    if (code < 0x20)
        return code == '\n' || code == '\t';
    return (code < 0x7F || code > 0x9F) && code != 0xFFFE && code != 0xFFFF;
}

void text_add_visible(Buf *out, Str text)
{
    size_t kept_from = 0;
    for (size_t at = 0; at < text.len;) {
        uint32_t code = 0;
        size_t length = text_decode_utf8(str_skip(text, at), &code);
        if (length > 0 && is_visible(code)) {
            at += length;
            continue;
        }
        buf_add(out, str_slice(text, kept_from, at));
        buf_printf(out, "\\x%02x", (uint8_t)text.ptr[at]);
        kept_from = ++at;
    }
    buf_add(out, str_skip(text, kept_from));
}

void text_add_one_line(Buf *out, Str text)
{
    for (size_t breaks = str_count_byte(text, '\n'); breaks > 0; breaks--) {
        text_add_visible(out, str_take_until(&text, '\n'));
        buf_add(out, STR("\\x0a"));
    }
    text_add_visible(out, text);
}

Str text_visible(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    text_add_visible(&out, text);
    return buf_str(&out);
}

static bool is_plain_in_shell(char c)
{
    return char_is_alnum(c) || char_is_in(c, "_@%+=:,./-");
}

void text_add_shell_word(Buf *out, Str word)
{
    Str rest = word;
    if (word.len > 0 && str_take_while(&rest, is_plain_in_shell).len == word.len) {
        buf_add(out, word);
        return;
    }
    buf_add_byte(out, '\'');
    for (size_t i = 0; i < word.len; i++) {
        if (word.ptr[i] == '\'')
            buf_add(out, STR("'\\''"));
        else
            buf_add_byte(out, word.ptr[i]);
    }
    buf_add_byte(out, '\'');
}

static Str take_word(Arena *arena, Str *line)
{
    Buf word = buf_new(arena);
    char quote = '\0';
    size_t at = 0;
    for (; at < line->len && (quote || !char_is_space(line->ptr[at])); at++) {
        char c = line->ptr[at];
        if (c == '\\' && quote != '\'' && at + 1 < line->len)
            buf_add_byte(&word, line->ptr[++at]);
        else if (quote && c == quote)
            quote = '\0';
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
        else
            buf_add_byte(&word, c);
    }
    *line = str_skip(*line, at);
    return buf_str(&word);
}

StrList text_split_words(Arena *arena, Str line)
{
    StrList words = {0};
    for (line = str_trim_left(line); line.len > 0; line = str_trim_left(line))
        vec_push(arena, &words, take_word(arena, &line));
    return words;
}

bool text_is_among(Str word, const char *words)
{
    for (Str rest = str_from(words); rest.len > 0;)
        if (str_eq(str_take_until(&rest, ' '), word))
            return true;
    return false;
}

static bool is_wide_space(uint32_t code)
{
    return code == 0x85 || code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) ||
           code == 0x2028 || code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
}

void text_add_pasteable_word(Buf *out, Str word)
{
    if (str_eq(text_visible(out->arena, word), word) && !str_contains(word, STR("\n")) &&
        !str_contains(word, STR("\t"))) {
        text_add_shell_word(out, word);
        return;
    }
    buf_add(out, STR("$'"));
    for (size_t i = 0; i < word.len; i++) {
        char c = word.ptr[i];
        if (c < ' ' || c > '~' || c == '\'' || c == '\\')
            buf_printf(out, "\\x%02x", (unsigned char)c);
        else
            buf_add_byte(out, c);
    }
    buf_add_byte(out, '\'');
}

size_t text_space_length(Str text)
{
    if (text.len == 0)
        return 0;
    unsigned char first = (unsigned char)text.ptr[0];
    if (first < 0x80)
        return char_is_space(text.ptr[0]) || (first >= 0x1c && first <= 0x1f);
    uint32_t code = 0;
    size_t length = text_decode_utf8(text, &code);
    return is_wide_space(code) ? length : 0;
}

Str text_closest(Str word, StrList candidates)
{
    size_t limit = MIN_OF(word.len / 3 + 1, 4), least = limit + 1;
    Str closest = {0};
    vec_each (candidate, &candidates) {
        size_t distance = edit_distance_within(word, *candidate, limit);
        if (distance < least) {
            least = distance;
            closest = *candidate;
        }
    }
    return closest;
}
