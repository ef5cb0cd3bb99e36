#include "harness/script/defaults.h"

#include "base/path.h"
#include "harness/script/quoting.h"

typedef enum {
    OF_COLON,
    OF_SLASH,
    OF_FILE_NAME,
    OF_FILE,
    OF_FOLDER,
    OF_TEMPORARY,
    OF_OUTPUT_FOLDER,
    OF_EXPECTED,
} Subject;

typedef enum { AS_IT_IS, AS_REAL, AS_REGEX_REPLACEMENT, AS_RELATIVE } Form;

#define ROW(pattern, subject, form)                   \
    {                                                 \
        {pattern, sizeof(pattern) - 1}, subject, form \
    }
/* The forms with a slash differ from the others only on Windows. */
#define PATH_ROWS(letter, subject)                                                                 \
    ROW("%" letter, subject, AS_IT_IS), ROW("%/" letter, subject, AS_IT_IS),                       \
        ROW("%{" letter ":real}", subject, AS_REAL), ROW("%{/" letter ":real}", subject, AS_REAL), \
        ROW("%{/" letter ":regex_replacement}", subject, AS_REGEX_REPLACEMENT),                    \
        ROW("%:" letter, subject, AS_RELATIVE)

static const struct {
    Str pattern;
    Subject subject;
    Form form;
} rows[] = {
    ROW("%{pathsep}", OF_COLON, AS_IT_IS),
    ROW("%basename_t", OF_FILE_NAME, AS_IT_IS),
    ROW("%{s:basename}", OF_FILE_NAME, AS_IT_IS),
    ROW("%{t:stem}", OF_FILE_NAME, AS_IT_IS),
    ROW("%{fs-src-root}", OF_SLASH, AS_IT_IS),
    ROW("%{fs-tmp-root}", OF_SLASH, AS_IT_IS),
    ROW("%{fs-sep}", OF_SLASH, AS_IT_IS),
    ROW("%/et", OF_TEMPORARY, AS_IT_IS),
    PATH_ROWS("s", OF_FILE),
    PATH_ROWS("S", OF_FOLDER),
    PATH_ROWS("p", OF_FOLDER),
    PATH_ROWS("t", OF_TEMPORARY),
    PATH_ROWS("T", OF_OUTPUT_FOLDER),
    ROW("%{expected}", OF_EXPECTED, AS_IT_IS),
};

size_t defaults_count(void)
{
    return COUNT_OF(rows);
}

Str defaults_pattern(size_t index)
{
    return rows[index].pattern;
}

bool defaults_is_output_folder(size_t index)
{
    return rows[index].subject == OF_OUTPUT_FOLDER;
}

static Str subject_text(Arena *arena, Subject subject, const Test *test, Str output_folder)
{
    switch (subject) {
    case OF_COLON:
        return STR(":");
    case OF_SLASH:
        return STR("/");
    case OF_FILE_NAME:
        return path_name(test->file);
    case OF_FILE:
        return test_script_file(test);
    case OF_FOLDER:
        return path_folder(test->file);
    case OF_TEMPORARY:
        return path_join(arena, output_folder,
                         str_concat(arena, path_name(test->file), STR(".tmp")));
    case OF_OUTPUT_FOLDER:
        return output_folder;
    case OF_EXPECTED:
        break;
    }
    return test_expected_file(arena, test);
}

Str defaults_value(Arena *arena, size_t index, const Test *test, Str output_folder)
{
    Str text = subject_text(arena, rows[index].subject, test, output_folder);
    if (rows[index].form == AS_REAL)
        text = path_real(arena, text);
    else if (rows[index].form == AS_RELATIVE)
        text = str_skip(text, 1);
    else if (rows[index].form == AS_REGEX_REPLACEMENT)
        text = str_replace(arena, str_replace(arena, text, STR("@"), STR("\\@")), STR("&"),
                           STR("\\&"));
    return quoting_mark(arena, text);
}
