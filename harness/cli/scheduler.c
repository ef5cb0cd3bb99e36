#include "harness/cli/scheduler.h"

#include "base/file.h"

static Str variable(const char *name)
{
    Str value = str_from(getenv(name));
    return value.len ? value : (Str){0};
}

static bool read_number(const char *name, uint32_t *number, Diag *diag)
{
    Str value = variable(name);
    if (!value.ptr)
        return diag_fail(diag, "--shard auto needs %s, which is not set", name);
    return str_to_u32(value, number) ||
           diag_fail(diag, "--shard auto needs a whole number in %s, not '%.*s'", name,
                     STR_ARG(value));
}

static bool read_indexed(const char *index_name, uint32_t first, const char *count_name,
                         SelectOptions *select, Diag *diag)
{
    uint32_t index = 0;
    if (!read_number(index_name, &index, diag) ||
        !read_number(count_name, &select->shard_count, diag))
        return false;
    select->shard_number = index - first + 1;
    return (index >= first && index - first < select->shard_count) ||
           diag_fail(diag, "%s is %u, which is out of range as %s is %u", index_name, index,
                     count_name, select->shard_count);
}

static bool read_slurm(SelectOptions *select, Diag *diag)
{
    uint32_t task = 0, first = 0, last = 0, count = 0;
    if (!read_number("SLURM_ARRAY_TASK_ID", &task, diag) ||
        !read_number("SLURM_ARRAY_TASK_COUNT", &count, diag) ||
        !read_number("SLURM_ARRAY_TASK_MIN", &first, diag) ||
        !read_number("SLURM_ARRAY_TASK_MAX", &last, diag))
        return false;
    uint32_t step = 1;
    if (variable("SLURM_ARRAY_TASK_STEP").ptr && !read_number("SLURM_ARRAY_TASK_STEP", &step, diag))
        return false;
    step = MAX_OF(step, 1);
    /* From a list such as 1,2,7 a task cannot work out its place, and some tests would never run.
     */
    if (task < first || task > last || (task - first) % step != 0 ||
        (last - first) / step + 1 != count)
        return diag_fail(
            diag, "--shard auto needs a Slurm array of evenly spaced tasks, such as --array=1-%u",
            count);
    select->shard_number = (task - first) / step + 1;
    select->shard_count = count;
    return true;
}

static bool follow_bazel(SelectOptions *select, ReportOptions *report, Diag *diag)
{
    if (!report->paths[REPORT_JUNIT].ptr)
        report->paths[REPORT_JUNIT] = variable("XML_OUTPUT_FILE");
    if (!select->filter.ptr)
        select->filter = variable("TESTBRIDGE_TEST_ONLY");
    Str status_file = variable("TEST_SHARD_STATUS_FILE");
    int error = status_file.ptr ? file_replace(status_file, STR("")) : 0;
    return !error || diag_fail(diag, "cannot write TEST_SHARD_STATUS_FILE '%.*s': %s",
                               STR_ARG(status_file), file_error(error));
}

/* The innermost one comes first: a GitLab job may submit an array, and either may run Bazel. */
bool scheduler_read_shard(SelectOptions *select, ReportOptions *report, Diag *diag)
{
    select->shard_number = select->shard_count = 1;
    if (variable("TEST_TOTAL_SHARDS").ptr)
        return read_indexed("TEST_SHARD_INDEX", 0, "TEST_TOTAL_SHARDS", select, diag) &&
               follow_bazel(select, report, diag);
    if (variable("TEST_SRCDIR").ptr)
        return follow_bazel(select, report, diag);
    if (variable("SLURM_ARRAY_TASK_ID").ptr)
        return read_slurm(select, diag);
    return !variable("CI_NODE_INDEX").ptr ||
           read_indexed("CI_NODE_INDEX", 1, "CI_NODE_TOTAL", select, diag);
}
