/* The JSON that lit writes for LUCI's ResultDB. */
#include "harness/report/json.h"
#include "harness/report/markup.h"

#include <time.h>

#define ARTIFACT "artifact-content-in-request"

static Str base64(Arena *arena, Str bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Buf out = buf_new(arena);
    for (; bytes.len > 0; bytes = str_skip(bytes, 3)) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < bytes.len ? (uint8_t)bytes.ptr[i] : 0);
        for (size_t i = 0; i < 4; i++)
            buf_add_byte(&out, (char)(i <= bytes.len ? digits[bits >> (18 - 6 * i) & 63] : '='));
    }
    return buf_str(&out);
}

static const char *status_of(ResultCode code)
{
    if (code == CODE_UNSUPPORTED)
        return "SKIP";
    if (code == CODE_UNRESOLVED || code == CODE_TIMEOUT)
        return "ABORT";
    return code == CODE_FAIL || code == CODE_XFAIL ? "FAIL" : "PASS";
}

static json_t *entry_of(const RunOutcome *outcome, const Result *result)
{
    if (result->code == CODE_EXCLUDED || result->code == CODE_SKIPPED)
        return NULL;
    time_t started = (time_t)(outcome->started_epoch + result->started);
    char date[64] = "";
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&started, &(struct tm){0}));
    Arena scratch = {0};
    json_t *entry = json_pack("{so ss sb ss ss ss s{s{ss}}}", "testId",
                              markup_json_string(result->name), "status", status_of(result->code),
                              "expected", !code_is_failure(result->code), "start_time", date,
                              "duration", str_format(&scratch, "%.9fs", result->seconds).ptr,
                              "summary_html", "<p><text-artifact artifact-id=\"" ARTIFACT "\"></p>",
                              "artifacts", ARTIFACT, "contents", base64(&scratch, result->log).ptr);
    arena_free(&scratch);
    return entry;
}

void report_resultdb(ReportOutput *output, const RunOutcome *outcome)
{
    markup_add_json_list(
        output,
        json_pack("{so sf}", "__version__", json_report_lit_version(), "elapsed", outcome->seconds),
        "tests", outcome, entry_of);
}
