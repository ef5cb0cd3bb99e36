/* Chrome's trace events: one bar for each test, on its worker's track. */
#include "harness/report/report.h"

#include "harness/report/markup.h"

static json_t *event_of(const RunOutcome *outcome, const Result *result)
{
    (void)outcome;
    if (!code_was_run(result->code))
        return NULL;
    return json_pack("{sI si ss sI sI so}", "pid", (json_int_t)result->worker + 1, "tid", 1, "ph",
                     "X", "ts", (json_int_t)(result->started * 1e6), "dur",
                     (json_int_t)(result->seconds * 1e6), "name", markup_json_string(result->name));
}

void report_time_trace(ReportOutput *output, const RunOutcome *outcome)
{
    markup_add_json_list(output, json_object(), "traceEvents", outcome, event_of);
}
