#include "matcher/report/build_flags.h"

#include "base/text.h"

bool build_flag_is_on(StrList words, const char *on, const char *off, bool by_default)
{
    bool is_on = by_default;
    vec_each (word, &words) {
        Str rest = *word, name = str_take_until(&rest, '=');
        is_on = text_is_among(name, on) || (is_on && !text_is_among(name, off));
    }
    return is_on;
}

/* Takes words up to the next one that goes to LLVM, and returns that without its dashes. */
static Str take_llvm_word(StrList *words)
{
    bool is_next = false;
    while (words->len > 0) {
        Str word = words->items[0];
        *words = strlist_skip(*words, 1);
        if (str_is(word, "-Xclang"))
            continue;
        if (is_next || str_consume(&word, STR("-mllvm="))) {
            while (str_consume(&word, STR("-")))
                continue;
            return word;
        }
        is_next = str_is(word, "-mllvm");
    }
    return (Str){0};
}

/* The last one given, "true" for a bare switch, or empty. */
static Str llvm_value(StrList words, const char *name, bool is_switch)
{
    Str value = {0};
    while (words.len > 0) {
        Str rest = take_llvm_word(&words);
        if (str_is(str_take_until(&rest, '='), name))
            value = rest.len > 0 ? rest : is_switch ? STR("true") : take_llvm_word(&words);
    }
    return value;
}

bool build_switch_is_on(CompileCommands commands, const char *name, bool by_default)
{
    vec_each (command, &commands) {
        Str value = llvm_value(command->words, name, true);
        if (value.len == 0 ? !by_default : text_is_among(value, "0 false False FALSE"))
            return false;
    }
    return true;
}

bool build_uses_lto(CompileCommands commands)
{
    vec_each (command, &commands)
        if (build_flag_is_on(command->words, "-flto", "-fno-lto", false))
            return true;
    return false;
}

static bool find_common_value(CompileCommands commands, const Option *option, Str *value,
                              Diag *diag)
{
    vec_each (command, &commands) {
        Str own = llvm_value(command->words, option->names, !option_takes_value(option));
        if (command > commands.items && !str_eq(own, *value))
            return diag_fail(
                diag, "%.*s and %.*s are compiled with different -mllvm -%s; choose one with --%s",
                STR_ARG(commands.items[0].file), STR_ARG(command->file), option->names,
                option->names);
        *value = own;
    }
    return true;
}

bool build_take_options(Arena *arena, CompileCommands commands, const Option *options,
                        const ParsedOptions *overridden, void *target, Diag *diag)
{
    StrList words = {0};
    for (const Option *option = options; option->names; option++) {
        Str value = {0};
        if (options_count(overridden, option->names) > 0)
            continue;
        if (!find_common_value(commands, option, &value, diag))
            return false;
        if (value.len > 0)
            vec_push(arena, &words, str_format(arena, "-%s=%.*s", option->names, STR_ARG(value)));
    }
    const OptionGroup groups[] = {{"", options}, {0}};
    CommandSpec spec = {.name = "clang", .style = STYLE_LLVM, .groups = groups};
    return options_parse(arena, &spec, STR("the build's -mllvm flags"), words, target,
                         &(ParsedOptions){0}, diag);
}
