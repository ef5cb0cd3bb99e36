/* A byte of switches, then a check file, an input, an implicit NOT and definitions, apart by "~".
 * The verdict must not depend on how much is recorded. */
#include "harness/check/blanks.h"
#include "harness/check/closest.h"
#include "harness/check/dump.h"
#include "harness/check/transcript.h"
#include "tests/fuzz/harness/patience.h"

#include <assert.h>

static void locate_parts(const CheckFile *file)
{
    vec_each (directive, &file->directives) {
        assert(str_starts_with(check_directive_head(directive), directive->prefix->name));
        size_t length = 0;
        for (size_t i = 0; i < directive->piece_count; i++)
            length += check_written(directive, check_piece_text(directive, i)).len;
        assert(length == directive->written.len);
    }
}

/* A large COUNT of empty matches would be recorded round by round. */
static bool is_fit_to_record(const CheckFile *file)
{
    vec_each (directive, &file->directives)
        if (directive->count > 100)
            return false;
    return true;
}

static void run(Arena *arena, Printer *printer, Str input, FileCheckFilter filter)
{
    const CheckFile *file = printer->file;
    CheckRequest request = {.cancel = patience_begin()};
    const CheckResult *quiet = check_run(arena, file, input, request);
    request.recording = is_fit_to_record(file) ? RECORD_EVERYTHING : RECORD_FAILURES;
    const CheckResult *result = check_run(arena, file, input, request);
    if (result->verdict == CHECK_CANCELLED)
        return;
    const CheckEvent *failure = check_first_failure(result);
    assert(result->verdict == quiet->verdict &&
           (result->verdict == CHECK_FAILED) == (failure != NULL));
    if (failure)
        check_closest_line(result, failure);
    printer_set_input(printer, (Source){STR("input"), result->input});
    const EventNotes *notes = notes_of_events(arena, result);
    transcript_print(printer, result, notes, true);
    dump_print(printer, result, notes, (DumpRequest){filter, .context = 1, .verbose = true});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    Arena arena = {0};
    Str rest = {(const char *)data + 1, size - 1};
    Str text = str_take_until(&rest, '~'), input = str_take_until(&rest, '~');
    CheckOptions options = {.strict_whitespace = data[0] & 1,
                            .match_full_lines = data[0] & 2,
                            .ignore_case = data[0] & 4,
                            .enable_var_scope = data[0] & 8,
                            .allow_dag_overlap = data[0] & 16};
    if (rest.len > 0)
        vec_push(&arena, &options.implicit_nots, str_take_until(&rest, '~'));
    options.defines = str_split(&arena, rest, '~');
    const CheckFile *file = check_parse(&arena, (Source){STR("check"), text}, &options);
    Printer printer = printer_new(&arena, (PrinterStyle){data[0] & 32, size % 2}, file);
    vec_each (error, &file->errors)
        printer_error(&printer, error);
    assert(file->state == CHECK_FILE_OK || file->errors.len > 0);
    locate_parts(file);
    if (file->state == CHECK_FILE_OK)
        run(&arena, &printer, blanks_rewrite(&arena, input, options.strict_whitespace),
            data[0] >> 6);
    arena_free(&arena);
    return 0;
}
