#include "harness/regex/pyregex.h"

#define METACHARACTERS "\\^$.|?*+()[{"

/* The length of the `{m,n}` that starts the text, or 0. Python takes any other brace as text. */
static size_t bound_length(Str text)
{
    Str rest = text;
    if (!str_consume(&rest, STR("{")) || str_starts_with(rest, STR("}")))
        return 0;
    str_take_while(&rest, char_is_digit);
    if (str_consume(&rest, STR(",")))
        str_take_while(&rest, char_is_digit);
    return str_consume(&rest, STR("}")) ? text.len - rest.len : 0;
}

/* The length of the `[...]` that starts the text. */
static size_t set_length(Str text)
{
    size_t at = 1 + str_starts_with(text, STR("[^"));
    if (at < text.len && text.ptr[at] == ']')
        at++;
    while (at < text.len && text.ptr[at] != ']')
        at += text.ptr[at] == '\\' ? 2 : 1;
    return MIN_OF(at + 1, text.len);
}

/* Takes an escape, a set, a bound or a single byte. */
static Str take_token(Str *pattern)
{
    char first = pattern->ptr[0];
    size_t length = first == '\\'  ? 2
                    : first == '[' ? set_length(*pattern)
                                   : bound_length(*pattern);
    Str token = str_head(*pattern, MAX_OF(length, 1));
    *pattern = str_skip(*pattern, token.len);
    return token;
}

static bool is_quantifier(Str token)
{
    return char_is_in(token.ptr[0], "?*+") || (token.ptr[0] == '{' && token.len > 1);
}

static bool is_plain(Str token)
{
    return token.len == 1 && (token.ptr[0] == '{' || !char_is_in(token.ptr[0], METACHARACTERS));
}

bool pyregex_is_literal(Str pattern)
{
    while (pattern.len > 0)
        if (!is_plain(take_token(&pattern)))
            return false;
    return true;
}

static bool has_flags(Str pattern)
{
    for (size_t at; (at = str_find(pattern, STR("(?"))) != STR_NOT_FOUND;) {
        pattern = str_skip(pattern, at + 2);
        if (pattern.len > 0 && char_is_in(pattern.ptr[0], "aiLmsux#"))
            return true;
    }
    return false;
}

Str pyregex_required_text(Str pattern)
{
    Str longest = {0}, run = {0};
    size_t depth = 0;
    if (has_flags(pattern))
        return longest;
    while (pattern.len > 0) {
        Str token = take_token(&pattern), ahead = pattern;
        bool takes_digits = token.len == 2 && token.ptr[0] == '\\' &&
                            (char_is_digit(token.ptr[1]) || char_is_in(token.ptr[1], "xuUN"));
        if (takes_digits || (depth == 0 && str_is(token, "|")))
            return (Str){0};
        depth = depth + str_is(token, "(") - str_is(token, ")");
        bool counts = depth == 0 && is_plain(token) && (uint8_t)token.ptr[0] < 0x80 &&
                      !(ahead.len > 0 && is_quantifier(take_token(&ahead)));
        run = counts ? (Str){run.len ? run.ptr : token.ptr, run.len + 1} : (Str){0};
        if (run.len > longest.len)
            longest = run;
    }
    return longest;
}

void pyregex_add_escaped(Buf *out, Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (char_is_in(text.ptr[i], METACHARACTERS))
            buf_add_byte(out, '\\');
        buf_add_byte(out, text.ptr[i]);
    }
}

/* Python has no POSIX classes, so within a set a bracket is only itself. */
static void add_set(Buf *out, Str set)
{
    buf_add_byte(out, '[');
    for (size_t i = 1; i < set.len; i++) {
        if (set.ptr[i] == '\\' && i + 1 < set.len)
            buf_add_byte(out, set.ptr[i++]);
        else if (char_is_in(set.ptr[i], "[:.="))
            buf_add_byte(out, '\\');
        buf_add_byte(out, set.ptr[i]);
    }
}

/* Takes the flags that lead a pattern. PCRE2 has no letters for the two that choose between ASCII
 * and Unicode classes, so this returns whether ASCII was chosen. */
static bool translate_flags(Buf *out, Str *pattern)
{
    bool is_ascii = false;
    for (Str rest = *pattern; str_consume(&rest, STR("(?")); *pattern = rest) {
        Str letters = str_take_while(&rest, char_is_alpha);
        if (letters.len == 0 || !str_consume(&rest, STR(")")))
            break;
        for (size_t i = 0; i < letters.len; i++)
            if (letters.ptr[i] == 'a')
                is_ascii = true;
            else if (letters.ptr[i] != 'u')
                buf_printf(out, "(?%c)", letters.ptr[i]);
    }
    return is_ascii;
}

/* Rewrites the few forms that PCRE2 would read differently. */
static Str translate(Arena *arena, Str pattern, uint32_t *flags)
{
    Buf out = buf_new(arena);
    if (translate_flags(&out, &pattern))
        *flags &= ~PCRE2_UCP;
    while (pattern.len > 0) {
        Str token = take_token(&pattern);
        if (token.ptr[0] == '[')
            add_set(&out, token);
        else if (str_is(token, "\\Z"))
            buf_add(&out, STR("\\z"));
        else if (str_is(token, "\\v"))
            buf_add(&out, STR("\\x0b"));
        else if (str_is(token, "\\U") && pattern.len >= 8) {
            buf_printf(&out, "\\N{U+%.8s}", pattern.ptr);
            pattern = str_skip(pattern, 8);
        } else if (str_consume(&token, STR("{,")))
            buf_printf(&out, "{0,%.*s", STR_ARG(token));
        else
            buf_add(&out, token);
    }
    return buf_str(&out);
}

PyRegex pyregex_compile(Arena *arena, Str pattern, PyRegexMode mode)
{
    uint32_t flags =
        PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_ALT_BSUX | PCRE2_NEVER_BACKSLASH_C;
    if (mode == PYREGEX_WHOLE)
        flags |= PCRE2_ANCHORED | PCRE2_ENDANCHORED;
    else if (mode == PYREGEX_AT_START)
        flags |= PCRE2_ANCHORED;
    else if (mode == PYREGEX_IGNORE_CASE)
        flags |= PCRE2_CASELESS;
    Str text = translate(arena, pattern, &flags);
    int error;
    PCRE2_SIZE offset;
    PyRegex regex = {pcre2_compile((PCRE2_SPTR)text.ptr, text.len, flags, &error, &offset, NULL)};
    if (!regex.code) {
        PCRE2_UCHAR words[200];
        pcre2_get_error_message(error, words, sizeof words);
        regex.problem = str_format(arena, "invalid regular expression '%.*s': %s", STR_ARG(pattern),
                                   (const char *)words);
    }
    return regex;
}

void pyregex_free(PyRegex *regex)
{
    pcre2_code_free(regex->code);
    regex->code = NULL;
}

static pcre2_match_data *new_match(const PyRegex *regex)
{
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(regex->code, NULL);
    if (!match)
        out_of_memory();
    return match;
}

static PyRegexOutcome find(const PyRegex *regex, Str text, size_t from, uint32_t flags,
                           pcre2_match_data *match)
{
    int found = pcre2_match(regex->code, (PCRE2_SPTR)(text.len ? text.ptr : ""), text.len, from,
                            flags, match, NULL);
    return found >= 0                     ? PYREGEX_MATCH
           : found == PCRE2_ERROR_NOMATCH ? PYREGEX_MISS
                                          : PYREGEX_GAVE_UP;
}

PyRegexOutcome pyregex_search(const PyRegex *regex, Str text)
{
    pcre2_match_data *match = new_match(regex);
    PyRegexOutcome outcome = find(regex, text, 0, 0, match);
    pcre2_match_data_free(match);
    return outcome;
}

PyRegexOutcome pyregex_find(const PyRegex *regex, Str text, size_t from, PyRegexMatch *match)
{
    pcre2_match_data *data = new_match(regex);
    PyRegexOutcome outcome = find(regex, text, from, 0, data);
    if (outcome == PYREGEX_MATCH) {
        const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(data);
        match->whole = match->group = str_slice(text, ends[0], ends[1]);
        if (pcre2_get_ovector_count(data) > 1)
            match->group = ends[2] == PCRE2_UNSET ? (Str){0} : str_slice(text, ends[2], ends[3]);
    }
    pcre2_match_data_free(data);
    return outcome;
}

/* Takes what follows a template's backslash, if that names a group. Negative if unknown. */
static bool take_group(const PyRegex *regex, Arena *arena, Str *template, int64_t *group)
{
    Str name, digits = str_head(*template, 2);
    if (str_consume(template, STR("g<"))) {
        name = str_take_until(template, '>');
    } else {
        name = str_take_while(&digits, char_is_digit);
        if (name.len == 0 || name.ptr[0] == '0')
            return false;
        *template = str_skip(*template, name.len);
    }
    uint32_t number;
    *group = str_to_u32(name, &number)
                 ? (int64_t)number
                 : pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)str_c(arena, name));
    return true;
}

/* Up to three digits that start with 0, or else exactly three. */
static bool take_octal(Buf *out, Str *template)
{
    size_t length = 0;
    unsigned code = 0;
    for (; length < MIN_OF(template->len, 3) && char_is_in(template->ptr[length], "01234567");
         length++)
        code = code * 8 + (unsigned)(template->ptr[length] - '0');
    if (length == 0 || (length < 3 && template->ptr[0] != '0'))
        return false;
    if (code >= 0x80)
        buf_add_byte(out, (char)(0xc0 | code >> 6));
    buf_add_byte(out, (char)(code >= 0x80 ? 0x80 | (code & 0x3f) : code));
    *template = str_skip(*template, length);
    return true;
}

static void add_escape(Buf *out, Str *template)
{
    static const char letters[] = "\\abfnrtv", bytes[] = "\\\a\b\f\n\r\t\v";
    if (template->len == 0 || !char_is_in(template->ptr[0], letters)) {
        buf_add_byte(out, '\\');
        return;
    }
    buf_add_byte(out, bytes[strchr(letters, template->ptr[0]) - letters]);
    *template = str_skip(*template, 1);
}

static bool add_template(const PyRegex *regex, Str text, pcre2_match_data *match, Str template,
                         Buf *out)
{
    const PCRE2_SIZE *spans = pcre2_get_ovector_pointer(match);
    for (size_t at; (at = str_find_byte(template, '\\')) != STR_NOT_FOUND;) {
        buf_add(out, str_head(template, at));
        template = str_skip(template, at + 1);
        int64_t group;
        if (take_octal(out, &template))
            continue;
        if (!take_group(regex, out->arena, &template, &group))
            add_escape(out, &template);
        else if (group < 0 || group >= pcre2_get_ovector_count(match))
            return false;
        else if (spans[2 * group] != PCRE2_UNSET)
            buf_add(out, str_slice(text, spans[2 * group], spans[2 * group + 1]));
    }
    buf_add(out, template);
    return true;
}

PyRegexOutcome pyregex_replace(const PyRegex *regex, Str text, Str replacement, bool is_template,
                               Buf *out)
{
    pcre2_match_data *match = new_match(regex);
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(match);
    PyRegexOutcome outcome = PYREGEX_MISS, step;
    size_t done = 0;
    for (uint32_t flags = 0; (step = find(regex, text, done, flags, match)) == PYREGEX_MATCH;) {
        outcome = PYREGEX_MATCH;
        buf_add(out, str_slice(text, done, span[0]));
        if (!is_template)
            buf_add(out, replacement);
        else if (!add_template(regex, text, match, replacement, out))
            break;
        done = span[1];
        flags = span[0] == span[1] ? PCRE2_NOTEMPTY_ATSTART : 0;
    }
    pcre2_match_data_free(match);
    buf_add(out, str_skip(text, done));
    return step == PYREGEX_MISS ? outcome : PYREGEX_GAVE_UP;
}
