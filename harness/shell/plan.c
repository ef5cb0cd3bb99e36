#include "harness/shell/plan.h"

#include "base/path.h"
#include "harness/builtins/builtins.h"
#include "harness/builtins/not.h"
#include "harness/script/prefix.h"
#include "harness/shell/stand_in.h"
#include "harness/shell/words.h"

#include <unistd.h>

#define DEFAULT_PATH "/bin:/usr/bin"

enum { EXIT_CODE_COUNT = 256, BASH_SIGNAL_BASE = 128 };

typedef struct {
    Shell *shell;
    Plan *plan;
    ShellWords words;
    StrList texts; /* Of the words. */
    size_t next;   /* The first word that is not part of a prefix. */
    bool under_env;
    bool under_program; /* A `not` program starts the command, so the shell's builtins are out. */
    StrList negators;   /* `not`, `!` and `--crash`, as written. */
} Planner;

static bool next_is(const Planner *p, const char *word)
{
    return p->next < p->texts.len && str_is(p->texts.items[p->next], word);
}

static bool take_prefixes(Planner *p)
{
    Arena *arena = p->shell->arena;
    Env *env = &p->plan->record.env;
    while (p->next < p->texts.len) {
        StrList words = strlist_skip(p->texts, p->next);
        bool is_env = next_is(p, "env");
        if (is_env && !p->under_env)
            *env = env_copy(arena, env);
        p->under_env |= is_env;
        words.len = prefix_read(arena, words.items[0], words, env);
        if (words.len == 0)
            break;
        p->next += words.len;
        if (!is_env)
            strlist_append(arena, &p->negators, words);
        if (!is_env && p->next == p->texts.len)
            return shell_fail(p->shell, "Error: '%.*s' requires a subcommand",
                              STR_ARG(words.items[0]));
    }
    return true;
}

static bool has_crash_flag(const Planner *p)
{
    return strlist_contains(p->negators, STR("--crash"));
}

/* lit negates by itself, unless --crash makes it hand every negator to the `not` program. */
static void settle_negation(Planner *p)
{
    Plan *plan = p->plan;
    StrList args = plan->record.args;
    size_t own_words = args.len;
    if (has_crash_flag(p)) {
        args = p->negators;
        strlist_append(p->shell->arena, &args, plan->record.args);
    } else {
        plan->negations = p->negators.len;
        plan->crash_fails = p->negators.len == 1 && str_is(p->negators.items[0], "not");
    }
    plan->record.args = stand_in_take_wrappers(p->shell, plan, args);
    p->under_program = plan->record.args.len != own_words;
    plan->record.negated = (plan->negations + plan->wrappers.len) % 2;
}

static void choose_builtin(const Planner *p)
{
    Plan *plan = p->plan;
    Str name = plan->record.args.items[0];
    if (!p->under_program && str_is(name, "cat") && !p->shell->settings.limited)
        plan->builtin = cat_run;
    else if (!p->under_program && str_is(name, "diff"))
        plan->builtin = diff_run;
    else
        plan->builtin = stand_in_choose(p->shell, &plan->record.env, name);
    plan->streams_input =
        plan->builtin == count_run || (plan->builtin == cat_run && plan->record.args.len == 1);
}

static bool is_file(const Shell *shell, Str path)
{
    struct stat info;
    return fs_stat(&shell->fs, path, &info) == 0 && !S_ISDIR(info.st_mode);
}

/* lit looks in PATH even for `a/b`, where the `not` program and everyone else do not. */
static Str find_program(Shell *shell, const Env *env, Str name, bool as_lit)
{
    bool has_folder = str_find_byte(name, '/') != STR_NOT_FOUND;
    bool is_path = as_lit ? path_is_absolute(name) || str_starts_with(name, STR(".")) : has_folder;
    if (is_path && is_file(shell, name))
        return fs_absolute(&shell->fs, shell->arena, name);
    if (!as_lit && has_folder)
        return (Str){0};
    Str folders = env_get(env, STR("PATH"));
    if (!folders.ptr)
        folders = env_get(&shell->env, STR("PATH"));
    Arena arena = {0};
    Str found =
        fs_find_program(&shell->fs, &arena, name, folders.len ? folders : STR(DEFAULT_PATH));
    found = found.len > 0 ? str_copy(shell->arena, found) : (Str){0};
    arena_free(&arena);
    return found;
}

/* A `not` program reports a missing command by itself. */
static bool choose_program(Shell *shell, Plan *plan, bool as_lit)
{
    CommandRecord *record = &plan->record;
    Str name = record->args.items[0];
    record->program = find_program(shell, &record->env, name, as_lit);
    record->not_found = record->program.len == 0;
    return !record->not_found || plan->wrappers.len > 0 ||
           shell_fail(shell, "'%.*s': command not found", STR_ARG(name));
}

/* The lone echo prints matches as a shell would, where programs get lit's absolute paths. */
static void expand_arguments(Planner *p, bool keeps_relative)
{
    Arena *arena = p->shell->arena;
    StrList words = {0};
    strlist_append(arena, &words, (StrList){p->texts.items, p->next + 1});
    for (size_t i = p->next + 1; i < p->words.len; i++)
        if (keeps_relative)
            words_add_relative_matches(p->shell, &p->words.items[i], &words);
        else
            words_add_matches(p->shell, &p->words.items[i], &words);
    p->plan->record.words = words;
    p->plan->record.args = strlist_skip(words, p->next);
}

static bool may_stand_here(const Planner *p, Str name, bool stands_alone)
{
    if (p->under_env || has_crash_flag(p))
        return shell_fail(p->shell, "Error: '%s' cannot call '%.*s'",
                          p->under_env ? "env" : "not --crash", STR_ARG(name));
    return stands_alone ||
           shell_fail(p->shell, "Unsupported: '%.*s' cannot be part of a pipeline", STR_ARG(name));
}

static bool plan_action(Planner *p)
{
    if (!next_is(p, "export"))
        expand_arguments(p, false);
    settle_negation(p);
    return true;
}

static bool plan_echo(Planner *p)
{
    Plan *plan = p->plan;
    plan->builtin = echo_run;
    expand_arguments(p, true);
    settle_negation(p);
    if (!redirect_open(p->shell, &plan->record, &plan->routes))
        return false;
    const Route *err = &plan->routes.of[STDERR_FILENO];
    return (!plan->routes.of[STDIN_FILENO].redirect && !err->redirect && err->kind == ROUTE_LOG) ||
           shell_fail(p->shell, "stdin and stderr redirects not supported for echo");
}

static bool plan_lone_env(Planner *p)
{
    Plan *plan = p->plan;
    plan->builtin = env_run;
    plan->record.args = (StrList){0};
    vec_push(p->shell->arena, &plan->record.args, STR("env"));
    settle_negation(p);
    return redirect_open(p->shell, &plan->record, &plan->routes);
}

/* A file that a redirect creates is there for the wildcards to match. */
static bool plan_tool(Planner *p)
{
    Plan *plan = p->plan;
    if (!redirect_open(p->shell, &plan->record, &plan->routes))
        return false;
    /* As in lit, `env` sheds the limits. */
    if (p->under_env)
        plan->settings.limited = 0;
    expand_arguments(p, false);
    settle_negation(p);
    choose_builtin(p);
    return plan->builtin || choose_program(p->shell, plan, plan->wrappers.len == 0);
}

Plan plan_new(const Shell *shell, const ShellCommand *command)
{
    return (Plan){.record = {shell->line, command, .cwd = shell->fs.cwd, .env = shell->env},
                  .routes = redirect_none(),
                  .settings = shell->settings};
}

bool plan_command(Shell *shell, const ShellCommand *command, bool stands_alone, Plan *plan)
{
    Planner p = {shell, plan};
    *plan = plan_new(shell, command);
    bool is_read = words_read_files(shell, command->words, &p.words);
    if (!is_read)
        p.words = command->words;
    vec_each (word, &p.words)
        vec_push(shell->arena, &p.texts, word->text);
    plan->record.words = plan->record.args = p.texts;
    if (!is_read || !take_prefixes(&p))
        return false;
    if (p.next == p.texts.len)
        return plan_lone_env(&p);
    StrList names = {0};
    words_add_matches(shell, &p.words.items[p.next], &names);
    Str name = p.texts.items[p.next] = names.items[0];
    plan->record.args = strlist_skip(p.texts, p.next);
    plan->action = action_find(name);
    if (plan->action)
        return may_stand_here(&p, name, stands_alone) && plan_action(&p);
    if (stands_alone && str_is(name, "echo"))
        return may_stand_here(&p, name, stands_alone) && plan_echo(&p);
    return plan_tool(&p);
}

bool plan_program(Shell *shell, StrList args, Plan *plan)
{
    *plan = plan_new(shell, NULL);
    plan->record.words = plan->record.args = args;
    return choose_program(shell, plan, false);
}

const char *plan_conclude(Plan *plan)
{
    CommandRecord *record = &plan->record;
    Ending ending = {record->exit_code, record->signal};
    const char *remark = NULL;
    for (size_t i = plan->wrappers.len; i-- > 0;)
        ending = (Ending){.code = not_status(plan->wrappers.items[i], ending, &remark)};
    /* Under a limit, lit's launcher turns a crash into an exit code, which `not` accepts. */
    if (ending.signal && plan->settings.limited)
        ending = (Ending){.code = EXIT_CODE_COUNT - ending.signal};
    if (ending.signal && plan->follows_bash)
        ending = (Ending){.code = BASH_SIGNAL_BASE + ending.signal};
    int status = ending.signal ? -ending.signal : ending.code;
    if (plan->negations % 2)
        status = plan->crash_fails ? status <= 0 : status == 0;
    else if (plan->negations > 0)
        status = status != 0;
    record->status = status;
    /* bash also looks in the relative folders of PATH. */
    record->not_found &= !plan->is_for_bash || record->exit_code == STATUS_NOT_FOUND;
    return remark;
}
