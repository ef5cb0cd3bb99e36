#include "matcher/ir/body.h"
#include "matcher/ir/code_parser.h"
#include "matcher/ir/edit.h"

static Local *local_in(CodeParser *parser, void **slot, Str use)
{
    if (!*slot) {
        Local *local = *slot = NEW(parser->text.scratch, Local);
        local->first_use = use;
        vec_push(parser->text.scratch, &parser->locals, local);
    }
    return *slot;
}

static Local *numbered_local(CodeParser *parser, uint64_t number, Str use)
{
    IdEntry *entry = idmap_insert(parser->text.scratch, &parser->numbered_locals, number, NULL);
    return local_in(parser, &entry->value, use);
}

/* `name` is as written, without its "%" or ":". */
static Local *find_local(CodeParser *parser, Str name, Str use)
{
    uint64_t number;
    if (str_to_u64(name, &number))
        return numbered_local(parser, number, use);
    Arena *scratch = parser->text.scratch;
    Str key = token_value(scratch, &(Token){name, TOKEN_STRING});
    return local_in(parser, &strmap_insert(scratch, &parser->named_locals, key, NULL)->value, use);
}

/* What has no name takes the next number. `at` is for the error. */
static Local *define_local(CodeParser *parser, Str name, Str at)
{
    Local *local =
        name.len ? find_local(parser, name, at) : numbered_local(parser, parser->next_number, at);
    uint64_t number = parser->next_number;
    if (name.len == 0 || str_to_u64(name, &number))
        parser->next_number = number + 1;
    if (local->is_defined) {
        parser_error(&parser->text, at, "redefinition of '%%%.*s'", STR_ARG(name));
        return NULL;
    }
    local->is_defined = true;
    return local;
}

static bool define_value(CodeParser *parser, Str name, Str at, IrValue *value)
{
    Local *local = define_local(parser, name, at);
    if (!local)
        return false;
    if (local->value)
        local->value->replacement = value;
    local->value = value;
    return true;
}

static Local *read_local(CodeParser *parser)
{
    Str name = parser->text.token.text;
    parser_advance(&parser->text);
    return find_local(parser, str_skip(name, 1), name);
}

IrValue *code_read_value(CodeParser *parser, const IrType *type)
{
    if (!parser_at(&parser->text, TOKEN_LOCAL))
        return code_read_constant(parser, type);
    Local *local = read_local(parser);
    if (!local->value) {
        local->value = NEW(parser->code->arena, IrValue);
        local->value->type = type;
    }
    return local->value;
}

static IrBlock *block_of(CodeParser *parser, Local *local)
{
    if (!local->block)
        local->block = ir_new_block(parser->code, parser->body);
    return local->block;
}

IrBlock *code_read_block_name(CodeParser *parser)
{
    if (parser_at(&parser->text, TOKEN_LOCAL))
        return block_of(parser, read_local(parser));
    parser_expected(&parser->text, "the name of a block");
    return NULL;
}

static bool read_statement(CodeParser *parser, IrBlock *block)
{
    Parser *text = &parser->text;
    Str start = text->token.text, name = {0};
    if (body_at_annotation(text))
        return body_skip_annotation(text);
    if (parser_accept(text, TOKEN_LOCAL)) {
        name = str_skip(start, 1);
        if (!parser_expect(text, '='))
            return false;
    }
    IrValue *instruction = NULL;
    if (!code_read_instruction(parser, &instruction))
        return false;
    if (!instruction)
        return true;
    if (instruction->op == OP_PHI && block->last && block->last->op != OP_PHI)
        return parser_error(text, start, "a phi must come before the rest of its block");
    ir_insert(block, NULL, instruction);
    return instruction->type->kind == IR_TYPE_VOID ||
           define_value(parser, name, start, instruction);
}

static bool read_block(CodeParser *parser)
{
    Str label = parser->text.token.text;
    bool has_label = parser_accept(&parser->text, TOKEN_LABEL);
    Local *local = define_local(parser, str_head(label, has_label ? label.len - 1 : 0), label);
    if (!local)
        return false;
    IrBlock *block = block_of(parser, local);
    ir_insert_block(&parser->body->blocks, NULL, block);
    while (!block->last || !op_ends_block(block->last->op)) {
        if (!read_statement(parser, block))
            return false;
    }
    return true;
}

static bool define_arguments(CodeParser *parser)
{
    IrBody *body = parser->body;
    vec_each (parameter, &body->function->parameters) {
        IrValue *argument = NEW(parser->code->arena, IrValue);
        argument->number = body->value_count++;
        argument->type = body->function->type->members.items[argument->number];
        argument->parameter = parameter;
        vec_push(parser->code->arena, &body->arguments, argument);
        if (!define_value(parser, str_skip(parameter->name, 1), parameter->name, argument))
            return false;
    }
    return true;
}

static bool check_locals(CodeParser *parser)
{
    vec_each (each, &parser->locals) {
        const Local *local = *each;
        if (!local->is_defined)
            return parser_error(&parser->text, local->first_use, "use of undefined value '%.*s'",
                                STR_ARG(local->first_use));
        if (local->value && local->block)
            return parser_error(&parser->text, local->first_use,
                                "'%.*s' stands for both a value and a block",
                                STR_ARG(local->first_use));
    }
    return true;
}

static bool read_body(CodeParser *parser)
{
    Parser *text = &parser->text;
    Str brace = text->token.text;
    bool ok = define_arguments(parser) && parser_expect(text, '{');
    while (ok && !parser_at(text, '}'))
        ok = parser_at_word(text, "uselistorder") ? body_skip_annotation(text) : read_block(parser);
    if (!ok || !check_locals(parser))
        return false;
    const IrBlockList *blocks = &parser->body->blocks;
    ir_count_edges(blocks);
    return !blocks->first || blocks->first->edges == 0 ||
           parser_error(text, brace, "the first block of a function cannot be jumped to");
}

IrBody *ir_code_body(IrCode *code, IrGlobal *function)
{
    if (function->body)
        return function->body;
    Arena scratch = {0};
    CodeParser parser = code_parser_at(code, function->function->body_text);
    parser.text.scratch = &scratch;
    parser.body = NEW(code->arena, IrBody);
    parser.body->function = function;
    if (read_body(&parser))
        function->body = parser.body;
    arena_free(&scratch);
    return function->body;
}
