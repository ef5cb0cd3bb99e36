#include "harness/shell/bash_plan.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/builtins.h"
#include "harness/script/bash_subset.h"
#include "harness/script/prefix.h"
#include "harness/shell/bash.h"
#include "harness/shell/bash_state.h"
#include "harness/shell/stand_in.h"
#include "harness/shell/system_diff.h"
#include "harness/shell/words.h"

#include <unistd.h>

typedef struct {
    Shell *shell;
    Plan *plan;
    bool stands_alone, reads_pipe, is_last;
} BashPlanner;

static StrList words_after_negation(const Plan *plan)
{
    return strlist_skip(plan->record.words, plan->negations);
}

/* bash keeps to where it first found a program, even once that is gone. A new bash must be told. */
static void add_remembered_place(Shell *shell, Buf *text, Str name)
{
    Str remembered = bash_state_find_program(shell, name, false);
    if (str_eq(remembered, bash_state_search_path(shell, &shell->env, name)))
        return;
    buf_add(text, STR("hash -p "));
    text_add_shell_word(text, remembered);
    buf_add(text, STR(" -- "));
    text_add_shell_word(text, name);
    buf_add(text, STR(" && "));
}

/* The blank lines give bash's messages the number that the line would have in the script. */
static void plan_own_bash(Shell *shell, Plan *plan, Str command, StrList operands)
{
    Arena *arena = shell->arena;
    CommandRecord *record = &plan->record;
    Buf text = buf_new(arena);
    buf_add_repeated(&text, '\n', (size_t)(shell->line - shell->job->lines.items));
    /* bash would complain of starting in a folder that is gone. */
    if (str_starts_with(record->cwd, STR("/proc/"))) {
        buf_add(&text, STR("cd "));
        text_add_shell_word(&text, record->cwd);
        buf_add(&text, STR(" 2>/dev/null && "));
        record->cwd = STR("/");
    }
    record->args = words_after_negation(plan);
    add_remembered_place(shell, &text, record->args.items[0]);
    buf_add(&text, command);
    record->program = bash_find(shell);
    record->env = shell->env;
    record->negated = plan->negations > 0;
    record->expects_crash = false;
    plan->wrappers.len = 0;
    plan->settings = shell->settings;
    plan->is_for_bash = true;
    plan->start_path = (Str){0};
    plan->start_env = bash_state_environment(shell, &record->env, record->program);
    Str start[] = {record->program, STR("-c"), buf_str(&text), shell->job->bash_script};
    plan->start_args = (StrList){0};
    strlist_append(arena, &plan->start_args, (StrList){start, COUNT_OF(start)});
    strlist_append(arena, &plan->start_args, operands);
}

bool bash_plan_hand_over(Shell *shell, Plan *plan)
{
    if (plan->is_for_bash)
        return false;
    plan_own_bash(shell, plan, STR("\"$@\""), words_after_negation(plan));
    return true;
}

/* bash opens the files as well. */
static void hand_over_as_written(Shell *shell, Plan *plan)
{
    const ShellCommand *command = plan->record.command;
    redirect_close(&plan->routes);
    plan->routes = redirect_none();
    memset(plan->record.files, 0, sizeof plan->record.files);
    plan->record.err_joins_out = false;
    plan_own_bash(shell, plan, str_skip(command->written, plan->negations), (StrList){0});
}

static int succeed(Call *call)
{
    (void)call;
    return 0;
}

static int fail(Call *call)
{
    (void)call;
    return 1;
}

/* lit's echo knows -e and -n only as words of their own, and has other escapes. */
static bool echo_is_like_lits(StrList args)
{
    size_t i = 1;
    bool escapes = false;
    for (; i < args.len && text_is_among(args.items[i], "-e -n"); i++)
        escapes |= str_is(args.items[i], "-e");
    if (i < args.len && args.items[i].len > 1 && args.items[i].ptr[0] == '-' &&
        char_is_in(args.items[i].ptr[1], "eEn"))
        return false;
    for (; escapes && i < args.len; i++)
        for (const char *at = args.items[i].ptr, *end = str_end(args.items[i]); at < end; at++)
            if ((*at & 0x80) || (*at == '\\' && (++at == end || !char_is_in(*at, "\\nrt"))))
                return false;
    return true;
}

/* Returns false if the command is no builtin of bash's. One that leaves a pipe unread must be a
 * process, as its writer may get SIGPIPE. */
static bool plan_builtin_of_bash(const BashPlanner *p, StrList args)
{
    Plan *plan = p->plan;
    Str name = args.items[0];
    if (!text_is_among(name, "cd export : true false echo printf test ["))
        return false;
    plan->ignores_pipe = p->reads_pipe;
    if (text_is_among(name, "cd export"))
        plan->action = str_is(name, "cd") ? bash_state_cd : bash_state_export;
    else if (!p->reads_pipe && text_is_among(name, ": true false"))
        plan->builtin = str_is(name, "false") ? fail : succeed;
    else if (!p->reads_pipe && str_is(name, "echo") && echo_is_like_lits(args))
        plan->builtin = echo_run;
    else
        bash_plan_hand_over(p->shell, plan);
    return true;
}

static bool is_systems(Str program, const char *name)
{
    return str_is(path_name(program), name) && text_is_among(path_folder(program), "/bin /usr/bin");
}

/* The length of a leading `env [-u NAME]... [NAME=VALUE]...` that a command follows, or 0. */
static size_t plain_env_length(StrList args)
{
    size_t i = 1;
    for (; i + 1 < args.len && str_is(args.items[i], "-u"); i += 2) {
        Str name = args.items[i + 1];
        if (name.len == 0 || name.ptr[0] == '-' || str_contains(name, STR("=")) ||
            bash_subset_is_shell_variable(name))
            return 0;
    }
    for (; i < args.len; i++) {
        Str word = args.items[i], name = str_head(word, str_find_byte(word, '='));
        if (name.len == 0 || name.ptr[0] == '-')
            return 0;
        if (name.len == word.len)
            return i;
        if (bash_subset_is_shell_variable(name))
            return 0;
    }
    return 0;
}

/* Leaves in the record's `args` what the leading `not` and `env` programs start, and returns its
 * file. `program` is that of the first word. */
static Str take_prefixes(const BashPlanner *p, Str program)
{
    CommandRecord *record = &p->plan->record;
    for (;;) {
        StrList args = record->args;
        size_t length = is_systems(program, "env") ? plain_env_length(args) : 0;
        if (length > 0) {
            record->env = env_copy(p->shell->arena, &record->env);
            prefix_read(p->shell->arena, STR("env"), (StrList){args.items, length}, &record->env);
            record->args = strlist_skip(args, length);
        } else {
            record->args = stand_in_take_wrappers(p->shell, p->plan, args);
        }
        if (record->args.len == args.len)
            return program;
        program = bash_state_search_path(p->shell, &record->env, record->args.items[0]);
    }
}

/* With such a word, FileCheck may succeed without reading its pipe. */
static bool may_spare_input(Str word)
{
    if (!str_starts_with(word, STR("-")))
        return str_starts_with(word, STR("@")) || str_is(word, "help");
    return str_contains(word, STR("-input-file")) || str_contains(word, STR("help")) ||
           text_is_among(word, "-h --h -version --version");
}

static bool reads_standard_input(BuiltinFunction *builtin, const CommandRecord *record)
{
    if (builtin != filecheck_run)
        return builtin == count_run ||
               (strlist_contains(record->args, STR("-")) && !record->negated);
    vec_each (word, &record->args)
        if (may_spare_input(*word))
            return false;
    for (Str flags = env_get(&record->env, STR("FILECHECK_OPTS")); flags.len > 0;)
        if (may_spare_input(str_take_until(&flags, ' ')))
            return false;
    return true;
}

static bool plan_stand_in(const BashPlanner *p)
{
    Plan *plan = p->plan;
    Str name = plan->record.args.items[0];
    BuiltinFunction *builtin = stand_in_choose(p->shell, &plan->record.env, name);
    plan->ignores_pipe = builtin && p->reads_pipe && !reads_standard_input(builtin, &plan->record);
    if (!builtin || plan->ignores_pipe)
        return false;
    plan->builtin = builtin;
    /* FileCheck reads its checks as it starts, whatever the commands before it write later. */
    plan->streams_input = builtin != split_run;
    return true;
}

static void plan_tool(const BashPlanner *p)
{
    Shell *shell = p->shell;
    Plan *plan = p->plan;
    CommandRecord *record = &plan->record;
    if (plan_stand_in(p))
        return;
    Str first = bash_state_find_program(shell, record->args.items[0], p->stands_alone);
    Str program = take_prefixes(p, first);
    record->negated = (plan->negations + plan->wrappers.len) % 2;
    if (plan_stand_in(p))
        return;
    struct stat info;
    if (program.len == 0 || fs_stat(&shell->fs, program, &info) != 0) {
        record->not_found = true;
        bash_plan_hand_over(shell, plan);
        return;
    }
    record->program = fs_absolute(&shell->fs, shell->arena, program);
    plan->start_path = program;
    plan->start_args = record->args;
    plan->start_env = bash_state_environment(shell, &record->env, first);
    if (p->is_last && is_systems(program, "diff"))
        system_diff_plan(shell, plan, p->reads_pipe);
}

bool bash_plan_command(Shell *shell, const ShellPipeline *pipeline, size_t index, Plan *plan)
{
    const ShellCommand *command = &pipeline->commands.items[index];
    size_t count = pipeline->commands.len;
    BashPlanner p = {shell, plan, count == 1, index > 0, index + 1 == count};
    CommandRecord *record = &plan->record;
    *plan = plan_new(shell, command);
    plan->follows_bash = true;
    plan->negations = record->negated = str_is(command->words.items[0].written, "!");
    vec_each (word, &command->words)
        words_add_relative_matches(shell, word, &record->words);
    record->args = words_after_negation(plan);
    if (shell_has_ended(shell))
        return false;
    if (!redirect_open_as_bash(shell, record, &plan->routes))
        hand_over_as_written(shell, plan);
    else if (!plan_builtin_of_bash(&p, record->args))
        plan_tool(&p);
    return !shell_has_ended(shell);
}
