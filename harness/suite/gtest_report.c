#include "harness/suite/gtest_report.h"

#include "base/file.h"
#include "base/text.h"

#include <jansson.h>
#include <unistd.h>

/* GoogleTest writes a byte above 127 as it is or as "\u00XX", by the platform, and never asks
 * whether the bytes are UTF-8. Those that are not become '?', which in a filter matches any byte.
 */
static Str mend_encoding(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t at; (at = str_find_byte(text, '\\')) != STR_NOT_FOUND;) {
        buf_add(&out, str_head(text, at));
        text = str_skip(text, at);
        uint64_t byte;
        bool is_high = str_starts_with(text, STR("\\u00")) &&
                       str_to_u64_radix(str_slice(text, 4, 6), 16, &byte) && byte >= 0x80;
        if (is_high)
            buf_add_byte(&out, (char)byte);
        else
            buf_add(&out, str_head(text, 2));
        text = str_skip(text, is_high ? 6 : 2);
    }
    buf_add(&out, text);
    text = buf_str(&out);
    for (Str rest = text; (rest = str_skip(rest, text_find_invalid_utf8(rest))).len > 0;)
        *(char *)rest.ptr = '?';
    return text;
}

static Str text_at(Arena *arena, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return str_copy(arena, (Str){json_string_value(value), json_string_length(value)});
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
    text = mend_encoding(arena, text);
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
