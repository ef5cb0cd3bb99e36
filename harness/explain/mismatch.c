#include "harness/explain/mismatch.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/check/closest.h"
#include "harness/explain/pattern_fit.h"

enum {
    MAX_VARIABLES = 4,
    UNRELATED_LINES = 3, /* Shown when no line is close. */
    DIFF_CONTEXT = 2,
    DIFF_LINES = 16,
    SIDE_LINES_BEFORE = 5,
    SIDE_LINES = 30,
};

typedef struct {
    StyledText *page;
    const CheckResult *result;
    const CheckEvent *event;
} Failure;

/* The whole input line in which `at` lies, without its LF. */
static Str line_around(Str text, const char *at)
{
    size_t last_break = str_find_last_byte(str_between(text.ptr, at), '\n');
    Str rest = str_skip(text, last_break == STR_NOT_FOUND ? 0 : last_break + 1);
    return str_take_until(&rest, '\n');
}

/* `ptr` is NULL after the last line. */
static Str line_after(Str text, Str line)
{
    return str_end(text) - str_end(line) > 1 ? line_around(text, str_end(line) + 1) : (Str){0};
}

/* A few lines before `at` and more after it, for showing side by side. `line` is that of `at`
 * among them. */
static Str lines_near(Str text, const char *at, size_t *line)
{
    const char *start = line_around(text, at).ptr;
    for (*line = 1; *line <= SIDE_LINES_BEFORE && start > text.ptr; ++*line)
        start = line_around(text, start - 1).ptr;
    Str rest = str_between(start, str_end(text));
    for (int i = 0; i < SIDE_LINES; i++)
        str_take_until(&rest, '\n');
    return str_between(start, rest.ptr);
}

static size_t line_number(const Failure *failure, const char *at)
{
    return str_count_byte(str_between(failure->result->input.ptr, at), '\n') + 1;
}

static void add_input(const Failure *failure, Str line, StrList marks)
{
    Str label = str_format(failure->page->arena, "input:%zu", line_number(failure, line.ptr));
    styled_add_marked_row(failure->page, label, line, marks, INK_ACTUAL);
}

static void add_input_with_match(const Failure *failure)
{
    Str match = failure->event->match;
    add_input(failure, line_around(failure->result->input, match.ptr), (StrList){&match, 1});
}

/* The marks are slices of the directive's `text`. */
static void add_directive(const Failure *failure, StrList marks)
{
    const CheckDirective *directive = failure->event->directive;
    Arena *arena = failure->page->arena;
    Str head = directive->line ? check_directive_head(directive) : STR("--implicit-check-not");
    str_consume_suffix(&head, STR(":"));
    Str text = str_concat(arena, str_concat(arena, head, STR(": ")), directive->text);
    StrList moved = {0};
    vec_each (mark, &marks)
        if (mark->len > 0)
            vec_push(arena, &moved,
                     (Str){str_end(text) - (str_end(directive->text) - mark->ptr), mark->len});
    styled_add_marked_row(failure->page, STR("check"), text, moved, INK_EXPECTED);
}

/* `compared` is the part of `line` in which the pattern should have been. */
static void add_comparison(const Failure *failure, Str before, Str line, Str compared)
{
    Arena *arena = failure->page->arena;
    Fit fit = fit_pattern(arena, failure->result, failure->event->directive, compared);
    StrList in_pattern = {0}, in_line = {0};
    vec_each (difference, &fit.differences) {
        vec_push(arena, &in_pattern, difference->pattern);
        vec_push(arena, &in_line, difference->line);
    }
    if (!fit.shares_a_word && fit.resemblance == 0 && !fit.broken_piece.ptr) {
        in_pattern.len = in_line.len = 0;
        vec_push(arena, &in_line, str_trim(compared));
    }
    add_directive(failure, in_pattern);
    if (before.ptr)
        add_input(failure, before, (StrList){0});
    add_input(failure, line, in_line);
}

static void add_unrelated_lines(const Failure *failure)
{
    Str input = failure->result->input, line = line_around(input, failure->event->searched.ptr);
    add_directive(failure, (StrList){0});
    for (int i = 0; i < UNRELATED_LINES && line.ptr; i++, line = line_after(input, line))
        add_input(failure, line, (StrList){0});
}

/* Returns the input line that the directive should have matched, or the start of the search. */
static Str add_missing(const Failure *failure)
{
    const CheckEvent *event = failure->event;
    Str input = failure->result->input, current = line_around(input, event->searched.ptr);
    Str line = current, before = {0};
    if (event->directive->kind == CHECK_NEXT || event->directive->kind == CHECK_EMPTY) {
        line = line_after(input, current);
        before = current;
    } else if (event->directive->kind != CHECK_SAME) {
        line = check_closest_line(failure->result, event);
    }
    if (!line.ptr) {
        add_unrelated_lines(failure);
        return current;
    }
    add_comparison(failure, before, line,
                   str_between(MAX_OF(line.ptr, event->searched.ptr), str_end(line)));
    return line;
}

static void add_variables(const Failure *failure)
{
    StyledText *page = failure->page;
    StrList shown = {0};
    vec_each (use, &failure->event->uses) {
        if (shown.len == MAX_VARIABLES || strlist_contains(shown, use->name))
            continue;
        Str value =
            str_replace(page->arena, styled_clip(page->arena, use->value), STR("\n"), STR("\\n"));
        styled_add_row(page, shown.len ? STR("") : STR("with"),
                       str_format(page->arena, "%.*s = \"%s\"", STR_ARG(use->name),
                                  text_visible(page->arena, value).ptr));
        vec_push(page->arena, &shown, use->name);
    }
}

static Str describe_missing(const Failure *failure)
{
    const CheckEvent *event = failure->event;
    const CheckDirective *directive = event->directive;
    Arena *arena = failure->page->arena;
    Str input = failure->result->input;
    if (directive->kind == CHECK_SAME)
        return STR("is not on the rest of the line");
    if (directive->kind == CHECK_NEXT || directive->kind == CHECK_EMPTY)
        return line_after(input, line_around(input, event->searched.ptr)).ptr
                   ? STR("does not match the next line")
                   : STR("expects another line, but the input ends");
    if (event->round > 1)
        return str_format(arena, "is found %u times, not %u", event->round - 1, directive->count);
    const char *last = event->searched.len ? str_end(event->searched) - 1 : event->searched.ptr;
    size_t first_line = line_number(failure, event->searched.ptr);
    size_t last_line = line_number(failure, last);
    if (first_line == last_line)
        return str_format(arena, "is not found in input line %zu", first_line);
    return str_format(arena, "is not found in input lines %zu to %zu", first_line, last_line);
}

static Str describe(const Failure *failure)
{
    const CheckEvent *event = failure->event;
    Arena *arena = failure->page->arena;
    if (event->outcome == EVENT_NOT_FOUND)
        return describe_missing(failure);
    if (event->outcome == EVENT_EXCLUDED)
        return STR("found what it forbids");
    if (event->outcome == EVENT_INVALID)
        return str_concat(arena, STR("cannot be checked: "),
                          event->problems.len ? event->problems.items[0].message : STR(""));
    return str_format(arena, "first matches input line %zu, which is not the %s line",
                      line_number(failure, event->match.ptr),
                      event->directive->kind == CHECK_SAME ? "same" : "next");
}

/* Returns a place in the input to show beside the check file. */
static const char *add_evidence(const Failure *failure)
{
    const CheckEvent *event = failure->event;
    if (event->outcome == EVENT_INVALID || event->outcome == EVENT_EXCLUDED) {
        add_directive(failure, (StrList){0});
        if (event->match.ptr)
            add_input_with_match(failure);
        return event->match.ptr ? event->match.ptr : event->searched.ptr;
    }
    Str line = add_missing(failure);
    if (event->outcome == EVENT_WRONG_LINE && event->directive->kind != CHECK_EMPTY)
        add_input_with_match(failure);
    return line.ptr;
}

static void add_heading(StyledText *page, const Explanation *summary)
{
    styled_add_place(page, summary->file, summary->line);
    styled_add(page, INK_TROUBLE, styled_clip(page->arena, summary->headline));
    styled_add(page, INK_PLAIN, STR("\n"));
}

static bool add_invalid_file(StyledText *page, const CheckFile *file, Explanation *summary)
{
    if (file->errors.len == 0)
        return false;
    const CheckError *error = file->errors.items;
    bool is_in_file = error->source && error->source->text.ptr == file->source.text.ptr;
    SourcePlace place = is_in_file ? source_locate(&file->source, error->at.ptr) : (SourcePlace){0};
    summary->line = place.line;
    summary->headline = error->message;
    add_heading(page, summary);
    Str mark = error->at;
    if (is_in_file)
        styled_add_marked_row(page, STR("check"), place.line_text, (StrList){&mark, 1},
                              INK_EXPECTED);
    return true;
}

static void add_later_failures(StyledText *page, const CheckResult *result)
{
    const CheckDirective *first = check_first_failure(result)->directive, *last = first;
    size_t count = 0;
    vec_each (event, &result->events) {
        if (check_event_is_failure(event) && event->directive != last) {
            last = event->directive;
            count += last != first;
        }
    }
    if (count > 0)
        styled_printf(page, INK_PLAIN, "  %zu more %s; -v shows all\n", count,
                      count == 1 ? "directive fails" : "directives fail");
}

static void add_failed_directive(StyledText *page, const CheckReport *report, Explanation *summary)
{
    /* Later blocks may have changed the variables, so run again as far as the failure. */
    const CheckResult *result = check_run(page->arena, report->file, report->result->input,
                                          (CheckRequest){.stop_at_failure = true});
    Failure failure = {page, result, check_first_failure(result)};
    const CheckDirective *directive = failure.event->directive;
    Str name = directive->line ? check_directive_name(page->arena, directive)
                               : STR("--implicit-check-not");
    summary->line = directive->line;
    summary->headline =
        str_format(page->arena, "%.*s %.*s", STR_ARG(name), STR_ARG(describe(&failure)));
    add_heading(page, summary);
    summary->actual = lines_near(result->input, add_evidence(&failure), &summary->actual_line);
    summary->expected =
        directive->line
            ? lines_near(report->file->source.text, directive->written.ptr, &summary->expected_line)
            : directive->text;
    add_variables(&failure);
    add_later_failures(page, report->result);
}

bool mismatch_add_check(StyledText *page, const CommandRecord *record, Explanation *summary)
{
    const CheckReport *report = record->notes.check;
    if (!report || !report->file)
        return false;
    bool is_invalid = report->file->state != CHECK_FILE_OK;
    if (is_invalid ? report->file->errors.len == 0
                   : !report->result || !check_first_failure(report->result))
        return false;
    summary->file = path_resolve(page->arena, record->cwd, report->arguments.check_path);
    if (is_invalid)
        return add_invalid_file(page, report->file, summary);
    add_failed_directive(page, report, summary);
    return true;
}

static Str side_name(const StyledText *page, const DiffSide *side)
{
    return side->path.len ? styled_path(page, side->path) : STR("standard input");
}

static Str side_excerpt(const DiffNote *note, const LineDiff *diff, size_t side, size_t *line)
{
    StrList lines = diff->lines[side];
    size_t first_change = diff->changes.items[0].start[side];
    if (lines.len == 0)
        return STR("");
    return lines_near(note->sides[side].text, lines.items[MIN_OF(first_change, lines.len - 1)].ptr,
                      line);
}

bool mismatch_add_diff(StyledText *page, const CommandRecord *record, Explanation *summary)
{
    if (!record->notes.diff)
        return false;
    const DiffSide *old = &record->notes.diff->sides[0], *new = old + 1;
    if (old->missing || new->missing) {
        summary->headline = str_format(page->arena, "%.*s does not exist",
                                       STR_ARG(side_name(page, old->missing ? old : new)));
        styled_printf(page, INK_TROUBLE, "  diff: %s", summary->headline.ptr);
        styled_add(page, INK_PLAIN, STR("\n"));
        return true;
    }
    LineDiff diff = line_diff(page->arena, line_diff_split(page->arena, old->text),
                              line_diff_split(page->arena, new->text));
    if (diff.changes.len == 0)
        return false;
    summary->headline = str_format(page->arena, "%.*s differs from %.*s",
                                   STR_ARG(side_name(page, old)), STR_ARG(side_name(page, new)));
    styled_printf(page, INK_EXPECTED, "    --- %.*s", STR_ARG(side_name(page, old)));
    styled_add(page, INK_PLAIN, STR("\n"));
    styled_printf(page, INK_ACTUAL, "    +++ %.*s", STR_ARG(side_name(page, new)));
    styled_add(page, INK_PLAIN, STR("\n"));
    styled_add_diff(page, &diff, DIFF_CONTEXT, DIFF_LINES);
    size_t output =
        old->path.len == 0 || (new->path.len > 0 && str_contains(old->path, STR("/Output/"))) ? 0
                                                                                              : 1;
    summary->expected =
        side_excerpt(record->notes.diff, &diff, 1 - output, &summary->expected_line);
    summary->actual = side_excerpt(record->notes.diff, &diff, output, &summary->actual_line);
    return true;
}
