#include "harness/update/plain_script.h"

#include "base/text.h"
#include "harness/script/quote_scanner.h"

static const char bash_words[] =
    "if for while until case function time exit set unset source . eval exec trap read alias";

static bool is_plain_word(Str written)
{
    for (QuoteScanner s = {written}; quote_scanner_next(&s);)
        if (s.quote != '\'' &&
            ((s.is_escaped && !s.quote) || char_is_in(s.byte, s.quote ? "$`" : "$`\\(){}[]~#")))
            return false;
    return true;
}

static bool is_plain_command(const ShellCommand *command)
{
    Str name = command->words.items[0].text;
    if (text_is_among(name, bash_words))
        return false;
    vec_each (word, &command->words)
        if (!is_plain_word(word->written))
            return false;
    vec_each (redirect, &command->redirects)
        if (!is_plain_word(redirect->target.written) || redirect->kind == REDIRECT_OTHER ||
            (redirect->kind == REDIRECT_JOIN &&
             !(redirect->number == 2 && str_is(redirect->target.text, "1"))))
            return false;
    return !str_contains(name, STR("="));
}

bool plain_script_suits_both_shells(Arena *arena, ShellLines lines)
{
    vec_each (line, &lines) {
        ShellPipelines pipelines = {0};
        ShellSyntaxError error;
        if (!shell_parse(arena, line->text, &pipelines, &error))
            return false;
        vec_each (pipeline, &pipelines) {
            if (pipeline->join == JOIN_BACKGROUND)
                return false;
            vec_each (command, &pipeline->commands)
                if (!is_plain_command(command))
                    return false;
        }
    }
    return true;
}
