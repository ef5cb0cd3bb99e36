#include "harness/check/hints.h"

static void print_hint(Printer *printer, Str name, const char *hint)
{
    printer_text(printer, name);
    buf_printf(&printer->out, ": hint: %s\n", hint);
}

static void hint_at_utf16(Printer *printer, Str name, Str text)
{
    if (str_starts_with(text, STR("\xff\xfe")) || str_starts_with(text, STR("\xfe\xff")))
        print_hint(printer, name, "this looks like UTF-16; convert it to UTF-8");
}

static void hint_at_input(Printer *printer, Str input, const CheckEvent *failure)
{
    hint_at_utf16(printer, printer->input_name, input);
    if (failure->outcome != EVENT_NOT_FOUND)
        return;
    if (failure->searched.ptr == input.ptr && str_skip_bom(input).len < input.len)
        print_hint(printer, printer->input_name,
                   "the byte order mark at its start is matched as text");
    if (failure->directive->kind == CHECK_EMPTY && str_end(failure->searched) == str_end(input))
        print_hint(printer, printer->input_name, "its last line has no line end");
}

void hints_print(Printer *printer, const CheckResult *result)
{
    const CheckFile *file = printer->file;
    if (file->state != CHECK_FILE_OK)
        hint_at_utf16(printer, file->source.name, file->source.text);
    if (file->ends_in_head)
        print_hint(printer, file->source.name,
                   "with no line end after the last directive's colon, all that follows its "
                   "prefix is read as the pattern");
    if (result && result->verdict == CHECK_FAILED)
        hint_at_input(printer, result->input, check_first_failure(result));
}
