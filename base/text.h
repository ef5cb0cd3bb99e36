/* Users' text: validating it, showing it safely, splitting it into words, and near misses. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H
#include "base/buf.h"

/* The length of the well-formed UTF-8 character that starts the text, or 0. */
size_t text_decode_utf8(Str text, uint32_t *code_point);
/* The offset of the first byte that is not UTF-8, or STR_NOT_FOUND. */
size_t text_find_invalid_utf8(Str text);

/* The text itself if it is UTF-8; else a copy with `\xNN` for each byte that is not. */
Str text_as_utf8(Arena *arena, Str text);

/* Adds the text with `\xNN` for every byte that is not UTF-8 or that could drive a terminal.
 * LF and tab stay. The result is also legal in XML, JSON and HTML once their markup is escaped. */
void text_add_visible(Buf *out, Str text);
Str text_visible(Arena *arena, Str text);
/* The same, with LF escaped too: for a name, which must not start a line of its own. */
void text_add_one_line(Buf *out, Str text);

/* Adds the word so that a POSIX shell reads it back unchanged. */
void text_add_shell_word(Buf *out, Str word);
/* The same, for a command that is copied from a terminal: what that would not show or not give back
 * is spelt out as bash and zsh read it. */
void text_add_pasteable_word(Buf *out, Str word);
/* The length of the character that starts the text if Python takes it for white space, or 0. */
size_t text_space_length(Str text);
/* Splits at white space, honouring both kinds of quote and backslashes. */
StrList text_split_words(Arena *arena, Str line);
/* `words` are separated by single spaces. */
bool text_is_among(Str word, const char *words);

/* The candidate that `word` is most likely a misspelling of, or an empty slice. */
Str text_closest(Str word, StrList candidates);
#endif
