#include "harness/check/prefixes.h"

#include "harness/check/scan.h"

static const char *broken_rule(CheckParser *p, Str name, StrMap *seen)
{
    Str rest = name;
    if (str_take_while(&rest, check_is_prefix_byte).len < name.len)
        return "start with a letter and contain only alphanumeric characters, hyphens, and "
               "underscores";
    bool is_new;
    strmap_insert(p->arena, seen, name, &is_new);
    return is_new ? NULL : "be unique among check and comment prefixes";
}

static bool validate(CheckParser *p, const char *kind, StrList names, StrMap *seen)
{
    vec_each (name, &names) {
        if (name->len == 0)
            return parser_refuse(
                p, str_format(p->arena, "supplied %s prefix must not be the empty string", kind),
                false);
        const char *rule = broken_rule(p, *name, seen);
        if (rule)
            return parser_refuse(p,
                                 str_format(p->arena, "supplied %s prefix must %s: '%.*s'", kind,
                                            rule, STR_ARG(*name)),
                                 false);
    }
    return true;
}

bool prefixes_validate(CheckParser *p)
{
    const CheckOptions *options = &p->file->options;
    StrList names = check_prefixes(options), comments = check_comment_prefixes(options);
    vec_each (name, &names)
        vec_push(p->arena, &p->file->prefixes, (CheckPrefix){*name, &p->file->source});
    /* The defaults go first, so that the fault is never laid on one of them. */
    StrMap seen = {0};
    StrList none = {0};
    return validate(p, "check", options->prefixes.len ? none : names, &seen) &&
           validate(p, "comment", options->comment_prefixes.len ? none : comments, &seen) &&
           validate(p, "check", options->prefixes, &seen) &&
           validate(p, "comment", options->comment_prefixes, &seen);
}

bool prefixes_require_use(CheckParser *p)
{
    const CheckOptions *options = &p->file->options;
    StrList unused = {0};
    vec_each (prefix, &p->file->prefixes)
        if (!prefix->used)
            vec_push(p->arena, &unused, prefix->name);
    size_t allowed = options->allow_unused_prefixes ? p->file->prefixes.len - 1 : 0;
    if (unused.len <= allowed || (options->implicit_nots.len > 0 && options->prefixes.len == 0))
        return true;
    vec_sort(&unused, str_order);
    return parser_refuse(p,
                         str_format(p->arena, "no check strings found with prefix%s '%s:'",
                                    unused.len > 1 ? "es" : "",
                                    str_join(p->arena, unused, STR(":', '")).ptr),
                         false);
}
