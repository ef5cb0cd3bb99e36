#include "base/text.h"
#include "matcher/ir/attributes.h"
#include "matcher/ir/code_parser.h"
#include "matcher/ir/type_names.h"

static unsigned trait_of(const IrAttribute *attribute)
{
    static const struct {
        const char *key;
        unsigned trait;
    } traits[] = {
        {"nounwind", IR_NO_UNWIND},          {"willreturn", IR_WILL_RETURN},
        {"noinline", IR_NO_INLINE},          {"alwaysinline", IR_ALWAYS_INLINE},
        {"inlinehint", IR_INLINE_HINT},      {"optnone", IR_NO_OPTIMIZE},
        {"optsize", IR_OPTIMIZE_SIZE},       {"minsize", IR_OPTIMIZE_SIZE | IR_MINIMIZE_SIZE},
        {"readnone", IR_ONLY_READS},         {"readonly", IR_ONLY_READS},
        {"returns_twice", IR_RETURNS_TWICE}, {"noduplicate", IR_NO_DUPLICATE},
        {"nobuiltin", IR_NO_BUILTIN},        {"null_pointer_is_valid", IR_NULL_IS_VALID},
    };
    if (str_is(attribute->key, "memory"))
        return str_contains(attribute->value, STR("write")) ? 0 : IR_ONLY_READS;
    if (str_is(attribute->key, "no-jump-tables"))
        return str_is(attribute->value, "true") ? IR_NO_JUMP_TABLES : 0;
    if (text_is_among(attribute->key,
                      "function-inline-cost function-inline-cost-multiplier call-inline-cost"))
        return IR_DICTATES_COST;
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        if (str_is(attribute->key, traits[i].key))
            return traits[i].trait;
    }
    return 0;
}

unsigned code_traits_of(const IrAttributes *attributes)
{
    unsigned traits = 0;
    vec_each (attribute, attributes)
        traits |= trait_of(attribute);
    return traits;
}

/* Skips one token or group of those that come before a type. */
static bool skip_before_type(Parser *text)
{
    bool may_precede = parser_at(text, TOKEN_WORD) || parser_at(text, TOKEN_STRING) ||
                       parser_at(text, '(') || parser_at(text, '=');
    return may_precede ? parser_skip_value(text, NULL) : parser_expected(text, "a type");
}

bool code_read_flags(CodeParser *parser, unsigned *flags)
{
    Parser *text = &parser->text;
    while (!type_name_at_start(text)) {
        const OpcodeFlag *flag =
            parser_at(text, TOKEN_WORD) ? opcode_flag_find(text->token.text) : NULL;
        *flags |= flag ? flag->flags : 0;
        if (!skip_before_type(text))
            return false;
    }
    return true;
}

/* Reads "TYPE LOW, HIGH", in which the type may stand again. */
static bool read_range(CodeParser *parser, const IrRange **range)
{
    Parser *text = &parser->text;
    const IrType *type = code_read_type(parser);
    const IrValue *low = type ? code_read_constant(parser, type) : NULL;
    if (!low || !parser_expect(text, ',') || (type_name_at_start(text) && !code_read_type(parser)))
        return false;
    const IrValue *high = code_read_constant(parser, type);
    if (high && low->kind == IR_INTEGER && high->kind == IR_INTEGER && low != high) {
        IrRange *found = NEW(parser->code->arena, IrRange);
        *found = (IrRange){low->integer, high->integer};
        *range = found;
    }
    return high != NULL;
}

static bool read_range_attribute(CodeParser *parser, const IrRange **range)
{
    return parser_expect(&parser->text, '(') && read_range(parser, range) &&
           parser_expect(&parser->text, ')');
}

bool code_read_range_node(CodeParser *parser, NodeRef node, const IrRange **range)
{
    const char *text =
        node.is_in_place ? node.at : idmap_get(&parser->code->module->number_tuples, node.id);
    if (!text)
        return true;
    CodeParser inner = code_parser_at(parser->code, text);
    return !parser_accept(&inner.text, '!') ||
           (parser_expect(&inner.text, '{') && read_range(&inner, range));
}

bool code_read_result_attributes(CodeParser *parser, unsigned *traits, const IrRange **range)
{
    Parser *text = &parser->text;
    while (!type_name_at_start(text)) {
        if (parser_at_word(text, "nofpclass"))
            *traits |= IR_RESULT_FINITE;
        if (parser_at_word(text, "nonnull") || parser_at_word(text, "dereferenceable"))
            *traits |= IR_RESULT_NOT_NULL;
        if (parser_at_word(text, "coldcc"))
            *traits |= IR_COLD_CONVENTION;
        if (!(parser_accept_word(text, "range") ? read_range_attribute(parser, range)
                                                : skip_before_type(text)))
            return false;
    }
    return true;
}

/* Whether the word can only be an attribute, and no value. */
static bool at_parameter_attribute(const Parser *text)
{
    Str word = text->token.text;
    if (!parser_at(text, TOKEN_WORD))
        return parser_at(text, TOKEN_STRING);
    return char_is_alpha(*word.ptr) && !str_starts_with(str_skip(word, 1), STR("0x")) &&
           !text_is_among(word, "null true false undef poison zeroinitializer none c "
                                "dso_local_equivalent no_cfi") &&
           !parser_at_expression(text);
}

bool code_read_parameter_attributes(CodeParser *parser, IrParameter *parameter)
{
    Parser *text = &parser->text;
    while (at_parameter_attribute(text)) {
        parameter->is_not_null |= parser_at_word(text, "nonnull");
        parameter->is_dereferenceable |= parser_at_word(text, "dereferenceable");
        parameter->is_defined |= parser_at_word(text, "noundef");
        parameter->has_no_alias |= parser_at_word(text, "noalias");
        parameter->is_finite |= parser_at_word(text, "nofpclass");
        bool ok;
        if (parser_accept_word(text, "range"))
            ok = read_range_attribute(parser, &parameter->range);
        else if (parser_accept_word(text, "byval"))
            ok = parser_expect(text, '(') && (parameter->copied_type = code_read_type(parser)) &&
                 parser_expect(text, ')');
        else
            ok = attribute_read(text, NULL);
        if (!ok)
            return false;
    }
    return true;
}
