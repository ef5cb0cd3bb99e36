/* The state and the helpers that the parts of the IR reader share. A function that returns false
 * has reported an error. The reader goes through the text once, noting only where each metadata
 * node is, and then reads the few nodes that calls and functions lead to. */
#ifndef MATCHER_IR_PARSER_H
#define MATCHER_IR_PARSER_H
#include "matcher/ir/cursor.h"
#include "matcher/ir/lexer.h"
#include "matcher/ir/module.h"

/* A global is created at its first use, which may come before its definition. */
typedef struct {
    IrConstant constant;
    Str first_use;
    bool is_defined;
} Global;

/* A reference to a metadata node, or a node written in place. `at` is NULL for none. */
typedef struct {
    const char *at;
    uint32_t id;
    bool is_in_place;
} NodeRef;

typedef enum { NODE_UNREAD, NODE_BEING_READ, NODE_LOCATION, NODE_SCOPE, NODE_FILE } NodeState;

typedef struct {
    uint32_t offset; /* Of what follows the "=" in the text; 0 if the node is not defined. */
    uint16_t frames; /* The length of a location's inline chain. */
    uint8_t state;
    void *value; /* An IrLocation, IrScope or IrFile, depending on `state`. */
} Node;

typedef VEC(NodeRef) NodeRefs;

typedef struct {
    VEC(Node) by_id;
    IdMap sparse_nodes; /* Nodes whose numbers are so high that `by_id` would outgrow the text. */
    size_t count;
    NodeRefs flags, probe_descriptors;
} Metadata;

/* The parts of a call that can only be resolved once all globals and nodes are known. */
typedef struct {
    NodeRef location;
    const Global *callee;
    const char *type;      /* From `type_name_intern`. */
    size_t callee_operand; /* Where the callee is among the function's operands. */
} PendingCall;

typedef struct {
    NodeRef subprogram;
    size_t first_call;
} PendingFunction;

typedef struct {
    Arena *arena, *scratch; /* `arena` holds the module; `scratch` is freed after reading. */
    IrModule *module;
    Diag *diag;
    const char *end;
    Token token;    /* The next token. */
    unsigned depth; /* How many brackets are open. */

    Buf type; /* The name of the type that is being read. */
    StrMap types, compounds;
    VEC(IrCall) calls; /* Of all functions. */
    VEC(PendingCall) pending_calls;
    VEC(PendingFunction) pending_functions;
    bool keeps_instruction_locations;
    NodeRefs pending_instruction_locations;
    Metadata metadata;
    bool has_debug_info;
} Parser;

static inline void parser_seek(Parser *parser, const char *at)
{
    lexer_read(at, parser->end, &parser->token);
}

static inline void parser_advance(Parser *parser)
{
    parser_seek(parser, parser->token.text.ptr + parser->token.text.len);
}

/* The token after the next one. */
static inline Token parser_peek(const Parser *parser)
{
    return token_after(parser->token.text, parser->end);
}

/* The text from the next token on. */
static inline TextCursor parser_cursor(const Parser *parser)
{
    return (TextCursor){parser->token.text.ptr, parser->end};
}

static inline bool parser_at(const Parser *parser, int kind)
{
    return parser->token.kind == kind;
}

static inline bool parser_at_word(const Parser *parser, const char *word)
{
    return parser_at(parser, TOKEN_WORD) && str_is(parser->token.text, word);
}

static inline bool parser_accept(Parser *parser, int kind)
{
    if (!parser_at(parser, kind))
        return false;
    parser_advance(parser);
    return true;
}

static inline bool parser_accept_word(Parser *parser, const char *word)
{
    return parser_at_word(parser, word) && parser_accept(parser, TOKEN_WORD);
}

#define parser_error(parser, at, ...) \
    diag_error((parser)->diag, &(parser)->module->source, (at), __VA_ARGS__)

/* Reports that `what` was expected in place of the next token. */
bool parser_expected(Parser *parser, const char *what);
bool parser_expect(Parser *parser, char punctuation);
bool parser_expect_word(Parser *parser, const char *word);
/* Reads the digits of the next token, after its sigil if it has one. */
bool parser_number(Parser *parser, uint32_t most, uint32_t *number);
bool parser_string(Parser *parser, Str *value);

/* These skip an opening bracket, checking the nesting limit, and its closing bracket. */
bool parser_enter(Parser *parser);
bool parser_leave(Parser *parser, char closer);
/* The bracket that closes the next token, or 0 if that opens none. */
char parser_closer(const Parser *parser);

/* The global that the next token names. */
Global *parser_global(Parser *parser);

/* Skips one token or one bracketed group, adding the constant that it is, if any, to
 * `constants`, which may be NULL. */
bool parser_skip_value(Parser *parser, IrConstants *constants);
/* The same, but adds the constants inside a group one by one. */
bool parser_skip_operands(Parser *parser, IrConstants *constants);
/* Skips values up to a comma or `closer`. */
bool parser_skip_item(Parser *parser, char closer, IrConstants *constants);

/* Whether a constant expression starts here, such as "add nsw (" as against the instruction. */
bool parser_at_expression(const Parser *parser);
/* Skips from the start of such an expression to the parenthesis before its operands. */
bool parser_skip_expression_words(Parser *parser);
/* Skips the whole of one constant, which follows its type. */
bool parser_skip_constant(Parser *parser, IrConstants *constants);
#endif
