#include "base/bytes.h"
#include "base/file.h"
#include "matcher/sample/readers.h"

uint32_t sample_discriminator_mask(bool flow_sensitive, SamplePass pass)
{
    static const unsigned kept_bits[] = {8, 14, 20, 26, 32};
    return flow_sensitive ? (uint32_t)((UINT64_C(1) << kept_bits[pass]) - 1) : UINT32_MAX;
}

static bool detect_format(Str bytes, SampleFormat *format)
{
    ByteCursor cursor = bytes_cursor(bytes);
    uint64_t magic = bytes_take_uleb(&cursor);
    *format = magic == SAMPLE_EXTBINARY_MAGIC ? SAMPLE_EXTBINARY
              : magic == SAMPLE_BINARY_MAGIC  ? SAMPLE_BINARY
              : sample_is_gcc(bytes)          ? SAMPLE_GCC
                                              : SAMPLE_TEXT;
    return *format != SAMPLE_TEXT || sample_is_text(bytes);
}

bool sample_is_profile(Str bytes)
{
    SampleFormat format;
    return detect_format(bytes, &format);
}

static bool fail_to_open(SampleError *error, const char *message, const char *note)
{
    *error = (SampleError){.message = str_from(message), .note = str_from(note), .unopened = true};
    return false;
}

bool sample_parse(Arena *arena, Str bytes, SampleReadOptions options, SampleFile *file,
                  SampleError *error)
{
    *file = (SampleFile){0};
    *error = (SampleError){0};
    if (!detect_format(bytes, &file->format))
        return fail_to_open(error, "Unrecognized sample profile encoding format",
                            sample_why_not_text(bytes));
    bool parsed =
        file->format == SAMPLE_TEXT  ? sample_parse_text(arena, bytes, options, file, error)
        : file->format == SAMPLE_GCC ? sample_parse_gcc(arena, bytes, file, error)
                                     : sample_parse_binary(arena, bytes, options, file, error);
    if (parsed)
        sample_profile_settle(&file->profile);
    return parsed;
}

bool sample_read(Arena *arena, Str path, SampleReadOptions options, SampleFile *file,
                 SampleError *error)
{
    Str bytes;
    int failure = file_read_input(arena, path, &bytes);
    if (failure)
        return fail_to_open(error, file_error(failure), NULL);
    return sample_parse(arena, bytes, options, file, error);
}

static Str describe(Arena *arena, Str path, const SampleError *error, SampleWording wording)
{
    if (error->line > 0)
        return str_format(arena, "%.*s:%zu: %.*s", STR_ARG(path), error->line,
                          STR_ARG(error->message));
    const char *stage = wording == SAMPLE_WORDS_OF_PROFDATA ? ""
                        : error->unopened                   ? "Could not open profile: "
                                                            : "profile reading failed: ";
    return str_format(arena, "%.*s: %s%.*s", STR_ARG(path), stage, STR_ARG(error->message));
}

static void add_note(Diag *diag, const SampleError *error)
{
    if (error->note.len > 0)
        diag_note(diag, NULL, (Str){0}, "%.*s", STR_ARG(error->note));
}

bool sample_error_report(Diag *diag, Str path, const SampleError *error, SampleWording wording)
{
    diag_fail(diag, "%s", describe(diag->text.arena, path, error, wording).ptr);
    add_note(diag, error);
    return false;
}

void sample_error_warn(Diag *diag, Str path, const SampleError *error)
{
    diag_warning(diag, NULL, (Str){0}, "%s",
                 describe(diag->text.arena, path, error, SAMPLE_WORDS_OF_PROFDATA).ptr);
    add_note(diag, error);
}
