/* A keyword that is misspelt or lacks its colon is a comment: its command never runs, or its
 * condition never applies. Prose begins with the same words, so what follows must fit too. */
#include "base/edit_distance.h"
#include "base/text.h"
#include "harness/check/scan.h"
#include "harness/lint/inert_lines.h"
#include "harness/lint/linter.h"
#include "harness/lint/spelling.h"
#include "harness/script/condition.h"

/* How tests switch a command off on purpose. An added X does that to any keyword. */
static const char disabled_runs[] = "UN R-UN RU-N -RUN RUN- NRUN";

enum { LONGEST_SLIP = sizeof "ALLOW_RETRIES" + 1 };

typedef struct {
    Linter *linter;
    StrMap leaders;       /* Of the keyword lines. */
    StrMap command_words; /* Every word of the test's commands. */
} Finder;

static Str name_of(Keyword keyword)
{
    Str text = script_keyword_text(keyword);
    return str_head(text, text.len - 1);
}

static bool is_near(Arena *arena, Str word, Keyword keyword)
{
    Str name = spelling_fold(arena, name_of(keyword)), folded = spelling_fold(arena, word);
    size_t limit = name.len > strlen("REDEFINE") ? 2 : 1;
    bool is_disabled = str_count_byte(folded, 'X') > str_count_byte(name, 'X') ||
                       (keyword == KEYWORD_RUN && text_is_among(folded, disabled_runs));
    return !is_disabled && edit_distance_within(folded, name, limit) <= limit;
}

static bool is_run_line(const KeywordLine *line)
{
    return line && line->keyword == KEYWORD_RUN;
}

static bool fits_run(const Finder *f, const InertLine *line, Str word, Str text)
{
    bool is_continued = (is_run_line(line->above) && keyword_line_is_open(line->above)) ||
                        (is_run_line(line->below) && str_ends_with(text, STR("\\")));
    if (!str_is(word, "RUN") && spelling_has_lower_case(word) && spelling_is_prose(text))
        return false;
    if (is_continued || text_has_run_syntax(text))
        return !spelling_is_prose(text) || str_contains(text, STR("|")) || is_continued;
    if (spelling_has_lower_case(word) || spelling_is_prose(text))
        return false;
    Str command = str_take_while(&(Str){text.ptr, text.len}, check_is_prefix_byte);
    bool is_a_word = !str_is(word, "RUN") && word.len == strlen("RUN") && word.ptr[0] != 'R';
    return !is_a_word && !text_is_among(command, "line lines commands") &&
           (is_run_line(line->above) || is_run_line(line->below) ||
            str_starts_with(text, STR("%")) || strmap_find(&f->command_words, command));
}

/* Without `needs_known`, any well-formed list will do. */
static bool fits_conditions(const Finder *f, Str list, bool needs_known)
{
    bool has_known = false;
    while (list.len > 0) {
        Str item = str_trim(str_take_until(&list, ','));
        ConditionValue value = condition_evaluate(f->linter->arena, item, NULL);
        if (value.problem.len > 0)
            return false;
        vec_each (name, &value.names)
            has_known |= lint_knows_feature(f->linter, *name) ||
                         str_starts_with(*name, STR("target=")) ||
                         str_ends_with(*name, STR("-registered-target"));
    }
    return has_known || !needs_known;
}

static bool fits(const Finder *f, const InertLine *line, Keyword keyword, const Opening *opening)
{
    Str word = opening->word, text = str_trim(spelling_after_colon(opening));
    uint32_t number;
    switch (keyword) {
    case KEYWORD_RUN:
        return fits_run(f, line, word, text);
    case KEYWORD_DEFINE:
    case KEYWORD_REDEFINE:
        return str_starts_with(text, STR("%{")) && str_contains(text, STR("="));
    case KEYWORD_ALLOW_RETRIES:
        return str_to_u32(text, &number);
    default:
        if (keyword == KEYWORD_XFAIL && str_is(text, "*"))
            return true;
        /* "FAIL:" is a common prefix, and "Requires protector." is a remark. */
        return fits_conditions(f, text,
                               spelling_has_lower_case(word) ||
                                   word.ptr[0] != name_of(keyword).ptr[0] ||
                                   !(opening->has_colon || line->above || line->below));
    }
}

static void report(const Finder *f, const Opening *opening, Keyword keyword)
{
    Arena *arena = f->linter->arena;
    Str word = opening->word, meant = script_keyword_text(keyword);
    bool is_spelt_right = str_eq(word, name_of(keyword));
    const char *loss = keyword == KEYWORD_RUN ? "the command never runs" : "the line has no effect";
    Str old = str_between(word.ptr, spelling_after_colon(opening).ptr);
    faults_add(
        &f->linter->faults,
        (Fault){is_spelt_right ? RULE_MISSING_COLON : RULE_MISSPELT_KEYWORD,
                &f->linter->outline.source,
                word,
                is_spelt_right
                    ? str_format(arena, "no colon follows '%.*s', so %s", STR_ARG(word), loss)
                    : str_format(arena, "'%.*s' is not a keyword, so %s", STR_ARG(word), loss),
                str_format(arena, "write '%.*s'", STR_ARG(meant)),
                {old, meant}});
}

static bool is_in_part(const Linter *linter, Str line)
{
    return linter->parts.len > 0 && line.ptr >= linter->parts.items[0].body.ptr;
}

static void check_line(const Finder *f, const InertLine *line)
{
    Opening opening = spelling_opening(line->text);
    Str word = opening.word;
    if (word.len < 2 || word.len > LONGEST_SLIP ||
        (f->leaders.len > 0 && !strmap_find(&f->leaders, opening.leader)))
        return;
    Str after = spelling_after_colon(&opening), text = str_trim(after);
    bool has_mark = after.ptr != str_end(word);
    /* In a part, a bare "RUN make" is a Dockerfile's and "run: make" is YAML. */
    if (text.len == 0 || (!has_mark && !char_is_blank(after.ptr[0])) ||
        (opening.leader.len == 0 && is_in_part(f->linter, line->text)))
        return;
    for (Keyword keyword = 0; keyword < KEYWORD_END; keyword++) {
        bool is_exact = str_eq(word, name_of(keyword));
        /* A word that a command names is a prefix; a slip that also lacks its colon is prose. */
        if (!is_exact && (!has_mark || strmap_find(&f->command_words, word) ||
                          !is_near(f->linter->arena, word, keyword)))
            continue;
        if (fits(f, line, keyword, &opening)) {
            report(f, &opening, keyword);
            return;
        }
    }
}

void lint_keyword_slips(Linter *linter)
{
    const Outline *outline = &linter->outline;
    Finder f = {linter};
    vec_each (line, &outline->script.keyword_lines)
        strmap_insert(linter->arena, &f.leaders, keyword_line_leader(&outline->source, line), NULL);
    vec_each (command, &outline->commands)
        vec_each (arg, &command->args)
            for (Str rest = *arg; rest.len > 0; rest = str_skip(rest, 1))
                strmap_insert(linter->arena, &f.command_words,
                              str_take_while(&rest, check_is_prefix_byte), NULL);
    InertLines lines = inert_lines_of(&outline->source, &outline->script);
    for (InertLine line; inert_lines_next(&lines, &line);)
        check_line(&f, &line);
}
