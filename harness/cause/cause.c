#include "harness/cause/cause.h"

#include "base/map.h"
#include "base/text.h"
#include "harness/text/styled_text.h"
#include "harness/text/word_diff.h"

enum { ID_DIGITS = 8, MAX_REGISTER_LETTERS = 2, MAX_SHAPE_BYTES = 1024 };

Cause cause_new(Arena *arena, Str summary, Str key)
{
    Buf line = buf_new(arena);
    text_add_one_line(&line, styled_clip(arena, summary));
    CauseId id = (CauseId)str_hash(key);
    return (Cause){id ? id : 1, buf_str(&line)};
}

bool cause_parse_id(Str text, CauseId *id)
{
    uint64_t value = 0;
    bool is_id = text.len == ID_DIGITS && str_to_u64_radix(text, 16, &value) && value != 0;
    *id = is_id ? (CauseId)value : 0;
    return is_id;
}

bool cause_is_numbered(Str word)
{
    if (text_is_among(word, "i1 i8 i16 i32 i64 i128 u8 u16 u32 u64 f16 f32 f64 f128"))
        return false;
    Str letters = str_take_while(&word, char_is_alpha);
    if (letters.len == 0)
        return word.len > 0 && char_is_digit(word.ptr[0]);
    return letters.len <= MAX_REGISTER_LETTERS && str_take_while(&word, char_is_digit).len > 0 &&
           word.len == 0;
}

static bool is_in_name(char c)
{
    return char_is_in_word(c) || c == '.';
}

static bool take_bracketed(Str *text, Str opening, Str closing)
{
    size_t end = str_starts_with(*text, opening) ? str_find(*text, closing) : STR_NOT_FOUND;
    if (end == STR_NOT_FOUND)
        return false;
    *text = str_skip(*text, end + closing.len);
    return true;
}

static bool take_variable_part(Str *text)
{
    Str rest = *text;
    bool is_name = str_consume(&rest, STR("%"));
    if (!take_bracketed(&rest, STR("[["), STR("]]")) &&
        !take_bracketed(&rest, STR("{{"), STR("}}")) &&
        !(is_name && str_take_while(&rest, is_in_name).len > 0))
        return false;
    *text = rest;
    return true;
}

Str cause_shape(Arena *arena, Str text)
{
    Buf shape = buf_new(arena);
    for (text = str_trim(str_head(text, MAX_SHAPE_BYTES)); text.len > 0;) {
        if (take_variable_part(&text)) {
            buf_add_byte(&shape, '*');
            continue;
        }
        Str token = word_take_token(&text);
        if (cause_is_numbered(token)) {
            buf_add(&shape, str_take_while(&token, char_is_alpha));
            buf_add_byte(&shape, 'N');
        } else if (!(str_is(token, "-") && text.len > 0 && char_is_digit(text.ptr[0]))) {
            buf_add(&shape, char_is_blank(token.ptr[0]) ? STR(" ") : token);
        }
    }
    return buf_str(&shape);
}
