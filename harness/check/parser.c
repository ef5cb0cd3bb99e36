#include "harness/check/parser.h"

#include "harness/regex/syntax.h"

__attribute__((format(printf, 4, 0))) static void
add_error(CheckParser *p, Str at, bool is_set_apart, const char *format, va_list arguments)
{
    Buf message = buf_new(p->arena);
    buf_vprintf(&message, format, arguments);
    vec_push(p->arena, &p->file->errors,
             (CheckError){.message = buf_str(&message),
                          .source = p->source,
                          .at = p->directive ? check_written(p->directive, at) : at,
                          .is_set_apart = is_set_apart});
}

bool parser_fail(CheckParser *p, Str at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_error(p, at, false, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_fail_apart(CheckParser *p, Str at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_error(p, at, true, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_refuse(CheckParser *p, Str message, bool is_bare)
{
    vec_push(p->arena, &p->file->errors, (CheckError){.message = message, .is_bare = is_bare});
    return false;
}

Str parser_peek_name(Str text)
{
    size_t start = text.len > 0 && (text.ptr[0] == '$' || text.ptr[0] == '@'), end = start;
    while (end < text.len && regex_is_word_byte(text.ptr[end]))
        end++;
    return str_head(text, end > start && !char_is_digit(text.ptr[start]) ? end : 0);
}

bool parser_take_name(CheckParser *p, Str *text, Str *name)
{
    *name = parser_peek_name(*text);
    *text = str_skip(*text, name->len);
    if (name->len > 0)
        return true;
    if (text->len == 0)
        return parser_fail_apart(p, *text, "empty variable name");
    if (str_is(*text, "@") || str_is(*text, "$"))
        return parser_fail_apart(p, str_skip(*text, 1), "empty %s variable name",
                                 text->ptr[0] == '@' ? "pseudo" : "global");
    return parser_fail_apart(p, *text, "invalid variable name");
}

CheckVariable *parser_variable(CheckParser *p, Str name)
{
    StrEntry *entry = strmap_insert(p->arena, &p->variables, name, NULL);
    if (!entry->value) {
        CheckVariable *variable = entry->value = NEW(p->arena, CheckVariable);
        *variable = (CheckVariable){.name = name, .index = p->file->variables.len};
        vec_push(p->arena, &p->file->variables, variable);
    }
    return entry->value;
}

CheckVariable *parser_string_variable(CheckParser *p, Str name)
{
    CheckVariable *variable = parser_variable(p, name);
    if (variable->format.conversion) {
        parser_fail(p, name, "numeric variable with name '%.*s' already exists", STR_ARG(name));
        return NULL;
    }
    variable->is_string = true;
    return variable;
}

const Fragment *parser_fragment(CheckParser *p, Str text)
{
    Fragment *fragment = strmap_get(&p->fragments, text);
    if (fragment)
        return fragment;
    RegexTree tree;
    const char *error = regex_parse(p->arena, text, p->file->options.ignore_case, NULL, &tree);
    if (error) {
        parser_fail(p, text, "invalid regex: %s", error);
        return NULL;
    }
    fragment = NEW(p->arena, Fragment);
    *fragment = (Fragment){.text = str_copy(p->arena, text),
                           .group_count = tree.group_count,
                           .chain = chain_new(p->arena, tree.ignore_case)};
    /* A last "{" can join what follows the fragment in a bound. */
    fragment->is_chain =
        !str_ends_with(text, STR("{")) && chain_add_node(&fragment->chain, &tree.root);
    strmap_insert(p->arena, &p->fragments, fragment->text, NULL)->value = fragment;
    return fragment;
}
