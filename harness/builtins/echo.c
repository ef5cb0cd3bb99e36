#include "harness/builtins/builtins.h"

enum { LAST_CODE_POINT = 0x10ffff, FIRST_SURROGATE = 0xd800, LAST_SURROGATE = 0xdfff };

static void add_utf8(Buf *out, uint32_t code)
{
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buf_add_byte(out, (char)(leads[more] | code >> 6 * more));
    while (more-- > 0)
        buf_add_byte(out, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* Returns how many digits it took, which is at most `most`. */
static size_t take_digits(Str *text, unsigned radix, size_t most, uint32_t *code)
{
    size_t count = 0;
    for (*code = 0; count < MIN_OF(most, text->len) && char_digit_value(text->ptr[count]) < radix;)
        *code = *code * radix + char_digit_value(text->ptr[count++]);
    *text = str_skip(*text, count);
    return count;
}

/* `text` follows a backslash. */
static bool take_escape(Str *text, uint32_t *code)
{
    static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
    if (text->len == 0 || text->ptr[0] == 'N')
        return false;
    char letter = text->ptr[0];
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (digits == 0 && !char_is_in(letter, letters)) {
        if (take_digits(text, 8, 3, code) == 0)
            *code = '\\';
        return true;
    }
    *text = str_skip(*text, 1);
    if (digits == 0) {
        *code = (uint32_t)meanings[strchr(letters, letter) - letters];
        return true;
    }
    return take_digits(text, 16, digits, code) == digits && *code <= LAST_CODE_POINT &&
           (*code < FIRST_SURROGATE || *code > LAST_SURROGATE);
}

/* As in lit, every byte and every escape stands for a character, which is written as UTF-8. */
static bool add_unescaped(Buf *out, Str word)
{
    while (word.len > 0) {
        uint32_t code = (unsigned char)word.ptr[0];
        word = str_skip(word, 1);
        if (code == '\\' && !take_escape(&word, &code))
            return false;
        add_utf8(out, code);
    }
    return true;
}

int echo_run(Call *call)
{
    bool escapes = false, line_end = true;
    StrList words = strlist_skip(call->args, 1);
    for (; words.len > 0; words = strlist_skip(words, 1)) {
        if (str_is(words.items[0], "-e"))
            escapes = true;
        else if (str_is(words.items[0], "-n"))
            line_end = false;
        else
            break;
    }
    Buf text = buf_new(call->arena);
    vec_each (word, &words) {
        if (word != words.items)
            buf_add_byte(&text, ' ');
        if (!escapes)
            buf_add(&text, *word);
        else if (!add_unescaped(&text, *word))
            return call_fail(call, 1, "invalid or unsupported escape in '%.*s'", STR_ARG(*word));
    }
    if (line_end)
        buf_add_byte(&text, '\n');
    stream_write(call->out, buf_str(&text));
    return 0;
}
