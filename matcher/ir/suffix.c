#include "matcher/ir/suffix.h"

/* `marker` begins and ends with a dot, and counts only if its last dot is the name's. */
static Str cut_suffix(Str name, Str marker)
{
    size_t dot = str_find_last_byte(name, '.');
    if (dot == STR_NOT_FOUND)
        return name;
    Str stem = str_head(name, dot + 1);
    return str_consume_suffix(&stem, marker) ? stem : name;
}

Str suffix_trim(Str name, bool keep_unique)
{
    if (str_find_byte(name, '.') == STR_NOT_FOUND)
        return name;
    name = cut_suffix(cut_suffix(name, STR(".llvm.")), STR(".part."));
    return keep_unique ? name : cut_suffix(name, STR(".__uniq."));
}
