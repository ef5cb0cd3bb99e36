/* The rules about CHECK lines. */
#include "harness/check/scan.h"
#include "harness/lint/dead_lines.h"

/* Commands that hold an output against something by themselves. */
static const char other_checkers[] = "diff cmp grep egrep fgrep count test [";

/* Whether a command has the prefix as a word, or the start of it and then a variable. */
static bool commands_name(const Outline *outline, Str prefix)
{
    vec_each (step, &outline->script.steps) {
        for (Str rest = step->text; rest.len > 0; rest = str_skip(rest, 1)) {
            Str word = str_take_while(&rest, check_is_prefix_byte);
            bool is_cut = word.len > 0 && rest.len > 0 && char_is_in(rest.ptr[0], "%$");
            if (str_eq(word, prefix) || (is_cut && str_starts_with(prefix, word)))
                return true;
        }
    }
    return false;
}

static bool may_use(const Outline *outline, const CheckUse *use, Str prefix)
{
    /* A wrapper may add prefixes of its own, which by custom begin with CHECK. */
    return use->is_uncertain &&
           (commands_name(outline, prefix) || str_starts_with(prefix, STR("CHECK")));
}

static bool is_used_by_another(const Linter *linter, const CheckedFile *file, Str prefix)
{
    Tests others = tests_by_file_find(linter->tests_by_file, file->source.name);
    Arena scratch = {0};
    bool is_used = false;
    for (size_t i = 0; i < others.len && !is_used; i++) {
        Outline outline;
        Diag ignored = diag_new(&scratch);
        if (!outline_read(&scratch, others.items[i], &outline, &ignored))
            continue;
        CheckUse use = check_use_read(&scratch, &outline, (SplitParts){0});
        is_used = use.is_uncertain && commands_name(&outline, prefix);
        vec_each (theirs, &use.files)
            is_used |= str_eq((*theirs)->source.name, file->source.name) &&
                       strlist_contains((*theirs)->prefixes, prefix);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return is_used;
}

static void report_idle(Linter *linter, const CheckedFile *file, const IdlePrefix *idle)
{
    Arena *arena = linter->arena;
    Str lines = idle->lines == 1 ? STR("this line checks")
                                 : str_format(arena, "its %zu lines check", idle->lines);
    Fault fault = {RULE_UNUSED_PREFIX, &file->source, idle->name, .subject = idle->name};
    if (file->prefixes.len > 0) {
        fault.problem = str_format(arena, "no RUN line uses the prefix '%.*s', so %.*s nothing",
                                   STR_ARG(idle->name), STR_ARG(lines));
        fault.fix = str_format(
            arena,
            "add %.*s to the --check-prefixes of its RUN line, or change it to one in use (%s)",
            STR_ARG(idle->name),
            str_join(arena, (StrList){file->prefixes.items, MIN_OF(file->prefixes.len, 8)},
                     STR(", "))
                .ptr);
    } else {
        fault.rule = RULE_NO_FILECHECK;
        fault.problem =
            str_format(arena, "no RUN line gives this file to FileCheck, so '%.*s' checks nothing",
                       STR_ARG(idle->name));
        fault.fix =
            str_is(idle->name, "CHECK")
                ? STR("end a RUN line with '| FileCheck %s'")
                : str_format(arena, "end a RUN line with '| FileCheck %%s --check-prefix=%.*s'",
                             STR_ARG(idle->name));
    }
    faults_add(&linter->faults, fault);
}

static void report_misspelling(Linter *linter, const CheckedFile *file, const Misspelling *slip)
{
    Str word = slip->written.word;
    Fault fault = {RULE_MISSPELT_DIRECTIVE, &file->source, word,
                   str_format(linter->arena,
                              "'%.*s' is not a directive, so the line checks nothing",
                              STR_ARG(word))};
    dead_line_advise(linter->arena, &slip->written, slip->meant, &fault);
    faults_add(&linter->faults, fault);
}

static void check_file(Linter *linter, const CheckUse *use, const CheckedFile *file)
{
    DeadLines dead = dead_lines_find(linter, file);
    StrMap is_used = {0};
    vec_each (slip, &dead.misspellings) {
        bool is_new;
        Str stem = spelling_stem(slip->written.word);
        StrEntry *entry = strmap_insert(linter->arena, &is_used, stem, &is_new);
        if (is_new)
            entry->number = (use->is_uncertain && commands_name(&linter->outline, stem)) ||
                            is_used_by_another(linter, file, stem);
        if (!entry->number)
            report_misspelling(linter, file, slip);
    }
    vec_each (idle, &dead.idle_prefixes)
        if (idle->is_certain && !may_use(&linter->outline, use, idle->name) &&
            !is_used_by_another(linter, file, idle->name))
            report_idle(linter, file, idle);
}

static void check_only_nots(Linter *linter, const CheckUse *use)
{
    vec_each (command, &linter->outline.commands)
        if (outline_command_is(command, other_checkers))
            return;
    Fault fault = {
        RULE_ONLY_NOT, .problem = STR("every check is a NOT, so any unrelated output passes"),
        .fix = STR("also check for something that the output must have"), .subject = STR("")};
    vec_each (each, &use->files) {
        const CheckedFile *file = *each;
        CheckOptions options = {file->prefixes, file->comment_prefixes};
        CheckScanner *scanner = check_scan(linter->arena, file->source.text, &options);
        for (CheckHead head; file->prefixes.len > 0 && check_scan_next(scanner, &head);) {
            if (head.type != HEAD_DIRECTIVE)
                continue;
            /* A NOT of anything at all says that there is no output. */
            if (head.kind != CHECK_NOT || str_starts_with(str_trim(head.rest), STR("{{.")))
                return;
            if (!fault.source) {
                fault.source = &file->source;
                fault.at = head.prefix;
            }
        }
    }
    if (fault.source)
        faults_add(&linter->faults, fault);
}

void lint_checks(Linter *linter)
{
    CheckUse use = check_use_read(linter->arena, &linter->outline, linter->parts);
    if (use.tests_filecheck)
        return;
    /* A check file that is a test too is judged as one. */
    vec_each (file, &use.files)
        if (file == use.files.items || !str_contains((*file)->source.text, STR("RUN:")))
            check_file(linter, &use, *file);
    if (!use.is_uncertain)
        check_only_nots(linter, &use);
}
