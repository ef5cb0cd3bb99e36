#include "matcher/ir/globals.h"

#include "base/text.h"
#include "matcher/ir/attributes.h"
#include "matcher/ir/body.h"
#include "matcher/ir/metadata.h"
#include "matcher/ir/type_names.h"

static IrLinkage linkage_at(const Parser *parser)
{
    Str word = parser->token.text;
    if (str_is(word, "private") || str_is(word, "internal"))
        return IR_LINKAGE_LOCAL;
    if (str_is(word, "available_externally"))
        return IR_LINKAGE_AVAILABLE_EXTERNALLY;
    bool is_shared = str_starts_with(word, STR("linkonce")) || str_starts_with(word, STR("weak"));
    return is_shared ? IR_LINKAGE_SHARED : IR_LINKAGE_EXTERNAL;
}

/* Skips the global's name. */
static Global *define_global(Parser *parser)
{
    if (!parser_at(parser, TOKEN_GLOBAL)) {
        parser_expected(parser, "a name that starts with '@'");
        return NULL;
    }
    Global *global = parser_global(parser);
    if (global->is_defined) {
        parser_error(parser, parser->token.text, "redefinition of global '%.*s'",
                     STR_ARG(parser->token.text));
        return NULL;
    }
    global->is_defined = true;
    parser_advance(parser);
    return global;
}

static bool at_variable_kind(const Parser *parser)
{
    return parser_at_word(parser, "global") || parser_at_word(parser, "constant") ||
           parser_at_word(parser, "alias") || parser_at_word(parser, "ifunc");
}

/* Skips what follows a variable's initialiser or an alias's target. */
static bool skip_properties(Parser *parser)
{
    bool ok = true;
    while (ok && parser_accept(parser, ',')) {
        if (parser_at(parser, TOKEN_NODE_NAME)) {
            ok = metadata_read_attachment(parser, &(NodeRef){0});
            continue;
        }
        bool has_number = parser_at_word(parser, "align");
        ok = parser_accept(parser, TOKEN_WORD) || parser_expected(parser, "a property");
        if (ok && (has_number || parser_at(parser, TOKEN_STRING) || parser_at(parser, '(')))
            ok = parser_skip_value(parser, NULL);
    }
    while (ok && (parser_at(parser, TOKEN_GROUP_ID) || parser_at(parser, TOKEN_STRING) ||
                  (parser_at(parser, TOKEN_WORD) && attribute_is_known(parser->token.text))))
        ok = attribute_read(parser, NULL);
    return ok;
}

/* The target of an alias has no type before it if it is an expression. */
static bool skip_target(Parser *parser, IrConstants *constants)
{
    return parser_expect(parser, ',') &&
           (parser_at_expression(parser) || type_name_read(parser, NULL)) &&
           parser_skip_constant(parser, constants);
}

bool globals_read_variable(Parser *parser)
{
    Global *global = define_global(parser);
    if (!global || !parser_expect(parser, '='))
        return false;
    global->constant.text = parser->token.text.ptr;
    IrLinkage linkage = linkage_at(parser);
    bool is_external = parser_at_word(parser, "external") || parser_at_word(parser, "extern_weak");
    while (!at_variable_kind(parser)) {
        if (type_name_at_start(parser) ||
            !(parser_at(parser, TOKEN_WORD) || parser_at(parser, '(')))
            return parser_expected(parser, "'global', 'constant', 'alias' or 'ifunc'");
        if (!parser_skip_value(parser, NULL))
            return false;
    }
    IrConstants *roots = &parser->module->initializers;
    if (parser_at_word(parser, "alias"))
        roots = linkage == IR_LINKAGE_LOCAL ? NULL : &parser->module->alias_targets;
    else if (parser_at_word(parser, "ifunc"))
        roots = NULL;
    parser_advance(parser);
    parser->type.len = 0;
    IrConstants *operands = &global->constant.operands;
    bool ok = type_name_read(parser, NULL);
    if (roots != &parser->module->initializers)
        ok = ok && skip_target(parser, operands);
    else if (!is_external)
        ok = ok && parser_skip_constant(parser, operands);
    if (!ok || !skip_properties(parser))
        return false;
    for (size_t i = 0; roots && i < global->constant.operands.len; i++)
        vec_push(parser->arena, roots, global->constant.operands.items[i]);
    return true;
}

/* Skips a "#N". As in LLVM, a group that is never defined is empty. */
static IrAttributes *read_group_id(Parser *parser)
{
    uint32_t id;
    if (!parser_number(parser, UINT32_MAX, &id))
        return NULL;
    IdEntry *entry = idmap_insert(parser->arena, &parser->module->attribute_groups, id, NULL);
    if (!entry->value)
        entry->value = NEW(parser->arena, IrAttributes);
    return entry->value;
}

bool globals_read_attribute_group(Parser *parser)
{
    parser_advance(parser);
    if (!parser_at(parser, TOKEN_GROUP_ID))
        return parser_expected(parser, "an attribute group's number");
    IrAttributes *group = read_group_id(parser);
    if (!group || !parser_expect(parser, '=') || !parser_expect(parser, '{'))
        return false;
    while (parser_at(parser, TOKEN_WORD) || parser_at(parser, TOKEN_STRING) ||
           parser_at(parser, '(') || parser_at(parser, '=')) {
        if (!attribute_read(parser, group))
            return false;
    }
    return parser_expect(parser, '}');
}

/* The typed constant that follows "personality", "prefix" or "prologue" may start with a brace. */
static bool read_typed_constant(Parser *parser, const IrConstant **constant)
{
    IrConstants mentioned = {0};
    if (!type_name_read(parser, NULL) || !parser_skip_constant(parser, &mentioned))
        return false;
    *constant = mentioned.len ? mentioned.items[0] : NULL;
    return true;
}

/* Reads one of the things between a function's parameters and its body. */
static bool read_header_item(Parser *parser, IrFunction *function, IrAttributes *own_attributes)
{
    if (parser_at(parser, TOKEN_NODE_NAME))
        return metadata_read_attachment(parser, &vec_last(&parser->pending_functions)->subprogram);
    if (parser_at(parser, TOKEN_GROUP_ID)) {
        const IrAttributes *group = read_group_id(parser);
        vec_push(parser->arena, &function->attribute_groups, group);
        return group != NULL;
    }
    if (parser_accept_word(parser, "personality"))
        return read_typed_constant(parser, &function->personality);
    if (parser_accept_word(parser, "prefix") || parser_accept_word(parser, "prologue"))
        return read_typed_constant(parser, &(const IrConstant *){0});
    return attribute_read(parser, own_attributes);
}

static bool at_statement_word(const Parser *parser)
{
    return *parser->token.text.ptr == '$' ||
           text_is_among(parser->token.text,
                         "define declare attributes target source_filename module uselistorder "
                         "uselistorder_bb");
}

/* No token ends a declaration. So that stray text after one is refused, a word that starts a line
 * must be one that is known. */
static bool at_header_item(const Parser *parser, const IrFunction *function)
{
    if (parser_at(parser, TOKEN_WORD))
        return !at_statement_word(parser) &&
               (function->is_definition || !parser->token.starts_line ||
                attribute_is_known(parser->token.text));
    if (parser_at(parser, TOKEN_NODE_NAME))
        return parser_peek(parser).kind != '=';
    return parser_at(parser, TOKEN_STRING) || parser_at(parser, TOKEN_GROUP_ID);
}

static bool read_signature(Parser *parser, IrFunction *function)
{
    while (parser_at(parser, TOKEN_NODE_NAME)) {
        if (!metadata_read_attachment(parser, &(NodeRef){0}))
            return false;
    }
    const char *text = parser->token.text.ptr;
    function->linkage = linkage_at(parser);
    parser->type.len = 0;
    if (!type_name_skip_prefix(parser) || !type_name_read(parser, NULL))
        return false;
    Token name = parser->token;
    Global *global = define_global(parser);
    if (!global || !type_name_read_parameters(parser, NULL))
        return false;
    global->constant.function = function;
    global->constant.text = text;
    function->global = &global->constant;
    function->name = char_is_digit(name.text.ptr[1]) ? STR("") : token_value(parser->arena, &name);
    function->type = type_name_intern(parser);
    return true;
}

bool globals_read_function(Parser *parser)
{
    IrFunction *function = NEW(parser->arena, IrFunction);
    function->index = parser->module->functions.len;
    function->is_definition = parser_at_word(parser, "define");
    vec_push(parser->arena, &parser->module->functions, function);
    vec_push(parser->scratch, &parser->pending_functions,
             (PendingFunction){.first_call = parser->calls.len});
    parser_advance(parser);
    if (!read_signature(parser, function))
        return false;
    IrAttributes *own_attributes = NEW(parser->arena, IrAttributes);
    vec_push(parser->arena, &function->attribute_groups, own_attributes);
    while (at_header_item(parser, function)) {
        if (!read_header_item(parser, function, own_attributes))
            return false;
    }
    return !function->is_definition || body_read(parser, function);
}

static bool check_defined(Parser *parser, const Global *global)
{
    /* LLVM declares intrinsics by itself. */
    return global->is_defined || str_starts_with(global->first_use, STR("@llvm.")) ||
           parser_error(parser, global->first_use, "use of undefined value '%.*s'",
                        STR_ARG(global->first_use));
}

bool globals_check_defined(Parser *parser)
{
    vec_each (entry, &parser->module->globals) {
        if (!check_defined(parser, entry->value))
            return false;
    }
    vec_each (entry, &parser->module->numbered_globals) {
        if (!check_defined(parser, entry->value))
            return false;
    }
    return true;
}
