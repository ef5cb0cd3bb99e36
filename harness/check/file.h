/* A check file, read into directives. Nothing in harness/check/ does I/O or keeps state between
 * calls, and a CheckFile does not change once it is parsed. */
#ifndef HARNESS_CHECK_FILE_H
#define HARNESS_CHECK_FILE_H
#include "base/diag.h"

/* Everything that can change a verdict. Zeroed, it holds the defaults. */
typedef struct {
    StrList prefixes;         /* CHECK if empty. */
    StrList comment_prefixes; /* COM and RUN if empty. */
    StrList implicit_nots;
    StrList defines; /* Each as written after -D. */
    bool allow_unused_prefixes, allow_dag_overlap, enable_var_scope;
    bool strict_whitespace, match_full_lines, ignore_case;
} CheckOptions;

typedef enum {
    CHECK_PLAIN, /* COUNT-n too. */
    CHECK_NEXT,
    CHECK_SAME,
    CHECK_EMPTY,
    CHECK_NOT,
    CHECK_DAG,
    CHECK_LABEL,
    CHECK_END, /* Never written: the end of the input, which closes a last run of DAG and NOT. */
} CheckKind;

typedef enum {
    PIECE_LITERAL,           /* text */
    PIECE_REGEX,             /* {{regex}} */
    PIECE_STRING_USE,        /* [[NAME]] */
    PIECE_BACK_REFERENCE,    /* [[NAME]], after its definition in the same pattern */
    PIECE_STRING_DEFINITION, /* [[NAME:regex]] */
    PIECE_NUMBER,            /* [[#%x,NAME:expression]] with any part left out, or [[@LINE]] */
} CheckPieceKind;

typedef struct CheckVariable CheckVariable;
typedef struct CheckNumeric CheckNumeric;
typedef struct Fragment Fragment;

/* The pieces of a pattern follow each other without gaps. */
typedef struct {
    CheckPieceKind kind;
    uint32_t length; /* In the directive's `text`, with the brackets. */
    union {
        const Fragment *regex;          /* PIECE_REGEX, PIECE_STRING_DEFINITION */
        const CheckNumeric *numeric;    /* PIECE_NUMBER */
        struct {                        /* PIECE_BACK_REFERENCE */
            uint32_t group, definition; /* The second is the index of a piece. */
        };
    };
    const CheckVariable *variable; /* The string used, or the string or number defined; or NULL. */
} CheckPiece;

typedef struct {
    Str name;
    /* The check file; or for an implicit NOT, a text of its own that quotes the flag. */
    const Source *source;
    bool used;
} CheckPrefix;

typedef struct {
    const CheckPrefix *prefix;
    Str written; /* The pattern: a slice of `prefix->source`, as the user wrote it. */
    Str text;    /* The same after blanks are rewritten; the same slice if none were. */
    const CheckPiece *pieces;
    uint32_t piece_count;
    uint32_t line;            /* From 1; 0 for an implicit NOT and for CHECK_END. */
    uint32_t count;           /* The n of COUNT-n; otherwise 1. */
    uint8_t kind;             /* A CheckKind. */
    bool is_literal : 1;      /* Has the {LITERAL} modifier. */
    bool is_fixed : 1;        /* Searched for as plain text, with no anchors added. */
    bool is_chain : 1;        /* Has the shape that regex/chain.h describes. */
    bool has_uses : 1;        /* Reads variables that were set before it, or expressions. */
    bool has_definitions : 1; /* Sets variables. */
    bool matches_nothing : 1; /* A malformed implicit NOT. */
} CheckDirective;

typedef VEC(CheckDirective) CheckDirectives;

/* A fault in the options or the check file. */
typedef struct {
    Str message;
    const Source *source; /* NULL if it has no place. */
    Str at;               /* A slice of the source, empty to mark just a place. */
    bool is_bare;         /* FileCheck prints it without "error:". */
    bool is_set_apart;    /* FileCheck prints an empty line after it. */
} CheckError;

typedef enum {
    CHECK_FILE_OK,
    CHECK_FILE_INVALID,    /* FileCheck exits with 2. */
    CHECK_FILE_UNBALANCED, /* A stray "]" in a variable, for which it exits with 1. */
} CheckFileState;

typedef struct {
    Source source;
    CheckOptions options;
    CheckFileState state;
    /* Even a usable file can have some: a malformed implicit NOT is only reported. */
    VEC(CheckError) errors;
    VEC(CheckPrefix) prefixes;
    CheckDirectives directives; /* In file order, as far as the first error. */
    CheckDirectives implicit_nots;
    CheckDirective end;
    bool ends_in_head; /* Its last byte is a directive's colon, which FileCheck misreads. */
    VEC(CheckVariable *) variables;
} CheckFile;

/* Never NULL: see `state`. Borrows the source's name and text and the options' lists. */
const CheckFile *check_parse(Arena *arena, Source source, const CheckOptions *options);
/* The same for a new text of the file, with its name and options. */
const CheckFile *check_parse_edited(Arena *arena, const CheckFile *file, Str text);

/* "CHECK-NEXT", "CHECK-COUNT", "CHECK{LITERAL}" or "implicit EOF", as FileCheck names it. */
Str check_directive_name(Arena *arena, const CheckDirective *directive);
/* The directive in its source, from the first byte of its prefix to its colon. */
Str check_directive_head(const CheckDirective *directive);

/* A piece as a slice of the directive's `text`, brackets included. */
Str check_piece_text(const CheckDirective *directive, size_t index);
/* The slice of the source that `part`, a slice of the directive's `text`, was made from. */
Str check_written(const CheckDirective *directive, Str part);
#endif
