#include "harness/suite/config_file.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/yaml.h"

typedef struct {
    Arena *arena;
    Catalog *catalog;
    Source source;
    Str folder;
    Suite *suite;
    Config *config;
    Diag *diag;
} Reader;

/* `field` is the member of the Suite or Config that the key's row names. */
typedef bool KeyReader(const Reader *r, const YamlNode *value, void *field);

static bool wants(const Reader *r, const YamlNode *value, const char *what)
{
    if (!value->key)
        return diag_error(r->diag, &r->source, value->at, "expected %s", what);
    return diag_error(r->diag, &r->source, value->at.len ? value->at : value->key->at,
                      "'%.*s' takes %s", STR_ARG(value->key->text), what);
}

static bool is_text(const YamlNode *value)
{
    return value->kind == NODE_SCALAR && !value->is_null &&
           str_find_byte(value->text, '\0') == STR_NOT_FOUND;
}

static bool read_text(const Reader *r, const YamlNode *value, void *field)
{
    *(Str *)field = value->text;
    return (is_text(value) && value->text.len > 0) || wants(r, value, "text");
}

static bool read_folder(const Reader *r, const YamlNode *value, void *field)
{
    *(Str *)field = path_resolve(r->arena, r->folder, value->text);
    return is_text(value) || wants(r, value, "a folder");
}

static bool read_source_root(const Reader *r, const YamlNode *value, void *field)
{
    return read_folder(r, value, field) &&
           (file_is_folder(*(Str *)field) ||
            diag_error(r->diag, &r->source, value->at, "there is no folder '%.*s'",
                       STR_ARG(*(Str *)field)));
}

static bool read_switch(const Reader *r, const YamlNode *value, void *field)
{
    *(bool *)field = str_is(value->text, "true");
    return *(bool *)field || str_is(value->text, "false") || wants(r, value, "true or false");
}

static bool read_count(const Reader *r, const YamlNode *value, void *field)
{
    return str_to_u32(value->text, field) || wants(r, value, "a whole number");
}

static bool read_seconds(const Reader *r, const YamlNode *value, void *field)
{
    return (str_to_double(value->text, field) && *(double *)field >= 0) ||
           wants(r, value, "a number of seconds");
}

/* A lone item needs no brackets. */
static bool read_list(const Reader *r, const YamlNode *value, void *field)
{
    StrList *list = field;
    *list = (StrList){0};
    if (value->kind == NODE_MAPPING)
        return wants(r, value, "a list");
    for (const YamlNode *item = value->kind == NODE_LIST ? value->child : value;
         item && !value->is_null; item = item == value ? NULL : item->next) {
        Str text;
        if (!read_text(r, item, &text))
            return false;
        vec_push(r->arena, list, text);
    }
    return true;
}

static bool is_in_word(char c)
{
    return !char_is_space(c) && !char_is_in(c, ",;|");
}

/* For names that never hold a comma or a blank, so that "a, b" and [a b] are two. */
static bool read_words(const Reader *r, const YamlNode *value, StrList *words)
{
    StrList items;
    *words = (StrList){0};
    if (!read_list(r, value, &items))
        return false;
    vec_each (item, &items)
        for (Str rest = *item; rest.len > 0; rest = str_skip(rest, 1)) {
            Str word = str_take_while(&rest, is_in_word);
            if (word.len > 0)
                vec_push(r->arena, words, word);
        }
    return true;
}

static bool has_any_of(Str name, const char *bytes)
{
    for (size_t i = 0; i < name.len; i++)
        if (char_is_in(name.ptr[i], bytes))
            return true;
    return false;
}

static bool read_suffixes(const Reader *r, const YamlNode *value, void *field)
{
    r->config->guesses_tests = false;
    if (!read_words(r, value, field))
        return false;
    vec_each (suffix, (StrList *)field) {
        Str written = *suffix;
        str_consume(suffix, STR("**/"));
        str_consume(suffix, STR("*"));
        if (has_any_of(*suffix, "*?/{[(\\$\"'") || str_starts_with(*suffix, STR("-.")))
            return diag_error(r->diag, &r->source, value->at,
                              "no file's name ends in '%.*s'; list each ending, as in [.c, .cpp]",
                              STR_ARG(written));
    }
    return true;
}

/* A path is relative to the file's folder, or for relit.yaml to the source root. */
static Str exclusion_from(const Reader *r, Str name)
{
    str_consume_suffix(&name, STR("/"));
    str_consume(&name, STR("./"));
    if (!str_contains(name, STR("/")))
        return name;
    if (str_starts_with(name, STR("**/")) && !str_contains(str_skip(name, 3), STR("/")))
        return str_skip(name, 3);
    Str inside = {0};
    if (!r->suite)
        path_is_within(r->folder, r->config->suite->source_root, &inside);
    str_consume(&name, STR("/"));
    return str_concat(r->arena, STR("/"), path_join(r->arena, inside, name));
}

/* A file's name may hold a comma, so "a, b" stands for itself as well. */
static bool read_excludes(const Reader *r, const YamlNode *value, void *field)
{
    StrList items;
    if (!read_list(r, value, &items))
        return false;
    *(StrList *)field = (StrList){0};
    vec_each (item, &items) {
        vec_push(r->arena, (StrList *)field, *item);
        for (Str rest = *item; rest.len > 0;)
            vec_push(r->arena, (StrList *)field,
                     exclusion_from(r, str_trim(str_take_until(&rest, ','))));
    }
    return true;
}

static bool read_features(const Reader *r, const YamlNode *value, void *field)
{
    StrList names;
    if (!read_words(r, value, &names))
        return false;
    vec_each (name, &names) {
        if (has_any_of(*name, "*&\"'") || char_is_in(name->ptr[0], "!$") ||
            (name->ptr[0] == '-' && value->kind == NODE_SCALAR))
            return diag_error(
                r->diag, &r->source, value->at,
                "'%.*s' is not a feature's name; list each feature, as in [linux, x86]",
                STR_ARG(*name));
        strmap_insert(r->arena, field, *name, NULL);
    }
    return true;
}

/* "a:b" is two folders, and so is "a, b" unless there is one of that name. */
static bool read_path(const Reader *r, const YamlNode *value, void *field)
{
    StrList items, folders = {0};
    if (!read_list(r, value, &items))
        return false;
    vec_each (item, &items) {
        bool exists = file_is_folder(path_resolve(r->arena, r->folder, *item));
        if (!exists && (item->ptr[0] == '~' || str_contains(*item, STR("$"))) &&
            !str_ends_with(*item, STR("$PATH")))
            return diag_error(r->diag, &r->source, value->at,
                              "there is no folder '%.*s': variables and ~ are not expanded here",
                              STR_ARG(*item));
        for (Str rest = exists ? *item : str_replace(r->arena, *item, STR(", "), STR(":"));
             rest.len > 0;)
            vec_push(r->arena, &folders,
                     path_resolve(r->arena, r->folder, str_take_until(&rest, ':')));
    }
    env_prepend_path(r->arena, field, folders);
    return true;
}

/* Requires a mapping, or nothing, with no key written twice. */
static bool check_mapping(const Reader *r, const YamlNode *mapping, const char *what)
{
    if (mapping->kind != NODE_MAPPING && !mapping->is_null)
        return wants(r, mapping, what);
    StrMap seen = {0};
    for (const YamlNode *value = mapping->child; value; value = value->next) {
        bool is_new;
        strmap_insert(r->arena, &seen, value->key->text, &is_new);
        if (!is_new)
            return diag_error(r->diag, &r->source, value->key->at, "'%.*s' is given twice",
                              STR_ARG(value->key->text));
    }
    return true;
}

static bool read_environment(const Reader *r, const YamlNode *mapping, void *field)
{
    if (!check_mapping(r, mapping, "a mapping from names to values"))
        return false;
    for (const YamlNode *value = mapping->child; value; value = value->next) {
        Str name = value->key->text;
        if (!is_text(value->key) || name.len == 0 || str_contains(name, STR("=")))
            return diag_error(r->diag, &r->source, value->key->at, "this is not a variable's name");
        if (value->is_null)
            env_unset(field, name);
        else if (is_text(value))
            env_set(r->arena, field, name, value->text);
        else
            return wants(r, value, "text, or ~ to unset it");
    }
    return true;
}

/* A pattern that an outer file has keeps its place. New ones go first, so that their values can
 * use the outer ones. */
static bool read_substitutions(const Reader *r, const YamlNode *mapping, void *field)
{
    Substitutions *outer = field, all = {0};
    if (!check_mapping(r, mapping, "a mapping from patterns to values"))
        return false;
    for (const YamlNode *value = mapping->child; value; value = value->next) {
        if (!is_text(value) || value->key->text.len == 0)
            return wants(r, value, "text; write \"\" for none, and quote what starts with { or [");
        Substitution added =
            substitution_new(r->arena, &r->catalog->regexes, value->key->text, value->text, false);
        if (added.regex && !added.regex->code)
            return diag_error(r->diag, &r->source, value->key->at, "%.*s",
                              STR_ARG(added.regex->problem));
        size_t place = 0;
        while (place < outer->len && !str_eq(outer->items[place].pattern, added.pattern))
            place++;
        if (place < outer->len)
            outer->items[place] = added;
        else
            vec_push(r->arena, &all, added);
    }
    vec_each (substitution, outer)
        vec_push(r->arena, &all, *substitution);
    *outer = all;
    return true;
}

static bool read_shell(const Reader *r, const YamlNode *value, void *field)
{
    *(bool *)field = str_is(value->text, "bash");
    return *(bool *)field || str_is(value->text, "internal") || wants(r, value, "internal or bash");
}

static bool read_format(const Reader *r, const YamlNode *value, void *field)
{
    bool is_gtest = str_is(value->text, "googletest");
    *(TestFormat *)field = is_gtest ? FORMAT_GOOGLETEST : FORMAT_SHELL;
    return is_gtest || str_is(value->text, "shell") || wants(r, value, "shell or googletest");
}

static bool read_recursion_limit(const Reader *r, const YamlNode *value, void *field)
{
    uint32_t limit = 0;
    bool ok = read_count(r, value, &limit);
    *(int64_t *)field = limit;
    return ok;
}

static bool read_parallelism(const Reader *r, const YamlNode *value, void *field)
{
    uint32_t limit = 0;
    if (!read_count(r, value, &limit))
        return false;
    *(const ParallelGroup **)field =
        limit ? catalog_group(r->arena, r->catalog, r->source.name, limit) : NULL;
    return true;
}

static bool read_warm(const Reader *r, const YamlNode *value, void *field)
{
    StrList tools = {0};
    if (!str_is(value->text, "true") && !str_is(value->text, "false") &&
        !read_words(r, value, &tools))
        return false;
    bool is_on = tools.len > 0 || str_is(value->text, "true");
    *(Str *)field = is_on ? str_join(r->arena, tools, STR(",")) : (Str){0};
    return true;
}

/* An inner file's generators are asked first. */
static bool read_generators(const Reader *r, const YamlNode *mapping, void *field)
{
    Generators *outer = field, all = {0};
    if (!check_mapping(r, mapping, "a mapping from the text that marks a test to a command"))
        return false;
    for (const YamlNode *value = mapping->child; value; value = value->next) {
        Generator generator = {value->key->text, .folder = r->folder};
        if (is_text(value))
            generator.command = text_split_words(r->arena, value->text);
        else if (!read_list(r, value, &generator.command))
            return false;
        if (generator.command.len == 0 || generator.mark.len == 0)
            return wants(r, value, "a command");
        vec_push(r->arena, &all, generator);
    }
    vec_each (generator, outer)
        vec_push(r->arena, &all, *generator);
    *outer = all;
    return true;
}

static bool read_preset(const Reader *r, const YamlNode *value, void *field)
{
    *(Str *)field = value->text;
    return text_is_among(value->text, GENERATE_PRESETS) ||
           wants(r, value, "one of these: " GENERATE_PRESETS);
}

static bool read_regex(const Reader *r, const YamlNode *value, void *field)
{
    if (!read_text(r, value, field))
        return false;
    PyRegex regex = pyregex_compile(r->arena, value->text, PYREGEX_PLAIN);
    pyregex_free(&regex);
    return regex.problem.len == 0 ||
           diag_error(r->diag, &r->source, value->at, "%.*s", STR_ARG(regex.problem));
}

#define OF_SUITE(member) true, offsetof(Suite, member)
#define OF_CONFIG(member) false, offsetof(Config, member)

static const struct {
    const char *name;
    KeyReader *read;
    bool is_of_suite;
    size_t offset;
} keys[] = {
    {"name", read_text, OF_SUITE(name)},
    {"source_root", read_source_root, OF_SUITE(source_root)},
    {"exec_root", read_folder, OF_SUITE(exec_root)},
    {"expected_root", read_folder, OF_SUITE(expected_root)},
    {"suffixes", read_suffixes, OF_CONFIG(suffixes)},
    {"excludes", read_excludes, OF_CONFIG(excludes)},
    {"path", read_path, OF_CONFIG(env)},
    {"features", read_features, OF_CONFIG(features)},
    {"substitutions", read_substitutions, OF_CONFIG(substitutions)},
    {"recursion_limit", read_recursion_limit, OF_CONFIG(recursion_limit)},
    {"environment", read_environment, OF_CONFIG(env)},
    {"preamble", read_list, OF_CONFIG(preamble)},
    {"format", read_format, OF_CONFIG(format)},
    {"shell", read_shell, OF_CONFIG(uses_bash)},
    {"pipefail", read_switch, OF_CONFIG(pipefail)},
    {"builtins", read_switch, OF_CONFIG(builtins)},
    {"unsupported", read_switch, OF_CONFIG(unsupported)},
    {"timeout", read_seconds, OF_CONFIG(timeout)},
    {"retries", read_count, OF_CONFIG(retries)},
    {"parallelism", read_parallelism, OF_CONFIG(group)},
    {"cache", read_switch, OF_CONFIG(cache)},
    {"warm", read_warm, OF_CONFIG(warm)},
    {"generators", read_generators, OF_CONFIG(generators)},
    {"generate_preset", read_preset, OF_CONFIG(generate.preset)},
    {"generate_comment", read_text, OF_CONFIG(generate.comment)},
    {"generate_block_start", read_regex, OF_CONFIG(generate.block_start)},
    {"generate_block_end", read_regex, OF_CONFIG(generate.block_end)},
    {"generate_names", read_regex, OF_CONFIG(generate.names)},
    {"generate_ignore", read_regex, OF_CONFIG(generate.ignore)},
    {"generate_source_start", read_regex, OF_CONFIG(generate.source_start)},
};

static bool fail_unknown_key(const Reader *r, const YamlNode *key)
{
    StrList names = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        vec_push(r->arena, &names, str_from(keys[i].name));
    Str closest = text_closest(key->text, names);
    if (closest.len > 0)
        return diag_error(r->diag, &r->source, key->at, "unknown key '%.*s'; did you mean '%.*s'?",
                          STR_ARG(key->text), STR_ARG(closest));
    return diag_error(r->diag, &r->source, key->at, "unknown key '%.*s'; the keys are %s",
                      STR_ARG(key->text), str_join(r->arena, names, STR(", ")).ptr);
}

static bool read_key(const Reader *r, const YamlNode *value)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!str_is(value->key->text, keys[i].name))
            continue;
        char *owner = keys[i].is_of_suite ? (char *)r->suite : (char *)r->config;
        if (!owner)
            return diag_error(r->diag, &r->source, value->key->at,
                              "'%s' belongs to the whole suite, in " SUITE_FILE_NAME, keys[i].name);
        return keys[i].read(r, value, owner + keys[i].offset);
    }
    return fail_unknown_key(r, value->key);
}

bool config_file_apply(Arena *arena, Catalog *catalog, Str path, Suite *suite, Config *config,
                       Diag *diag)
{
    Reader r = {arena, catalog, {.name = path}, path_folder(path), suite, config, diag};
    vec_push(arena, &catalog->config_files, path);
    int error = file_read(arena, path, &r.source.text);
    if (error)
        return diag_error(diag, &r.source, (Str){0}, "cannot read it: %s", file_error(error));
    YamlNode *root;
    if (!yaml_read(arena, &r.source, &root, diag))
        return false;
    if (!root)
        return true;
    if (root->next && !root->next->is_null)
        return diag_error(diag, &r.source, root->next->at,
                          "a configuration is one YAML document, and this is a second");
    if (!check_mapping(&r, root, "keys and values, such as 'suffixes: [.test]'"))
        return false;
    for (const YamlNode *value = root->child; value; value = value->next)
        if (!read_key(&r, value))
            return false;
    return true;
}
