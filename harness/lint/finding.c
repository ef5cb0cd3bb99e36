#include "harness/lint/finding.h"

#include "base/text.h"
#include "harness/text/styled_text.h"

enum { MAX_PRINTED_FINDINGS = 100 };

static int by_place(const void *a, const void *b)
{
    const Finding *first = a, *second = b;
    int order = str_compare(first->source.name, second->source.name);
    order = order ? order : ORDER_OF(first->place.line, second->place.line);
    order = order ? order : ORDER_OF(first->place.column, second->place.column);
    return order ? order : ORDER_OF(first->rule, second->rule);
}

void findings_sort(Findings *findings)
{
    vec_sort(findings, by_place);
}

void findings_keep(Arena *arena, Findings *kept, Findings findings)
{
    vec_each (finding, &findings) {
        Finding copy = *finding;
        bool shares_line = finding > findings.items &&
                           finding[-1].place.line_text.ptr == finding->place.line_text.ptr;
        copy.place.line_text = shares_line ? vec_last(kept)->place.line_text
                                           : str_copy(arena, finding->place.line_text);
        copy.source = (Source){str_copy(arena, finding->source.name)};
        copy.problem = str_copy(arena, finding->problem);
        copy.fix = str_copy(arena, finding->fix);
        copy.subject = str_copy(arena, finding->subject);
        copy.note = str_copy(arena, finding->note);
        copy.repair = (Repair){finding->repair.old.ptr ? STR("") : (Str){0}};
        vec_push(arena, kept, copy);
    }
}

static void add_labelled(Buf *out, const char *label, Str text)
{
    if (text.len == 0)
        return;
    buf_add_c(out, label);
    text_add_one_line(out, text);
    buf_add_byte(out, '\n');
}

void finding_print(Buf *out, const Finding *finding)
{
    StyledText styled = styled_new(out->arena);
    text_add_one_line(out, styled_path(&styled, finding->source.name));
    if (finding->place.line > 0)
        buf_printf(out, ":%zu:%zu", finding->place.line, finding->place.column);
    buf_add(out, STR(": error: "));
    text_add_one_line(out, finding->problem);
    buf_printf(out, " [%s]\n", rule_name(finding->rule));
    if (finding->place.line_text.len > 0)
        source_add_excerpt(out, finding->place, finding->length);
    add_labelled(out, "fix: ", finding->fix);
    add_labelled(out, "note: ", finding->note);
}

void findings_print(Buf *out, Findings findings)
{
    size_t count = 0;
    vec_each (finding, &findings)
        if (!finding->is_known && ++count <= MAX_PRINTED_FINDINGS)
            finding_print(out, finding);
    if (count > MAX_PRINTED_FINDINGS)
        buf_printf(out, "... and %zu more in this test\n", count - MAX_PRINTED_FINDINGS);
}

Str finding_message(Arena *arena, const Finding *finding)
{
    Buf message = buf_new(arena);
    add_labelled(&message, "", finding->problem);
    add_labelled(&message, "fix: ", finding->fix);
    add_labelled(&message, "note: ", finding->note);
    return str_trim_right(buf_str(&message));
}
