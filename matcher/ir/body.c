#include "matcher/ir/body.h"

#include "matcher/ir/metadata.h"
#include "matcher/ir/opcodes.h"
#include "matcher/ir/scan.h"
#include "matcher/ir/type_names.h"

static const Opcode *opcode_at(const Parser *parser)
{
    return parser_at(parser, TOKEN_WORD) ? opcode_find(parser->token.text) : NULL;
}

/* LLVM itself breaks the lines of invokes, callbrs and landing pads before these words. */
static bool at_clause(const Parser *parser)
{
    return parser_at_word(parser, "to") || parser_at_word(parser, "unwind") ||
           parser_at_word(parser, "cleanup") || parser_at_word(parser, "catch") ||
           parser_at_word(parser, "filter");
}

static bool continues_instruction(const Parser *parser)
{
    if (parser_at(parser, '}') || parser_at(parser, TOKEN_LABEL))
        return false;
    if (!parser_continues_statement(parser))
        return at_clause(parser);
    const Opcode *opcode = opcode_at(parser);
    return !opcode || !(opcode->is_call || opcode->ends_block);
}

/* Reads the rest of an instruction token by token. */
static bool read_rest(Parser *parser, bool lists_operands, IrConstants *operands, NodeRef *location)
{
    bool ok = true;
    while (ok && continues_instruction(parser)) {
        if (parser_at(parser, TOKEN_NODE_NAME))
            ok = metadata_read_attachment(parser, location);
        else if (lists_operands && parser_at(parser, '['))
            ok = parser_skip_operands(parser, operands);
        else
            ok = parser_skip_value(parser, operands);
    }
    return ok;
}

static bool read_instruction_location(Parser *parser, const Opcode *opcode, IrFunction *function)
{
    NodeRef location = {0};
    parser_advance(parser);
    bool ok = read_rest(parser, opcode->lists_operands, &function->operands, &location);
    if (location.at && !str_is(opcode->name, "br") && !str_is(opcode->name, "phi"))
        vec_push(parser->scratch, &parser->pending_instruction_locations, location);
    return ok;
}

/* A line without a global or a parenthesis has no operand that matters and no call. */
static bool skip_instruction(Parser *parser, const Opcode *opcode, IrFunction *function)
{
    if (parser->keeps_instruction_locations)
        return read_instruction_location(parser, opcode, function);
    LineScan scan = scan_line(parser->token.text.ptr, parser->end);
    if (scan.end && !scan.has_global && !scan.has_parenthesis)
        parser_seek(parser, scan.end);
    else
        parser_advance(parser);
    return read_rest(parser, opcode->lists_operands, &function->operands, &(NodeRef){0});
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
        const char *arguments = str_end(parser->token.text);
        const char *line_end = scan_line(arguments, parser->end).end;
        parser_seek(parser, line_end ? line_end : arguments);
        return read_rest(parser, true, NULL, &(NodeRef){0});
    }
    parser_advance(parser);
    return type_name_read_parameters(parser, &function->operands) &&
           read_rest(parser, true, &function->operands, &(NodeRef){0});
}

/* Reads a callee that is no plain name: inline assembly, `null`, or a constant expression. */
static bool read_computed_callee(Parser *parser, IrConstants *callee)
{
    if (parser_accept_word(parser, "asm")) {
        while (parser_accept(parser, TOKEN_WORD))
            continue;
        return parser_string(parser, &(Str){0}) && parser_expect(parser, ',') &&
               parser_string(parser, &(Str){0});
    }
    if (parser_accept_word(parser, "null") || parser_accept_word(parser, "undef") ||
        parser_accept_word(parser, "poison") || parser_accept_word(parser, "zeroinitializer"))
        return true;
    if (!parser_at(parser, TOKEN_WORD))
        return parser_expected(parser, "a function to call");
    while (parser_at(parser, TOKEN_WORD)) {
        bool has_bounds = parser_at_word(parser, "inrange");
        parser_advance(parser);
        if (has_bounds && !parser_skip_value(parser, NULL))
            return false;
    }
    return parser_skip_value(parser, callee);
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
static bool read_ordinary_call(Parser *parser, IrFunction *function, IrCallOpcode opcode,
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
    add_call(
        parser,
        (IrCall){.kind = IR_CALL_INDIRECT, .opcode = opcode, .block = function->block_count - 1},
        pending);
    return true;
}

static bool read_call(Parser *parser, IrFunction *function, IrCallOpcode opcode)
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
    if (str_starts_with(callee, STR("@llvm.")) || str_starts_with(callee, STR("@\"llvm.")))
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

static bool read_instruction(Parser *parser, IrFunction *function, bool *is_in_block)
{
    if (parser_at(parser, TOKEN_LOCAL) && !skip_result(parser))
        return false;
    if (parser_at_word(parser, "tail") || parser_at_word(parser, "musttail") ||
        parser_at_word(parser, "notail"))
        parser_advance(parser);
    const Opcode *opcode = opcode_at(parser);
    if (!opcode)
        return parser_expected(parser, "an instruction");
    function->block_count += !*is_in_block;
    function->instruction_count++;
    *is_in_block = !opcode->ends_block;
    return opcode->is_call ? read_call(parser, function, opcode->call_opcode)
                           : skip_instruction(parser, opcode, function);
}

/* A debug record, or a "uselistorder", is no instruction. */
static bool skip_annotation(Parser *parser)
{
    parser->has_debug_info |= parser_at(parser, TOKEN_RECORD);
    LineScan scan = scan_line(parser->token.text.ptr, parser->end);
    if (scan.end && scan.end[-1] == ')') {
        parser_seek(parser, scan.end);
        return true;
    }
    parser_advance(parser);
    return read_rest(parser, false, NULL, &(NodeRef){0});
}

bool body_read(Parser *parser, IrFunction *function)
{
    bool is_in_block = false, ok = parser_expect(parser, '{');
    while (ok && !(parser_at(parser, '}') && !is_in_block && function->block_count > 0)) {
        if (is_in_block && (parser_at(parser, TOKEN_LABEL) || parser_at(parser, '}')))
            return parser_expected(parser, "an instruction that ends the block");
        if (parser_at(parser, TOKEN_END))
            return parser_expected(parser, "the rest of the function");
        if (parser_at(parser, TOKEN_RECORD) || parser_at_word(parser, "uselistorder"))
            ok = skip_annotation(parser);
        else if (!parser_accept(parser, TOKEN_LABEL))
            ok = read_instruction(parser, function, &is_in_block);
    }
    return ok && parser_expect(parser, '}');
}
