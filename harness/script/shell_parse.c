#include "harness/script/shell_parse.h"

#include "base/text.h"
#include "harness/script/quote_scanner.h"

#include <limits.h>

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_PIPE, TOKEN_JOIN, TOKEN_REDIRECT } TokenKind;

typedef struct {
    TokenKind kind;
    int variant; /* A ShellJoin or a RedirectKind. */
    int number;
    ShellWord word; /* `written` is set for every kind. */
} Token;

typedef struct {
    Arena *arena;
    Str rest;
    Token token;
    const char *taken_end; /* Of the token before. */
    ShellSyntaxError *error;
    bool is_for_bash;
} Parser;

/* An operator comes before any other that begins it. */
static const struct {
    const char *text;
    TokenKind kind;
    int variant;
} operators[] = {
    {";", TOKEN_JOIN, JOIN_ALWAYS},
    {"||", TOKEN_JOIN, JOIN_OR},
    {"|", TOKEN_PIPE},
    {"&&", TOKEN_JOIN, JOIN_AND},
    {"&>", TOKEN_REDIRECT, REDIRECT_BOTH},
    {"&", TOKEN_JOIN, JOIN_BACKGROUND},
    {">&", TOKEN_REDIRECT, REDIRECT_JOIN},
    {">>", TOKEN_REDIRECT, REDIRECT_APPEND},
    {">", TOKEN_REDIRECT, REDIRECT_OUTPUT},
    {"<&", TOKEN_REDIRECT, REDIRECT_OTHER},
    {"<>", TOKEN_REDIRECT, REDIRECT_OTHER},
    {"<<", TOKEN_REDIRECT, REDIRECT_OTHER},
    {"<", TOKEN_REDIRECT, REDIRECT_INPUT},
};

static bool refuse(Parser *p, Str at, const char *message)
{
    *p->error = (ShellSyntaxError){at, message};
    return false;
}

static bool starts_operator(char byte)
{
    return byte == ';' || byte == '|' || byte == '&' || byte == '<' || byte == '>';
}

static bool is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

static bool is_wildcard(char byte)
{
    return byte == '*' || byte == '?';
}

static size_t blank_length(const Parser *p, Str text)
{
    return p->is_for_bash ? text.len > 0 && char_is_blank(text.ptr[0]) : text_space_length(text);
}

static bool at_blank_or_end(const Parser *p, Str text)
{
    return text.len == 0 || blank_length(p, text) > 0;
}

static void read_operator(Parser *p)
{
    size_t i = 0;
    while (!str_consume(&p->rest, str_from(operators[i].text)))
        i++;
    p->token.kind = operators[i].kind;
    p->token.variant = operators[i].variant;
}

/* Most words have no quote or backslash and end at a blank. Those are slices of the line. */
static bool read_plain_word(Parser *p, ShellWord *word)
{
    bool is_glob = false;
    size_t length = 0;
    for (; !at_blank_or_end(p, str_skip(p->rest, length)); length++) {
        char byte = p->rest.ptr[length];
        if (starts_operator(byte) || is_quote(byte) || byte == '\\')
            return false;
        is_glob |= is_wildcard(byte);
    }
    *word = (ShellWord){.text = str_head(p->rest, length), .is_glob = is_glob};
    p->rest = str_skip(p->rest, length);
    return true;
}

/* To lit, what begins such a word is neither an escape nor a wildcard. */
static bool read_mixed_word(Parser *p, ShellWord *word)
{
    const char *start = p->rest.ptr;
    Buf text = buf_new(p->arena);
    if (!is_quote(*start) && !p->is_for_bash)
        buf_add_byte(&text, *start);
    QuoteScanner s = {str_skip(p->rest, text.len)};
    bool quotes_wildcard = false;
    for (Str opening = {0};
         s.quote || !(at_blank_or_end(p, s.rest) || starts_operator(*s.rest.ptr));) {
        if (!s.quote && str_is(s.rest, "\\"))
            return refuse(p, s.rest, "this backslash has nothing to escape");
        opening = s.quote ? opening : str_head(s.rest, 1);
        if (!quote_scanner_next(&s))
            return refuse(p, opening, "this quote is never closed");
        word->is_glob |= is_wildcard(s.byte) && !s.is_escaped && !s.quote;
        quotes_wildcard |= is_wildcard(s.byte) && s.quote && opening.ptr != start;
        if (!s.is_delimiter)
            buf_add_byte(&text, s.byte);
    }
    p->rest = s.rest;
    word->text = buf_str(&text);
    return !(word->is_glob && quotes_wildcard) ||
           refuse(p, str_between(start, p->rest.ptr),
                  "a word cannot have both quoted and unquoted wildcards");
}

static bool is_descriptor_number(const Parser *p, Str text)
{
    return p->rest.len > 0 && char_is_in(p->rest.ptr[0], "<>") && text.len > 0 &&
           str_take_while(&(Str){text.ptr, text.len}, char_is_digit).len == text.len;
}

static bool read_word(Parser *p)
{
    Token *token = &p->token;
    const char *start = p->rest.ptr;
    token->kind = TOKEN_WORD;
    if (!read_plain_word(p, &token->word) && !read_mixed_word(p, &token->word))
        return false;
    /* To bash, a number in quotes is an argument. */
    if (is_descriptor_number(p,
                             p->is_for_bash ? str_between(start, p->rest.ptr) : token->word.text)) {
        uint32_t number;
        bool fits = str_to_u32(token->word.text, &number) && number < INT_MAX;
        token->number = fits ? (int)number : INT_MAX;
        read_operator(p);
    }
    return true;
}

static bool advance(Parser *p)
{
    p->taken_end = p->rest.ptr;
    for (size_t blank; (blank = blank_length(p, p->rest)) > 0;)
        p->rest = str_skip(p->rest, blank);
    const char *start = p->rest.ptr;
    p->token = (Token){TOKEN_END, .number = REDIRECT_NO_NUMBER};
    if (p->rest.len > 0 && starts_operator(*start))
        read_operator(p);
    else if (p->rest.len > 0 && !read_word(p))
        return false;
    p->token.word.written = str_between(start, p->rest.ptr);
    return true;
}

static bool parse_redirect(Parser *p, ShellCommand *command)
{
    ShellRedirect redirect = {(RedirectKind)p->token.variant, p->token.number,
                              p->token.word.written};
    if (!advance(p))
        return false;
    if (p->token.kind != TOKEN_WORD || p->token.word.text.len == 0)
        return refuse(p, redirect.written, "a file name must follow this redirect");
    redirect.target = p->token.word;
    vec_push(p->arena, &command->redirects, redirect);
    return true;
}

static bool parse_command(Parser *p, ShellCommand *command)
{
    Str first = p->token.word.written;
    if (p->token.kind == TOKEN_END)
        return refuse(p, first, "a command must follow the last operator");
    if (p->token.kind == TOKEN_REDIRECT)
        return refuse(p, first, "a redirect cannot come before the command's name");
    if (p->token.kind != TOKEN_WORD)
        return refuse(p, first, "a command must come before this operator");
    if (p->token.word.text.len == 0)
        return refuse(p, first, "the command's name is empty");
    while (p->token.kind == TOKEN_WORD || p->token.kind == TOKEN_REDIRECT) {
        if (p->token.kind == TOKEN_WORD)
            vec_push(p->arena, &command->words, p->token.word);
        else if (!parse_redirect(p, command))
            return false;
        if (!advance(p))
            return false;
    }
    command->written = str_between(first.ptr, p->taken_end);
    return true;
}

static bool parse_pipeline(Parser *p, ShellPipeline *pipeline)
{
    const char *start = p->token.word.written.ptr;
    do {
        ShellCommand command = {0};
        if (pipeline->commands.len == SHELL_MAX_PIPELINE_COMMANDS)
            return refuse(p, p->token.word.written, "a pipeline may have at most 200 commands");
        if ((pipeline->commands.len > 0 && !advance(p)) || !parse_command(p, &command))
            return false;
        vec_push(p->arena, &pipeline->commands, command);
    } while (p->token.kind == TOKEN_PIPE);
    pipeline->written = str_between(start, p->taken_end);
    return true;
}

static bool parse_line(Parser *p, ShellPipelines *pipelines)
{
    *pipelines = (ShellPipelines){0};
    if (!advance(p))
        return false;
    while (p->token.kind != TOKEN_END) {
        ShellPipeline pipeline = {JOIN_ALWAYS};
        if (pipelines->len > 0) {
            pipeline.join = (ShellJoin)p->token.variant;
            if (!advance(p))
                return false;
        }
        if (!parse_pipeline(p, &pipeline))
            return false;
        vec_push(p->arena, pipelines, pipeline);
    }
    return true;
}

bool shell_parse(Arena *arena, Str line, ShellPipelines *pipelines, ShellSyntaxError *error)
{
    return parse_line(&(Parser){arena, line, .error = error}, pipelines);
}

bool shell_parse_for_bash(Arena *arena, Str line, ShellPipelines *pipelines,
                          ShellSyntaxError *error)
{
    return parse_line(&(Parser){arena, line, .error = error, .is_for_bash = true}, pipelines);
}
