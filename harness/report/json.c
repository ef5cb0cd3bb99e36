#include "harness/report/json.h"

#include "base/options.h"
#include "base/text.h"
#include "harness/report/json_rows.h"

enum { FORMAT_VERSION = 1 };

#define NAME_SEPARATOR " :: "

typedef struct {
    const char *key;
    size_t offset;
} TextMember;

/* Each is written only when it is not empty. */
static const TextMember result_texts[] = {
    {"file", offsetof(Result, file)},       {"failed_attempt_output", offsetof(Result, failed_log)},
    {"remarks", offsetof(Result, remarks)}, {"ran_because", offsetof(Result, ran_because)},
    {"repeats", offsetof(Result, tally)},   {0},
};
static const TextMember explanation_texts[] = {
    {"headline", offsetof(Explanation, headline)}, {"text", offsetof(Explanation, plain)},
    {"file", offsetof(Explanation, file)},         {"expected", offsetof(Explanation, expected)},
    {"actual", offsetof(Explanation, actual)},     {0},
};

static json_t *with_texts(json_t *object, const TextMember *members, const void *record)
{
    for (; members->key; members++) {
        Str text = *(const Str *)((const char *)record + members->offset);
        if (text.len > 0)
            json_object_set_new(object, members->key, markup_json_string(text));
    }
    return object;
}

static json_t *json_of_explanation(const Explanation *why)
{
    json_t *object =
        json_pack("{sI sI sI sI so}", "line", (json_int_t)why->line, "column",
                  (json_int_t)why->column, "expected_line", (json_int_t)why->expected_line,
                  "actual_line", (json_int_t)why->actual_line, "rows", json_rows_of(why->rows));
    return with_texts(object, explanation_texts, why);
}

static json_t *entry_of(const RunOutcome *outcome, const Result *result)
{
    (void)outcome;
    if (result->code == CODE_EXCLUDED || result->code == CODE_SKIPPED)
        return NULL;
    json_t *entry = json_pack("{so ss sf so sf si}", "name", markup_json_string(result->name),
                              "code", code_name(result->code), "elapsed", result->seconds, "output",
                              markup_json_string(result->log), "started", result->started, "worker",
                              (int)result->worker);
    if (result->cached)
        json_object_set_new(entry, "cached", json_true());
    if (result->attempts > 1)
        json_object_set_new(entry, "attempts", json_integer(result->attempts));
    if (result->metrics.len > 0)
        json_object_set_new(
            entry, "metrics",
            json_loadb(result->metrics.ptr, result->metrics.len, JSON_ALLOW_NUL, NULL));
    if (result->explanation)
        json_object_set_new(entry, "explanation", json_of_explanation(result->explanation));
    if (code_is_failure(result->code)) {
        json_object_set_new(entry, "cause", json_sprintf(CAUSE_ID_FORMAT, result->cause.id));
        json_object_set_new(entry, "cause_summary", markup_json_string(result->cause.summary));
    }
    return with_texts(entry, result_texts, result);
}

json_t *json_report_lit_version(void)
{
    return json_pack("[iii]", 22, 0, 0);
}

void report_json(ReportOutput *output, const RunOutcome *outcome)
{
    json_t *run = json_pack("{si ss sf si sI}", "format", FORMAT_VERSION, "version",
                            PROJECT_VERSION, "started", outcome->started_epoch, "workers",
                            (int)outcome->workers, "unfinished", (json_int_t)outcome->unfinished);
    if (outcome->unaffected > 0)
        json_object_set_new(run, "unaffected", json_integer((json_int_t)outcome->unaffected));
    if (outcome->partial.len > 0)
        json_object_set_new(run, "partial", markup_json_string(outcome->partial));
    const Shard *shard = &outcome->shard;
    if (shard->count > 0)
        json_object_set_new(run, "shard",
                            json_pack("{sI sI so}", "number", (json_int_t)shard->number, "count",
                                      (json_int_t)shard->count, "plan",
                                      markup_json_string(shard->plan)));
    markup_add_json_list(output,
                         json_pack("{so sf so}", "__version__", json_report_lit_version(),
                                   "elapsed", outcome->seconds, "relit", run),
                         "tests", outcome, entry_of);
}

static double real_at(const json_t *object, const char *key)
{
    return MIN_OF(MAX_OF(json_number_value(json_object_get(object, key)), 0), 1e12);
}

static uint32_t count_at(const json_t *object, const char *key)
{
    return (uint32_t)MIN_OF(real_at(object, key), UINT32_MAX);
}

static void read_texts(Arena *arena, const json_t *object, const TextMember *members, void *record)
{
    for (; members->key; members++)
        *(Str *)((char *)record + members->offset) =
            str_copy(arena, markup_json_text(object, members->key));
}

static const Explanation *read_explanation(Arena *arena, const json_t *object)
{
    if (!json_is_object(object))
        return NULL;
    Explanation *explanation = NEW(arena, Explanation);
    read_texts(arena, object, explanation_texts, explanation);
    explanation->plain = text_visible(arena, explanation->plain);
    explanation->line = count_at(object, "line");
    explanation->expected_line = count_at(object, "expected_line");
    explanation->actual_line = count_at(object, "actual_line");
    explanation->column = count_at(object, "column");
    explanation->rows = json_rows_read(arena, json_object_get(object, "rows"));
    return explanation;
}

/* lit's reports have none, so it is worked out from the log. */
static Cause read_cause(Arena *arena, const json_t *entry, const Result *result)
{
    Cause cause = cause_new(arena, markup_json_text(entry, "cause_summary"), STR(""));
    return cause_parse_id(markup_json_text(entry, "cause"), &cause.id)
               ? cause
               : result_find_cause(arena, result);
}

static Result *read_entry(Arena *arena, json_t *entry)
{
    Result *result = NEW(arena, Result);
    result->name = str_copy(arena, markup_json_text(entry, "name"));
    if (result->name.len == 0 || !code_from_name(markup_json_text(entry, "code"), &result->code))
        return NULL;
    size_t suite_length = str_find(result->name, STR(NAME_SEPARATOR));
    result->suite = str_head(result->name, suite_length);
    result->path = suite_length == STR_NOT_FOUND
                       ? result->name
                       : str_skip(result->name, suite_length + strlen(NAME_SEPARATOR));
    result->finished = true;
    result->cached = json_is_true(json_object_get(entry, "cached"));
    result->started = real_at(entry, "started");
    result->seconds = real_at(entry, "elapsed");
    result->worker = count_at(entry, "worker");
    result->attempts = result->allowed_attempts = MAX_OF(count_at(entry, "attempts"), 1);
    result->log = str_copy(arena, markup_json_text(entry, "output"));
    result->explanation = read_explanation(arena, json_object_get(entry, "explanation"));
    read_texts(arena, entry, result_texts, result);
    if (code_is_failure(result->code))
        result->cause = read_cause(arena, entry, result);
    json_t *metrics = json_object_get(entry, "metrics");
    if (metrics) {
        Buf text = buf_new(arena);
        markup_add_json(&text, json_incref(metrics));
        result->metrics = buf_str(&text);
    }
    return result;
}

static bool read_report(Arena *arena, const Source *source, const json_t *report,
                        RunOutcome *outcome, Diag *diag)
{
    const json_t *tests = json_object_get(report, "tests"), *run = json_object_get(report, "relit");
    const json_t *shard = json_object_get(run, "shard");
    if (!json_is_array(tests))
        return diag_error(diag, source, (Str){0},
                          "this is not a report: it has no list of \"tests\"");
    if (count_at(run, "format") > FORMAT_VERSION)
        return diag_error(diag, source, (Str){0},
                          "this report was written by a later relit, in format %u",
                          count_at(run, "format"));
    *outcome = (RunOutcome){
        .seconds = real_at(report, "elapsed"),
        .started_epoch = real_at(run, "started"),
        .workers = MAX_OF(count_at(run, "workers"), 1),
        .shard = {count_at(shard, "number"), count_at(shard, "count"),
                  str_copy(arena, markup_json_text(shard, "plan"))},
        .unfinished = count_at(run, "unfinished"),
        .partial = str_copy(arena, markup_json_text(run, "partial")),
    };
    if (shard && (outcome->shard.number == 0 || outcome->shard.number > outcome->shard.count))
        return diag_error(diag, source, (Str){0},
                          "the report's shard number is not between 1 and its count");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        Result *result = read_entry(arena, json_array_get(tests, i));
        if (!result)
            return diag_error(diag, source, (Str){0},
                              "test %zu of the report lacks a name or a known code", i + 1);
        result->worker = MIN_OF(result->worker, outcome->workers - 1);
        vec_push(arena, &outcome->results, result);
    }
    return true;
}

bool json_report_read(Arena *arena, const Source *source, RunOutcome *outcome, Diag *diag)
{
    Str text = str_skip_bom(source->text);
    json_error_t error;
    json_t *report = json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, &error);
    if (!report)
        return diag_error(diag, source,
                          str_head(str_skip(text, (size_t)MAX_OF(error.position, 1) - 1), 1),
                          "this is not a whole JSON report: %s", error.text);
    bool ok = read_report(arena, source, report, outcome, diag);
    json_decref(report);
    return ok;
}
