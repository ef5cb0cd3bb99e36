#include "harness/check/defines.h"

#include "harness/check/bindings.h"
#include "harness/check/numeric.h"

bool defines_validate(CheckParser *p)
{
    bool is_valid = true;
    vec_each (define, &p->file->options.defines) {
        size_t sign = str_find_byte(*define, '=');
        if (sign == 0 || sign == STR_NOT_FOUND)
            is_valid =
                parser_refuse(p,
                              str_format(p->arena, "Missing %s in command-line definition '-D%.*s'",
                                         sign ? "equal sign" : "variable name", STR_ARG(*define)),
                              true);
    }
    return is_valid;
}

static void define_number(CheckParser *p, Str text)
{
    const CheckNumeric *numeric;
    CheckVariable *variable;
    if (!numeric_parse(p, text, false, &numeric, &variable))
        return;
    if (!variable || numeric->steps.len == 0) {
        parser_fail_apart(p, text, "expected a name and a value in numeric variable definition");
        return;
    }
    Number value;
    Shortfall shortfall = {0};
    if (bindings_evaluate(p->arena, &(CheckBindings){0}, numeric, &value, &shortfall))
        variable->preset = format_write(p->arena, variable->format, value);
    vec_each (name, &shortfall.undefined)
        parser_refuse(p, str_concat(p->arena, STR("undefined variable: "), *name), true);
    for (size_t i = 0; i < shortfall.overflows; i++)
        parser_refuse(p, STR("overflow error"), true);
}

static void define_string(CheckParser *p, Str value)
{
    Str written = str_take_until(&value, '='), rest = written, name;
    if (!parser_take_name(p, &rest, &name))
        return;
    if (name.ptr[0] == '@' || rest.len > 0) {
        parser_fail_apart(p, written, "invalid name in string variable definition '%.*s'",
                          STR_ARG(written));
        return;
    }
    CheckVariable *variable = parser_string_variable(p, name);
    if (!variable)
        vec_last(&p->file->errors)->is_set_apart = true;
    else if (!variable->preset.ptr)
        variable->preset = value;
}

/* Adds the line that errors in a definition quote, and returns the offset of the part to read. */
static size_t add_line(Buf *out, size_t number, Str define)
{
    buf_printf(out, "Global define #%zu: ", number);
    size_t offset = out->len;
    buf_add(out, define);
    if (define.ptr[0] == '#') {
        buf_add_c(out, " (parsed as: [[");
        offset = out->len;
        buf_add(out, define);
        out->data[offset + str_find_byte(define, '=')] = ':';
        buf_add_c(out, "]])");
    }
    buf_add_byte(out, '\n');
    return offset;
}

bool defines_parse(CheckParser *p)
{
    StrList defines = p->file->options.defines;
    Buf lines = buf_new(p->arena);
    size_t *offsets = NEW_ARRAY(p->arena, size_t, defines.len);
    for (size_t i = 0; i < defines.len; i++)
        offsets[i] = add_line(&lines, i + 1, defines.items[i]);
    Source *source = NEW(p->arena, Source);
    *source = (Source){STR("Global defines"), buf_str(&lines)};
    p->source = source;
    for (size_t i = 0; i < defines.len; i++) {
        Str text = {source->text.ptr + offsets[i], defines.items[i].len};
        if (str_consume(&text, STR("#")))
            define_number(p, text);
        else
            define_string(p, text);
    }
    return p->file->errors.len == 0;
}
