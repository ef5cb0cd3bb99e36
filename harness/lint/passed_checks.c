#include "harness/lint/passed_checks.h"

#include "base/path.h"
#include "harness/lint/inert_lines.h"

enum { LINE_REACH = 4096 };

/* The same bytes in the text that the user wrote and in the copy that FileCheck read. */
typedef struct {
    const Source *source;
    const char *written, *read;
} Origin;

/* A part of the test, or a copy of one, is found by its text. */
static bool find_origin(PassedChecks *checks, const CommandRecord *record, Origin *origin)
{
    const Attempt *attempt = checks->attempt;
    const CheckReport *report = record->notes.check;
    Str text = report->file->source.text, body = str_trim(text);
    Str path = path_resolve(checks->arena, record->cwd, report->arguments.check_path);
    bool is_made = str_is(report->arguments.check_path, "-") ||
                   path_is_within(path, attempt->output_folder, NULL) ||
                   path_is_within(path, attempt->scratch->temporary, NULL);
    if (is_made || str_eq(path, attempt->test->file)) {
        Str whole = attempt->source.text;
        size_t at = str_eq(text, whole) ? (size_t)(body.ptr - text.ptr) : str_find(whole, body);
        *origin = (Origin){&attempt->source, str_skip(whole, at).ptr, body.ptr};
        return at != STR_NOT_FOUND;
    }
    Source *source = NEW(checks->arena, Source);
    *source = (Source){path, text};
    *origin = (Origin){source, text.ptr, text.ptr};
    /* So that the calls which read one file agree on its places. */
    vec_each (call, &checks->calls)
        if (str_eq(call->source->name, path) && str_eq(call->source->text, text))
            *origin = (Origin){call->source, call->source->text.ptr, text.ptr};
    return path_is_within(path, attempt->test->config->suite->source_root, NULL) ||
           path_is_within(path, attempt->test->config->suite->expected_root, NULL);
}

static void add_matches(PassedCheck *call)
{
    const CheckDirectives *all = &call->result->file->directives;
    vec_each (event, &call->result->events) {
        HeldDirective *held = &call->directives.items[event->directive - all->items];
        held->last_match = event->match;
        held->extent = str_between(event->round > 1 ? held->extent.ptr : event->match.ptr,
                                   str_end(event->match));
    }
}

/* A NOT searches from the furthest match before it to the earliest after it. */
static void add_what_precedes(PassedCheck *call)
{
    const char *bound = call->result->input.ptr, *block = bound;
    const HeldDirective *previous = NULL;
    vec_each (held, &call->directives) {
        block = held->directive->kind == CHECK_LABEL ? held->extent.ptr : block;
        held->block.ptr = block;
        held->previous = previous;
        if (held->directive->kind == CHECK_NOT) {
            held->extent.ptr = bound;
        } else {
            bound = MAX_OF(bound, str_end(held->extent));
            previous = held;
        }
    }
}

static void add_what_follows(PassedCheck *call)
{
    const char *bound = str_end(call->result->input), *block = bound;
    const HeldDirective *next = NULL;
    for (size_t i = call->directives.len; i-- > 0;) {
        HeldDirective *held = &call->directives.items[i];
        held->block = str_between(held->block.ptr, MAX_OF(block, str_end(held->extent)));
        block = held->directive->kind == CHECK_LABEL ? held->extent.ptr : block;
        held->next = next;
        if (held->directive->kind == CHECK_NOT) {
            held->extent = str_between(held->extent.ptr, MAX_OF(bound, held->extent.ptr));
        } else {
            bound = MIN_OF(bound, held->extent.ptr);
            next = held;
        }
    }
}

/* Every round of a COUNT is recorded, even a billion that match nothing. */
static bool has_empty_rounds(const CheckResult *result)
{
    vec_each (directive, &result->file->directives)
        if (directive->count > result->input.len + 1)
            return true;
    return false;
}

static void add_call(PassedChecks *checks, const CommandRecord *record)
{
    const CheckReport *report = record->notes.check;
    Origin origin;
    if (!report || !report->result || report->result->verdict != CHECK_PASSED || record->negated ||
        str_eq(report->arguments.check_path, report->arguments.input_path) ||
        has_empty_rounds(report->result) || !find_origin(checks, record, &origin))
        return;
    CheckRequest request = {RECORD_MATCHES, .cancel = checks->cancel};
    PassedCheck call = {record,
                        check_run(checks->arena, report->file, report->result->input, request),
                        origin.source};
    if (call.result->verdict != CHECK_PASSED || report->file->directives.len == 0)
        return;
    vec_reserve(checks->arena, &call.directives, report->file->directives.len);
    vec_each (directive, &report->file->directives) {
        Str read = str_trim_right(
            str_between(check_directive_head(directive).ptr, str_end(directive->written)));
        vec_push(checks->arena, &call.directives,
                 (HeldDirective){directive, {origin.written + (read.ptr - origin.read), read.len}});
    }
    add_matches(&call);
    add_what_precedes(&call);
    add_what_follows(&call);
    vec_push(checks->arena, &checks->calls, call);
}

PassedChecks passed_checks_read(Arena *arena, const Attempt *attempt, const Cancel *cancel)
{
    PassedChecks checks = {arena, attempt, cancel,
                           .faults = faults_new(arena, attempt->source.text)};
    if (attempt->script.keyword_lines.len > 0)
        checks.comment_leader =
            keyword_line_leader(&attempt->source, attempt->script.keyword_lines.items);
    vec_each (record, &attempt->shell.commands)
        add_call(&checks, record);
    return checks;
}

Str passed_check_lines(const PassedCheck *call, Str slice)
{
    Str input = call->result->input;
    Str before = str_tail(str_between(input.ptr, slice.ptr), LINE_REACH);
    Str after = str_head(str_between(str_end(slice), str_end(input)), LINE_REACH);
    return str_between(str_last_line(before).ptr,
                       str_end(str_head(after, str_find_byte(after, '\n'))));
}

void passed_checks_apply(PassedChecks *checks, DirectiveRule *rule, void *context)
{
    IdMap faults = {0}; /* By the directive's place; NULL once it has held for the right reason. */
    vec_each (call, &checks->calls) {
        vec_each (held, &call->directives) {
            bool is_first;
            IdEntry *entry =
                idmap_insert(checks->arena, &faults, (uintptr_t)held->written.ptr, &is_first);
            Fault fault = {.source = call->source, .at = held->written, .subject = held->written};
            if (!(is_first || entry->value) || !rule(context, call, held, &fault)) {
                entry->value = NULL;
            } else if (is_first) {
                entry->value = NEW(checks->arena, Fault);
                *(Fault *)entry->value = fault;
            }
        }
    }
    vec_each (entry, &faults)
        if (entry->value)
            faults_add(&checks->faults, *(Fault *)entry->value);
}
