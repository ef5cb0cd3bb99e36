#include "harness/script/bash_subset.h"

#include "base/text.h"
#include "harness/script/quote_scanner.h"
#include "harness/script/shell_parse.h"

#include <unistd.h>

/* Its reserved words, and its builtins that read or change the shell's own state. */
static const char commands_of_bash[] =
    "! { } [[ ]] case coproc do done elif else esac fi for function if in select then time until "
    "while . alias bg bind break builtin caller command compgen complete compopt continue declare "
    "dirs disown enable eval exec exit fc fg getopts hash help history jobs kill let local logout "
    "mapfile popd pushd pwd read readarray readonly return set shift shopt source suspend times "
    "trap "
    "type typeset ulimit umask unalias unset wait";

/* They change how bash behaves, or bash does not pass them on as they are. So with all BASH*. */
static const char variables_of_bash[] =
    "CDPATH COMP_WORDBREAKS DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID EXECIGNORE FUNCNAME "
    "GLOBIGNORE GLOBSORT GROUPS HISTCMD IFS LINENO OPTERR OPTIND PIPESTATUS POSIXLY_CORRECT "
    "POSIX_PEDANTIC PPID PS1 PS2 PS4 RANDOM SECONDS SHELLOPTS SRANDOM UID";

typedef struct {
    Arena *arena;
    bool has_locale; /* One that may match or sort names otherwise than by their bytes. */
    Str reason;
} Judge;

static bool doubt(Judge *judge, const char *what, Str text)
{
    judge->reason = str_format(judge->arena, "it %s '%.*s'", what, STR_ARG(text));
    return false;
}

bool bash_subset_is_shell_variable(Str name)
{
    return text_is_among(name, "PWD OLDPWD SHLVL _");
}

static bool admit_variable(Judge *judge, Str name, Str value)
{
    if (text_is_among(name, "LANG LC_ALL LC_COLLATE LC_CTYPE"))
        judge->has_locale |= value.len > 0 && !text_is_among(value, "C POSIX");
    return !(str_starts_with(name, STR("BASH")) || text_is_among(name, variables_of_bash)) ||
           doubt(judge, "has the variable", name);
}

/* `s` has just taken a byte that is not escaped and not in single quotes. */
static bool starts_expansion(const QuoteScanner *s, char previous)
{
    if (s->byte == '$')
        return s->rest.len > 0 && !(s->quote && s->rest.ptr[0] == '"');
    if (s->quote)
        return s->byte == '`';
    if (s->byte == '#')
        return previous == '\0';
    if (s->byte == '~')
        return previous == '\0' || previous == '=' || previous == ':';
    if (s->byte == '[')
        return str_contains(s->rest, STR("]"));
    if (s->byte == '{')
        return str_contains(s->rest, STR("}")) &&
               (str_contains(s->rest, STR(",")) || str_contains(s->rest, STR("..")));
    return char_is_in(s->byte, "`()");
}

/* The text of a pattern no longer shows what was quoted. Versions of bash differ on dot files. */
static bool admit_pattern(Judge *judge, const ShellWord *word, bool quotes_wildcard)
{
    for (Str rest = word->text; rest.len > 0;) {
        Str name = str_take_until(&rest, '/');
        quotes_wildcard |= str_starts_with(name, STR(".")) &&
                           (str_contains(name, STR("*")) || str_contains(name, STR("?")));
    }
    if (judge->has_locale)
        return doubt(judge, "has a locale, and the pattern", word->written);
    return !(quotes_wildcard || str_contains(word->text, STR("//")) ||
             str_contains(word->text, STR("[")) || str_contains(word->text, STR("\\"))) ||
           doubt(judge, "uses the pattern", word->written);
}

static bool admit_word(Judge *judge, const ShellWord *word)
{
    bool quotes_wildcard = false;
    char previous = '\0';
    for (QuoteScanner s = {word->written}; quote_scanner_next(&s); previous = s.byte) {
        quotes_wildcard |= char_is_in(s.byte, "*?") && (s.quote || s.is_escaped);
        if (!s.is_escaped && s.quote != '\'' && starts_expansion(&s, previous))
            return doubt(judge, "uses", (Str){&s.byte, 1});
    }
    /* Just before a redirect, {NAME} asks for a new descriptor. */
    if (str_starts_with(word->written, STR("{")) && str_ends_with(word->written, STR("}")) &&
        !str_starts_with(word->written, STR("{{")) && word->written.len > 2)
        return doubt(judge, "uses", STR("{"));
    return !word->is_glob || admit_pattern(judge, word, quotes_wildcard);
}

bool bash_subset_copies_stream(const ShellRedirect *redirect)
{
    return redirect->kind == REDIRECT_JOIN && text_is_among(redirect->target.text, "1 2");
}

static bool is_known_redirect(const ShellRedirect *redirect, bool reads_pipe)
{
    Str target = redirect->target.text;
    int number = redirect->number;
    bool has_number = number != REDIRECT_NO_NUMBER;
    bool is_for_output = !has_number || number == STDOUT_FILENO || number == STDERR_FILENO;
    switch (redirect->kind) {
    case REDIRECT_INPUT:
        return !reads_pipe && (!has_number || number == STDIN_FILENO);
    case REDIRECT_JOIN:
        if (bash_subset_copies_stream(redirect))
            return is_for_output;
        return !has_number && !char_is_digit(target.ptr[0]) && !str_ends_with(target, STR("-"));
    case REDIRECT_OTHER:
        return false;
    default:
        return is_for_output;
    }
}

static bool admit_redirect(Judge *judge, const ShellRedirect *redirect, bool reads_pipe)
{
    Str target = redirect->target.text;
    if (!is_known_redirect(redirect, reads_pipe) || redirect->target.is_glob)
        return doubt(judge, "uses the redirect",
                     str_between(redirect->written.ptr, str_end(redirect->target.written)));
    bool is_special =
        str_starts_with(target, STR("/proc/")) ||
        (str_starts_with(target, STR("/dev/")) && !str_starts_with(target, STR("/dev/shm/")) &&
         !text_is_among(target, "/dev/null /dev/zero /dev/full"));
    return is_special ? doubt(judge, "redirects to", target) : admit_word(judge, &redirect->target);
}

static bool is_name_byte(char c)
{
    return char_is_alnum(c) || c == '_';
}

static bool admit_export(Judge *judge, ShellWords words)
{
    for (size_t i = 1; i < words.len; i++) {
        Str value = words.items[i].text, name = str_take_while(&value, is_name_byte);
        if (name.len == 0 || char_is_digit(name.ptr[0]) || !str_consume(&value, STR("=")) ||
            words.items[i].is_glob || bash_subset_is_shell_variable(name))
            return doubt(judge, "exports", words.items[i].written);
        if (!admit_variable(judge, name, value))
            return false;
    }
    return words.len > 1 || doubt(judge, "has nothing after", STR("export"));
}

static bool admit_cd(Judge *judge, ShellWords words)
{
    const ShellWord *folder = vec_last(&words);
    return (words.len == 2 && !folder->is_glob && folder->text.len > 0 &&
            !str_starts_with(folder->text, STR("-")) &&
            !str_starts_with(folder->text, STR("//"))) ||
           doubt(judge, "names no plain folder after", STR("cd"));
}

/* These forms of printf and test set a variable, or ask about the shell. */
static bool reaches_into_shell(Str name, ShellWords words)
{
    for (size_t i = 1; i < words.len; i++) {
        Str text = words.items[i].text;
        if (str_is(name, "printf") &&
            (str_starts_with(text, STR("-v")) || str_contains(text, STR("%n"))))
            return true;
        if (text_is_among(name, "test [") && text_is_among(text, "-v -o -R"))
            return true;
    }
    return false;
}

static bool admit_name(Judge *judge, const ShellCommand *command, bool stands_alone)
{
    ShellWords words = command->words;
    if (stands_alone && words.len > 1 && str_is(words.items[0].written, "!"))
        words = (ShellWords){words.items + 1, words.len - 1};
    Str name = words.items[0].text, first_part = str_head(name, str_find_byte(name, '/'));
    if (str_contains(first_part, STR("=")))
        return doubt(judge, "sets", str_head(name, str_find_byte(name, '=')));
    if (name.len == 0 || words.items[0].is_glob || name.ptr[0] == '%' ||
        (name.len > 1 && str_contains(first_part, STR("["))) ||
        text_is_among(name, commands_of_bash) || reaches_into_shell(name, words))
        return doubt(judge, "uses", name);
    if (!text_is_among(name, "cd export"))
        return true;
    if (!stands_alone || command->redirects.len > 0)
        return doubt(judge, "pipes or redirects", name);
    return str_is(name, "cd") ? admit_cd(judge, words) : admit_export(judge, words);
}

static bool admit_pipeline(Judge *judge, const ShellPipeline *pipeline)
{
    if (pipeline->join == JOIN_BACKGROUND)
        return doubt(judge, "uses", STR("&"));
    vec_each (command, &pipeline->commands) {
        vec_each (word, &command->words)
            if (!admit_word(judge, word))
                return false;
        vec_each (redirect, &command->redirects)
            if (!admit_redirect(judge, redirect, command != pipeline->commands.items))
                return false;
        if (!admit_name(judge, command, pipeline->commands.len == 1))
            return false;
    }
    return true;
}

static bool admit_line(Judge *judge, Str text, ShellPipelines *pipelines)
{
    ShellSyntaxError error;
    if (str_trim(text).len == 0)
        return true;
    if (str_contains(text, STR("%{readfile:")))
        return doubt(judge, "uses", STR("%{readfile:...}"));
    if (str_find_byte(text, '\n') != STR_NOT_FOUND || str_find_byte(text, '\0') != STR_NOT_FOUND)
        return doubt(judge, "has a line end or a NUL in a line of", STR("RUN:"));
    if (!shell_parse_for_bash(judge->arena, text, pipelines, &error))
        return doubt(judge, "has unusual syntax at", error.at.len ? error.at : str_trim(text));
    vec_each (pipeline, pipelines)
        if (!admit_pipeline(judge, pipeline))
            return false;
    return true;
}

Str bash_subset_parse(Arena *arena, ShellLines lines, const Env *env, ShellPipelines *parsed)
{
    Judge judge = {arena};
    vec_each (entry, &env->entries) {
        Str value = *entry, name = str_take_until(&value, '=');
        if (!admit_variable(&judge, name, value))
            return judge.reason;
    }
    for (size_t i = 0; i < lines.len && admit_line(&judge, lines.items[i].text, &parsed[i]); i++)
        continue;
    return judge.reason;
}
