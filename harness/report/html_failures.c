#include "harness/report/html_failures.h"

#include "harness/report/groups.h"
#include "harness/report/markup.h"
#include "harness/report/output.h"

enum { GROUPS_ON_FIRST_SCREEN = 15 };
/* The failures share the page's room for logs. */
enum { MAX_LOG_BYTES = 64 << 10, MIN_LOG_BYTES = 2 << 10, ALL_LOGS_BYTES = 4 << 20 };

typedef struct {
    Buf *out;
    IdMap indices; /* By the result's address. */
    size_t log_bytes;
} Writer;

static void add_line(Buf *out, const ComparedLine *line, const char *side)
{
    buf_add(out, STR("<td class=\"number\">"));
    if (line->number > 0)
        buf_add_u64(out, line->number);
    buf_printf(out, "<td class=\"%s\">", line->parts.len > 0 ? side : "none");
    for (size_t i = 0; i < line->parts.len; i++)
        markup_add_element(out, i % 2 ? "<mark>" : "", line->parts.items[i],
                           i % 2 ? "</mark>" : "");
}

/* For an explanation that has only the two texts: they are laid so that the marked lines meet. */
static ComparedRows rows_from_excerpts(Arena *arena, const Explanation *why)
{
    Str texts[] = {why->expected, why->actual};
    size_t marked[] = {MIN_OF(why->expected_line, str_count_byte(why->expected, '\n') + 1),
                       MIN_OF(why->actual_line, str_count_byte(why->actual, '\n') + 1)};
    size_t meeting = MAX_OF(marked[0], marked[1]);
    ComparedRows rows = {0};
    while (why->expected.len > 0 && texts[0].len + texts[1].len > 0) {
        ComparedRow row = {.differs = rows.len + 1 == meeting};
        for (int side = 0; side < SIDE_COUNT; side++)
            if (rows.len + marked[side] >= meeting && texts[side].len > 0)
                vec_push(arena, &row.sides[side].parts, str_take_line(&texts[side]));
        vec_push(arena, &rows, row);
    }
    return rows;
}

static void add_rows(Buf *out, const Explanation *why)
{
    ComparedRows rows = why->rows.len > 0 ? why->rows : rows_from_excerpts(out->arena, why);
    if (rows.len == 0)
        return;
    buf_add(out, STR("<table class=\"rows\"><tr><th class=\"number\"><th>Expected"
                     "<th class=\"number\"><th>Actual</tr>"));
    vec_each (row, &rows) {
        buf_add_c(out, row->differs ? "<tr class=\"differs\">" : "<tr>");
        add_line(out, &row->sides[SIDE_EXPECTED], "expected");
        add_line(out, &row->sides[SIDE_ACTUAL], "actual");
        buf_add(out, STR("</tr>\n"));
    }
    buf_add(out, STR("</table>\n"));
}

/* The line break after <pre> is dropped by browsers, and would otherwise be the text's own. */
static void add_log(const Writer *writer, Str log, bool is_open)
{
    Buf *out = writer->out;
    if (log.len == 0)
        return;
    buf_printf(out, "<details class=\"log\"%s><summary>Full log</summary><pre>\n",
               is_open ? " open" : "");
    if (log.len > writer->log_bytes) {
        markup_add_text(out, str_head(log, writer->log_bytes / 2));
        buf_printf(out, "\n<em>[%zu bytes left out]</em>\n", log.len - writer->log_bytes);
        log = str_tail(log, writer->log_bytes / 2);
    }
    markup_add_element(out, "", log, "</pre></details>\n");
}

static void add_failure(const Writer *writer, const Result *result, bool is_open)
{
    Buf *out = writer->out;
    const Explanation *why = result->explanation;
    const char *code = code_name(result->code);
    buf_printf(out,
               "<details class=\"failure\" id=\"t%" PRIu64 "\" data-code=\"%s\"%s>"
               "<summary><b class=\"bad\">%s</b> ",
               idmap_find(&writer->indices, (uintptr_t)result)->number, code,
               is_open ? " open" : "", code);
    markup_add_element(out, "<span class=\"name\">", result->name, "</span></summary>\n");
    if (why) {
        add_rows(out, why);
        markup_add_element(out, "<pre>\n", why->plain, "</pre>\n");
    }
    if (result->remarks.len > 0)
        markup_add_element(out, "<pre>\n", result->remarks, "</pre>\n");
    add_log(writer, result->log, !why);
    report_release_log(result);
    buf_add(out, STR("</details>\n"));
}

static void add_group(const Writer *writer, Results group, bool is_open)
{
    Buf *out = writer->out;
    const Result *example = group.items[0];
    buf_printf(out, "<details class=\"group\"%s><summary><b class=\"count bad\">%zu</b>",
               is_open ? " open" : "", group.len);
    markup_add_element(out, "<span class=\"cause\">", example->cause.summary, "</span>");
    markup_add_element(out, "<span class=\"example\">", example->path, "</span>");
    buf_printf(out, "<code>" CAUSE_ID_FORMAT "</code></summary>\n", example->cause.id);
    vec_each (result, &group)
        add_failure(writer, *result, *result == example);
    buf_add(out, STR("</details>\n"));
}

void html_add_failures(Buf *out, Results results)
{
    FailureGroups groups = groups_of(out->arena, results);
    if (groups.len == 0)
        return;
    Writer writer = {out};
    for (size_t i = 0; i < results.len; i++)
        if (code_is_failure(results.items[i]->code))
            idmap_insert(out->arena, &writer.indices, (uintptr_t)results.items[i], NULL)->number =
                i;
    writer.log_bytes = MAX_OF(
        MIN_OF(ALL_LOGS_BYTES / results_count_failures(results), MAX_LOG_BYTES), MIN_LOG_BYTES);
    buf_printf(out, "<h2>%zu cause%s</h2>\n", groups.len, groups.len == 1 ? "" : "s");
    size_t folded = groups.len > GROUPS_ON_FIRST_SCREEN + 1 ? GROUPS_ON_FIRST_SCREEN : groups.len;
    for (size_t i = 0; i < groups.len; i++) {
        if (i == folded)
            buf_printf(out, "<details class=\"more\"><summary>%zu more causes</summary>\n",
                       groups.len - folded);
        add_group(&writer, groups.items[i], groups.len == 1);
    }
    if (folded < groups.len)
        buf_add(out, STR("</details>\n"));
}
