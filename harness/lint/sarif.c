/* SARIF 2.1.0, which code scanning services and editors read. */
#include "base/options.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/lint/outcome.h"
#include "harness/text/github_annotation.h"

#include <inttypes.h>
#include <jansson.h>

#define ROOT_NAME "%SRCROOT%"

typedef struct {
    Arena *arena;
    Str root;
    StrMap occurrences; /* By file, rule and subject. */
} Writer;

static const char *uri_of(Arena *arena, Str path)
{
    Buf uri = buf_new(arena);
    if (path_is_absolute(path))
        buf_add(&uri, STR("file://"));
    for (size_t i = 0; i < path.len; i++)
        if (char_is_alnum(path.ptr[i]) || char_is_in(path.ptr[i], "/-._~"))
            buf_add_byte(&uri, path.ptr[i]);
        else
            buf_printf(&uri, "%%%02X", (unsigned char)path.ptr[i]);
    return buf_str(&uri).ptr;
}

/* SARIF reads braces as placeholders, and "[text](target)" as a link. */
static json_t *message_of(Arena *arena, Str text)
{
    text = str_replace(arena, str_replace(arena, text, STR("{"), STR("{{")), STR("}"), STR("}}"));
    if (str_contains(text, STR("](")))
        text = str_replace(arena, str_replace(arena, text, STR("["), STR("\\[")), STR("]"),
                           STR("\\]"));
    return json_pack("{ss}", "text", text.ptr);
}

static json_int_t column_after(Str text)
{
    json_int_t column = 1;
    for (uint32_t code_point; text.len > 0; column++) {
        size_t length = text_decode_utf8(text, &code_point);
        text = str_skip(text, MAX_OF(length, 1));
    }
    return column;
}

static json_t *region_of(const Finding *finding)
{
    SourcePlace place = finding->place;
    if (place.line == 0)
        return json_pack("{si}", "startLine", 1);
    Str before = str_head(place.line_text, place.column - 1);
    json_int_t start = column_after(place.line == 1 ? str_skip_bom(before) : before);
    Str marked = str_head(str_skip(place.line_text, before.len), finding->length);
    return json_pack("{sI sI sI}", "startLine", (json_int_t)place.line, "startColumn", start,
                     "endColumn", start + column_after(marked) - 1);
}

static json_t *result_of_finding(Writer *w, const Finding *finding)
{
    Str path = finding->source.name, relative;
    bool is_inside = path_is_within(path, w->root, &relative);
    const char *uri = uri_of(w->arena, is_inside ? relative : path);
    Str key = str_format(w->arena, "%s %s %.*s", uri, rule_name(finding->rule),
                         STR_ARG(finding->subject));
    uint64_t occurrence = ++strmap_insert(w->arena, &w->occurrences, key, NULL)->number;
    Str fingerprint = str_format(w->arena, "%016" PRIx64 ":%" PRIu64, str_hash(key), occurrence);
    json_t *location = json_pack("{s{ss ss*} so}", "artifactLocation", "uri", uri, "uriBaseId",
                                 is_inside ? ROOT_NAME : NULL, "region", region_of(finding));
    return json_pack("{ss si ss so s[{so}] s{ss}}", "ruleId", rule_name(finding->rule), "ruleIndex",
                     (int)finding->rule, "level", "error", "message",
                     message_of(w->arena, finding_message(w->arena, finding)), "locations",
                     "physicalLocation", location, "partialFingerprints", "relitFinding/v1",
                     fingerprint.ptr);
}

static json_t *tool(void)
{
    json_t *rules = json_array();
    for (LintRule rule = 0; rule < RULE_COUNT; rule++) {
        const char *summary = rule_summary(rule);
        json_array_append_new(rules,
                              json_pack("{ss s{ss} s{ss} s{ss}}", "id", rule_name(rule),
                                        "shortDescription", "text", summary, "fullDescription",
                                        "text", summary, "help", "text", summary));
    }
    return json_pack("{s{ss ss so}}", "driver", "name", "relit lint", "version", PROJECT_VERSION,
                     "rules", rules);
}

/* So that no results do not read as a clean run if some tests could not be examined. */
static json_t *invocation(Arena *arena, const LintOutcome *outcome)
{
    json_t *notices = json_array();
    vec_each (linted, &outcome->tests)
        if (linted->checks == CHECKS_FAILED) {
            Str text = str_concat(arena, text_visible(arena, linted->test->name),
                                  STR(" failed, so it was only read"));
            json_array_append_new(notices, json_pack("{ss so}", "level", "error", "message",
                                                     message_of(arena, text)));
        }
    return json_pack("{sb so}", "executionSuccessful", json_array_size(notices) == 0,
                     "toolExecutionNotifications", notices);
}

void lint_write_sarif(Buf *out, const LintOutcome *outcome)
{
    Arena *arena = out->arena;
    Writer w = {arena, github_workspace(arena)};
    json_t *results = json_array();
    Findings *lists = lint_outcome_new_findings(arena, outcome);
    for (size_t i = 0; i < outcome->tests.len; i++)
        vec_each (finding, &lists[i])
            json_array_append_new(results, result_of_finding(&w, finding));
    Str root = str_is(w.root, "/") ? w.root : str_concat(arena, w.root, STR("/"));
    json_t *log =
        json_pack("{ss ss s[{so s[o] s{s{ss}} ss so}]}", "$schema",
                  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                  "sarif-schema-2.1.0.json",
                  "version", "2.1.0", "runs", "tool", tool(), "invocations",
                  invocation(arena, outcome), "originalUriBaseIds", ROOT_NAME, "uri",
                  uri_of(arena, root), "columnKind", "unicodeCodePoints", "results", results);
    char *text = json_dumps(log, JSON_INDENT(2));
    if (!text)
        out_of_memory();
    buf_printf(out, "%s\n", text);
    free(text);
    json_decref(log);
}
