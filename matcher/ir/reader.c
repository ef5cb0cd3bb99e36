#include "matcher/ir/reader.h"

#include "matcher/ir/debuginfo.h"
#include "matcher/ir/globals.h"
#include "matcher/ir/metadata.h"
#include "matcher/ir/type_names.h"

enum { DEBUG_INFO_VERSION = 3, DEFAULT_SIZE_BITS = 64 };

/* size_t is as wide as the index type of address space 0: "p:SIZE:ABI[:PREFERRED[:INDEX]]". */
static unsigned size_bits_of_layout(Arena *scratch, Str layout)
{
    uint32_t bits = DEFAULT_SIZE_BITS;
    while (layout.len > 0) {
        StrList parts = str_split(scratch, str_take_until(&layout, '-'), ':');
        if (parts.len > 1 && (str_is(parts.items[0], "p") || str_is(parts.items[0], "p0")))
            str_to_u32(parts.items[parts.len > 4 ? 4 : 1], &bits);
    }
    return bits;
}

static unsigned size_bits_of_triple(Str triple)
{
    Str processor = str_take_until(&triple, '-');
    bool is_narrow = str_ends_with(processor, STR("86")) || str_ends_with(processor, STR("32")) ||
                     str_starts_with(processor, STR("armv")) ||
                     str_starts_with(processor, STR("thumb"));
    return is_narrow ? 32 : DEFAULT_SIZE_BITS;
}

static bool read_target(Parser *parser)
{
    bool is_layout = parser_accept_word(parser, "datalayout");
    if (!is_layout && !parser_accept_word(parser, "triple"))
        return parser_expected(parser, "'datalayout' or 'triple'");
    Str value;
    if (!parser_expect(parser, '=') || !parser_string(parser, &value))
        return false;
    *(is_layout ? &parser->module->data_layout : &parser->module->triple) = value;
    return true;
}

static bool read_type_definition(Parser *parser)
{
    Str name = token_value(parser->arena, &parser->token);
    parser_advance(parser);
    if (!parser_expect(parser, '=') || !parser_expect_word(parser, "type"))
        return false;
    strmap_insert(parser->arena, &parser->module->type_texts, name, NULL)->value =
        (void *)parser->token.text.ptr;
    parser->type.len = 0;
    if (parser_at(parser, '{') || parser_at_word(parser, "opaque"))
        return parser_skip_value(parser, NULL);
    return type_name_read(parser, NULL);
}

/* Skips "$name = comdat any" or "^0 = kind: VALUE". */
static bool skip_comdat_or_summary(Parser *parser)
{
    bool has_separate_name = parser_at(parser, '^') || parser_at_word(parser, "$");
    parser_advance(parser);
    return (!has_separate_name || parser_skip_value(parser, NULL)) && parser_expect(parser, '=') &&
           parser_skip_value(parser, NULL) && parser_skip_value(parser, NULL);
}

/* Skips the operands, and the list in braces that follows their last comma. */
static bool skip_use_list(Parser *parser)
{
    do {
        if (!parser_skip_item(parser, ',', NULL) || !parser_expect(parser, ','))
            return false;
    } while (!parser_at(parser, '{'));
    return parser_skip_value(parser, NULL);
}

static bool read_statement(Parser *parser)
{
    if (parser_at(parser, TOKEN_NODE_ID))
        return metadata_read_numbered(parser);
    if (parser_at(parser, TOKEN_NODE_NAME))
        return metadata_read_named(parser);
    if (parser_at(parser, TOKEN_GLOBAL))
        return globals_read_variable(parser);
    if (parser_at(parser, TOKEN_LOCAL))
        return read_type_definition(parser);
    if (parser_at_word(parser, "define") || parser_at_word(parser, "declare"))
        return globals_read_function(parser);
    if (parser_at_word(parser, "attributes"))
        return globals_read_attribute_group(parser);
    if (parser_accept_word(parser, "target"))
        return read_target(parser);
    if (parser_accept_word(parser, "source_filename"))
        return parser_expect(parser, '=') &&
               parser_string(parser, &parser->module->source_filename);
    if (str_starts_with(parser->token.text, STR("$")) || parser_at(parser, '^'))
        return skip_comdat_or_summary(parser);
    if (parser_accept_word(parser, "module"))
        return parser_expect_word(parser, "asm") && parser_string(parser, &(Str){0});
    if (parser_at_word(parser, "uselistorder") || parser_at_word(parser, "uselistorder_bb"))
        return skip_use_list(parser);
    return parser_expected(parser, "a definition or declaration of LLVM IR");
}

/* Gives the function its calls, and takes the callees of the direct ones out of its operands. */
static void link_calls(Parser *parser, IrFunction *function, size_t first, size_t end)
{
    IrConstants *operands = &function->operands;
    for (size_t i = first; i < end; i++) {
        const PendingCall *pending = &parser->pending_calls.items[i];
        const IrFunction *callee = pending->callee ? pending->callee->constant.function : NULL;
        if (callee && callee->type.ptr == pending->type) {
            parser->calls.items[i].kind = IR_CALL_DIRECT;
            parser->calls.items[i].callee = callee;
            operands->items[pending->callee_operand] = NULL;
        }
    }
    function->calls = (IrCalls){first < end ? &parser->calls.items[first] : NULL, end - first};
    size_t kept = 0;
    vec_each (operand, operands) {
        if (*operand)
            operands->items[kept++] = *operand;
    }
    operands->len = kept;
}

static void link_functions(Parser *parser)
{
    size_t end = parser->calls.len;
    for (size_t i = parser->pending_functions.len; i-- > 0;) {
        size_t first = parser->pending_functions.items[i].first_call;
        link_calls(parser, parser->module->functions.items[i], first, end);
        end = first;
    }
}

static bool read_debug_info(Parser *parser, IrDetail detail)
{
    const StrEntry *flag = strmap_find(&parser->module->flags, STR("Debug Info Version"));
    unsigned version = flag ? (unsigned)flag->number : 0;
    if (version == DEBUG_INFO_VERSION)
        return debuginfo_resolve(parser) &&
               (detail == IR_READ_CALLS || debuginfo_find_inlinings(parser));
    if (parser->has_debug_info)
        diag_warning(parser->diag, NULL, (Str){0},
                     "ignoring debug info with an invalid version (%u) in %.*s", version,
                     STR_ARG(parser->module->source.name));
    return true;
}

static bool read_module(Parser *parser, IrDetail detail)
{
    parser->keeps_instruction_locations = detail == IR_READ_INSTRUCTIONS;
    parser_seek(parser, parser->module->source.text.ptr);
    while (!parser_at(parser, TOKEN_END)) {
        if (!read_statement(parser))
            return false;
    }
    IrModule *module = parser->module;
    module->size_bits = module->data_layout.ptr
                            ? size_bits_of_layout(parser->scratch, module->data_layout)
                            : size_bits_of_triple(module->triple);
    link_functions(parser);
    return globals_check_defined(parser) && metadata_finish(parser) &&
           read_debug_info(parser, detail);
}

static bool check_is_text(const Source *source, Diag *diag)
{
    Str text = source->text, nowhere = {0};
    if (str_starts_with(text, STR("BC\xC0\xDE")) || str_starts_with(text, STR("\xDE\xC0\x17\x0B")))
        return diag_error(diag, source, nowhere,
                          "this is LLVM bitcode; pipe it through llvm-dis to get IR text");
    if (str_starts_with(text, STR("\xFF\xFE")) || str_starts_with(text, STR("\xFE\xFF")))
        return diag_error(diag, source, nowhere, "this is UTF-16; IR text must be UTF-8");
    if (text.len > UINT32_MAX)
        return diag_error(diag, source, nowhere, "a module must be smaller than 4 GiB");
    return true;
}

bool ir_module_parse(Arena *arena, const Source *source, IrDetail detail, IrModule *module,
                     Diag *diag)
{
    Str text = source->text.len ? str_skip_bom(source->text) : STR("");
    *module = (IrModule){.source = {source->name, text}};
    Arena scratch = {0};
    Parser parser = {arena, &scratch, module, diag, str_end(text), .type = buf_new(&scratch)};
    bool ok = check_is_text(source, diag) && read_module(&parser, detail);
    arena_free(&scratch);
    return ok;
}

bool ir_module_read(Arena *arena, Str path, IrDetail detail, IrModule *module, Diag *diag)
{
    FileView file;
    int error = file_view_input(arena, path, &file);
    Source source = {str_is(path, "-") ? STR("<stdin>") : path, file.text};
    *module = (IrModule){0};
    if (error)
        return diag_error(diag, &source, (Str){0}, "Could not open input file: %s",
                          file_error(error));
    bool ok = ir_module_parse(arena, &source, detail, module, diag);
    module->file = file;
    return ok;
}

void ir_module_release(IrModule *module)
{
    file_view_release(&module->file);
    *module = (IrModule){0};
}
