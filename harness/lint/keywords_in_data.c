/* Keywords count anywhere in a test, even in the data that it splits off for a tool to read. */
#include "base/path.h"
#include "harness/lint/inert_lines.h"
#include "harness/lint/linter.h"

static bool has_word(Str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (char_is_alnum(text.ptr[i]))
            return true;
    return false;
}

static Str stem_of(Str name)
{
    name = path_name(name);
    return str_take_while(&name, char_is_alnum);
}

static bool names_a_part(const StrMap *stems, Str command)
{
    for (; command.len > 0; command = str_skip(command, 1))
        if (strmap_find(stems, str_take_while(&command, char_is_alnum)))
            return true;
    return false;
}

/* Tests often keep each command beside the part that it reads. Such a command names the part or
 * the scratch folder, which one that is mere data has no cause to. */
static bool is_meant_to_run(const StrMap *stems, const Step *step)
{
    return step->keyword != KEYWORD_RUN || str_contains(step->text, STR("%t")) ||
           str_contains(step->text, STR("%{")) || names_a_part(stems, step->text);
}

/* An END. above the parts would also hide the commands that are meant to run among them. */
static bool parts_have_commands(const Linter *linter, const StrMap *stems)
{
    vec_each (step, &linter->outline.script.steps)
        if (linter->parts.len > 0 && step->first_line > linter->parts.items[0].line &&
            is_meant_to_run(stems, step))
            return true;
    return false;
}

static void report(Linter *linter, const KeywordLine *line, const SplitPart *part, bool can_end)
{
    Str fix = line->keyword == KEYWORD_END || !can_end
                  ? STR("if it is data, move the part to a file in Inputs")
                  : STR("if it is data, put a line with 'END.' above the parts; if not, move it "
                        "above them");
    faults_add(&linter->faults,
               (Fault){RULE_KEYWORD_IN_DATA, &linter->outline.source, line->at,
                       str_format(linter->arena,
                                  "'%.*s' is inside the part '%.*s', but applies to this test",
                                  STR_ARG(line->at), STR_ARG(part->name)),
                       fix});
}

/* An END. only matters if it hides a command. */
static bool hides_commands(const Linter *linter, const KeywordLine *line)
{
    Str rest = str_between(line->rest.ptr, str_end(linter->outline.source.text));
    return str_trim(line->rest).len == 0 && str_contains(rest, STR("RUN:")) &&
           has_word(keyword_line_leader(&linter->outline.source, line));
}

void lint_keywords_in_data(Linter *linter)
{
    const Script *script = &linter->outline.script;
    StrMap stems = {0};
    vec_each (each, &linter->parts)
        if (stem_of(each->name).len > 0)
            strmap_insert(linter->arena, &stems, stem_of(each->name), NULL);
    bool can_end = !parts_have_commands(linter, &stems);
    const SplitPart *part = linter->parts.items;
    const Step *step = script->steps.items;
    const SplitPart *reported[KEYWORD_END + 1] = {0}; /* One fix serves all of a part's lines. */
    vec_each (line, &script->keyword_lines) {
        if (!part || line->line <= part->line)
            continue;
        while (part < vec_last(&linter->parts) && part[1].line < line->line)
            part++;
        bool is_stray = line->keyword != KEYWORD_END || hides_commands(linter, line);
        if (line->keyword <= KEYWORD_REDEFINE) {
            while (step->last_line < line->line)
                step++;
            is_stray = step->first_line == line->line &&
                       (has_word(keyword_line_leader(&linter->outline.source, line)) ||
                        !is_meant_to_run(&stems, step));
        }
        if (is_stray && reported[line->keyword] != part) {
            reported[line->keyword] = part;
            report(linter, line, part, can_end);
        }
    }
}
