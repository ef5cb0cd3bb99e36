#include "base/command.h"

static bool take_name(const CommandSpec *command, StrList *args)
{
    Str name = str_from(command->name);
    StrList rest = *args;
    for (str_take_until(&name, ' '); name.len > 0; rest = strlist_skip(rest, 1))
        if (rest.len == 0 || !str_eq(rest.items[0], str_take_until(&name, ' ')))
            return false;
    *args = rest;
    return true;
}

const CommandSpec *command_find(const CommandSpec *const *commands, StrList *args)
{
    for (; *commands; commands++)
        if (take_name(*commands, args))
            return *commands;
    return NULL;
}
