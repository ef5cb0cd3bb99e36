#include "harness/explain/reproduce.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/builtins.h"

#include <unistd.h>

typedef struct {
    Arena *arena;
    const Attempt *attempt;
    Env own_env;
    Str relit; /* A word that starts this program from any folder. */
    Buf out;
} Writer;

/* Bytes that a terminal would not show, or not give back, are spelt out in bash's way. */
static void add_quoted(Buf *out, Str word)
{
    if (str_eq(text_visible(out->arena, word), word) && !str_contains(word, STR("\n")) &&
        !str_contains(word, STR("\t"))) {
        text_add_shell_word(out, word);
        return;
    }
    buf_add(out, STR("$'"));
    for (size_t i = 0; i < word.len; i++) {
        char c = word.ptr[i];
        if (c < ' ' || c > '~' || c == '\'' || c == '\\')
            buf_printf(out, "\\x%02x", (unsigned char)c);
        else
            buf_add_byte(out, c);
    }
    buf_add_byte(out, '\'');
}

static void add_word(Writer *writer, Str word)
{
    add_quoted(&writer->out, word);
    buf_add_byte(&writer->out, ' ');
}

static Str name_of_relit(Arena *arena, const Env *own_env)
{
    Str self = path_real(arena, STR("/proc/self/exe"));
    Str found = fs_find_program(&(Fs){0}, arena, STR("relit"), env_get(own_env, STR("PATH")));
    return found.len > 0 && str_eq(path_real(arena, found), self) ? STR("relit") : self;
}

static void add_path_export(Writer *writer, Str folders)
{
    Str own = str_concat(writer->arena, STR(":"), env_get(&writer->own_env, STR("PATH")));
    bool extends = str_consume_suffix(&folders, own);
    buf_add(&writer->out, STR("PATH="));
    add_quoted(&writer->out, folders);
    buf_add(&writer->out, extends ? STR(":\"$PATH\" ") : STR(" "));
}

static Str without_temporary_folders(const Writer *writer, Str folders)
{
    StrList all = str_split(writer->arena, folders, ':'), kept = {0};
    vec_each (folder, &all)
        if (!path_is_within(*folder, writer->attempt->scratch->temporary, NULL))
            vec_push(writer->arena, &kept, *folder);
    return str_join(writer->arena, kept, STR(":"));
}

/* Only what the suite sets differently from the user's own environment. */
static void add_exports(Writer *writer)
{
    size_t start = writer->out.len;
    buf_add(&writer->out, STR("export "));
    size_t empty = writer->out.len;
    vec_each (entry, &writer->attempt->test->config->env.entries) {
        Str value = *entry, name = str_take_until(&value, '=');
        Str own = env_get(&writer->own_env, name);
        if (str_is(name, "PATH"))
            value = without_temporary_folders(writer, value);
        if ((own.ptr && str_eq(own, value)) || str_is(name, "LLVM_DISABLE_CRASH_REPORT") ||
            (path_is_absolute(value) &&
             path_is_within(value, writer->attempt->scratch->temporary, NULL)))
            continue;
        if (str_is(name, "PATH"))
            add_path_export(writer, value);
        else
            add_word(writer, *entry);
    }
    if (writer->out.len == empty)
        writer->out.len = start;
    else
        buf_add(&writer->out, STR("&& "));
}

/* Spelt as a command of relit: the user's shell may lack the tool, or have LLVM's. */
static void add_stand_in(Writer *writer, const CommandSpec *command)
{
    Str words = str_from(command->name);
    str_take_until(&words, ' ');
    add_word(writer, writer->relit);
    add_word(writer, words);
}

static void add_program(Writer *writer, const CommandRecord *record)
{
    const StandIn *row = stand_in_find(path_name(record->args.items[0]));
    if (row && record->program.len == 0)
        add_stand_in(writer, row->command);
    else
        add_word(writer, record->args.items[0]);
}

/* Only for a path that relit itself opens: a tool might print the one that it is given. */
static Str from_folder(const CommandRecord *record, Str path)
{
    Str rest;
    bool is_below = path_is_absolute(path) && path_is_within(path, record->cwd, &rest);
    return is_below && rest.len > 0 && rest.ptr[0] != '-' ? rest : path;
}

static void add_redirects(Writer *writer, const CommandRecord *record, bool may_read_terminal)
{
    static const char *const operators[] = {"<", ">", "2>"};
    bool joins_before_redirect =
        record->err_joins_out && record->files[STDERR_FILENO].path.len == 0;
    if (joins_before_redirect && record->files[STDOUT_FILENO].path.len == 0)
        buf_add(&writer->out, STR("2>&1 "));
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        RedirectRecord file = record->files[fd];
        if (fd == STDIN_FILENO && may_read_terminal && file.path.len == 0)
            file.path = STR("/dev/null");
        if (file.path.len == 0 || (fd == STDERR_FILENO && record->err_joins_out))
            continue;
        buf_printf(&writer->out, "%s%s", operators[fd], file.append ? ">" : "");
        add_word(writer, from_folder(record, file.path));
        if (fd == STDOUT_FILENO && record->err_joins_out)
            buf_add(&writer->out, STR("2>&1 "));
    }
}

static void add_command(Writer *writer, const CommandRecord *record, bool is_first)
{
    StrList changes = shell_env_changes(writer->arena, &writer->attempt->env, record);
    if (changes.len > 0)
        add_word(writer, STR("env"));
    vec_each (change, &changes)
        add_word(writer, *change);
    if (record->negated || record->expects_crash)
        add_stand_in(writer, &not_command);
    if (record->expects_crash)
        add_word(writer, STR("--crash"));
    add_program(writer, record);
    bool is_stand_in = record->notes.check || record->notes.diff;
    for (size_t i = 1; i < record->args.len; i++)
        add_word(writer,
                 is_stand_in ? from_folder(record, record->args.items[i]) : record->args.items[i]);
    Str name = record->args.items[0];
    add_redirects(writer, record, is_first && !str_is(name, "echo") && !str_is(name, "printf"));
}

static void add_pipeline(Writer *writer, const CommandRecord *last)
{
    const CommandRecord *first = writer->attempt->shell.commands.items + last->pipeline_start;
    for (const CommandRecord *record = first; record <= last; record++) {
        if (record > first)
            buf_add(&writer->out, STR("| "));
        add_command(writer, record, record == first);
    }
}

static bool script_mentions(const Attempt *attempt, const char *tool)
{
    vec_each (line, &attempt->expansion.lines)
        if (str_contains(line->text, str_from(tool)))
            return true;
    return false;
}

/* The links through which bash found the stand-ins end with the run, so functions replace them. */
static void add_bash_script(Writer *writer, const CommandRecord *record)
{
    Buf outer = writer->out;
    writer->out = buf_new(writer->arena);
    for (const StandIn *each = builtin_stand_ins; each->tool; each++) {
        if (writer->attempt->test->config->builtins &&
            script_mentions(writer->attempt, each->tool)) {
            buf_printf(&writer->out, "%s() { ", each->tool);
            add_stand_in(writer, each->command);
            buf_add(&writer->out, STR("\"$@\"; }; "));
        }
    }
    buf_add(&writer->out, STR(". "));
    add_quoted(&writer->out, *vec_last(&record->args));
    Str script = buf_str(&writer->out);
    writer->out = outer;
    buf_add(&writer->out, STR("bash -c "));
    add_word(writer, script);
    buf_add(&writer->out, STR("</dev/null"));
}

Str reproduce_command(const StyledText *page, const Attempt *attempt, const CommandRecord *last)
{
    Writer writer = {page->arena, attempt, env_of_process(page->arena),
                     .out = buf_new(page->arena)};
    writer.relit = name_of_relit(page->arena, &writer.own_env);
    if (!str_eq(last->cwd, page->folder)) {
        Str folder = styled_path(page, last->cwd);
        buf_add(&writer.out, str_starts_with(folder, STR("-")) ? STR("cd -- ") : STR("cd "));
        add_word(&writer, folder);
        buf_add(&writer.out, STR("&& "));
    }
    add_exports(&writer);
    bool needs_subshell = writer.out.len > 0;
    if (attempt->shell.used_bash)
        add_bash_script(&writer, last);
    else
        add_pipeline(&writer, last);
    Str command = str_trim_right(buf_str(&writer.out));
    return str_format(page->arena, needs_subshell ? "(%.*s)" : "%.*s", STR_ARG(command));
}
