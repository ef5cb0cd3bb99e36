#include "harness/lint/baseline.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

#define HEADING "# relit lint baseline, format "
#define RULE_OPENING ": ["

enum { FORMAT_VERSION = 1 };

typedef struct {
    Str path, rule, subject;
} Entry;

static bool parse_entry(Str line, Entry *entry)
{
    size_t opening = str_find(line, STR(RULE_OPENING));
    Str rest = str_skip(str_skip(line, opening), strlen(RULE_OPENING));
    if (opening == 0 || !str_contains(rest, STR("]")))
        return false;
    entry->path = str_head(line, opening);
    entry->rule = str_take_until(&rest, ']');
    entry->subject = str_trim(rest);
    return true;
}

static Str line_of(Arena *arena, Entry entry)
{
    Buf line = buf_new(arena);
    buf_printf(&line, "%.*s" RULE_OPENING "%.*s] ", STR_ARG(entry.path), STR_ARG(entry.rule));
    /* Where no suffixes are configured, a file with a RUN line is a test. */
    text_add_one_line(&line, str_replace(arena, entry.subject, STR("RUN:"), STR("RUN\\x3A")));
    return str_trim_right(buf_str(&line));
}

static Str line_of_finding(Arena *arena, Str path, const Finding *finding)
{
    return line_of(arena, (Entry){path, str_from(rule_name(finding->rule)), finding->subject});
}

/* A test that is a link keeps its own name. What could be misread in a line is written as \xNN. */
static Str path_of(Arena *arena, const Baseline *baseline, const Test *test)
{
    Str file = path_join(arena, path_real(arena, path_folder(test->file)), path_name(test->file));
    Str relative = path_relative(arena, baseline->folder, file);
    Buf path = buf_new(arena);
    if (char_is_in(relative.ptr[0], "#<=>|") || char_is_space(relative.ptr[0]))
        buf_add(&path, STR("./"));
    text_add_one_line(&path, str_replace(arena, relative, STR(RULE_OPENING), STR("\\x3A [")));
    return buf_str(&path);
}

static bool check_heading(const Source *source, Str line, Diag *diag)
{
    Str number = line;
    uint32_t version;
    if (str_contains(line, STR("\r")))
        return diag_error(
            diag, source, line,
            "this line ends in a lone CR; save the baseline with LF or CRLF line ends");
    if (!str_consume(&number, STR(HEADING)) || !str_to_u32(number, &version))
        return diag_error(diag, source, line,
                          "this is not a baseline, which begins with '" HEADING "%d'",
                          FORMAT_VERSION);
    return version <= FORMAT_VERSION ||
           diag_error(diag, source, number, "this baseline was written by a later relit");
}

static bool read_line(Arena *arena, const Source *source, Str line, Baseline *baseline, Diag *diag)
{
    Entry entry;
    if (line.ptr[0] == '#')
        vec_push(arena, &baseline->comments, line);
    else if (char_is_in(line.ptr[0], "<=>|"))
        return diag_error(diag, source, line, "the baseline has a merge conflict");
    else if (parse_entry(line, &entry))
        strmap_insert(arena, &baseline->counts, line_of(arena, entry), NULL)->number++;
    else
        return diag_error(diag, source, line, "expected a line like 'TEST: [RULE] TEXT'");
    return true;
}

bool baseline_read(Arena *arena, Str path, BaselineNeed need, Baseline *baseline, Diag *diag)
{
    Str absolute = path_resolve(arena, path_current(arena), path);
    *baseline = (Baseline){path_real(arena, path_folder(absolute))};
    Source source = {path};
    struct stat info;
    if (need == BASELINE_MAY_BE_NEW && (file_stat(path, &info) != 0 || !S_ISREG(info.st_mode)))
        return true;
    int error = file_read(arena, path, &source.text);
    if (error)
        return diag_fail(diag, "cannot read the baseline '%.*s': %s%s", STR_ARG(path),
                         file_error(error),
                         error == ENOENT ? "; make one with --write-baseline" : "");
    if (str_find_byte(source.text, '\0') != STR_NOT_FOUND)
        return diag_error(diag, &source, (Str){0},
                          "a baseline must be UTF-8, but this has NUL bytes, as UTF-16 does");
    Str rest = str_trim(str_skip_bom(source.text));
    if (rest.len > 0 && !check_heading(&source, str_trim(str_take_line(&rest)), diag))
        return false;
    while (rest.len > 0) {
        Str line = str_trim(str_take_line(&rest));
        if (line.len > 0 && !read_line(arena, &source, line, baseline, diag))
            return false;
    }
    return true;
}

typedef struct {
    uint64_t seen;
    const Finding *first;
} Alike;

void baseline_mark(Arena *arena, const Baseline *baseline, const Test *test, Findings findings)
{
    if (findings.len == 0 || baseline->counts.len == 0)
        return;
    Str path = path_of(arena, baseline, test);
    IdMap by_entry = {0};
    vec_each (finding, &findings) {
        const StrEntry *known =
            strmap_find(&baseline->counts, line_of_finding(arena, path, finding));
        if (!known)
            continue;
        IdEntry *entry = idmap_insert(arena, &by_entry, (uintptr_t)known, NULL);
        if (!entry->value) {
            entry->value = NEW(arena, Alike);
            ((Alike *)entry->value)->first = finding;
        }
        Alike *alike = entry->value;
        finding->is_known = ++alike->seen <= known->number;
        if (!finding->is_known && finding->note.len == 0)
            finding->note =
                str_format(arena,
                           "the baseline has only %" PRIu64 " like it, so the new one may "
                           "also be an earlier one, from line %zu on",
                           known->number, alike->first->place.line);
    }
}

/* What the outcome says, in the baseline's terms. */
typedef struct {
    StrMap counts;
    StrMap examined; /* By the path of each test: whether the rules of --run saw all its checks. */
} Current;

/* One file may be a test in several suites, so the greatest count stands. */
static void add_test(Arena *arena, const Baseline *baseline, const LintedTest *linted,
                     Current *current)
{
    Str path = path_of(arena, baseline, linted->test);
    strmap_insert(arena, &current->examined, path, NULL)->number |=
        linted->checks == CHECKS_EXAMINED;
    StrMap own = {0};
    vec_each (finding, &linted->findings) {
        Str line = line_of_finding(arena, path, finding);
        uint64_t count = ++strmap_insert(arena, &own, line, NULL)->number;
        StrEntry *entry = strmap_insert(arena, &current->counts, line, NULL);
        entry->number = MAX_OF(entry->number, count);
    }
}

static Current current_of(Arena *arena, const Baseline *baseline, const LintOutcome *outcome)
{
    Current current = {0};
    vec_each (linted, &outcome->tests)
        add_test(arena, baseline, linted, &current);
    return current;
}

/* Whether the outcome shows how often the line's finding now occurs. */
static bool is_settled(Arena *arena, const Baseline *baseline, const Current *current, Str line)
{
    Entry entry = {0};
    LintRule rule;
    parse_entry(line, &entry);
    const StrEntry *test = strmap_find(&current->examined, entry.path);
    if (test)
        return rule_from_name(entry.rule, &rule) && (test->number || !rule_needs_run(rule));
    struct stat info;
    return !str_contains(entry.path, STR("\\x")) &&
           file_stat(path_join(arena, baseline->folder, entry.path), &info) == ENOENT;
}

size_t baseline_count_gone(Arena *arena, const Baseline *baseline, const LintOutcome *outcome)
{
    if (baseline->counts.len == 0)
        return 0;
    Current current = current_of(arena, baseline, outcome);
    size_t gone = 0;
    vec_each (known, &baseline->counts) {
        const StrEntry *now = strmap_find(&current.counts, known->key);
        if (is_settled(arena, baseline, &current, known->key))
            gone += known->number - (now ? MIN_OF(now->number, known->number) : 0);
    }
    return gone;
}

Str baseline_updated(Arena *arena, const Baseline *baseline, const LintOutcome *outcome,
                     size_t *count)
{
    Current current = current_of(arena, baseline, outcome);
    vec_each (known, &baseline->counts) {
        if (is_settled(arena, baseline, &current, known->key))
            continue;
        StrEntry *entry = strmap_insert(arena, &current.counts, known->key, NULL);
        entry->number = MAX_OF(entry->number, known->number);
    }
    StrList lines = {0};
    vec_each (entry, &current.counts)
        for (uint64_t i = 0; i < entry->number; i++)
            vec_push(arena, &lines, entry->key);
    vec_sort(&lines, str_order);
    *count = lines.len;
    Buf text = buf_new(arena);
    buf_printf(&text, HEADING "%d\n", FORMAT_VERSION);
    vec_each (comment, &baseline->comments)
        buf_printf(&text, "%.*s\n", STR_ARG(*comment));
    vec_each (line, &lines)
        buf_printf(&text, "%.*s\n", STR_ARG(*line));
    return buf_str(&text);
}
