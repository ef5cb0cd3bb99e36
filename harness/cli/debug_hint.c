#include "harness/cli/debug_hint.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/fs.h"
#include "harness/cli/discover_flags.h"
#include "harness/text/word_diff.h"

/* A shorter value is in a flag by chance more often than not. */
enum { MIN_SECRET_BYTES = 6 };

static Str name_of_relit(Arena *arena)
{
    Str self = path_real(arena, STR("/proc/self/exe"));
    Str found = fs_find_program(&(Fs){0}, arena, STR("relit"), str_from(getenv("PATH")));
    if (found.len > 0 && str_eq(path_real(arena, found), self))
        return STR("relit");
    Str below;
    if (!path_is_within(self, path_current(arena), &below))
        return self;
    return str_contains(below, STR("/")) ? below : str_concat(arena, STR("./"), below);
}

/* The entry with the longest value that the text contains; empty if there is none. A folder is no
 * secret, and its variable may well be gone when the command is pasted. */
static Str find_variable_in(Str text, const Env *env)
{
    Str found = {0};
    size_t longest = MIN_SECRET_BYTES - 1;
    vec_each (entry, &env->entries) {
        Str value = *entry, name = str_take_while(&value, char_is_in_word);
        if (name.len > 0 && !char_is_digit(name.ptr[0]) && str_consume(&value, STR("=")) &&
            value.len > longest && str_contains(text, value) &&
            !(path_is_absolute(value) && file_exists(value))) {
            found = *entry;
            longest = value.len;
        }
    }
    return found;
}

static void add_without_secrets(Buf *out, Str text, const Env *env)
{
    Str value = find_variable_in(text, env), name = str_take_until(&value, '=');
    if (name.len == 0) {
        if (text.len > 0)
            text_add_pasteable_word(out, text);
        return;
    }
    size_t at = str_find(text, value);
    add_without_secrets(out, str_head(text, at), env);
    buf_printf(out, "\"$%.*s\"", STR_ARG(name));
    add_without_secrets(out, str_skip(text, at + value.len), env);
}

/* Only a parameter can be a secret; the other flags name files and variables. */
static void add_flag(Buf *out, const Option *option, Str value)
{
    Str names = str_from(option->names), name = str_take_until(&names, ' ');
    buf_printf(out, name.len == 1 ? " -%.*s" : " --%.*s=", STR_ARG(name));
    Env env = str_is(name, "D") ? env_of_process(out->arena) : (Env){0};
    add_without_secrets(out, value, &env);
}

Str debug_hint(Arena *arena, const DiscoverOptions *options)
{
    Buf out = buf_new(arena);
    text_add_pasteable_word(&out, name_of_relit(arena));
    buf_add(&out, STR(" debug"));
    for (const Option *option = discover_flags; option->names; option++) {
        const void *field = (const char *)options + option->offset;
        if (option->kind == OPTION_TEXT && ((const Str *)field)->len > 0)
            add_flag(&out, option, *(const Str *)field);
        if (option->kind == OPTION_LIST || option->kind == OPTION_COMMA_LIST)
            vec_each (value, (const StrList *)field)
                if (value->len > 0)
                    add_flag(&out, option, *value);
    }
    if (options->no_builtins)
        buf_add(&out, STR(" --no-builtins"));
    if (options->timeout >= 0)
        buf_printf(&out, " --timeout=%g", options->timeout);
    return buf_str(&out);
}
