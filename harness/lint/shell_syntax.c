/* What means one thing to bash, and without complaint another to the internal shell. */
#include "harness/lint/linter.h"
#include "harness/script/quote_scanner.h"

/* Commands to which "$(...)" in double quotes is a program or a pattern, and not a value. */
static const char interpreters[] =
    "sh bash dash zsh make awk sed grep perl python python3 FileCheck";

/* The "$(" or backquote with which bash would start a command; empty if there is none. */
static Str find_substitution(Str word, bool even_in_double_quotes)
{
    for (QuoteScanner s = {word}; quote_scanner_next(&s);) {
        if (s.byte == '`' && !s.is_escaped && !s.quote)
            return STR("`");
        if (s.byte == '$' && !s.is_escaped && str_starts_with(s.rest, STR("(")) &&
            (!s.quote || (s.quote == '"' && even_in_double_quotes)))
            return STR("$(");
    }
    return (Str){0};
}

static void check_words(Linter *linter, const OutlineCommand *each)
{
    bool writes_file = outline_command_is(each, "echo printf") && each->command->redirects.len > 0;
    bool takes_code = writes_file || outline_command_is(each, interpreters);
    vec_each (word, &each->command->words) {
        Str opening = find_substitution(word->written, !takes_code);
        if (opening.len > 0)
            faults_add(
                &linter->faults,
                (Fault){
                    RULE_SHELL_SYNTAX, &linter->outline.source,
                    linter_find_written(linter, each, opening),
                    STR("the internal shell does not run a command here, but passes on the text"),
                    STR("send the command's output to a file, and write %{readfile:FILE}")});
    }
}

static void check_redirects(Linter *linter, const OutlineCommand *each)
{
    vec_each (redirect, &each->command->redirects)
        if (redirect->kind == REDIRECT_JOIN && redirect->number != 2 &&
            str_is(redirect->target.text, "2"))
            faults_add(&linter->faults,
                       (Fault){RULE_SHELL_SYNTAX, &linter->outline.source,
                               linter_find_written(linter, each, STR(">&")),
                               redirect->number == REDIRECT_NO_NUMBER
                                   ? STR("to the internal shell, '>&2' names a file called '2'")
                                   : STR("the internal shell cannot redirect to standard error"),
                               STR("leave it out, or run the command with sh -c '...'")});
}

void lint_shell_syntax(Linter *linter)
{
    vec_each (command, &linter->outline.commands) {
        if (linter->outline.test->config->uses_bash || command->is_nested || command->line == 0)
            continue;
        check_words(linter, command);
        check_redirects(linter, command);
    }
}
