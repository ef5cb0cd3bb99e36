#include "harness/regex/bracket.h"

static const char UNBALANCED[] = "brackets ([ ]) not balanced";
static const char BAD_RANGE[] = "invalid character range";
static const char BAD_CLASS[] = "invalid character class";
static const char BAD_ELEMENT[] = "invalid collating element";

/* Each pair of bytes is a range. FileCheck's cntrl leaves NUL out. */
static const struct {
    const char *name, *ranges;
} classes[] = {
    {"alnum", "09AZaz"}, {"alpha", "AZaz"},     {"blank", "  \t\t"}, {"cntrl", "\1\37\177\177"},
    {"digit", "09"},     {"graph", "!~"},       {"lower", "az"},     {"print", " ~"},
    {"upper", "AZ"},     {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"xdigit", "09AFaf"},
};

/* POSIX's names for consecutive bytes, with "," between two names of one byte. */
static const struct {
    char first;
    const char *names;
} named_bytes[] = {
    {'\0', "NUL SOH STX ETX EOT ENQ ACK BEL,alert BS,backspace HT,tab LF,newline VT,vertical-tab "
           "FF,form-feed CR,carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC "
           "IS4,FS IS3,GS IS2,RS IS1,US"},
    {' ', "space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand "
          "apostrophe left-parenthesis right-parenthesis asterisk plus-sign comma "
          "hyphen,hyphen-minus period,full-stop slash,solidus"},
    {'0', "zero one two three four five six seven eight nine colon semicolon less-than-sign "
          "equals-sign greater-than-sign question-mark commercial-at"},
    {'[', "left-square-bracket backslash,reverse-solidus right-square-bracket "
          "circumflex,circumflex-accent underscore,low-line grave-accent"},
    {'{', "left-brace,left-curly-bracket vertical-line right-brace,right-curly-bracket tilde DEL"},
};

static bool find_named_byte(Str name, char *byte)
{
    for (size_t i = 0; i < COUNT_OF(named_bytes); i++) {
        Str names = str_from(named_bytes[i].names);
        for (int value = (uint8_t)named_bytes[i].first; names.len > 0; value++) {
            *byte = (char)value;
            for (Str aliases = str_take_until(&names, ' '); aliases.len > 0;)
                if (str_eq(str_take_until(&aliases, ','), name))
                    return true;
        }
    }
    return false;
}

/* The ends compare as signed bytes, as in FileCheck on x86. */
static bool add_range(ByteSet *set, char first, char last)
{
    enum { SIGN_BIT = 0x80 };
    unsigned from = (uint8_t)first ^ SIGN_BIT, to = (uint8_t)last ^ SIGN_BIT;
    for (unsigned rank = from; rank <= to; rank++)
        byteset_add(set, (char)(rank ^ SIGN_BIT));
    return from <= to;
}

static const char *parse_class(Str *rest, ByteSet *set)
{
    if (rest->len == 0)
        return UNBALANCED;
    Str name = str_take_while(rest, char_is_alpha);
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (!str_is(name, classes[i].name))
            continue;
        for (const char *range = classes[i].ranges; *range; range += 2)
            add_range(set, range[0], range[1]);
        if (rest->len == 0)
            return UNBALANCED;
        return str_consume(rest, STR(":]")) ? NULL : BAD_CLASS;
    }
    return BAD_CLASS;
}

static const char *parse_element(Str *rest, Str closer, char *byte)
{
    size_t length = str_find(*rest, closer);
    if (length == STR_NOT_FOUND)
        return UNBALANCED;
    Str name = str_head(*rest, length);
    *rest = str_skip(*rest, length + closer.len);
    if (name.len != 1)
        return find_named_byte(name, byte) ? NULL : BAD_ELEMENT;
    *byte = name.ptr[0];
    return NULL;
}

static const char *parse_equivalence(Str *rest, ByteSet *set)
{
    if (rest->len > 0 && char_is_in(rest->ptr[0], "-]"))
        return BAD_ELEMENT;
    char byte = 0;
    const char *error = parse_element(rest, STR("=]"), &byte);
    byteset_add(set, byte);
    return error;
}

static const char *parse_range_end(Str *rest, char *byte)
{
    if (str_consume(rest, STR("[.")))
        return parse_element(rest, STR(".]"), byte);
    *byte = rest->ptr[0];
    *rest = str_skip(*rest, 1);
    return NULL;
}

static const char *parse_range(Str *rest, ByteSet *set)
{
    char first = 0;
    const char *error = parse_range_end(rest, &first);
    char last = first;
    if (!error && rest->len > 1 && rest->ptr[1] != ']' && str_consume(rest, STR("-")))
        error = parse_range_end(rest, &last);
    if (error)
        return error;
    return add_range(set, first, last) ? NULL : BAD_RANGE;
}

static const char *parse_term(Str *rest, ByteSet *set)
{
    if (str_consume(rest, STR("[:")))
        return parse_class(rest, set);
    if (str_consume(rest, STR("[=")))
        return parse_equivalence(rest, set);
    return rest->ptr[0] == '-' ? BAD_RANGE : parse_range(rest, set);
}

static bool take_member(Str *rest, Str member, ByteSet *set)
{
    if (!str_consume(rest, member))
        return false;
    byteset_add(set, member.ptr[0]);
    return true;
}

const char *bracket_parse(Str *rest, bool ignore_case, ByteSet *set)
{
    bool is_negated = str_consume(rest, STR("^"));
    if (!take_member(rest, STR("]"), set))
        take_member(rest, STR("-"), set);
    while (rest->len > 0 && rest->ptr[0] != ']' && !str_starts_with(*rest, STR("-]"))) {
        const char *error = parse_term(rest, set);
        if (error)
            return error;
    }
    take_member(rest, STR("-"), set);
    if (!str_consume(rest, STR("]")))
        return UNBALANCED;
    if (ignore_case)
        byteset_add_other_cases(set);
    if (is_negated)
        byteset_negate(set);
    return NULL;
}
