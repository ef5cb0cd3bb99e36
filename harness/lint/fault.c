#include "harness/lint/fault.h"

#include "harness/check/blanks.h"
#include "harness/check/scan.h"

#include <inttypes.h>

#define ALLOW_MARK "relit-allow:"

/* A longer subject is cut, and ends in a hash of its first HASHED_BYTES. */
enum { SHOWN_BYTES = 120, HASHED_BYTES = 4096 };

Faults faults_new(Arena *arena, Str text)
{
    Faults faults = {arena};
    for (size_t at; (at = str_find(text, STR(ALLOW_MARK))) != STR_NOT_FOUND;) {
        text = str_skip(text, at + strlen(ALLOW_MARK));
        for (Str line = str_take_line(&text); line.len > 0; line = str_skip(line, 1)) {
            LintRule rule;
            if (rule_from_name(str_take_while(&line, check_is_prefix_byte), &rule))
                faults.allowed_rules |= 1U << rule;
        }
    }
    return faults;
}

void faults_add(Faults *faults, Fault fault)
{
    IdEntry *place =
        idmap_insert(faults->arena, &faults->rules_by_place, (uintptr_t)fault.at.ptr, NULL);
    if (!((place->number | faults->allowed_rules) >> fault.rule & 1))
        vec_push(faults->arena, &faults->list, fault);
    place->number |= 1U << fault.rule;
}

bool faults_has_place(const Faults *faults, Str at)
{
    return idmap_find(&faults->rules_by_place, (uintptr_t)at.ptr);
}

static int by_address(const void *a, const void *b)
{
    return ORDER_OF((uintptr_t)((const Fault *)a)->at.ptr, (uintptr_t)((const Fault *)b)->at.ptr);
}

static Str settled_subject(Arena *arena, Str text)
{
    text = blanks_rewrite(arena, str_trim(str_head(text, HASHED_BYTES)), false);
    if (text.len <= SHOWN_BYTES)
        return text;
    return str_format(arena, "%.*s... %016" PRIx64, STR_ARG(str_head(text, SHOWN_BYTES)),
                      str_hash(text));
}

/* Goes on from the place of the finding before, so that each file is read once. */
static SourcePlace locate(const Fault *fault, const Finding *before)
{
    Str text = fault->source->text;
    if (!before || before->source.text.ptr != text.ptr || before->place.line == 0)
        return source_locate(fault->source, fault->at.ptr);
    Str line = before->place.line_text;
    if (fault->at.ptr <= str_end(line))
        return (SourcePlace){before->place.line, (size_t)(fault->at.ptr - line.ptr) + 1, line};
    Source rest = {.text = str_between(line.ptr, str_end(text))};
    SourcePlace place = source_locate(&rest, fault->at.ptr);
    place.line += before->place.line - 1;
    return place;
}

Findings faults_finish(Faults *faults)
{
    Findings findings = {0};
    vec_sort(&faults->list, by_address);
    vec_each (fault, &faults->list) {
        Finding finding = {fault->rule,    *fault->source, .length = fault->at.len,
                           fault->problem, fault->fix,     .repair = fault->repair};
        if (fault->at.ptr)
            finding.place = locate(fault, findings.len ? vec_last(&findings) : NULL);
        finding.subject =
            settled_subject(faults->arena, fault->subject.ptr ? fault->subject
                                                              : str_skip(finding.place.line_text,
                                                                         finding.place.column - 1));
        vec_push(faults->arena, &findings, finding);
    }
    findings_sort(&findings);
    return findings;
}
