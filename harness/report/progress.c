#include "harness/report/progress.h"

enum { MAX_BAR_CELLS = 40, MIN_BAR_CELLS = 5 };

void progress_expect(Progress *progress, double expected_seconds, size_t runs)
{
    progress->total += runs;
    progress->timed_left += expected_seconds * (double)runs;
    progress->untimed_left += expected_seconds > 0 ? 0 : runs;
}

void progress_count(Progress *progress, double expected_seconds, double seconds, bool failed)
{
    progress->done++;
    progress->failed += failed;
    progress->spent += seconds;
    if (expected_seconds > 0) {
        progress->timed_left -= expected_seconds;
        progress->timed_done += expected_seconds;
        progress->spent_on_timed += seconds;
    } else if (progress->untimed_left > 0) {
        progress->untimed_left--;
    }
}

/* By work, not by count: the slow tests go first. Earlier times are scaled to today's pace, and a
 * test without one counts as the average of those that have finished. */
static double share_done(const Progress *progress)
{
    if (progress->done == 0 || progress->spent <= 0)
        return 0;
    double pace = progress->timed_done > 0 ? progress->spent_on_timed / progress->timed_done : 1;
    double left = MAX_OF(progress->timed_left, 0) * pace +
                  (double)progress->untimed_left * progress->spent / (double)progress->done;
    return progress->spent / (progress->spent + left);
}

void progress_add_bar(Buf *out, const Progress *progress, double now, size_t columns, bool colour)
{
    double share = share_done(progress), elapsed = now - progress->started;
    Buf figures = buf_new(out->arena);
    buf_printf(&figures, "%3d%% %zu/%zu", (int)(share * 100), progress->done, progress->total);
    if (progress->failed > 0)
        buf_printf(&figures, ", %zu failed", progress->failed);
    if (share > 0) {
        unsigned left = (unsigned)MIN_OF(elapsed * (1 - share) / share + 0.5, 1e9);
        buf_printf(&figures, ", about %u:%02u left", left / 60, left % 60);
    }
    size_t frame = sizeof "[] ";
    if (columns >= figures.len + frame + MIN_BAR_CELLS) {
        size_t cells = MIN_OF(columns - figures.len - frame, MAX_BAR_CELLS);
        size_t filled = (size_t)(share * (double)cells);
        buf_printf(out, "[%s", !colour ? "" : progress->failed ? "\033[31m" : "\033[32m");
        buf_add_repeated(out, '=', filled);
        buf_add_c(out, colour ? "\033[0m" : "");
        buf_add_repeated(out, ' ', cells - filled);
        buf_add(out, STR("] "));
    }
    buf_add(out, str_head(buf_str(&figures), columns - 1));
}
