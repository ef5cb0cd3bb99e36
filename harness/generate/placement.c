#include "harness/generate/placement.h"

#include "base/align.h"
#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/split_parse.h"
#include "harness/generate/directive_line.h"
#include "harness/generate/mark.h"
#include "harness/script/script.h"
#include "harness/text/line_diff.h"

#define NOWHERE SIZE_MAX

typedef struct {
    size_t line; /* From 0: the checks go before this one. */
    Str leader;
    size_t section;
} Place;

typedef struct {
    Arena *arena;
    const PlacementJob *job;
    Str text, leader, ending;
    StrList lines; /* With their ends, and without the old checks: such a line is empty. */
    size_t after_run_lines;
    Place *places; /* By section. */
} Placer;

/* A RUN line within a C comment shows nothing that would start one elsewhere. */
static void read_comment_style(Placer *p)
{
    Script script;
    Diag ignored = diag_new(p->arena);
    script_parse(p->arena, p->job->test, &script, &ignored);
    vec_each (line, &script.keyword_lines) {
        if (line->keyword != KEYWORD_RUN)
            continue;
        if (p->after_run_lines == 0)
            p->leader = str_trim_left(directive_line_at(p->job->test->text, line->at.ptr).leader);
        p->after_run_lines = line->line;
    }
    if (text_is_among(path_extension(p->job->test->name), ".c .cc .cpp .cxx .h .m .mm .cl .cu") &&
        !str_starts_with(p->leader, STR("//")))
        p->leader = STR("// ");
    if (p->job->settings->comment.len > 0)
        p->leader = str_concat(p->arena, str_trim(p->job->settings->comment), STR(" "));
}

static void remove_old_checks(Placer *p)
{
    size_t last = NOWHERE;
    vec_each (head, &p->job->old) {
        if (!old_check_is_replaced(head))
            continue;
        DirectiveLine old = directive_line_at(p->job->test->text, head->prefix.ptr);
        size_t at = head->line - 1;
        p->lines.items[at] = old.code.len ? str_concat(p->arena, old.code, old.ending) : (Str){0};
        /* An empty comment between two of them was only there to part them. */
        if (last != NOWHERE && at == last + 2 && str_trim(old.leader).len > 0 &&
            str_eq(str_trim(p->lines.items[last + 1]), str_trim(old.leader)))
            p->lines.items[last + 1] = (Str){0};
        last = at;
    }
}

static void take_old_place(Placer *p, size_t section, const CheckHead *head)
{
    DirectiveLine old = directive_line_at(p->job->test->text, head->prefix.ptr);
    if (p->places[section].line == NOWHERE && old.code.len == 0)
        p->places[section] = (Place){head->line - 1, old.leader, section};
}

static void keep_old_places(Placer *p)
{
    SharedSections all = p->job->sections;
    const Section **sections = NEW_ARRAY(p->arena, const Section *, all.len);
    for (size_t i = 0; i < all.len; i++)
        sections[i] = all.items[i].section;
    StrMap index = old_checks_index(p->arena, sections, all.len);
    vec_each (head, &p->job->old) {
        const StrEntry *function =
            head->kind == CHECK_LABEL ? old_checks_labelled(&index, str_trim(head->rest)) : NULL;
        if (function)
            take_old_place(p, function->number, head);
        if (all.len == 1 && sections[0]->kind == SECTION_TEXT && old_check_is_replaced(head))
            take_old_place(p, 0, head);
    }
}

/* The function's own name in a C++ symbol: the last of the leading ones that have a length. */
static Str unmangled(Str symbol)
{
    Str rest = str_skip(symbol, str_starts_with(symbol, STR("__Z"))), name = {0};
    if (!str_consume(&rest, STR("_Z")))
        return name;
    bool is_nested = str_starts_with(rest, STR("N"));
    while (rest.len > 0 && char_is_in(rest.ptr[0], "NKL"))
        rest = str_skip(rest, 1);
    for (uint32_t length; (is_nested || name.len == 0) &&
                          str_to_u32(str_take_while(&rest, char_is_digit), &length);) {
        name = str_head(rest, length);
        rest = str_skip(rest, length);
    }
    return name;
}

typedef struct {
    VEC(size_t) lines;
    size_t used;
} Definitions;

static void place_beside_sources(Placer *p)
{
    StrMap by_name = {0};
    SourceFunctions functions = dialect_source_functions(p->arena, p->job->settings, p->lines);
    vec_each (function, &functions) {
        StrEntry *entry = strmap_insert(p->arena, &by_name, function->name, NULL);
        entry->value = entry->value ? entry->value : NEW(p->arena, Definitions);
        vec_push(p->arena, &((Definitions *)entry->value)->lines, function->line);
    }
    for (size_t i = 0; i < p->job->sections.len; i++) {
        Str name = p->job->sections.items[i].section->name;
        bool is_decorated = name.len > 0 && char_is_in(name.ptr[0], "_.");
        Str spellings[] = {name, str_skip(name, is_decorated), unmangled(name)};
        Definitions *found = NULL;
        for (size_t each = 0; each < COUNT_OF(spellings) && !found; each++)
            found = strmap_get(&by_name, spellings[each]);
        if (!found)
            continue;
        size_t line = found->lines.items[MIN_OF(found->used, found->lines.len - 1)];
        found->used++;
        if (p->places[i].line == NOWHERE)
            p->places[i].line = line;
    }
}

static int by_line(const void *a, const void *b)
{
    const Place *first = a, *second = b;
    return first->line != second->line ? ORDER_OF(first->line, second->line)
                                       : ORDER_OF(first->section, second->section);
}

/* Checks must stand in the output's order, so as few as possible give up their places. */
static void drop_places_out_of_order(Placer *p)
{
    VEC(Place) placed = {0};
    AlignKeys in_output = {0}, in_source = {0};
    for (size_t i = 0; i < p->job->sections.len; i++)
        if (p->places[i].line != NOWHERE) {
            vec_push(p->arena, &placed, p->places[i]);
            vec_push(p->arena, &in_output, i);
            p->places[i] = (Place){NOWHERE, p->leader, i};
        }
    if (placed.len == 0)
        return;
    vec_sort(&placed, by_line);
    vec_each (place, &placed)
        vec_push(p->arena, &in_source, place->section);
    AlignPairs pairs = align_keys(p->arena, in_output, in_source);
    vec_each (pair, &pairs)
        p->places[placed.items[pair->second].section] = placed.items[pair->second];
}

/* Where the text ends, unless that is within a part that some tool reads. */
static size_t last_place(const Placer *p)
{
    SplitParts parts = {0};
    Diag ignored = diag_new(p->arena);
    split_parse(p->arena, p->job->test, &parts, &ignored);
    return parts.len > 0 ? parts.items[0].line - 1 : p->lines.len;
}

/* A section without a place goes with the next that has one. */
static void place_the_rest(Placer *p)
{
    size_t count = p->job->sections.len;
    Place next = {last_place(p), p->leader};
    for (size_t i = 0; i < count; i++)
        if (p->places[i].line != NOWHERE && p->places[i].line > next.line)
            next.line = p->lines.len;
    for (size_t i = count; i-- > 0;) {
        next = p->places[i].line != NOWHERE ? p->places[i] : next;
        p->places[i] = next;
    }
    if (count > 0 && p->job->sections.items[0].section->kind == SECTION_DEFINITIONS &&
        p->after_run_lines < p->places[0].line)
        p->places[0] = (Place){p->after_run_lines, p->leader};
}

static void add_line(const Placer *p, Buf *out, Str leader, Str prefix, Str rest)
{
    if (out->len > 0 && out->data[out->len - 1] != '\n')
        buf_add(out, p->ending);
    buf_add(out, leader);
    buf_add(out, prefix);
    buf_add(out, rest);
    buf_add(out, p->ending);
}

/* Adds the sections that stand before the line, and returns the first that does not. */
static size_t add_sections(const Placer *p, Buf *out, size_t section, size_t line)
{
    bool is_first = true;
    for (; section < p->job->sections.len && p->places[section].line == line; section++) {
        Str leader = p->places[section].leader;
        vec_each (variant, &p->job->sections.items[section].variants) {
            if (!is_first && str_trim(leader).len > 0)
                add_line(p, out, str_trim_right(leader), (Str){0}, (Str){0});
            is_first = false;
            for (Str rest = variant->checks; rest.len > 0;)
                add_line(p, out, leader, variant->prefix, str_take_until(&rest, '\n'));
        }
    }
    return section;
}

static void add_idle_prefixes(const Placer *p, Buf *out)
{
    StrMap used = {0};
    vec_each (section, &p->job->sections)
        vec_each (variant, &section->variants)
            strmap_insert(p->arena, &used, variant->prefix, NULL);
    vec_each (head, &p->job->old)
        if (!old_check_is_replaced(head))
            strmap_insert(p->arena, &used, head->prefix, NULL);
    vec_each (prefix, &p->job->prefixes)
        if (!strmap_find(&used, *prefix))
            add_line(p, out, p->leader, *prefix, STR("-NOT: " IDLE_PREFIX_PATTERN));
}

/* Where the old mark was, which it removes; or first, but for a "#!" line. */
static size_t place_mark(Placer *p)
{
    Mark old = mark_find(p->arena, p->text);
    if (!old.line.ptr)
        return str_starts_with(p->text, STR("#!"));
    size_t line = str_count_byte(str_between(p->text.ptr, old.line.ptr), '\n');
    p->lines.items[line] = (Str){0};
    return line;
}

Str placement_apply(Arena *arena, const PlacementJob *job)
{
    Str text = str_skip_bom(job->test->text);
    Placer p = {arena,
                job,
                text,
                .ending = line_ending_of(text),
                .lines = line_diff_split(arena, text),
                .places = NEW_ARRAY(arena, Place, job->sections.len)};
    read_comment_style(&p);
    remove_old_checks(&p);
    size_t mark_line = place_mark(&p);
    for (size_t i = 0; i < job->sections.len; i++)
        p.places[i] = (Place){NOWHERE, p.leader, i};
    keep_old_places(&p);
    place_beside_sources(&p);
    drop_places_out_of_order(&p);
    place_the_rest(&p);

    Buf out = buf_new(arena);
    for (size_t line = 0, section = 0; line <= p.lines.len; line++) {
        if (line == mark_line)
            add_line(&p, &out, p.leader, (Str){0}, mark_text(arena, job->prefixes));
        if (line == p.after_run_lines)
            add_idle_prefixes(&p, &out);
        section = add_sections(&p, &out, section, line);
        if (line < p.lines.len)
            buf_add(&out, p.lines.items[line]);
    }
    return str_concat(arena, str_between(job->test->text.ptr, text.ptr), buf_str(&out));
}
