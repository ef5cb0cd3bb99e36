#include "harness/script/quoting.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/script/quote_scanner.h"

/* U+FDD0, a code point that Unicode keeps for a program's own use, precedes a marked byte. */
#define BYTE_MARK "\xEF\xB7\x90"
#define SPECIAL_IN_BOTH " \t\n\r'\"\\|&;<>*?"
#define SPECIAL_IN_BASH "$`()[]{}"

enum { MAX_NESTED_SHELLS = 8 };

Str quoting_mark(Arena *arena, Str path)
{
    Buf out = buf_new(arena);
    buf_reserve(&out, path.len);
    for (size_t i = 0; i < path.len; i++) {
        char c = path.ptr[i];
        if (!char_is_alnum(c) && char_is_in(c, SPECIAL_IN_BOTH SPECIAL_IN_BASH))
            buf_add(&out, STR(BYTE_MARK));
        if (c == '%')
            buf_add(&out, STR(PERCENT_MARK));
        else
            buf_add_byte(&out, c);
    }
    return buf_str(&out);
}

/* `quote` is the one that is open, or NUL. */
static void add_quoted(Buf *out, char c, char quote, bool for_bash)
{
    bool is_special = for_bash || char_is_in(c, SPECIAL_IN_BOTH);
    if (c == '\'' && quote != '"')
        buf_add_c(out, quote ? "'\"'\"'" : "\"'\"");
    else if (is_special && !quote)
        buf_printf(out, "'%c'", c);
    else if (is_special && quote == '"' && char_is_in(c, "\"\\$`"))
        buf_printf(out, "\\%c", c);
    else
        buf_add_byte(out, c);
}

/* What the word in hand is to the command that it is in. */
typedef enum {
    WORD_PLAIN,
    WORD_SHELL_OPTION, /* Of sh or its kin, before any -c. */
    WORD_OPTION_VALUE, /* As after -o. */
    WORD_SCRIPT,       /* Read again by a shell, unless it is an option. */
    WORD_EVALUATED,    /* The same, up to the command's end. */
    WORD_PRINTED,
} WordRole;

/* One shell's reading of a line, as far as it has come. */
typedef struct {
    QuoteScanner scanner;
    bool is_bash;
    QuotingHazards *hazards;
    Buf word; /* Without its quotes. For echo and eval, all their words so far. */
    WordRole role, role_after_value;
} Reading;

static WordRole role_after(Reading *r, Str word)
{
    bool is_option = str_starts_with(word, STR("-")),
         is_short = is_option && !str_starts_with(word, STR("--"));
    if (r->role == WORD_OPTION_VALUE)
        return r->role_after_value;
    if (r->role != WORD_PLAIN && is_option) {
        r->role_after_value = is_short && str_contains(word, STR("c")) ? WORD_SCRIPT : r->role;
        return is_short && char_lower(word.ptr[word.len - 1]) == 'o' ? WORD_OPTION_VALUE
                                                                     : r->role_after_value;
    }
    if (r->role == WORD_SCRIPT)
        r->hazards->splits_variable |= str_contains(word, STR(" $"));
    Str name = path_name(word);
    r->hazards->reads_text_as_words |=
        r->role == WORD_SHELL_OPTION || text_is_among(name, "xargs source chmod make");
    return text_is_among(name, "sh bash dash ash ksh zsh") ? WORD_SHELL_OPTION
           : text_is_among(name, "echo printf")            ? WORD_PRINTED
           : r->is_bash && str_is(word, "eval")            ? WORD_EVALUATED
                                                           : WORD_PLAIN;
}

static void end_word(Reading *r, bool ends_command)
{
    if (r->role >= WORD_EVALUATED && !ends_command) {
        buf_add_byte(&r->word, ' ');
        return;
    }
    if (r->word.len > 0 && r->role < WORD_EVALUATED)
        r->role = role_after(r, buf_str(&r->word));
    r->word.len = 0;
    r->hazards->reads_text_as_words |= ends_command && r->role == WORD_SHELL_OPTION;
    r->role = ends_command ? WORD_PLAIN : r->role;
}

static void read_on(Reading *r, Str text)
{
    QuoteScanner *s = &r->scanner;
    for (s->rest = text; quote_scanner_next(s);) {
        bool is_bare = !s->quote && !s->is_escaped;
        r->hazards->splits_variable |= r->is_bash && is_bare && s->byte == '$';
        if (is_bare && (char_is_space(s->byte) || char_is_in(s->byte, ";|&<>")))
            end_word(r, char_is_in(s->byte, ";|&") || (s->byte == '>' && r->role == WORD_PRINTED));
        else if (!s->is_delimiter)
            buf_add_byte(&r->word, s->byte);
    }
}

static bool is_in_name(char c)
{
    return char_is_alnum(c) || c == '_';
}

static bool is_assignment(Str word)
{
    return str_take_while(&word, is_in_name).len > 0 && str_starts_with(word, STR("="));
}

/* Quotes `text` for the innermost shell that will read it, and then for each one outside that. */
static Str quote_here(Reading *r, Str text, size_t depth)
{
    Arena *arena = r->word.arena;
    Reading inner = {.is_bash = true, .hazards = &(QuotingHazards){0}, .word = buf_new(arena)};
    if (r->role >= WORD_SCRIPT && depth < MAX_NESTED_SHELLS) {
        read_on(&inner, buf_str(&r->word));
        r->hazards->prints_path |= r->role == WORD_PRINTED && !inner.scanner.quote;
        inner.hazards = r->hazards;
        text = r->role == WORD_PRINTED ? text : quote_here(&inner, text, depth + 1);
    }
    r->hazards->assigns_path |=
        r->is_bash && r->role == WORD_PLAIN && is_assignment(buf_str(&r->word));
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++)
        add_quoted(&out, text.ptr[i], r->scanner.quote, r->is_bash);
    return buf_str(&out);
}

static Str quote_marked(Arena *arena, Str line, bool for_bash, QuotingHazards *hazards)
{
    Buf out = buf_new(arena);
    Reading reading = {.is_bash = for_bash, .hazards = hazards, .word = buf_new(arena)};
    for (; line.len > 0; line = str_skip(line, 1)) {
        Str before = str_head(line, str_find(line, STR(BYTE_MARK)));
        line = str_skip(line, before.len + strlen(BYTE_MARK));
        buf_add(&out, before);
        read_on(&reading, before);
        if (line.len == 0)
            break;
        buf_add(&out, quote_here(&reading, str_head(line, 1), 0));
        buf_add_byte(&reading.word, '_');
    }
    end_word(&reading, true);
    return buf_str(&out);
}

bool quoting_has_mark(Str line)
{
    return str_contains(line, STR(BYTE_MARK));
}

Str quoting_resolve(Arena *arena, Str line, bool for_bash, QuotingHazards *hazards)
{
    if (hazards || quoting_has_mark(line))
        line = quote_marked(arena, line, for_bash, hazards ? hazards : &(QuotingHazards){0});
    return str_replace(arena, line, STR(PERCENT_MARK), STR("%"));
}
