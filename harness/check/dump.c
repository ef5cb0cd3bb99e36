#include "harness/check/dump.h"

#include "harness/check/annotations.h"

enum { ELLIPSIS_LINES = 3, LABEL_MARGIN = 3 };

/* Other suites look for the start of the first line and of the last. */
const char dump_legend[] =
    "The following description was requested by -dump-input=help.\n"
    "\n"
    "The dump shows each input line after its number, with a space for its line end. Below a\n"
    "line is a row for each search that touched it. --dump-input-filter and --dump-input-context\n"
    "choose the lines, and -v and -vv add rows. FILECHECK_OPTS can hold these flags.\n"
    "\n"
    "  - next:7    a row for the directive of that kind on line 7 of the check file\n"
    "  - not:imp2  a row for the second --implicit-check-not\n"
    "  - dag:7'1   one of several rows for a directive, counted from 0\n"
    "  - ^~~       a match that was wanted (-v)\n"
    "  - !~~       a match that is forbidden, on the wrong line, or dropped for overlapping (-vv)\n"
    "  - X~~       a range with no match: an error, except for CHECK-NOT (-vv)\n"
    "  - ?         text that is like a pattern that was not found\n"
    "  - ...       lines that are left out\n"
    "  - colors    green holds, red fails, magenta is a guess, cyan is dropped or unmatched\n";

typedef VEC(const Annotation *) AnnotationList;

typedef struct {
    Printer *printer;
    DumpRequest request;
    size_t label_width, line_count;
    AnnotationList by_line; /* By first line. Those before `next` have begun. */
    size_t next;
    AnnotationList current; /* Those on the present line, in the order of the events. */
    size_t line;            /* The next to print. */
    Str rest;               /* The input from there on. */
} Dump;

static int compare_orders(const void *a, const void *b)
{
    return ORDER_OF(*(const Annotation *const *)a, *(const Annotation *const *)b);
}

static int compare_first_lines(const void *a, const void *b)
{
    return ORDER_OF((*(const Annotation *const *)a)->first_line,
                    (*(const Annotation *const *)b)->first_line);
}

static void update_current(Dump *d)
{
    size_t begun = d->next, kept = 0;
    for (; d->next < d->by_line.len && d->by_line.items[d->next]->first_line <= d->line; d->next++)
        vec_push(d->printer->out.arena, &d->current, d->by_line.items[d->next]);
    vec_each (a, &d->current)
        if ((*a)->last_line >= d->line)
            d->current.items[kept++] = *a;
    d->current.len = kept;
    if (d->next > begun)
        vec_sort(&d->current, compare_orders);
}

static size_t start_column(const Dump *d, const Annotation *a)
{
    return a->first_line == d->line ? a->start_column : 1;
}

static size_t end_column(const Dump *d, const Annotation *a)
{
    return a->last_line == d->line ? a->end_column : SIZE_MAX;
}

static bool is_in_good_match(const Dump *d, size_t column)
{
    vec_each (a, &d->current)
        if ((*a)->is_good_match && start_column(d, *a) <= column && column < end_column(d, *a))
            return true;
    return false;
}

/* The line's end shows as a space. */
static void print_part(Printer *printer, Str part)
{
    bool ends_line = str_consume_suffix(&part, STR("\n"));
    printer_text(printer, part);
    buf_add_c(&printer->out, ends_line ? " " : "");
}

static void print_shaded(const Dump *d, Str line)
{
    bool was_matched = false;
    size_t printed = 0;
    printer_ink(d->printer, INK_ON_CYAN);
    for (size_t i = 0; i < line.len; i++) {
        if (is_in_good_match(d, i + 1) == was_matched)
            continue;
        print_part(d->printer, str_slice(line, printed, i));
        printer_ink(d->printer, was_matched ? INK_ON_CYAN : INK_RESET);
        was_matched = !was_matched;
        printed = i;
    }
    print_part(d->printer, str_skip(line, printed));
}

static void print_row(const Dump *d, const Annotation *a, size_t line_width)
{
    Buf *out = &d->printer->out;
    bool is_first = a->first_line == d->line;
    size_t start = start_column(d, a),
           last = MAX_OF(start, MIN_OF(end_column(d, a) - 1, line_width));
    printer_ink(d->printer, a->marker.ink);
    buf_add(out, a->label);
    buf_add_repeated(out, ' ', d->label_width - a->label.len + 1 + start);
    buf_add_byte(out, (char)(is_first ? a->marker.lead : '~'));
    buf_add_repeated(out, '~', last - start);
    if (is_first && a->note.len > 0) {
        buf_add_repeated(out, ' ', line_width - MIN_OF(last, line_width) + 1);
        printer_text(d->printer, a->note);
    }
    buf_add_byte(out, '\n');
    printer_ink(d->printer, INK_RESET);
}

static void print_next_line(Dump *d)
{
    Printer *printer = d->printer;
    Str line = d->rest;
    str_take_until(&d->rest, '\n');
    line.len -= d->rest.len;
    update_current(d);
    printer_ink(printer, INK_BLACK);
    buf_printf(&printer->out, "%*zu: ", (int)d->label_width, d->line);
    printer_ink(printer, INK_RESET);
    printer_ink(printer, INK_BOLD);
    if (d->request.verbose && printer->style.color)
        print_shaded(d, line);
    else
        print_part(printer, line);
    printer_ink(printer, INK_RESET);
    buf_add_byte(&printer->out, '\n');
    vec_each (a, &d->current)
        print_row(d, *a, line.len);
    d->line++;
}

static void print_through(Dump *d, size_t last_line)
{
    while (d->line <= MIN_OF(last_line, d->line_count))
        print_next_line(d);
}

/* Whether the lines before `end_line` would fill more rows than an ellipsis does. */
static bool is_worth_eliding(const Dump *d, size_t end_line)
{
    size_t rows = end_line - d->line;
    vec_each (a, &d->current)
        rows += MIN_OF((*a)->last_line + 1, end_line) - d->line;
    for (size_t i = d->next; i < d->by_line.len && d->by_line.items[i]->first_line < end_line; i++)
        rows +=
            MIN_OF(d->by_line.items[i]->last_line + 1, end_line) - d->by_line.items[i]->first_line;
    return rows > ELLIPSIS_LINES;
}

static void elide_before(Dump *d, size_t end_line)
{
    if (end_line <= d->line)
        return;
    if (!is_worth_eliding(d, end_line)) {
        print_through(d, end_line - 1);
        return;
    }
    for (int i = 0; i < ELLIPSIS_LINES; i++) {
        printer_ink(d->printer, INK_BLACK);
        buf_printf(&d->printer->out, "%*s", (int)d->label_width, ".");
        printer_ink(d->printer, INK_RESET);
        buf_add_byte(&d->printer->out, '\n');
    }
    d->line = end_line;
    d->rest = lines_from(&d->printer->input_lines, end_line);
}

static void print_filtered(Dump *d)
{
    size_t context = d->request.context;
    vec_each (each, &d->by_line) {
        const Annotation *a = *each;
        if (d->request.filter == FILTER_ERROR && !a->marker.is_error)
            continue;
        elide_before(d, a->first_line - MIN_OF(context, a->first_line));
        print_through(d,
                      (d->request.filter == FILTER_ANNOTATION_FULL ? a->last_line : a->first_line) +
                          context);
    }
    elide_before(d, d->line_count + 1);
}

void dump_print(Printer *printer, const CheckResult *result, const EventNotes *notes,
                DumpRequest request)
{
    Str input = result->input;
    Annotations annotations = annotations_of(printer, result, notes, request.verbose);
    Dump d = {.printer = printer, .request = request, .line = 1, .rest = input};
    d.line_count = input.len ? lines_number(&printer->input_lines, str_end(input) - 1) : 0;
    d.label_width = str_format(printer->out.arena, "%zu", d.line_count).len;
    vec_each (a, &annotations) {
        vec_push(printer->out.arena, &d.by_line, a);
        d.label_width = MAX_OF(d.label_width, a->label.len);
        d.line_count = MAX_OF(d.line_count, a->last_line);
    }
    d.label_width += LABEL_MARGIN;
    vec_sort(&d.by_line, compare_first_lines);
    buf_add_c(&printer->out, "<<<<<<\n");
    printer_ink(printer, INK_BOLD);
    printer_ink(printer, INK_RESET);
    if (request.filter == FILTER_ALL)
        print_through(&d, d.line_count);
    else
        print_filtered(&d);
    buf_add_c(&printer->out, ">>>>>>\n");
}
