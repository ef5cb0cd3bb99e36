#include "harness/suite/gtest_report.h"

#include "base/file.h"
#include "base/text.h"

#include <jansson.h>
#include <unistd.h>

/* GoogleTest writes a byte above 127 as it is or as "\u00XX", by the platform, and never asks
 * whether the bytes are UTF-8. So all are given to the parser in the second form, and turned back
 * after. */
static Str escape_high_bytes(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++)
        if ((uint8_t)text.ptr[i] < 0x80)
            buf_add_byte(&out, text.ptr[i]);
        else
            buf_printf(&out, "\\u%04x", (uint8_t)text.ptr[i]);
    return buf_str(&out);
}

static Str text_at(Arena *arena, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    Str text = {json_string_value(value), json_string_length(value)};
    Buf bytes = buf_new(arena);
    for (uint32_t code = 0; text.len > 0;) {
        size_t length = text_decode_utf8(text, &code);
        if (code <= UINT8_MAX)
            buf_add_byte(&bytes, (char)code);
        else
            buf_add(&bytes, str_head(text, length));
        text = str_skip(text, MAX_OF(length, 1));
    }
    return buf_str(&bytes);
}

static GtestCase read_case(Arena *arena, Str fixture, const json_t *entry)
{
    GtestCase read = {fixture, text_at(arena, entry, "name")};
    read.full_name = str_format(arena, "%.*s.%.*s", STR_ARG(fixture), STR_ARG(read.name));
    Str seconds = text_at(arena, entry, "time"), state = text_at(arena, entry, "result"),
        started = text_at(arena, entry, "timestamp");
    str_consume_suffix(&seconds, STR("s"));
    str_to_double(seconds, &read.seconds);
    const json_t *failures = json_object_get(entry, "failures");
    for (size_t i = 0; i < json_array_size(failures); i++)
        vec_push(arena, &read.failures, text_at(arena, json_array_get(failures, i), "failure"));
    /* After a skip in a global SetUp, cases that never started count as completed at time 0. */
    bool never_started =
        str_starts_with(started, STR("1970-01-01")) || str_starts_with(started, STR("1969-12-31"));
    read.is_skipped = str_is(state, "SKIPPED") || never_started;
    read.is_decided = failures || str_is(state, "COMPLETED") || str_is(state, "SKIPPED");
    return read;
}

bool gtest_report_take(Arena *arena, Str path, GtestCases *cases)
{
    Str text = {0};
    *cases = (GtestCases){0};
    file_read(arena, path, &text);
    unlink(path.ptr);
    text = escape_high_bytes(arena, text);
    json_t *report = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL);
    const json_t *fixtures = json_object_get(report, "testsuites");
    for (size_t i = 0; i < json_array_size(fixtures); i++) {
        const json_t *fixture = json_array_get(fixtures, i),
                     *entries = json_object_get(fixture, "testsuite");
        Str name = text_at(arena, fixture, "name");
        for (size_t j = 0; j < json_array_size(entries); j++)
            vec_push(arena, cases, read_case(arena, name, json_array_get(entries, j)));
    }
    json_decref(report);
    return fixtures;
}
