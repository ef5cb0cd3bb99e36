#include "harness/generate/old_checks.h"

#include "harness/check/blanks.h"

CheckHeads old_checks_find(Arena *arena, Str text, StrList prefixes, StrList comment_prefixes)
{
    CheckHeads heads = {0};
    if (prefixes.len == 0)
        return heads;
    CheckScanner *scanner = check_scan(arena, text, &(CheckOptions){prefixes, comment_prefixes});
    for (CheckHead head; check_scan_next(scanner, &head);)
        if (head.type == HEAD_DIRECTIVE)
            vec_push(arena, &heads, head);
    return heads;
}

static bool is_own_not(Str pattern)
{
    return str_is(str_trim(pattern), ANY_TEXT_PATTERN) ||
           str_is(str_trim(pattern), IDLE_PREFIX_PATTERN);
}

bool old_check_is_replaced(const CheckHead *head)
{
    return head->kind != CHECK_NOT || is_own_not(head->rest);
}

static bool is_name_byte(char c)
{
    return check_is_prefix_byte(c) || char_is_in(c, ".$?#");
}

/* A quoted name goes by its first word. */
static Str take_name(Str *text)
{
    while (text->len > 0 && !is_name_byte(text->ptr[0]))
        *text = str_skip(*text, 1);
    return str_take_while(text, is_name_byte);
}

StrMap old_checks_index(Arena *arena, const Section *const *sections, size_t count)
{
    StrMap index = {0};
    for (size_t i = count; i-- > 0;) {
        Str rest = sections[i]->name, name = take_name(&rest);
        if (str_starts_with(name, STR("_")))
            strmap_insert(arena, &index, str_skip(name, 1), NULL)->number = i;
    }
    for (size_t i = count; i-- > 0;) {
        Str rest = sections[i]->name, name = take_name(&rest);
        if (name.len > 0)
            strmap_insert(arena, &index, name, NULL)->number = i;
    }
    return index;
}

StrMap old_checks_index_all(Arena *arena, Sections sections)
{
    const Section **each = NEW_ARRAY(arena, const Section *, sections.len);
    for (size_t i = 0; i < sections.len; i++)
        each[i] = &sections.items[i];
    return old_checks_index(arena, each, sections.len);
}

const StrEntry *old_checks_labelled(const StrMap *index, Str pattern)
{
    const StrEntry *found = NULL;
    pattern = str_skip(pattern, str_find_last_byte(pattern, '@') + 1);
    str_consume(&pattern, STR("name:"));
    while (!found && pattern.len > 0)
        found = strmap_find(index, take_name(&pattern));
    return found;
}

/* A prefix that has no checks yet is no fault here. NULL if the file is malformed. */
static const CheckResult *run_old_checks(Arena *arena, const CheckReport *call)
{
    CheckOptions options = call->arguments.options;
    options.allow_unused_prefixes = true;
    const CheckFile *file = check_parse(arena, call->file->source, &options);
    Str input = blanks_rewrite(arena, call->original_input, options.strict_whitespace);
    return file->state == CHECK_FILE_OK ? check_run(arena, file, input, (CheckRequest){0}) : NULL;
}

bool old_checks_hold(Arena *arena, const CheckReport *call)
{
    const CheckResult *result = run_old_checks(arena, call);
    return result && result->verdict == CHECK_PASSED;
}

typedef struct {
    Arena *arena;
    const CheckResult *result;
    Sections sections;
} NotSearch;

static bool finds(const NotSearch *s, const CheckDirective *guard, Str text)
{
    Arena scratch = {0};
    text = blanks_rewrite(&scratch, text, s->result->file->options.strict_whitespace);
    bool is_found = check_try(&scratch, s->result, guard, text, false).outcome == EVENT_MATCHED;
    arena_free(&scratch);
    return is_found;
}

/* The guard has force among the directives from `first` to before `end`, which describe `only` or,
 * if that is NULL, any section. */
static bool is_blinded(const NotSearch *s, const CheckDirective *guard, const CheckDirective *first,
                       const CheckDirective *end, const Section *only)
{
    long excess = 0;
    vec_each (section, &s->sections)
        vec_each (line, only && only != section ? &(StrList){0} : &section->lines)
            excess += finds(s, guard, *line);
    for (; excess > 0 && first < end; first++)
        if (first->kind != CHECK_NOT && finds(s, guard, first->text))
            excess -= first->count;
    return excess > 0;
}

static Str find_blinded_written_not(const NotSearch *s)
{
    StrMap index = old_checks_index_all(s->arena, s->sections);
    const CheckDirectives *all = &s->result->file->directives;
    const CheckDirective *label = NULL;
    vec_each (guard, all) {
        label = guard->kind == CHECK_LABEL ? guard : label;
        if (guard->kind != CHECK_NOT || is_own_not(guard->text))
            continue;
        const StrEntry *function = label ? old_checks_labelled(&index, label->text) : NULL;
        const CheckDirective *end = guard;
        while (end <= vec_last(all) && (!function || end->kind != CHECK_LABEL))
            end++;
        if (is_blinded(s, guard, function ? label : all->items, end,
                       function ? &s->sections.items[function->number] : NULL))
            return guard->text;
    }
    return (Str){0};
}

Str old_checks_blinded_not(Arena *arena, const CheckReport *call, Sections sections)
{
    NotSearch search = {arena, run_old_checks(arena, call), sections};
    if (!search.result || search.result->verdict == CHECK_PASSED)
        return (Str){0};
    /* In a test with no checks yet, an implicit NOT asks for them to list what it finds. */
    const CheckDirectives *all = &search.result->file->directives;
    vec_each (guard, &search.result->file->implicit_nots)
        if (all->len > 0 && is_blinded(&search, guard, all->items, all->items + all->len, NULL))
            return guard->text;
    return find_blinded_written_not(&search);
}
