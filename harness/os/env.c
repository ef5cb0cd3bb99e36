#include "harness/os/env.h"

#include "base/buf.h"

#include <unistd.h>

Env env_of_process(Arena *arena)
{
    Env env = {0};
    for (char **entry = environ; entry && *entry; entry++)
        vec_push(arena, &env.entries, str_from(*entry));
    return env;
}

Env env_copy(Arena *arena, const Env *env)
{
    Env copy = {0};
    vec_reserve(arena, &copy.entries, env->entries.len + 2);
    strlist_append(arena, &copy.entries, env->entries);
    return copy;
}

static Str *find_entry(const Env *env, Str name)
{
    vec_each (entry, &env->entries)
        if (entry->len > name.len && entry->ptr[name.len] == '=' && str_starts_with(*entry, name))
            return entry;
    return NULL;
}

Str env_get(const Env *env, Str name)
{
    const Str *entry = find_entry(env, name);
    return entry ? str_skip(*entry, name.len + 1) : (Str){0};
}

void env_set(Arena *arena, Env *env, Str name, Str value)
{
    Buf text = buf_new(arena);
    buf_reserve(&text, name.len + 1 + value.len);
    buf_add(&text, name);
    buf_add_byte(&text, '=');
    buf_add(&text, value);
    Str *entry = find_entry(env, name);
    if (entry)
        *entry = buf_str(&text);
    else
        vec_push(arena, &env->entries, buf_str(&text));
}

void env_unset(Env *env, Str name)
{
    for (Str *entry; (entry = find_entry(env, name));) {
        memmove(entry, entry + 1, (size_t)(vec_last(&env->entries) - entry) * sizeof *entry);
        env->entries.len--;
    }
}

void env_prepend_path(Arena *arena, Env *env, StrList folders)
{
    if (folders.len == 0)
        return;
    StrList all = {0};
    strlist_append(arena, &all, folders);
    Str old = env_get(env, STR("PATH"));
    if (old.len > 0)
        vec_push(arena, &all, old);
    env_set(arena, env, STR("PATH"), str_join(arena, all, STR(":")));
}
