/* The tokens of LLVM IR text. The text needs no terminator. */
#ifndef MATCHER_IR_LEXER_H
#define MATCHER_IR_LEXER_H
#include "base/str.h"

/* Any other byte is a token of its own, whose kind is that byte. */
enum {
    TOKEN_END = 256,
    TOKEN_WORD,      /* A keyword, type or number. */
    TOKEN_LABEL,     /* A word or string with its colon. */
    TOKEN_STRING,    /* "text" */
    TOKEN_GLOBAL,    /* @name, @"name", @0 */
    TOKEN_LOCAL,     /* The same with % */
    TOKEN_NODE_ID,   /* !0 */
    TOKEN_NODE_NAME, /* !dbg, !DILocation */
    TOKEN_GROUP_ID,  /* #0 */
    TOKEN_RECORD,    /* #dbg_value */
    TOKEN_UNCLOSED,  /* A string that runs to the end of the text. */
};

typedef struct {
    Str text; /* As written, sigil and quotes included. */
    int kind;
    bool starts_line;
} Token;

/* The first token at or after `at`. */
void lexer_read(const char *at, const char *end, Token *token);

/* The first token after this text. */
static inline Token token_after(Str text, const char *end)
{
    Token token;
    lexer_read(str_end(text), end, &token);
    return token;
}

/* The end of the comment that starts at `at`, or `at` if none does. */
const char *lexer_skip_comment(const char *at, const char *end);

/* A string's contents or a name without its sigil, with escapes decoded. Allocates only then. */
Str token_value(Arena *arena, const Token *token);
#endif
