/* What the readers of a check file's parts share. Those that return bool have added an error to the
 * file when they return false. */
#ifndef HARNESS_CHECK_PARSER_H
#define HARNESS_CHECK_PARSER_H
#include "base/map.h"
#include "harness/check/parts.h"

enum { SHARED_LITERAL_LENGTHS = 256 };

typedef struct {
    Arena *arena;
    CheckFile *file;
    StrMap variables, fragments;
    const Source *source;            /* Being read. */
    const CheckDirective *directive; /* Being read; NULL for -D and between directives. */
    size_t pattern_count;
    VEC(CheckPiece) pieces; /* Reused from one pattern to the next. */
    Buf wildcard;           /* Likewise. */
                            /* By length, the one piece of a pattern that is all text. */
    const CheckPiece *lone_literals[SHARED_LITERAL_LENGTHS];
} CheckParser;

/* `at` is a slice of the directive's `text` while there is one, and otherwise of the source. The
 * second is for the errors that FileCheck follows with an empty line. */
bool parser_fail(CheckParser *p, Str at, const char *format, ...) PRINTF_LIKE(3);
bool parser_fail_apart(CheckParser *p, Str at, const char *format, ...) PRINTF_LIKE(3);
/* For an error that has no place. */
bool parser_refuse(CheckParser *p, Str message, bool is_bare);

/* The name, with any "$" or "@", that starts the text; empty if there is none. */
Str parser_peek_name(Str text);
bool parser_take_name(CheckParser *p, Str *text, Str *name);
/* Makes the variable if it is new. */
CheckVariable *parser_variable(CheckParser *p, Str name);
/* The same for a name that is being defined as a string; NULL, with an error, if it is a number. */
CheckVariable *parser_string_variable(CheckParser *p, Str name);

/* NULL, with an error, if the expression is invalid. */
const Fragment *parser_fragment(CheckParser *p, Str text);

static inline Str skip_blanks(Str text)
{
    while (text.len > 0 && char_is_blank(text.ptr[0]))
        text = (Str){text.ptr + 1, text.len - 1};
    return text;
}

static inline Str drop_trailing_blanks(Str text)
{
    while (text.len > 0 && char_is_blank(text.ptr[text.len - 1]))
        text.len--;
    return text;
}
#endif
