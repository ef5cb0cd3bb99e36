#include "harness/script/quoting.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/script/quote_scanner.h"

#define SPECIAL_IN_BOTH " \t\n\r'\"\\|&;<>*?"
#define SPECIAL_IN_BASH "$`()[]{}"

enum { MAX_NESTED_SHELLS = 16 };

Str quoting_mark(Arena *arena, Str path)
{
    Buf out = buf_new(arena);
    buf_reserve(&out, path.len);
    for (size_t i = 0; i < path.len; i++) {
        char c = path.ptr[i];
        if (!char_is_alnum(c) && char_is_in(c, SPECIAL_IN_BOTH SPECIAL_IN_BASH))
            buf_add(&out, STR(PATH_MARK));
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
    if (quote == '`')
        buf_printf(out, char_is_in(c, "\\`") ? "\\%c" : "%c", c);
    else if (c == '\'' && quote != '"')
        buf_add_c(out, quote ? "'\"'\"'" : "\"'\"");
    else if (is_special && !quote)
        buf_printf(out, "'%c'", c);
    else if (is_special && quote == '"' && char_is_in(c, "\"\\$`"))
        buf_printf(out, "\\%c", c);
    else
        buf_add_byte(out, c);
}

typedef struct {
    Arena *arena;
    PathFlow *flow;
    /* What each marked byte becomes. The innermost shell that reads it quotes it first. */
    StrList spellings;
} Quoter;

typedef struct {
    size_t number;
    char quote;
} MarkUse;

/* One shell's reading of its commands. */
typedef struct {
    Quoter *quoter;
    bool is_bash;
    size_t depth;
    QuoteScanner scanner;
    Buf word;
    bool has_word;
    StrList *next_word_list; /* In `command`; not its words after a redirect. */
    FlowCommand command;
    VEC(MarkUse) uses;
} Reading;

static void read_commands(Reading *r, char closer);

static void requote(Quoter *q, MarkUse use, bool for_bash)
{
    Str *spelling = &q->spellings.items[use.number];
    Buf out = buf_new(q->arena);
    for (size_t i = 0; i < spelling->len; i++)
        add_quoted(&out, spelling->ptr[i], use.quote, for_bash);
    *spelling = buf_str(&out);
}

/* Takes the number of the mark that `text` starts with, if it does. */
static bool take_mark(const Quoter *q, Str *text, size_t *number)
{
    uint64_t value;
    Str digits = str_slice(*text, PATH_MARK_LENGTH - PATH_MARK_DIGITS, PATH_MARK_LENGTH);
    if (!str_starts_with(*text, STR(PATH_MARK)) || !str_to_u64(digits, &value) ||
        value >= q->spellings.len)
        return false;
    *number = value;
    *text = str_skip(*text, PATH_MARK_LENGTH);
    return true;
}

/* Has an inner shell read `*text` up to `closer`. Returns whether it prints a path. */
static bool read_inner(Reading *r, Str *text, char closer)
{
    Reading inner = {r->quoter, true, r->depth + 1, {*text}};
    inner.command.gets_path = r->command.gets_path;
    if (inner.depth > MAX_NESTED_SHELLS) {
        r->quoter->flow->is_unsafe = true;
        return false;
    }
    read_commands(&inner, closer);
    *text = inner.scanner.rest;
    return inner.command.gets_path;
}

/* The place of the word that a shell named at `shell` would read as its script; 0 if none. */
static size_t find_script(StrList words, size_t shell)
{
    bool has_flag = false;
    size_t at = shell + 1;
    for (; at < words.len && words.items[at].len > 1 && char_is_in(words.items[at].ptr[0], "-+");
         at++) {
        Str option = words.items[at];
        if (option.ptr[1] != '-') {
            has_flag |= str_contains(option, STR("c"));
            at += char_lower(option.ptr[option.len - 1]) == 'o';
        }
    }
    return has_flag && at < words.len ? at : 0;
}

static void read_script(Reading *r, Str script)
{
    r->command.has_script = true;
    r->command.script_prints_path = read_inner(r, &script, '\0');
}

/* Reads the words that the command hands to another shell. */
static void read_scripts(Reading *r)
{
    Arena *arena = r->quoter->arena;
    StrList words = path_flow_skip_prefixes(r->command.words);
    Str name = words.len > 1 ? path_name(words.items[0]) : STR("echo");
    if (r->is_bash && text_is_among(name, "eval trap")) {
        read_script(r, str_join(arena, strlist_skip(words, 1), STR(" ")));
        return;
    }
    for (size_t i = 0; i + 1 < words.len && !text_is_among(name, "echo printf"); i++) {
        size_t at = path_flow_is_shell(words.items[i]) ? find_script(words, i) : 0;
        if (str_is(words.items[i], "-c") && text_is_among(name, "flock script su"))
            at = i + 1;
        if (at == 0)
            continue;
        path_flow_set_arguments(arena, r->quoter->flow, strlist_skip(words, at + 1));
        read_script(r, words.items[at]);
        return;
    }
}

static void end_word(Reading *r)
{
    if (!r->has_word)
        return;
    vec_push(r->quoter->arena, r->next_word_list, buf_str(&r->word));
    r->next_word_list = &r->command.words;
    r->word = buf_new(r->quoter->arena);
    r->has_word = false;
}

/* Leaves in the next command's `gets_path` whether this one prints a path. */
static void end_command(Reading *r)
{
    end_word(r);
    path_flow_note_variables(r->quoter->arena, r->quoter->flow, &r->command);
    read_scripts(r);
    r->command = (FlowCommand){
        .gets_path = path_flow_follow(r->quoter->arena, r->quoter->flow, &r->command)};
    r->next_word_list = &r->command.words;
    vec_each (use, &r->uses)
        requote(r->quoter, *use, r->is_bash);
    r->uses.len = 0;
}

static void add_expanded_path(Reading *r)
{
    buf_add_c(&r->word, r->scanner.quote ? PATH_EXPANDED : PATH_SPLIT);
}

/* Follows the `$` or backquote that the scanner has just taken. */
static void read_expansion(Reading *r)
{
    Str *rest = &r->scanner.rest, before = *rest;
    bool is_backquoted = r->scanner.byte == '`';
    if (!is_backquoted && !str_consume(rest, STR("("))) {
        if (path_flow_starts_with_variable(r->quoter->flow, *rest))
            add_expanded_path(r);
        buf_add_byte(&r->word, '$');
        return;
    }
    if (read_inner(r, rest, is_backquoted ? '`' : ')'))
        add_expanded_path(r);
    size_t number;
    for (Str inside = str_between(before.ptr, rest->ptr); is_backquoted && inside.len > 0;)
        if (take_mark(r->quoter, &inside, &number))
            requote(r->quoter, (MarkUse){number, '`'}, true);
        else
            inside = str_skip(inside, 1);
}

static void read_redirect(Reading *r)
{
    Str *rest = &r->scanner.rest;
    r->has_word &= !(r->word.len == 1 && char_is_digit(r->word.data[0]));
    r->word.len = r->has_word ? r->word.len : 0;
    end_word(r);
    r->next_word_list = r->scanner.byte == '>'         ? &r->command.outputs
                        : str_consume(rest, STR("<<")) ? &r->command.texts
                                                       : &r->command.inputs;
    /* The descriptor of `2>&1` is no file. */
    if (str_consume(rest, STR("&")) && str_take_while(rest, char_is_digit).len > 0)
        r->next_word_list = &r->command.words;
}

static void read_word_byte(Reading *r, Str before)
{
    QuoteScanner *s = &r->scanner;
    size_t number;
    Str after = str_skip(before, s->is_escaped);
    bool expands = r->is_bash && s->quote != '\'' && !s->is_escaped;
    r->has_word = true;
    if (take_mark(r->quoter, &after, &number)) {
        vec_push(r->quoter->arena, &r->uses, (MarkUse){number, s->quote});
        buf_add(&r->word, (Str){after.ptr - PATH_MARK_LENGTH, PATH_MARK_LENGTH});
        s->rest = after;
    } else if (s->byte == PATH_EXPANDED[0]) {
        add_expanded_path(r);
    } else if (expands && s->byte == '\\' && str_consume(&s->rest, STR("`"))) {
        buf_add_byte(&r->word, '`');
    } else if (expands && char_is_in(s->byte, "$`")) {
        read_expansion(r);
    } else if (!s->is_delimiter) {
        buf_add_byte(&r->word, s->byte);
    }
}

/* `closer` ends a command substitution; NUL reads to the end. */
static void read_commands(Reading *r, char closer)
{
    QuoteScanner *s = &r->scanner;
    size_t parentheses = 0;
    bool has_group = false; /* Then what one command prints may be redirected after another. */
    r->word = buf_new(r->quoter->arena);
    r->next_word_list = &r->command.words;
    for (Str before = s->rest; quote_scanner_next(s); before = s->rest) {
        char bare = (char)(s->quote || s->is_escaped ? '\0' : s->byte);
        if (bare && bare == closer && (closer == '`' || parentheses == 0))
            break;
        if (char_is_space(bare)) {
            has_group |= r->is_bash && text_is_among(buf_str(&r->word), "{ do then");
            end_word(r);
        } else if (char_is_in(bare, "<>")) {
            read_redirect(r);
        } else if (char_is_in(bare, r->is_bash ? ";|&()" : ";|&")) {
            if (bare == '&' && str_starts_with(s->rest, STR(">")))
                continue;
            parentheses += bare == '(';
            parentheses -= bare == ')' && parentheses > 0;
            has_group |= bare == '(';
            bool had_path = r->command.gets_path;
            end_command(r);
            if (has_group)
                r->command.gets_path |= had_path;
            else if (bare != '|' || str_consume(&s->rest, STR("|")))
                r->command.gets_path = false;
        } else {
            read_word_byte(r, before);
        }
    }
    end_command(r);
}

/* Gives each mark the form that path_flow.h describes, which holds nothing that a shell reads. */
static Str number_marks(Quoter *q, Str line)
{
    Buf out = buf_new(q->arena);
    for (size_t at; (at = str_find(line, STR(PATH_MARK))) != STR_NOT_FOUND;) {
        buf_add(&out, str_head(line, at));
        Str byte = str_head(str_skip(line, at + strlen(PATH_MARK)), 1);
        line = str_skip(line, at + strlen(PATH_MARK) + 1);
        bool splits =
            byte.len > 0 && (char_is_space(byte.ptr[0]) || char_is_in(byte.ptr[0], "*?["));
        buf_printf(&out, "%s%0*zu", splits ? PATH_MARK_SPLITS : PATH_MARK_OTHER, PATH_MARK_DIGITS,
                   q->spellings.len);
        vec_push(q->arena, &q->spellings, byte);
    }
    buf_add(&out, line);
    return buf_str(&out);
}

static Str quote_marked(Arena *arena, Str line, bool for_bash, PathFlow *flow)
{
    Quoter q = {arena, flow};
    line = number_marks(&q, line);
    read_commands(&(Reading){&q, for_bash, .scanner = {line}}, '\0');
    Buf out = buf_new(arena);
    for (size_t number; line.len > 0;) {
        if (take_mark(&q, &line, &number)) {
            buf_add(&out, q.spellings.items[number]);
        } else {
            buf_add_byte(&out, line.ptr[0]);
            line = str_skip(line, 1);
        }
    }
    return buf_str(&out);
}

Str quoting_resolve(Arena *arena, Str line, bool for_bash, PathFlow *flow)
{
    if (flow->variables.len > 0 || flow->files.len > 0 || str_contains(line, STR(PATH_MARK)))
        line = quote_marked(arena, line, for_bash, flow);
    return str_replace(arena, line, STR(PERCENT_MARK), STR("%"));
}
