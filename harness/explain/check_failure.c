#include "harness/explain/check_failure.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/filecheck.h"
#include "harness/cause/change.h"
#include "harness/cause/output.h"
#include "harness/explain/block_pairing.h"
#include "harness/explain/check_rows.h"

enum {
    MAX_VARIABLES = 4,
    UNRELATED_LINES = 3, /* Shown when no line is close. */
    MAX_EARLIER_BYTES = 1 << 15,
    MAX_EARLIER_MATCHES = 32,
};

typedef struct {
    Arena *arena;
    StyledText *text;
    CheckFailure failure;
    const CheckEvent *label; /* The match that begins the block; may be NULL. */
    Str earlier_match;       /* Of the failed pattern, before where it was searched for. */
    CheckRows made;
} Explainer;

static size_t line_number(const Explainer *e, const char *at)
{
    return lines_number(e->failure.input_lines, at);
}

static const Row *failed_row(const Explainer *e)
{
    return &e->made.rows.items[e->made.failed];
}

/* The lines that came before the failed directive's own, if there are any, and else its row. */
static const Row *first_differing_row(const Explainer *e)
{
    const Row *row = e->made.rows.items;
    while (row < failed_row(e) && !row->differs)
        row++;
    return row;
}

static const CheckEvent *find_label(const CheckFailure *failure)
{
    const CheckEvent *failed = failure->event;
    if (failed->directive->kind == CHECK_LABEL)
        return NULL;
    for (const CheckEvent *event = failed; event-- > failure->result->events.items;)
        if (event->directive->kind == CHECK_LABEL && event->outcome == EVENT_MATCHED &&
            str_end(event->match) <= failed->searched.ptr)
            return event;
    return NULL;
}

static bool is_taken(const CheckFailure *failure, Str match)
{
    for (const CheckEvent *event = failure->result->events.items; event < failure->event; event++)
        if (event->outcome == EVENT_MATCHED && event->match.ptr < str_end(match) &&
            match.ptr < str_end(event->match))
            return true;
    return false;
}

/* Lines that have changed places leave a directive's own behind the previous match. */
static Str find_earlier_match(const Explainer *e)
{
    const CheckEvent *event = e->failure.event;
    Str input = e->failure.result->input, found = {0};
    if (event->outcome != EVENT_NOT_FOUND || event->round > 1 ||
        event->directive->kind == CHECK_EMPTY || event->directive->kind == CHECK_SAME)
        return found;
    Str rest = str_between(e->label ? str_end(e->label->match) : input.ptr, event->searched.ptr);
    rest = str_tail(rest, MAX_EARLIER_BYTES);
    for (int i = 0; i < MAX_EARLIER_MATCHES && rest.len > 0; i++) {
        CheckEvent tried = check_try(e->arena, e->failure.result, event->directive, rest, false);
        if (tried.outcome != EVENT_MATCHED || tried.match.len == 0)
            break;
        if (!is_taken(&e->failure, tried.match))
            found = tried.match;
        rest = str_between(str_end(tried.match), str_end(rest));
    }
    return found;
}

static Str describe_missing(const Explainer *e)
{
    const CheckEvent *event = e->failure.event;
    const CheckDirective *directive = event->directive;
    Arena *arena = e->arena;
    Str input = e->failure.result->input;
    if (directive->kind == CHECK_SAME)
        return STR("is not on the rest of the line");
    if (directive_wants_next_line(directive))
        return line_after(input, line_around(input, event->searched.ptr)).ptr
                   ? STR("does not match the next line")
                   : STR("expects another line, but the input ends");
    if (event->round > 1)
        return str_format(arena, "is found %u times, not %u", event->round - 1, directive->count);
    const char *last = event->searched.len ? str_end(event->searched) - 1 : event->searched.ptr;
    size_t first_line = line_number(e, event->searched.ptr);
    size_t last_line = line_number(e, last);
    if (first_line == last_line)
        return str_format(arena, "is not found in input line %zu", first_line);
    return str_format(arena, "is not found in input lines %zu to %zu", first_line, last_line);
}

static Str describe(const Explainer *e)
{
    const CheckEvent *event = e->failure.event;
    Arena *arena = e->arena;
    if (event->outcome == EVENT_NOT_FOUND)
        return describe_missing(e);
    if (event->outcome == EVENT_EXCLUDED)
        return STR("found what it forbids");
    if (event->outcome == EVENT_INVALID)
        return str_concat(arena, STR("cannot be checked: "),
                          event->problems.len ? event->problems.items[0].message : STR(""));
    return str_format(arena, "first matches input line %zu, which is not the %s line",
                      line_number(e, event->match.ptr),
                      event->directive->kind == CHECK_SAME ? "same" : "next");
}

static void add_input(const Explainer *e, Str line, StrList marks)
{
    Str label = str_format(e->arena, "input:%zu", line_number(e, line.ptr));
    styled_add_marked_row(e->text, label, line, marks, INK_ACTUAL);
}

static void add_match(const Explainer *e, Str match)
{
    add_input(e, line_around(e->failure.result->input, match.ptr), (StrList){&match, 1});
}

static void add_directive(const Explainer *e, const Row *row)
{
    Str pattern = row->sides[SIDE_EXPECTED], text = str_concat(e->arena, row->head, pattern);
    StrList marks = row_marks(e->arena, row, SIDE_EXPECTED);
    vec_each (mark, &marks)
        mark->ptr = text.ptr + row->head.len + (mark->ptr - pattern.ptr);
    styled_add_marked_row(e->text, STR("check"), text, marks, INK_EXPECTED);
}

static void add_lines_from(const Explainer *e, Str line, size_t count)
{
    for (; count > 0 && line.ptr; count--, line = line_after(e->failure.result->input, line))
        add_input(e, line, (StrList){0});
}

/* For a failure that concerns one directive. */
static void add_comparison(const Explainer *e)
{
    const CheckEvent *event = e->failure.event;
    const Row *failed = failed_row(e), *first = first_differing_row(e);
    Str input = e->failure.result->input, start = line_around(input, event->searched.ptr);
    bool wants_next = directive_wants_next_line(event->directive);
    add_directive(e, failed);
    if (event->outcome == EVENT_INVALID) {
        if (event->match.ptr)
            add_match(e, event->match);
    } else if (!failed->sides[SIDE_ACTUAL].ptr) {
        add_lines_from(e, start, wants_next ? 2 : UNRELATED_LINES);
    } else {
        add_lines_from(e, start, wants_next);
        for (const Row *row = first; row <= failed; row++)
            if (row < first + UNRELATED_LINES || row == failed)
                add_input(e, row->sides[SIDE_ACTUAL], row_marks(e->arena, row, SIDE_ACTUAL));
    }
    bool shows_match = event->outcome == EVENT_WRONG_LINE && event->directive->kind != CHECK_EMPTY;
    if (shows_match && line_number(e, event->match.ptr) != failed->numbers[SIDE_ACTUAL])
        add_match(e, event->match);
}

static void add_variables(const Explainer *e)
{
    StrList shown = {0};
    vec_each (use, &e->failure.event->uses) {
        if (shown.len == MAX_VARIABLES || strlist_contains(shown, use->name))
            continue;
        Str value = str_replace(e->arena, styled_clip(e->arena, use->value), STR("\n"), STR("\\n"));
        styled_add_row(e->text, shown.len ? STR("") : STR("with"),
                       str_format(e->arena, "%.*s = \"%s\"", STR_ARG(use->name),
                                  text_visible(e->arena, value).ptr));
        vec_push(e->arena, &shown, use->name);
    }
}

static void add_later_failures(const Explainer *e, const CheckResult *whole)
{
    const CheckDirective *first = e->failure.event->directive, *last = first;
    size_t count = 0;
    vec_each (event, &whole->events) {
        if (check_event_is_failure(event) && event->directive != last) {
            last = event->directive;
            count += last != first;
        }
    }
    if (count > 0)
        styled_printf(e->text, INK_PLAIN, "  %zu more %s; -v shows all\n", count,
                      count == 1 ? "directive fails" : "directives fail");
}

static void add_evidence(const Explainer *e)
{
    if (e->label) {
        const CheckDirective *label = e->label->directive;
        styled_add_row(e->text, STR("in block"),
                       str_format(e->arena, "%.*s: %.*s",
                                  STR_ARG(check_directive_name(e->arena, label)),
                                  STR_ARG(label->text)));
    }
    if (e->made.differing_directives > 1)
        rows_add_diff(e->text, e->made.rows);
    else
        add_comparison(e);
    add_variables(e);
    if (e->earlier_match.ptr) {
        styled_printf(e->text, INK_PLAIN, "  It does match before the search starts:\n");
        add_match(e, e->earlier_match);
    }
}

static Cause find_cause(const Explainer *e, Str headline)
{
    const CheckEvent *event = e->failure.event;
    const Row *row = first_differing_row(e);
    Str pattern = event->directive->text;
    if (event->outcome == EVENT_EXCLUDED)
        return cause_of_line(e->arena, pattern, "is forbidden, but is there");
    if (event->outcome == EVENT_INVALID)
        return cause_of_message(e->arena,
                                event->problems.len ? event->problems.items[0].message : headline,
                                (CauseNames){0});
    if (event->round > 1 && !row->is_alike)
        return cause_of_line(e->arena, pattern, "is there too few times");
    if (e->earlier_match.ptr && !row->is_alike)
        return cause_of_line(e->arena, pattern, "comes earlier");
    return row_cause(e->arena, row);
}

/* That of the first word that differs, or else of the pattern. */
static size_t find_column(const Explainer *e)
{
    const CheckDirective *directive = e->failure.event->directive;
    const Row *row = failed_row(e);
    if (directive->line == 0)
        return 0;
    Str at = row->is_alike ? check_written(directive, row->changes.items[0].sides[SIDE_EXPECTED])
                           : directive->written;
    return (size_t)(at.ptr - line_around(directive->prefix->source->text, at.ptr).ptr) + 1;
}

static void set_excerpts(ExplanationDraft *draft, const Explainer *e)
{
    const CheckEvent *event = e->failure.event;
    const char *line = first_differing_row(e)->sides[SIDE_ACTUAL].ptr;
    draft_set_excerpt(draft, SIDE_ACTUAL, e->failure.result->input,
                      line ? line : event->searched.ptr);
    if (event->directive->line)
        draft_set_excerpt(draft, SIDE_EXPECTED, e->failure.result->file->source.text,
                          event->directive->written.ptr);
    else
        draft->facts.expected = event->directive->text;
}

static void add_failed_directive(ExplanationDraft *draft, const CheckReport *report)
{
    Arena *arena = draft->text.arena;
    /* Later blocks may have changed the variables, so run again as far as the failure. */
    Str input = report->result->input;
    Str before = str_between(input.ptr, check_first_failure(report->result)->searched.ptr);
    const CheckResult *result =
        check_run(arena, report->file, input,
                  (CheckRequest){RECORD_MATCHES, .stop_at_failure = true,
                                 .of_interest = str_tail(before, MAX_EARLIER_BYTES)});
    LineIndex input_lines = lines_new(arena, result->input);
    Explainer e = {arena, &draft->text, {result, check_first_failure(result), &input_lines}};
    e.label = find_label(&e.failure);
    e.earlier_match = find_earlier_match(&e);
    e.made = check_rows(arena, &e.failure);

    const CheckDirective *directive = e.failure.event->directive;
    Str name =
        directive->line ? check_directive_name(arena, directive) : STR("--implicit-check-not");
    Str headline = str_format(arena, "%.*s %.*s", STR_ARG(name), STR_ARG(describe(&e)));
    draft->facts.line = directive->line;
    draft->facts.column = find_column(&e);
    draft->facts.cause = find_cause(&e, headline);
    draft->rows = e.made.rows;
    set_excerpts(draft, &e);
    draft_add_placed_headline(draft, headline);
    add_evidence(&e);
    add_later_failures(&e, report->result);
}

static void add_invalid_file(ExplanationDraft *draft, const CheckFile *file)
{
    const CheckError *error = file->errors.items;
    bool is_in_file = error->source && error->source->text.ptr == file->source.text.ptr;
    SourcePlace place = is_in_file ? source_locate(&file->source, error->at.ptr) : (SourcePlace){0};
    draft->facts.line = place.line;
    draft->facts.column = place.column;
    draft->facts.cause = cause_of_message(draft->text.arena, error->message, (CauseNames){0});
    draft_add_placed_headline(draft, error->message);
    Str mark = error->at;
    if (is_in_file)
        styled_add_marked_row(&draft->text, STR("check"), place.line_text, (StrList){&mark, 1},
                              INK_EXPECTED);
}

bool check_failure_add(ExplanationDraft *draft, const CommandRecord *record)
{
    const CheckReport *report = record->notes.check;
    if (!report || !report->file)
        return false;
    bool is_invalid = report->file->state != CHECK_FILE_OK;
    if (is_invalid ? report->file->errors.len == 0
                   : !report->result || !check_first_failure(report->result))
        return false;
    draft->facts.file = path_resolve(draft->text.arena, record->cwd, report->arguments.check_path);
    if (is_invalid)
        add_invalid_file(draft, report->file);
    else
        add_failed_directive(draft, report);
    return true;
}
