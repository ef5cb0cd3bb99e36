#include "harness/script/prefix.h"

static size_t read_settings(Arena *arena, Env *env, StrList words)
{
    bool unsets = false;
    for (size_t i = 1; i < words.len; i++) {
        Str word = words.items[i];
        if (str_is(word, "-u")) {
            unsets = true;
        } else if (str_is(word, "-i")) {
            *env = (Env){0};
        } else if (unsets) {
            env_unset(env, word);
            unsets = false;
        } else if (str_find_byte(word, '=') != STR_NOT_FOUND) {
            Str name = str_take_until(&word, '=');
            env_set(arena, env, name, word);
        } else {
            return i;
        }
    }
    return words.len;
}

size_t prefix_read(Arena *arena, Str name, StrList words, Env *env)
{
    if (str_is(name, "env"))
        return read_settings(arena, env, words);
    if (str_is(name, "not"))
        return words.len > 1 && str_is(words.items[1], "--crash") ? 2 : 1;
    return str_is(name, "!");
}
