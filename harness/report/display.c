#include "harness/report/display.h"

#include "base/file.h"
#include "base/machine.h"
#include "base/text.h"
#include "harness/report/summary.h"
#include "harness/text/github_annotation.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define STARS "********************"
#define ERASE_LINE "\r\033[K"

Display display_new(const DisplayOptions *options)
{
    return (Display){options, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void display_close(Display *display)
{
    arena_free(&display->arena);
    arena_free(&display->run_arena);
}

static void put(Display *display, Str text)
{
    if (!display->output_error)
        display->output_error = file_write_all(display->options->fd, text);
}

static void erase_bar(Display *display)
{
    if (display->bar_is_drawn)
        put(display, STR(ERASE_LINE));
    display->bar_is_drawn = false;
}

static void draw_bar(Display *display)
{
    if (!display->shows_bar)
        return;
    struct winsize size = {0};
    ioctl(display->options->fd, TIOCGWINSZ, &size);
    Buf bar = buf_new(&display->arena);
    buf_add(&bar, STR(ERASE_LINE));
    progress_add_bar(&bar, &display->progress, machine_now(), size.ws_col ? size.ws_col : 80,
                     display->options->colour);
    put(display, buf_str(&bar));
    display->bar_is_drawn = true;
}

static void unlock(Display *display)
{
    arena_reset(&display->arena);
    pthread_mutex_unlock(&display->lock);
}

static Str as_plain_text(Display *display, Str text)
{
    return display->options->is_read_by_github ? github_keep_as_text(&display->arena, text) : text;
}

static void put_lines(Display *display, Str text)
{
    if (text.len == 0)
        return;
    erase_bar(display);
    put(display, as_plain_text(display, text));
    draw_bar(display);
}

static void show_start(Display *display, const RunEvent *event)
{
    Buf header = buf_new(&display->arena);
    buf_printf(&header, "-- Testing: %zu", event->tests.len);
    if (event->tests.len != event->discovered)
        buf_printf(&header, " of %zu", event->discovered);
    buf_printf(&header, " tests, %u workers", event->outcome->workers);
    if (event->repeat > 1)
        buf_printf(&header, ", %u times", event->repeat);
    buf_add(&header, STR(" --\n"));
    arena_reset(&display->run_arena);
    display->explained = (IdMap){0};
    display->has_run_tests = true;
    display->progress = (Progress){.started = machine_now()};
    vec_each (test, &event->tests)
        progress_expect(&display->progress, (*test)->previous_seconds, event->repeat);
    display->shows_bar = display->options->progress_bar;
    if (display->options->results != SHOW_NONE || display->shows_bar)
        display_print(display, buf_str(&header));
}

static void add_heading(Buf *out, const char *word, ResultCode code, const Result *result,
                        bool colour)
{
    const char *tint = code_is_failure(code) ? "1;31" : code == CODE_PASS ? "32" : "33";
    if (colour)
        buf_printf(out, "\033[%sm%s\033[0m: ", tint, word);
    else
        buf_printf(out, "%s: ", word);
    text_add_one_line(out, result->name);
}

static void add_indented(Buf *out, Str lines)
{
    while (lines.len > 0) {
        buf_add(out, STR("  "));
        text_add_visible(out, str_take_line(&lines));
        buf_add_byte(out, '\n');
    }
}

static void add_log(Buf *out, const Result *result)
{
    if (code_is_failure(result->code)) {
        buf_add(out, STR(STARS " TEST '"));
        text_add_one_line(out, result->name);
        buf_add(out, STR("' FAILED " STARS "\n"));
    }
    text_add_visible(out, result->log);
    buf_add(out, STR("\n" STARS "\n"));
}

/* A test of a format without explanations shows the end of its log instead. */
static void add_explanation(Buf *out, const Result *result, bool colour)
{
    enum { LOG_LINES = 30 };
    if (result->explanation) {
        buf_add(out, colour && result->explanation->coloured.len ? result->explanation->coloured
                                                                 : result->explanation->plain);
        return;
    }
    Str log = str_trim_right(str_tail(result->log, 8192));
    for (size_t lines = str_count_byte(log, '\n') + 1; lines > LOG_LINES; lines--)
        str_take_line(&log);
    add_indented(out, log);
}

static bool is_shown(ShowLevel level, const Result *result)
{
    return level == SHOW_ALL || (level == SHOW_FAILED && code_is_failure(result->code));
}

/* The path of a test whose explanation serves for this one too; empty if it needs its own. */
static Str find_same_cause(Display *display, const Result *result)
{
    const DisplayOptions *options = display->options;
    if (!options->explain || options->results != SHOW_FAILED || !code_is_failure(result->code))
        return (Str){0};
    bool is_new;
    IdEntry *entry =
        idmap_insert(&display->run_arena, &display->explained, result->cause.id, &is_new);
    if (is_new)
        entry->value = (void *)str_c(&display->run_arena, result->path);
    return is_new ? (Str){0} : str_from(entry->value);
}

static void add_result(Buf *out, Display *display, const Result *result)
{
    const DisplayOptions *options = display->options;
    Str explained = find_same_cause(display, result);
    add_heading(out, code_name(result->code), result->code, result, options->colour);
    buf_printf(out, " (%zu of %zu", display->progress.done, display->progress.total);
    if (result->attempts > 1)
        buf_printf(out, ", %u of %u attempts", result->attempts, result->allowed_attempts);
    if (explained.ptr) {
        buf_add(out, STR(", same cause as "));
        text_add_one_line(out, explained);
    }
    buf_add_c(out, result->cached ? ", cached)\n" : ")\n");
    if (is_shown(options->logs, result))
        add_log(out, result);
    else if (options->explain && code_is_failure(result->code) && !explained.ptr)
        add_explanation(out, result, options->colour);
    if (result->ran_because.len > 0) {
        buf_add_c(out, "  ran because ");
        text_add_one_line(out, result->ran_because);
        buf_add_byte(out, '\n');
    }
    add_indented(out, result->remarks);
    add_indented(out, result->metrics);
}

static void show_result(Display *display, const Result *result, double expected_seconds)
{
    pthread_mutex_lock(&display->lock);
    progress_count(&display->progress, expected_seconds, result->seconds,
                   code_is_failure(result->code));
    Buf out = buf_new(&display->arena);
    if (is_shown(display->options->results, result) || result->remarks.len > 0)
        add_result(&out, display, result);
    put_lines(display, buf_str(&out));
    unlock(display);
}

void display_update(Display *display, const Result *result)
{
    pthread_mutex_lock(&display->lock);
    Buf out = buf_new(&display->arena);
    add_heading(&out, result->code == CODE_PASS ? "UPDATED" : "NOT UPDATED", result->code, result,
                display->options->colour);
    buf_add_byte(&out, '\n');
    add_indented(&out, result->remarks);
    put_lines(display, buf_str(&out));
    unlock(display);
}

void display_print(Display *display, Str text)
{
    pthread_mutex_lock(&display->lock);
    put_lines(display, text);
    unlock(display);
}

static void put_message(Display *display, Str text)
{
    erase_bar(display);
    file_write_all(STDERR_FILENO, as_plain_text(display, text));
    draw_bar(display);
}

void display_message(Display *display, Str text)
{
    pthread_mutex_lock(&display->lock);
    put_message(display, text);
    unlock(display);
}

static bool try_lock_for(Display *display, int fd)
{
    return poll(&(struct pollfd){fd, POLLOUT}, 1, 0) == 1 &&
           pthread_mutex_trylock(&display->lock) == 0;
}

static bool name_slow_test(Display *display, Str name, double seconds)
{
    if (!try_lock_for(display, STDERR_FILENO))
        return false;
    Buf line = buf_new(&display->arena);
    buf_add(&line, STR("SLOW: "));
    text_add_one_line(&line, name);
    buf_printf(&line, " (still running after %.0f s)\n", seconds);
    put_message(display, buf_str(&line));
    unlock(display);
    return true;
}

static void try_refresh(Display *display, bool show_bar)
{
    if (!display->options->progress_bar || !try_lock_for(display, display->options->fd))
        return;
    if (show_bar)
        draw_bar(display);
    else
        erase_bar(display);
    unlock(display);
}

static bool show_summary(Display *display, const RunEvent *event)
{
    diag_flush(event->diag);
    Buf summary = buf_new(&display->arena);
    summary_add(&summary, display->options, event->outcome, display->has_run_tests);
    display_print(display, buf_str(&summary));
    return display_check_output(display, event->diag);
}

bool display_on_event(void *context, const RunEvent *event)
{
    Display *display = context;
    switch (event->kind) {
    case ON_RUN_STARTED:
        show_start(display, event);
        break;
    case ON_TEST_FINISHED:
        show_result(display, event->result, event->test->previous_seconds);
        break;
    case ON_TESTS_ENDED:
        erase_bar(display);
        display->shows_bar = false;
        break;
    case ON_RUN_FINISHED:
        return show_summary(display, event);
    case ON_MESSAGE:
        display_message(display, event->text);
        break;
    case ON_TEST_IS_SLOW:
        return name_slow_test(display, event->text, event->seconds);
    case ON_TICK:
    case ON_SUSPENDING:
        try_refresh(display, event->kind == ON_TICK);
    }
    return true;
}

bool display_check_output(const Display *display, Diag *diag)
{
    return !display->output_error || display->output_error == EPIPE ||
           diag_fail(diag, "cannot print the results: %s", file_error(display->output_error));
}
