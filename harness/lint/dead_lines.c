#include "harness/lint/dead_lines.h"

#include "base/text.h"
#include "harness/check/scan.h"

/* Words that label a remark, or a directive that was switched off on purpose. */
static const char remark_words[] =
    "NOTE NOTES NB TODO FIXME XXX BUG HACK WARNING ERROR INFO TBD DISABLED DISABLE IMPORTANT "
    "CAUTION "
    "COMMENT EXAMPLE SEE REF URL COM RUN XUN RUNX UN NORUN XFAIL REQUIRES UNSUPPORTED DEFINE "
    "REDEFINE SPDX";

typedef struct {
    Str text;
    bool is_live;   /* FileCheck reads a directive in it. */
    bool is_hidden; /* By a comment prefix. */
} Line;

typedef struct {
    Linter *linter;
    const CheckedFile *file;
    StrList prefixes;
    VEC(Line) lines;
    const Line *last_slip; /* The latest with no colon, which vouches for the line below. */
    StrMap leaders;        /* Those of the RUN lines and directives. */
    StrMap idle;           /* By name, each an IdlePrefix. */
    DeadLines found;
} Finder;

static void read_lines(Finder *f)
{
    Arena *arena = f->linter->arena;
    Str text = f->file->source.text;
    for (Str rest = str_skip_bom(text); rest.len > 0;)
        vec_push(arena, &f->lines, (Line){str_take_line(&rest)});
    CheckOptions options = {f->file->prefixes, f->file->comment_prefixes};
    /* With no call at all, even CHECK is idle. */
    CheckScanner *scanner = check_scan(arena, text, &options);
    for (CheckHead head; f->lines.items && check_scan_next(scanner, &head);) {
        Line *line = &f->lines.items[head.line - 1];
        Opening opening = spelling_opening(line->text);
        if (opening.word.ptr == head.prefix.ptr)
            strmap_insert(arena, &f->leaders, opening.leader, NULL);
        line->is_hidden |= head.type == HEAD_COMMENT;
        line->is_live |= head.type == HEAD_DIRECTIVE && f->file->prefixes.len > 0;
    }
}

static bool is_remark(Str word)
{
    while (word.len > 0) {
        Str part = str_take_while(&word, char_is_alnum);
        word = str_skip(word, 1);
        if (text_is_among(part, remark_words))
            return true;
    }
    return false;
}

static bool touches_directive(const Finder *f, const Line *line)
{
    return (line > f->lines.items && (line[-1].is_live || line - 1 == f->last_slip)) ||
           (line < vec_last(&f->lines) && line[1].is_live);
}

static bool has_usual_leader(const Finder *f, const Opening *opening)
{
    return strmap_find(&f->leaders, opening->leader);
}

void dead_line_advise(Arena *arena, const Opening *opening, Str meant, Fault *fault)
{
    Str after = spelling_after_colon(opening), pattern = str_trim(after);
    Str stem = spelling_stem(meant), suffix = str_skip(meant, stem.len);
    bool wants_pattern = !str_starts_with(suffix, STR("-EMPTY"));
    if (wants_pattern && pattern.len == 0) {
        fault->fix =
            str_format(arena, "write '%.*s:' and a pattern, or remove the line", STR_ARG(meant));
    } else if (str_contains(meant, STR("-COUNT-" SPELLING_ANY_COUNT))) {
        fault->fix =
            str_format(arena, "write '%.*s:', with the number of matches for " SPELLING_ANY_COUNT,
                       STR_ARG(meant));
    } else if (!opening->has_colon && after.ptr == opening->rest.ptr &&
               spelling_is_prose(pattern)) {
        /* As a NOT, a remark would pass the trial of a repair. */
        fault->fix = str_format(arena, "write '%.*s:', unless this is a remark", STR_ARG(meant));
    } else {
        fault->fix = str_format(arena, "write '%.*s:'", STR_ARG(meant));
        fault->repair = (Repair){str_between(opening->word.ptr, after.ptr),
                                 str_concat(arena, meant, STR(":")), stem};
    }
}

static void report_missing_colon(const Finder *f, const Opening *opening)
{
    Arena *arena = f->linter->arena;
    Fault fault = {RULE_MISSING_COLON, &f->file->source, opening->word,
                   str_format(arena, "no colon follows '%.*s', so the line checks nothing",
                              STR_ARG(opening->word))};
    dead_line_advise(arena, opening, opening->word, &fault);
    faults_add(&f->linter->faults, fault);
}

static void add_misspelling(Finder *f, const Opening *opening, Str meant)
{
    vec_push(f->linter->arena, &f->found.misspellings, (Misspelling){*opening, meant});
}

/* "CHECK NEXT:", "CHECK -NEXT:" and "CHECK NOT a", where a colon after CHECK would ask for "NOT".
 */
static bool check_split_head(Finder *f, const Opening *opening)
{
    Arena *arena = f->linter->arena;
    Opening whole = spelling_opening(opening->rest);
    Str joined = str_format(arena, "%.*s-%.*s", STR_ARG(opening->word), STR_ARG(whole.word));
    if (!str_eq(spelling_stem(joined), opening->word) ||
        (!whole.has_colon && (!has_usual_leader(f, opening) || spelling_is_prose(whole.rest))))
        return false;
    whole.word = str_between(opening->word.ptr, str_end(whole.word));
    add_misspelling(f, &whole, joined);
    return true;
}

/* The word is a directive's name as it stands. A bare prefix may also begin a sentence. */
static void check_missing_colon(Finder *f, const Line *line, const Opening *opening)
{
    Str word = opening->word, rest = opening->rest;
    bool is_bare = spelling_stem(word).len == word.len;
    if (is_bare && check_split_head(f, opening))
        return;
    bool has_stray_colon =
        str_starts_with(str_trim_left(rest), STR(":")) || str_starts_with(rest, STR(";"));
    bool has_pattern =
        str_trim(rest).len > 0 && char_is_blank(rest.ptr[0]) && !spelling_is_prose(rest);
    bool is_likely = !is_bare
                         ? !spelling_is_prose(rest) || touches_directive(f, line)
                         : has_pattern && !spelling_has_lower_case(word) &&
                               (str_starts_with(word, STR("CHECK")) ||
                                spelling_has_pattern_syntax(rest) || touches_directive(f, line));
    if ((has_stray_colon || is_likely) &&
        (has_usual_leader(f, opening) || (!is_bare && opening->leader.len > 0))) {
        report_missing_colon(f, opening);
        f->last_slip = line;
    }
}

static bool is_kin_of_prefix(const Finder *f, Str stem)
{
    Str family = str_take_while(&(Str){stem.ptr, stem.len}, char_is_alnum);
    vec_each (prefix, &f->prefixes)
        if (str_eq(str_take_while(&(Str){prefix->ptr, prefix->len}, char_is_alnum), family))
            return true;
    return str_starts_with(stem, STR("CHECK"));
}

static void note_idle(Finder *f, const Line *line, const Opening *opening)
{
    Arena *arena = f->linter->arena;
    Str stem = spelling_stem(opening->word), pattern = str_trim(opening->rest);
    bool has_suffix = stem.len < opening->word.len;
    if (is_remark(stem) || stem.len == 0 || !char_is_alnum(stem.ptr[0]) ||
        str_is(pattern, "{{.*}}") ||
        (!has_suffix &&
         (spelling_has_lower_case(stem) || pattern.len == 0 || !has_usual_leader(f, opening))))
        return;
    StrEntry *entry = strmap_insert(arena, &f->idle, stem, NULL);
    if (!entry->value) {
        entry->value = NEW(arena, IdlePrefix);
        *(IdlePrefix *)entry->value = (IdlePrefix){stem};
    }
    IdlePrefix *idle = entry->value;
    idle->lines++;
    idle->is_certain |= has_suffix || is_kin_of_prefix(f, stem) ||
                        spelling_has_pattern_syntax(pattern) ||
                        (opening->leader.len > 0 && char_is_alpha(stem.ptr[0]) &&
                         !spelling_is_prose(pattern) && touches_directive(f, line));
}

static void check_opening(Finder *f, const Line *line, const Opening *opening)
{
    Str word = opening->word, stem = spelling_stem(word);
    if (word.len == 0 || faults_has_place(&f->linter->faults, word))
        return;
    bool is_known = strlist_contains(f->prefixes, stem);
    if (!opening->has_colon) {
        if (is_known)
            check_missing_colon(f, line, opening);
        return;
    }
    Str meant = spelling_correct(f->linter->arena, word, f->prefixes);
    /* "Check: ..." opens a remark, and "arm: ..." is a label or a key. */
    bool may_be_prose = spelling_has_lower_case(word) && spelling_stem(meant).len == meant.len;
    bool is_slip = meant.len > 0 && !str_eq(meant, word) &&
                   (has_usual_leader(f, opening) || !spelling_has_lower_case(word)) &&
                   (!may_be_prose ||
                    (opening->leader.len > 0 && str_trim(opening->rest).len > 0 &&
                     !spelling_is_prose(opening->rest) &&
                     (touches_directive(f, line) || spelling_has_pattern_syntax(opening->rest))));
    if (is_slip && !is_remark(stem))
        add_misspelling(f, opening, meant);
    else
        note_idle(f, line, opening);
}

/* A directive may also be in a comment after code. */
static void check_line(Finder *f, const Line *line)
{
    Opening opening = spelling_opening(line->text);
    check_opening(f, line, &opening);
    if (opening.leader.len > 0 && has_usual_leader(f, &opening))
        return;
    vec_each (leader, &f->leaders) {
        size_t at = leader->key.len ? str_find(opening.rest, leader->key) : STR_NOT_FOUND;
        if (at != STR_NOT_FOUND) {
            Opening trailing = spelling_opening(str_skip(opening.rest, at));
            check_opening(f, line, &trailing);
            return;
        }
    }
}

/* "CHECK-SIME:" is no slip for SAME in a file that also has "CHECK-SIME-NEXT:". */
static void drop_prefixes_of_their_own(Finder *f)
{
    size_t kept = 0;
    vec_each (slip, &f->found.misspellings) {
        IdlePrefix *idle = strmap_get(&f->idle, slip->written.word);
        if (!idle) {
            f->found.misspellings.items[kept++] = *slip;
            continue;
        }
        idle->lines++;
        idle->name.ptr = MIN_OF(idle->name.ptr, slip->written.word.ptr);
    }
    f->found.misspellings.len = kept;
}

DeadLines dead_lines_find(Linter *linter, const CheckedFile *file)
{
    Finder f = {linter, file, check_prefixes(&(CheckOptions){file->prefixes})};
    read_lines(&f);
    vec_each (line, &f.lines)
        if (!line->is_live && !line->is_hidden)
            check_line(&f, line);
    drop_prefixes_of_their_own(&f);
    vec_each (entry, &f.idle)
        vec_push(linter->arena, &f.found.idle_prefixes, *(IdlePrefix *)entry->value);
    return f.found;
}
