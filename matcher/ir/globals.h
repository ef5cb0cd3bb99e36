/* The statements that define or declare a function, variable, alias or attribute group. Each
 * reader starts at the statement's first token. */
#ifndef MATCHER_IR_GLOBALS_H
#define MATCHER_IR_GLOBALS_H
#include "matcher/ir/parser.h"

bool globals_read_function(Parser *parser);
bool globals_read_variable(Parser *parser);
bool globals_read_attribute_group(Parser *parser);

/* Reports the first global that is mentioned and never defined. */
bool globals_check_defined(Parser *parser);
#endif
