/* A misspelt feature is never available, so its test is skipped, or never skipped, in silence. */
#include "base/edit_distance.h"
#include "base/file.h"
#include "base/text.h"
#include "harness/lint/linter.h"
#include "harness/script/condition.h"

/* Features that lit's own helpers define on some machine. */
static const char customary_features[] =
    "true asserts shell native asan hwasan msan tsan ubsan zlib zstd system-aix system-cygwin "
    "system-darwin system-freebsd system-linux system-netbsd system-openbsd system-solaris "
    "system-windows system-zos";

bool lint_knows_feature(const Linter *linter, Str name)
{
    return strmap_find(&linter->outline.test->config->features, name) ||
           text_is_among(name, customary_features);
}

static Str take_word(Str *name)
{
    Str word = str_take_while(name, char_is_alnum);
    *name = str_skip(*name, 1);
    return word;
}

static Str select_bytes(Arena *arena, Str text, bool (*accepts)(char))
{
    Buf kept = buf_new(arena);
    for (size_t i = 0; i < text.len; i++)
        if (accepts(text.ptr[i]))
            buf_add_byte(&kept, char_lower(text.ptr[i]));
    return buf_str(&kept);
}

/* Real features differ in a digit (sse2, sse3), in one letter of a short word (asan, msan) or in
 * its ending (lld, lldb), so those are no slips. */
static bool is_slip(Arena *arena, Str a, Str b)
{
    size_t longer = MAX_OF(a.len, b.len), limit = longer >= 9 ? 2 : 1;
    if (!str_eq(select_bytes(arena, a, char_is_digit), select_bytes(arena, b, char_is_digit)) ||
        edit_distance_within(a, b, limit) > limit)
        return false;
    /* "nothreads" is the opposite of "threads". */
    if (MIN_OF(a.len, b.len) + 2 == longer && (str_ends_with(a, b) || str_ends_with(b, a)))
        return false;
    if (longer >= 5)
        return true;
    if (a.len != b.len)
        return longer == 4 && !str_starts_with(a, b) && !str_starts_with(b, a);
    size_t unlike = 0;
    for (size_t i = 0; i < a.len; i++)
        unlike += a.ptr[i] != b.ptr[i];
    return unlike == 2;
}

static bool is_misspelling(Arena *arena, Str name, Str known)
{
    if (name.len > known.len + 2 || known.len > name.len + 2)
        return false;
    if (str_eq(select_bytes(arena, name, char_is_alnum), select_bytes(arena, known, char_is_alnum)))
        return str_count_byte(name, '+') == str_count_byte(known, '+');
    size_t slips = 0;
    while (name.len > 0 || known.len > 0) {
        Str word = take_word(&name), known_word = take_word(&known);
        if (!str_eq(word, known_word) && (!is_slip(arena, word, known_word) || ++slips > 1))
            return false;
    }
    return slips == 1;
}

static bool is_feature_char(char c)
{
    return char_is_alnum(c) || char_is_in(c, "-_.=+");
}

static size_t find_whole_name(Str text, Str name)
{
    for (size_t from = 0, at; (at = str_find(str_skip(text, from), name)) != STR_NOT_FOUND;
         from++) {
        from += at;
        if ((from == 0 || !is_feature_char(text.ptr[from - 1])) &&
            (from + name.len == text.len || !is_feature_char(text.ptr[from + name.len])))
            return from;
    }
    return STR_NOT_FOUND;
}

/* In another folder, or under a condition that does not hold on this machine. */
static bool is_defined_elsewhere(const Linter *linter, Str name)
{
    const Catalog *catalog = linter->tests_by_file->catalog;
    vec_each (config, &catalog->configs)
        if (strmap_find(&(*config)->features, name))
            return true;
    vec_each (path, &catalog->config_files) {
        Str text;
        if (file_read(linter->arena, *path, &text) == 0 &&
            find_whole_name(text, name) != STR_NOT_FOUND)
            return true;
    }
    return false;
}

/* `written` is source text that holds the expression. */
static void check_expression(Linter *linter, StrList known, Str expression, Str written)
{
    Arena *arena = linter->arena;
    StrList names = condition_evaluate(arena, expression, NULL).names;
    vec_each (name, &names) {
        if (str_contains(*name, STR("{{")) || strlist_contains(known, *name))
            continue;
        const Str *meant = NULL;
        vec_each (feature, &known)
            if (!meant && is_misspelling(arena, *name, *feature))
                meant = feature;
        if (!meant || is_defined_elsewhere(linter, *name))
            continue;
        size_t at = find_whole_name(written, *name);
        Str place = at == STR_NOT_FOUND ? (Str){0} : str_slice(written, at, at + name->len);
        faults_add(&linter->faults,
                   (Fault){RULE_MISSPELT_FEATURE,
                           &linter->outline.source,
                           place.ptr ? place : written,
                           str_format(arena, "no configuration defines the feature '%.*s'",
                                      STR_ARG(*name)),
                           str_format(arena, "write '%.*s'", STR_ARG(*meant)),
                           {place, *meant},
                           *name});
    }
}

static void check_branches(Linter *linter, StrList known, Str line)
{
    for (size_t at; (at = str_find(line, STR("%if "))) != STR_NOT_FOUND;) {
        line = str_skip(line, at + strlen("%if "));
        Str expression = str_head(line, str_find(line, STR("%{")));
        check_expression(linter, known, expression, expression);
        line = str_skip(line, expression.len);
    }
}

void lint_features(Linter *linter)
{
    const Script *script = &linter->outline.script;
    StrList known = {0};
    vec_each (feature, &linter->outline.test->config->features)
        vec_push(linter->arena, &known, feature->key);
    strlist_append(linter->arena, &known,
                   str_split(linter->arena, str_from(customary_features), ' '));
    const Conditions *lists[] = {&script->requires, &script->unsupported, &script->xfail};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        vec_each (condition, lists[i])
            check_expression(linter, known, condition->text, condition->at);
    vec_each (line, &script->keyword_lines)
        check_branches(linter, known, line->rest);
}
