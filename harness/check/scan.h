/* Finds the directives of a check file, well formed or not, without reading their patterns. */
#ifndef HARNESS_CHECK_SCAN_H
#define HARNESS_CHECK_SCAN_H
#include "harness/check/file.h"
#include "harness/regex/literal.h"

typedef enum {
    HEAD_DIRECTIVE,
    HEAD_COMMENT,
    HEAD_MISSPELLED, /* "_" for "-" */
    HEAD_BAD_NOT,    /* NOT joined with another suffix */
    HEAD_BAD_COUNT,
} CheckHeadType;

typedef struct {
    CheckHeadType type;
    size_t prefix_index; /* In the scanner's check prefixes, unless this is a comment. */
    Str prefix;          /* In the text. */
    Str rest;            /* After the colon, or from a bad count's fault, to the line's end. */
    size_t line;
    CheckKind kind;
    uint32_t count;
    bool is_literal;
    bool ends_file; /* As in FileCheck, `rest` is then all that follows the prefix. */
} CheckHead;

typedef struct {
    Literal name;
    bool is_comment;
    const char *next; /* Its first occurrence since it was last sought, or the text's end. */
} ScanPrefix;

typedef struct {
    Str text;
    const char *next, *counted; /* `line` is the line of `counted`. */
    size_t line;
    VEC(ScanPrefix) prefixes; /* The check prefixes first. */
} CheckScanner;

static inline bool check_is_prefix_byte(char byte)
{
    return char_is_alnum(byte) || byte == '-' || byte == '_';
}

/* The options' prefixes, or the defaults. */
StrList check_prefixes(const CheckOptions *options);
StrList check_comment_prefixes(const CheckOptions *options);

CheckScanner *check_scan(Arena *arena, Str text, const CheckOptions *options);
/* False at the end of the text. */
bool check_scan_next(CheckScanner *scanner, CheckHead *head);
#endif
