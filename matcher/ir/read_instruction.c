#include "base/text.h"
#include "matcher/ir/attributes.h"
#include "matcher/ir/body.h"
#include "matcher/ir/code_parser.h"
#include "matcher/ir/constants.h"
#include "matcher/ir/edit.h"
#include "matcher/ir/metadata.h"
#include "matcher/ir/type_names.h"

static bool add_operand(CodeParser *parser, IrValue *user, IrValue *operand)
{
    if (operand)
        vec_push(parser->code->arena, &user->operands, operand);
    return operand != NULL;
}

static bool read_operand(CodeParser *parser, IrValue *user)
{
    const IrType *type = code_read_type(parser);
    return type && add_operand(parser, user, code_read_value(parser, type));
}

static bool read_operands(CodeParser *parser, IrValue *user, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if ((i > 0 && !parser_expect(&parser->text, ',')) || !read_operand(parser, user))
            return false;
    }
    return true;
}

/* Reads the operands that follow, up to a comma that leads to something else. */
static bool read_more_operands(CodeParser *parser, IrValue *user)
{
    for (;;) {
        Parser ahead = parser->text;
        if (!parser_accept(&ahead, ',') || !type_name_at_start(&ahead))
            return true;
        parser->text = ahead;
        if (!read_operand(parser, user))
            return false;
    }
}

static const IrType *operand_type(const IrValue *user, size_t index)
{
    return user->operands.items[index]->type;
}

static bool read_target(CodeParser *parser, IrValue *user)
{
    IrBlock *target = code_read_block_name(parser);
    if (target)
        vec_push(parser->code->arena, &user->targets, target);
    return target != NULL;
}

static bool read_label(CodeParser *parser, IrValue *user)
{
    return parser_expect_word(&parser->text, "label") && read_target(parser, user);
}

/* The type of `element`, or a vector of it if `model` is one. */
static const IrType *shaped_like(CodeParser *parser, const IrType *model, const IrType *element)
{
    if (model->kind != IR_TYPE_VECTOR)
        return model->kind == IR_TYPE_OTHER ? model : element;
    return ir_type(&parser->code->types,
                   (IrType){IR_TYPE_VECTOR, .count = model->count, .element = element});
}

/* Reads "TYPE LEFT, RIGHT". */
static bool read_pair(CodeParser *parser, IrValue *user)
{
    const IrType *type = code_read_type(parser);
    if (!type || !add_operand(parser, user, code_read_value(parser, type)) ||
        !parser_expect(&parser->text, ','))
        return false;
    user->type = op_is_binary(user->op)
                     ? type
                     : shaped_like(parser, type, ir_integer_type(&parser->code->types, 1));
    return add_operand(parser, user, code_read_value(parser, type));
}

static bool read_phi(CodeParser *parser, IrValue *phi)
{
    Parser *text = &parser->text;
    if (!(phi->type = code_read_type(parser)))
        return false;
    while (parser_accept(text, '[')) {
        if (!add_operand(parser, phi, code_read_value(parser, phi->type)) ||
            !parser_expect(text, ',') || !read_target(parser, phi) || !parser_expect(text, ']'))
            return false;
        parser_accept(text, ',');
    }
    return true;
}

static bool read_return(CodeParser *parser, IrValue *exit)
{
    const IrType *type = code_read_type(parser);
    return type &&
           (type->kind == IR_TYPE_VOID || add_operand(parser, exit, code_read_value(parser, type)));
}

static bool read_branch(CodeParser *parser, IrValue *branch)
{
    Parser *text = &parser->text;
    if (parser_at_word(text, "label"))
        return read_label(parser, branch);
    return read_operand(parser, branch) && parser_expect(text, ',') && read_label(parser, branch) &&
           parser_expect(text, ',') && read_label(parser, branch);
}

static bool read_switch(CodeParser *parser, IrValue *choice)
{
    Parser *text = &parser->text;
    bool ok = read_operand(parser, choice) && parser_expect(text, ',') &&
              read_label(parser, choice) && parser_expect(text, '[');
    while (ok && !parser_accept(text, ']'))
        ok = read_operand(parser, choice) && parser_expect(text, ',') && read_label(parser, choice);
    return ok;
}

/* Reads the indices of an extractvalue or insertvalue, and gives the type that they lead to. */
static const IrType *read_indices(CodeParser *parser, IrValue *user)
{
    Parser *text = &parser->text;
    const IrType *type = operand_type(user, 0);
    do {
        uint32_t index;
        Str digits = parser_peek(text).text;
        if (!parser_expect(text, ',') || !parser_number(text, UINT32_MAX, &index))
            return NULL;
        if (!(type = ir_type_member(type, index))) {
            parser_error(text, digits, "the type has no member %u", index);
            return NULL;
        }
        IrCode *code = parser->code;
        add_operand(parser, user, ir_integer(code, ir_integer_type(&code->types, 32), index));
    } while (parser_at(text, ',') && parser_peek(text).kind == TOKEN_WORD);
    return type;
}

static bool read_element_address(CodeParser *parser, IrValue *address)
{
    if (!(address->operand_type = code_read_type(parser)) || !parser_expect(&parser->text, ',') ||
        !read_operand(parser, address) || !read_more_operands(parser, address))
        return false;
    address->type = operand_type(address, 0);
    vec_each (index, &address->operands) {
        if (address->type->kind == IR_TYPE_POINTER)
            address->type = shaped_like(parser, (*index)->type, address->type);
    }
    return true;
}

static const IrType *element_type(const IrType *vector)
{
    return vector->element ? vector->element : vector;
}

static const IrType *exchange_result_type(CodeParser *parser, const IrType *exchanged)
{
    IrType result = {IR_TYPE_STRUCT};
    vec_push(parser->code->arena, &result.members, exchanged);
    vec_push(parser->code->arena, &result.members, ir_integer_type(&parser->code->types, 1));
    return ir_type(&parser->code->types, result);
}

/* Reads an instruction that is a list of `count` operands, and has the type of one of them. */
static bool read_listed(CodeParser *parser, IrValue *user, size_t count, size_t typed_like)
{
    return read_operands(parser, user, count) && (user->type = operand_type(user, typed_like));
}

static bool read_plain(CodeParser *parser, IrValue *value)
{
    Parser *text = &parser->text;
    IrOp op = value->op;
    if (op_is_binary(op) || op == OP_ICMP || op == OP_FCMP)
        return read_pair(parser, value);
    if (op_is_cast(op))
        return read_operand(parser, value) && parser_expect_word(text, "to") &&
               (value->type = code_read_type(parser));
    switch (op) {
    case OP_RET:
        return read_return(parser, value);
    case OP_BR:
        return read_branch(parser, value);
    case OP_SWITCH:
        return read_switch(parser, value);
    case OP_PHI:
        return read_phi(parser, value);
    case OP_LANDINGPAD:
        return (value->type = code_read_type(parser));
    case OP_ALLOCA:
        value->type = ir_pointer_type(&parser->code->types, 0);
        return (value->operand_type = code_read_type(parser)) && read_more_operands(parser, value);
    case OP_LOAD:
        return (value->type = code_read_type(parser)) && parser_expect(text, ',') &&
               read_operand(parser, value);
    case OP_STORE:
        return read_operands(parser, value, 2);
    case OP_GETELEMENTPTR:
        return read_element_address(parser, value);
    case OP_VA_ARG:
        return read_operand(parser, value) && parser_expect(text, ',') &&
               (value->type = code_read_type(parser));
    case OP_FNEG:
    case OP_FREEZE:
        return read_listed(parser, value, 1, 0);
    case OP_SELECT:
        return read_listed(parser, value, 3, 1);
    case OP_ATOMICRMW:
        return read_listed(parser, value, 2, 1);
    case OP_CMPXCHG:
        return read_listed(parser, value, 3, 1) &&
               (value->type = exchange_result_type(parser, value->type));
    case OP_EXTRACTVALUE:
        return read_operand(parser, value) && (value->type = read_indices(parser, value));
    case OP_INSERTVALUE:
        return read_listed(parser, value, 2, 0) && read_indices(parser, value);
    case OP_EXTRACTELEMENT:
        return read_listed(parser, value, 2, 0) && (value->type = element_type(value->type));
    case OP_INSERTELEMENT:
        return read_listed(parser, value, 3, 0);
    case OP_SHUFFLEVECTOR:
        return read_listed(parser, value, 3, 0) &&
               (value->type =
                    shaped_like(parser, operand_type(value, 2), element_type(value->type)));
    default: /* resume, indirectbr */
        return read_operand(parser, value);
    }
}

static bool read_argument(CodeParser *parser, IrValue *call)
{
    Parser *text = &parser->text;
    IrParameter attributes = {0};
    bool is_metadata = parser_at_word(text, "metadata");
    const IrType *type = code_read_type(parser);
    if (!type || !(is_metadata ? parser_skip_item(text, ')', NULL)
                               : code_read_parameter_attributes(parser, &attributes)))
        return false;
    vec_push(parser->code->arena, &call->call->arguments, attributes);
    return add_operand(parser, call,
                       is_metadata ? ir_poison(parser->code, type) : code_read_value(parser, type));
}

static IrValue *read_callee(CodeParser *parser)
{
    const IrType *pointer = ir_pointer_type(&parser->code->types, 0);
    if (!parser_at_word(&parser->text, "asm"))
        return code_read_value(parser, pointer);
    IrValue *assembly = NEW(parser->code->arena, IrValue);
    *assembly = (IrValue){.kind = IR_ASSEMBLY, .type = pointer};
    return body_skip_assembly(&parser->text) ? assembly : NULL;
}

/* The written type is the callee's whole type, or only that of its result. */
static bool type_call(CodeParser *parser, IrValue *call, const IrType *written, Str at)
{
    IrType implied = {IR_TYPE_FUNCTION, .element = written};
    for (size_t i = 0; written->kind != IR_TYPE_FUNCTION && i < call->operands.len; i++)
        vec_push(parser->code->arena, &implied.members, operand_type(call, i));
    call->operand_type =
        written->kind == IR_TYPE_FUNCTION ? written : ir_type(&parser->code->types, implied);
    call->type = call->operand_type->element;
    return call->operands.len >= call->operand_type->members.len ||
           parser_error(&parser->text, at, "this call has fewer arguments than its type");
}

/* The first reading found the locations, of every call but those of intrinsics. */
static const IrLocation *take_location(CodeParser *parser)
{
    IrCalls calls = parser->body->function->function->calls;
    while (parser->next_call < calls.len) {
        const IrCall *call = &calls.items[parser->next_call++];
        if (call->kind != IR_CALL_PROBE)
            return call->location;
    }
    return NULL;
}

static bool read_call(CodeParser *parser, IrValue *call, bool *is_kept)
{
    Parser *text = &parser->text;
    const IrType *written;
    if (!code_read_result_attributes(parser, &call->call->traits, &call->range) ||
        !(written = code_read_type(parser)))
        return false;
    Str name = text->token.text;
    if (str_is(name, "@llvm.pseudoprobe") || str_starts_with(name, STR("@llvm.dbg."))) {
        *is_kept = call->op != OP_CALL;
        if (!*is_kept)
            return true;
    }
    if (!body_names_intrinsic(name))
        call->call->location = take_location(parser);
    IrValue *callee = read_callee(parser);
    if (!callee || !parser_expect(text, '('))
        return false;
    for (bool more = !parser_at(text, ')'); more; more = parser_accept(text, ',')) {
        if (!parser_accept_word(text, "...") && !read_argument(parser, call))
            return false;
    }
    return parser_expect(text, ')') && type_call(parser, call, written, name) &&
           add_operand(parser, call, callee);
}

static bool read_call_attribute(CodeParser *parser, IrValue *call)
{
    Parser *text = &parser->text;
    IrAttributes written = {0};
    const IrAttributes *attributes = &written;
    uint32_t id = 0;
    bool is_group = parser_at(text, TOKEN_GROUP_ID);
    if (!(is_group ? parser_number(text, UINT32_MAX, &id) : attribute_read(text, &written)))
        return false;
    if (is_group)
        attributes = idmap_get(&parser->code->module->attribute_groups, id);
    call->call->traits |= attributes ? code_traits_of(attributes) : 0;
    return true;
}

/* Notes a bundle's tag, and skips its operands. */
static bool read_bundle(Parser *text, IrValue *call)
{
    Str tag;
    if (!parser_string(text, &tag))
        return false;
    if (!text_is_among(tag, "kcfi ptrauth convergencectrl"))
        call->flags |= IR_OPERAND_BUNDLE;
    return parser_skip_value(text, NULL);
}

static bool read_attachment(CodeParser *parser, IrValue *value)
{
    Parser *text = &parser->text;
    Str kind = text->token.text;
    NodeRef node;
    value->flags |= str_is(kind, "!nonnull") ? IR_NOT_NULL : 0;
    parser_advance(text);
    return metadata_read_ref(text, &node) &&
           (!str_is(kind, "!range") || code_read_range_node(parser, node, &value->range));
}

/* Reads what is left: alignments, orderings, attachments, a call's attributes, and the successors
 * of the instructions that have no reader of their own. */
static bool read_rest(CodeParser *parser, IrValue *value)
{
    Parser *text = &parser->text;
    bool ok = true;
    while (ok && !body_at_boundary(text)) {
        if (parser_at(text, TOKEN_NODE_NAME)) {
            ok = read_attachment(parser, value);
        } else if (op_ends_block(value->op) && parser_at_word(text, "label")) {
            ok = read_label(parser, value);
        } else if (value->op != OP_LANDINGPAD && (parser_at(text, '[') || parser_at(text, ']'))) {
            parser_advance(text);
        } else if (value->call && parser_at(text, TOKEN_STRING) && parser_peek(text).kind == '(') {
            ok = read_bundle(text, value);
        } else if (value->call) {
            ok = read_call_attribute(parser, value);
        } else {
            value->flags |= parser_at_word(text, "unordered") ? IR_UNORDERED_ATOMIC : 0;
            ok = parser_skip_value(text, NULL);
        }
    }
    return ok;
}

bool code_read_instruction(CodeParser *parser, IrValue **instruction)
{
    Parser *text = &parser->text;
    bool is_kept = true, ok = true;
    const Opcode *opcode = body_read_opcode(text);
    if (!opcode)
        return false;
    Str word = text->token.text;
    IrOp op = opcode->op;
    IrValue *value = ir_new_instruction(parser->code, parser->body, op, NULL);
    parser_advance(text);
    if (op_is_call(op))
        ok = read_call(parser, value, &is_kept);
    else if (op == OP_CATCHSWITCH || op == OP_CATCHPAD || op == OP_CLEANUPPAD)
        value->type = ir_type(&parser->code->types, (IrType){IR_TYPE_OTHER});
    else if (op_starts_with_type(op))
        ok = code_read_flags(parser, &value->flags) && read_plain(parser, value);
    if (!ok || !read_rest(parser, value))
        return false;
    if (op == OP_INVOKE && value->targets.len != 2)
        return parser_error(text, word, "an invoke needs a 'to' and an 'unwind' label");
    *instruction = is_kept ? value : NULL;
    return true;
}
