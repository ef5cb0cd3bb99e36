#include "harness/report/markup.h"

#include "base/text.h"

static void add_escaped(Buf *out, Str text, const char *specials)
{
    size_t from = 0;
    for (size_t at = 0; at < text.len; at++) {
        char byte = text.ptr[at];
        if (!char_is_in(byte, specials))
            continue;
        text_add_visible(out, str_slice(text, from, at));
        from = at + 1;
        if (byte == '&' || byte == '<' || byte == '>')
            buf_add_c(out, byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : "&gt;");
        else
            buf_printf(out, "&#%d;", byte);
    }
    text_add_visible(out, str_skip(text, from));
}

void markup_add_text(Buf *out, Str text)
{
    add_escaped(out, text, "&<>\r");
}

void markup_add_element(Buf *out, const char *opening, Str text, const char *closing)
{
    buf_add_c(out, opening);
    markup_add_text(out, text);
    buf_add_c(out, closing);
}

void markup_add_attribute(Buf *out, Str text)
{
    add_escaped(out, text, "&<>\"'\r\n\t");
}

json_t *markup_json_string(Str text)
{
    Arena scratch = {0};
    text = text_as_utf8(&scratch, text);
    json_t *string = json_stringn_nocheck(text.len ? text.ptr : "", text.len);
    arena_free(&scratch);
    return string;
}

static int add_piece(const char *piece, size_t size, void *out)
{
    buf_add(out, (Str){piece, size});
    return 0;
}

void markup_add_json(Buf *out, json_t *value)
{
    if (json_dump_callback(value, add_piece, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(13)) != 0)
        out_of_memory();
    json_decref(value);
}

Str markup_json_text(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return (Str){json_string_value(value), json_string_length(value)};
}

void markup_add_json_list(ReportOutput *output, json_t *head, const char *key,
                          const RunOutcome *outcome, JsonOfResult *entry_of)
{
    Buf *out = &output->text;
    markup_add_json(out, head);
    out->len--;
    buf_printf(out, "%s\"%s\": [", out->data[out->len - 1] == '{' ? "" : ",\n", key);
    const char *separator = "\n";
    vec_each (result, &outcome->results) {
        json_t *entry = entry_of(outcome, *result);
        if (!entry)
            continue;
        buf_add_c(out, separator);
        markup_add_json(out, entry);
        separator = ",\n";
        report_output_advance(output, *result);
    }
    buf_add(out, STR("\n]}\n"));
}
