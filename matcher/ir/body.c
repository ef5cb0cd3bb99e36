#include "matcher/ir/body.h"

#include "matcher/ir/metadata.h"
#include "matcher/ir/opcodes.h"
#include "matcher/ir/scan.h"
#include "matcher/ir/type_names.h"

static const Opcode *opcode_at(const Parser *parser)
{
    return parser_at(parser, TOKEN_WORD) ? opcode_find(parser->token.text) : NULL;
}

static bool at_tail_mark(const Parser *parser)
{
    return parser_at_word(parser, "tail") || parser_at_word(parser, "musttail") ||
           parser_at_word(parser, "notail");
}

/* Past an instruction's first type, only these words come right before another type. */
static bool at_clause(const Parser *parser)
{
    return parser_at_word(parser, "to") || parser_at_word(parser, "unwind") ||
           parser_at_word(parser, "catch") || parser_at_word(parser, "filter");
}

static bool at_unknown_opcode(const Parser *parser)
{
    return parser->token.starts_line && parser_at(parser, TOKEN_WORD) && !opcode_at(parser) &&
           !at_clause(parser) && type_name_is_word(parser_peek(parser).text);
}

static bool at_known_boundary(const Parser *parser)
{
    if (parser_at(parser, TOKEN_LOCAL)) {
        TextCursor rest = {str_end(parser->token.text), parser->end};
        return cursor_take(&rest, STR(" = ")) || parser_peek(parser).kind == '=';
    }
    if (!parser_at(parser, TOKEN_WORD))
        return parser_at(parser, TOKEN_LABEL) || parser_at(parser, TOKEN_RECORD) ||
               parser_at(parser, '}') || parser_at(parser, TOKEN_END);
    const Opcode *opcode = opcode_at(parser);
    if (opcode)
        return op_is_call(opcode->op) || op_ends_block(opcode->op) || opcode->op == OP_STORE ||
               !parser_at_expression(parser);
    return at_tail_mark(parser) || parser_at_word(parser, "uselistorder");
}

bool body_at_boundary(const Parser *parser)
{
    return at_known_boundary(parser) || at_unknown_opcode(parser);
}

/* Reads the rest of an instruction token by token. With `lists_operands`, square brackets hold
 * operands, and are no array. */
static bool read_rest(Parser *parser, bool lists_operands, IrConstants *operands, NodeRef *location)
{
    bool ok = true;
    while (ok && !body_at_boundary(parser)) {
        if (parser_at(parser, TOKEN_NODE_NAME))
            ok = metadata_read_attachment(parser, location);
        else if (lists_operands && parser_at(parser, '['))
            ok = parser_skip_operands(parser, operands);
        else
            ok = parser_skip_value(parser, operands);
    }
    return ok;
}

/* Most lines hold one whole instruction with no operand that matters. */
static bool skip_instruction_fast(Parser *parser)
{
    Token opcode = parser->token;
    const char *line_end = scan_plain_line(str_end(opcode.text), parser->end);
    if (!line_end)
        return false;
    parser_seek(parser, line_end);
    if (at_known_boundary(parser))
        return true;
    parser->token = opcode;
    return false;
}

static bool skip_instruction(Parser *parser, IrOp op, IrFunction *function)
{
    if (!parser->keeps_instruction_locations && skip_instruction_fast(parser))
        return true;
    parser_advance(parser);
    bool lists_operands = op == OP_PHI || op == OP_SWITCH || op_is_funclet(op);
    NodeRef location = {0};
    if ((op_starts_with_type(op) && !type_name_skip_prefix(parser)) ||
        !read_rest(parser, lists_operands, &function->operands, &location))
        return false;
    if (parser->keeps_instruction_locations && location.at && op != OP_BR && op != OP_PHI)
        vec_push(parser->scratch, &parser->pending_instruction_locations, location);
    return true;
}

static void add_call(Parser *parser, IrCall call, PendingCall pending)
{
    vec_push(parser->arena, &parser->calls, call);
    vec_push(parser->scratch, &parser->pending_calls, pending);
}

/* Reads a probe's call from its opcode to the end of its line. */
static bool read_probe_fast(Parser *parser)
{
    TextCursor text = parser_cursor(parser);
    IrCall call = {.kind = IR_CALL_PROBE};
    PendingCall pending = {0};
    if (!cursor_take(&text, STR("call void @llvm.pseudoprobe(i64 ")) ||
        !cursor_skip_integer(&text) || !cursor_take(&text, STR(", i64 ")) ||
        !cursor_take_number(&text, UINT32_MAX, &call.probe_id) ||
        !cursor_take(&text, STR(", i32 0, i64 -1), !dbg ")) ||
        !metadata_read_ref_fast(&text, &pending.location) || !cursor_at(&text, '\n'))
        return false;
    parser->has_debug_info = true;
    add_call(parser, call, pending);
    parser_seek(parser, text.at);
    return true;
}

static bool read_probe(Parser *parser)
{
    IrCall call = {.kind = IR_CALL_PROBE};
    PendingCall pending = {0};
    parser_advance(parser);
    if (!parser_expect(parser, '(') || !parser_skip_item(parser, ')', NULL) ||
        !parser_expect(parser, ',') || !type_name_read(parser, NULL))
        return false;
    while (parser_at(parser, TOKEN_WORD) && char_is_alpha(*parser->token.text.ptr))
        parser_advance(parser);
    if (!parser_number(parser, UINT32_MAX, &call.probe_id))
        return false;
    while (parser_accept(parser, ',')) {
        if (!parser_skip_item(parser, ')', NULL))
            return false;
    }
    if (!parser_expect(parser, ')') || !read_rest(parser, true, NULL, &pending.location))
        return false;
    add_call(parser, call, pending);
    return true;
}

static bool skip_intrinsic_call(Parser *parser, IrFunction *function)
{
    if (str_starts_with(parser->token.text, STR("@llvm.dbg."))) {
        parser->has_debug_info = true;
        parser_advance(parser);
        return read_rest(parser, false, NULL, &(NodeRef){0});
    }
    parser_advance(parser);
    return type_name_read_parameters(parser, &function->operands) &&
           read_rest(parser, true, &function->operands, &(NodeRef){0});
}

bool body_skip_assembly(Parser *parser)
{
    while (parser_accept(parser, TOKEN_WORD))
        continue;
    return parser_string(parser, &(Str){0}) && parser_expect(parser, ',') &&
           parser_string(parser, &(Str){0});
}

/* Reads a callee that is no plain name: inline assembly, `null`, or a constant expression. */
static bool read_computed_callee(Parser *parser, IrConstants *callee)
{
    if (parser_at_word(parser, "asm"))
        return body_skip_assembly(parser);
    return parser_at(parser, TOKEN_WORD) ? parser_skip_constant(parser, callee)
                                         : parser_expected(parser, "a function to call");
}

/* Reads the callee, giving the global that it names, or else the constants that it mentions. */
static bool read_callee(Parser *parser, const Global **named, IrConstants *mentioned)
{
    if (parser_at(parser, TOKEN_GLOBAL))
        *named = parser_global(parser);
    if (parser_accept(parser, TOKEN_GLOBAL) || parser_accept(parser, TOKEN_LOCAL))
        return true;
    if (!parser_accept_word(parser, "bitcast"))
        return read_computed_callee(parser, mentioned);
    size_t call_type_end = parser->type.len;
    bool ok = parser_at(parser, '(') ? parser_enter(parser) : parser_expect(parser, '(');
    ok = ok && type_name_read(parser, NULL) && read_callee(parser, named, mentioned) &&
         parser_skip_item(parser, ')', NULL) && parser_leave(parser, ')');
    parser->type.len = call_type_end;
    return ok;
}

/* Reads a call from its callee on. The type before that is in `parser->type`. */
static bool read_ordinary_call(Parser *parser, IrFunction *function, IrOp opcode,
                               bool is_whole_type)
{
    PendingCall pending = {0};
    IrConstants mentioned = {0}, *operands = &function->operands;
    size_t written_type_end = parser->type.len;
    if (!read_callee(parser, &pending.callee, &mentioned) ||
        !type_name_read_parameters(parser, operands))
        return false;
    if (is_whole_type)
        parser->type.len = written_type_end;
    if (!read_rest(parser, true, operands, &pending.location))
        return false;
    if (pending.callee) {
        pending.type = type_name_intern(parser).ptr;
        pending.callee_operand = operands->len;
        vec_push(parser->arena, operands, &pending.callee->constant);
    }
    vec_each (constant, &mentioned)
        vec_push(parser->arena, operands, *constant);
    add_call(parser, (IrCall){.kind = IR_CALL_INDIRECT, .opcode = opcode}, pending);
    return true;
}

bool body_names_intrinsic(Str callee)
{
    return str_starts_with(callee, STR("@llvm.")) || str_starts_with(callee, STR("@\"llvm."));
}

static bool read_call(Parser *parser, IrFunction *function, IrOp opcode)
{
    if (read_probe_fast(parser))
        return read_rest(parser, true, NULL, &(NodeRef){0});
    bool is_whole_type;
    parser->type.len = 0;
    parser_advance(parser);
    if (!type_name_skip_prefix(parser) || !type_name_read(parser, &is_whole_type))
        return false;
    Str callee = parser->token.text;
    if (str_is(callee, "@llvm.pseudoprobe"))
        return read_probe(parser);
    if (body_names_intrinsic(callee))
        return skip_intrinsic_call(parser, function);
    return read_ordinary_call(parser, function, opcode, is_whole_type);
}

static bool skip_result(Parser *parser)
{
    TextCursor rest = {str_end(parser->token.text), parser->end};
    bool has_sign = cursor_take(&rest, STR(" = "));
    parser_seek(parser, rest.at);
    return has_sign || parser_expect(parser, '=');
}

const Opcode *body_read_opcode(Parser *parser)
{
    if (at_tail_mark(parser))
        parser_advance(parser);
    const Opcode *opcode = opcode_at(parser);
    if (!opcode)
        parser_expected(parser, "an instruction");
    return opcode;
}

static bool read_instruction(Parser *parser, IrFunction *function, bool *is_in_block)
{
    if (parser_at(parser, TOKEN_LOCAL) && !skip_result(parser))
        return false;
    const Opcode *opcode = body_read_opcode(parser);
    if (!opcode)
        return false;
    function->block_count += !*is_in_block;
    *is_in_block = !op_ends_block(opcode->op);
    return op_is_call(opcode->op) ? read_call(parser, function, opcode->op)
                                  : skip_instruction(parser, opcode->op, function);
}

bool body_at_annotation(const Parser *parser)
{
    return parser_at(parser, TOKEN_RECORD) || parser_at_word(parser, "uselistorder");
}

bool body_skip_annotation(Parser *parser)
{
    parser->has_debug_info |= parser_at(parser, TOKEN_RECORD);
    parser_advance(parser);
    return read_rest(parser, false, NULL, &(NodeRef){0});
}

bool body_read(Parser *parser, IrFunction *function)
{
    function->body_text = parser->token.text.ptr;
    bool is_in_block = false, ok = parser_expect(parser, '{');
    while (ok && !(parser_at(parser, '}') && !is_in_block && function->block_count > 0)) {
        if (is_in_block && (parser_at(parser, TOKEN_LABEL) || parser_at(parser, '}')))
            return parser_expected(parser, "an instruction that ends the block");
        if (parser_at(parser, TOKEN_END))
            return parser_expected(parser, "the rest of the function");
        if (body_at_annotation(parser))
            ok = body_skip_annotation(parser);
        else if (!parser_accept(parser, TOKEN_LABEL))
            ok = read_instruction(parser, function, &is_in_block);
    }
    return ok && parser_expect(parser, '}');
}
