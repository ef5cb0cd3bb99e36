/* Gives each type one canonical name, so that equal types have equal text. Typed pointers become
 * opaque, as they do when LLVM 22 reads them. */
#ifndef MATCHER_IR_TYPE_NAMES_H
#define MATCHER_IR_TYPE_NAMES_H
#include "matcher/ir/parser.h"

/* Whether the word begins a type, as "i32" and "ptr" do. */
bool type_name_is_word(Str word);
bool type_name_at_start(const Parser *parser);

/* Skips the keywords and attributes that come before a type. */
bool type_name_skip_prefix(Parser *parser);

/* The "*" or "addrspace(N)" that makes a pointer of the type before it. */
bool type_name_at_pointer_mark(const Parser *parser);
bool type_name_read_pointer_mark(Parser *parser, uint32_t *space);

/* Reads a type and adds it to `parser->type`. `is_function` may be NULL. */
bool type_name_read(Parser *parser, bool *is_function);

/* Reads a parenthesised list of parameters or arguments and adds their types. The constants among
 * them go to `constants`, which may be NULL. */
bool type_name_read_parameters(Parser *parser, IrConstants *constants);

/* Copies `parser->type` into the module's arena. Equal types get the same `ptr`. */
Str type_name_intern(Parser *parser);
#endif
