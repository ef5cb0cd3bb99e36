#include "base/text.h"
#include "matcher/ir/code_parser.h"
#include "matcher/ir/type_names.h"

IrCode *ir_code_new(Arena *arena, const IrModule *module, Str default_layout, Diag *diag)
{
    IrCode *code = NEW(arena, IrCode);
    Str layout = module->data_layout.len ? module->data_layout : default_layout;
    *code = (IrCode){arena, module, diag, ir_type_table_new(arena, layout)};
    return code;
}

CodeParser code_parser_at(IrCode *code, const char *text)
{
    /* None of the helpers that this reader calls changes the module. */
    IrModule *module = (IrModule *)code->module;
    CodeParser parser = {
        {code->arena, code->arena, module, code->diag, str_end(module->source.text)}, code};
    parser_seek(&parser.text, text);
    return parser;
}

/* Looks at the words before the type, and leaves them unread. */
static void note_linkage(Parser text, IrGlobal *global)
{
    for (; !type_name_at_start(&text) && !parser_at(&text, TOKEN_END); parser_advance(&text)) {
        Str word = text.token.text;
        global->is_local |= text_is_among(word, "private internal");
        global->is_in_same_image |=
            text_is_among(word, "private internal dso_local hidden protected");
        global->is_interposable |=
            text_is_among(word, "weak linkonce common extern_weak externally_initialized");
        global->may_be_null |= str_is(word, "extern_weak");
        global->may_be_merged |= str_is(word, "unnamed_addr");
        global->is_constant |= str_is(word, "constant");
        global->is_alias |= text_is_among(word, "alias ifunc");
    }
    const StrEntry *flag = strmap_find(&text.module->flags, STR("SemanticInterposition"));
    global->is_interposable |= flag && flag->number && !global->is_in_same_image;
}

static bool read_parameters(CodeParser *parser, IrGlobal *function, IrType *type)
{
    Parser *text = &parser->text;
    if (!parser_expect(text, '('))
        return false;
    for (bool more = !parser_at(text, ')'); more; more = parser_accept(text, ',')) {
        if ((type->is_variadic = parser_accept_word(text, "...")))
            break;
        IrParameter parameter = {0};
        const IrType *parameter_type = code_read_type(parser);
        if (!parameter_type || !code_read_parameter_attributes(parser, &parameter))
            return false;
        parameter.name = parser_at(text, TOKEN_LOCAL) ? text->token.text : (Str){0};
        parser_accept(text, TOKEN_LOCAL);
        vec_push(parser->code->arena, &type->members, parameter_type);
        vec_push(parser->code->arena, &function->parameters, parameter);
    }
    return parser_expect(text, ')');
}

static bool read_function(CodeParser *parser, IrGlobal *global)
{
    IrType type = {IR_TYPE_FUNCTION};
    if (!code_read_result_attributes(parser, &global->traits, &global->result_range) ||
        !(type.element = code_read_type(parser)))
        return false;
    parser_advance(&parser->text);
    if (!read_parameters(parser, global, &type))
        return false;
    global->name = global->function->name;
    global->type = ir_type(&parser->code->types, type);
    vec_each (group, &global->function->attribute_groups)
        global->traits |= code_traits_of(*group);
    global->may_be_merged = ir_function_attribute(global->function, STR("unnamed_addr"), NULL);
    global->personality = global->function->personality;
    return true;
}

static bool read_variable(CodeParser *parser, IrGlobal *global)
{
    Parser *text = &parser->text;
    bool is_external = parser_at_word(text, "external") || global->may_be_null;
    if (!type_name_skip_prefix(text) || !(global->type = code_read_type(parser)))
        return false;
    global->initializer_text = is_external || global->is_alias ? NULL : text->token.text.ptr;
    return true;
}

IrGlobal *ir_code_global(IrCode *code, const IrConstant *constant)
{
    IrGlobal *global = idmap_get(&code->globals, constant->index);
    if (global)
        return global;
    global = NEW(code->arena, IrGlobal);
    *global = (IrGlobal){.constant = constant, .function = constant->function};
    CodeParser parser = code_parser_at(code, constant->text);
    note_linkage(parser.text, global);
    if (!(global->function ? read_function : read_variable)(&parser, global))
        return NULL;
    return idmap_insert(code->arena, &code->globals, constant->index, NULL)->value = global;
}

IrGlobal *ir_code_intrinsic(IrCode *code, Str name)
{
    StrEntry *entry = strmap_insert(code->arena, &code->intrinsics, name, NULL);
    if (!entry->value) {
        IrGlobal *intrinsic = entry->value = NEW(code->arena, IrGlobal);
        intrinsic->name = name;
    }
    return entry->value;
}

IrValue *ir_code_initializer(IrCode *code, IrGlobal *variable)
{
    if (variable->is_constant && !variable->is_interposable && variable->initializer_text) {
        CodeParser parser = code_parser_at(code, variable->initializer_text);
        variable->initializer = code_read_constant(&parser, variable->type);
        variable->initializer_text = NULL;
    }
    return variable->initializer;
}
