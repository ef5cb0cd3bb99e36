#include "harness/report/output.h"

#include "base/file.h"

#include <sys/mman.h>
#include <unistd.h>

enum { PIECE_BYTES = 64 << 10 };

void report_output_flush(ReportOutput *output)
{
    if (!output->error)
        output->error = file_write_all(output->fd, buf_str(&output->text));
    output->text.len = 0;
}

void report_output_advance(ReportOutput *output, const Result *result)
{
    if (output->text.len >= PIECE_BYTES)
        report_output_flush(output);
    report_release_log(result);
}

void report_release_log(const Result *result)
{
    if (result->log_is_mapped && result->log.len > 0) {
        size_t skew = (uintptr_t)result->log.ptr % (size_t)getpagesize();
        madvise((char *)result->log.ptr - skew, result->log.len + skew, MADV_DONTNEED);
    }
}
