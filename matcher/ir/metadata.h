/* The index of a module's numbered metadata, and the named metadata that matching reads. */
#ifndef MATCHER_IR_METADATA_H
#define MATCHER_IR_METADATA_H
#include "matcher/ir/parser.h"

/* The statements "!0 = ..." and "!name = ...". */
bool metadata_read_numbered(Parser *parser);
bool metadata_read_named(Parser *parser);

/* Skips "!0", or a node written in place. */
bool metadata_read_ref(Parser *parser, NodeRef *ref);
bool metadata_read_ref_fast(TextCursor *text, NodeRef *ref);
/* Skips "!kind !0", and sets `debug` if the kind is dbg. */
bool metadata_read_attachment(Parser *parser, NodeRef *debug);

/* Once the whole text is read: reports a reference to a missing node, and reads the module
 * flags and the probe descriptors. */
bool metadata_finish(Parser *parser);

/* The node's entry in the index, or a new one for a node written in place. Reports a node that is
 * missing, and returns NULL. */
Node *metadata_node(Parser *parser, NodeRef ref);
TextCursor metadata_cursor(const Parser *parser, const Node *node);
/* Moves the parser to the node's text, past any "distinct". */
void metadata_seek(Parser *parser, const Node *node);

/* The reference's first token, for an error message. */
Str metadata_ref_text(const Parser *parser, NodeRef ref);
#endif
