#include "harness/regex/syntax.h"

#include "harness/regex/bracket.h"

const char regex_too_deep[] = "parentheses nested more than 200 deep";
static const char UNBALANCED[] = "parentheses not balanced";
static const char NOTHING_TO_REPEAT[] = "repetition-operator operand invalid";
static const char BAD_BOUND[] = "invalid repetition count(s)";

typedef struct {
    RegexTree *tree;
    const char *start;
    Str rest;
    const IdMap *far_references;
    char *texts; /* Where the next plain byte is copied, so that escapes do not split a text. */
    uint32_t closed_groups; /* A bit for each that a written back-reference can name. */
    size_t depth;
    const char *error;
} Parser;

static RegexNode parse_choice(Parser *p);

/* Keeps the first error, and leaves nothing to read so that every loop ends. */
static RegexNode fail(Parser *p, const char *error)
{
    if (!p->error)
        p->error = error;
    p->rest = str_skip(p->rest, p->rest.len);
    return (RegexNode){.kind = REGEX_SEQUENCE};
}

static bool sees(const Parser *p, char byte)
{
    return p->rest.len > 0 && p->rest.ptr[0] == byte;
}

static bool sees_digit_at(const Parser *p, size_t offset)
{
    return p->rest.len > offset && char_is_digit(p->rest.ptr[offset]);
}

static bool sees_quantifier(const Parser *p)
{
    return sees(p, '*') || sees(p, '+') || sees(p, '?') || (sees(p, '{') && sees_digit_at(p, 1));
}

static Str take_byte(Parser *p)
{
    Str byte = str_head(p->rest, 1);
    p->rest = str_skip(p->rest, 1);
    return byte;
}

static RegexNode with_child(Parser *p, RegexNode parent, RegexNode child)
{
    parent.children.items = NEW(p->tree->arena, RegexNode);
    parent.children.items[0] = child;
    parent.children.len = parent.children.cap = 1;
    return parent;
}

static RegexNode anchor_node(RegexAnchor anchor)
{
    return (RegexNode){.kind = REGEX_ANCHOR, .anchor = anchor};
}

static RegexNode text_node(Parser *p, char byte)
{
    *p->texts = byte;
    return (RegexNode){.kind = REGEX_TEXT, .text = {p->texts++, 1}};
}

static RegexNode back_reference_node(Parser *p, size_t group)
{
    p->tree->has_back_references = true;
    return (RegexNode){.kind = REGEX_BACK_REFERENCE, .group = group};
}

static RegexNode parse_group(Parser *p)
{
    if (p->rest.len == 0)
        return fail(p, UNBALANCED);
    if (++p->depth > REGEX_MAX_NESTING)
        return fail(p, regex_too_deep);
    RegexNode group = {.kind = REGEX_GROUP, .group = ++p->tree->group_count};
    RegexNode body = sees(p, ')') ? (RegexNode){.kind = REGEX_SEQUENCE} : parse_choice(p);
    p->depth--;
    if (!str_consume(&p->rest, STR(")")))
        return fail(p, UNBALANCED);
    if (group.group <= REGEX_LAST_WRITABLE_GROUP)
        p->closed_groups |= 1U << group.group;
    return with_child(p, group, body);
}

static RegexNode parse_bracket(Parser *p)
{
    if (str_consume(&p->rest, STR("[:<:]]")))
        return anchor_node(ANCHOR_WORD_START);
    if (str_consume(&p->rest, STR("[:>:]]")))
        return anchor_node(ANCHOR_WORD_END);
    ByteSet *set = NEW(p->tree->arena, ByteSet);
    const char *error = bracket_parse(&p->rest, p->tree->ignore_case, set);
    return error ? fail(p, error) : (RegexNode){.kind = REGEX_SET, .set = set};
}

static RegexNode parse_escape(Parser *p)
{
    Str byte = take_byte(p);
    if (byte.len == 0)
        return fail(p, "trailing backslash (\\)");
    uint64_t offset = (uint64_t)(byte.ptr - 1 - p->start);
    const IdEntry *far = p->far_references ? idmap_find(p->far_references, offset) : NULL;
    if (far)
        return back_reference_node(p, far->number);
    if (!char_is_in(byte.ptr[0], "123456789"))
        return text_node(p, byte.ptr[0]);
    unsigned group = char_digit_value(byte.ptr[0]);
    if (!(p->closed_groups >> group & 1))
        return fail(p, "invalid backreference number");
    return back_reference_node(p, group);
}

static RegexNode parse_atom(Parser *p)
{
    if (sees_quantifier(p))
        return fail(p, NOTHING_TO_REPEAT);
    Str byte = take_byte(p);
    switch (byte.ptr[0]) {
    case '(':
        return parse_group(p);
    case ')':
        return fail(p, UNBALANCED);
    case '^':
        return sees_quantifier(p) ? fail(p, NOTHING_TO_REPEAT) : anchor_node(ANCHOR_LINE_START);
    case '$':
        return anchor_node(ANCHOR_LINE_END);
    case '.':
        return (RegexNode){.kind = REGEX_SET, .set = &byteset_dot};
    case '[':
        return parse_bracket(p);
    case '\\':
        return parse_escape(p);
    default:
        return text_node(p, byte.ptr[0]);
    }
}

static uint32_t parse_count(Parser *p)
{
    uint32_t count = 0;
    if (!str_to_u32(str_take_while(&p->rest, char_is_digit), &count) || count > REGEX_MAX_BOUND)
        fail(p, BAD_BOUND);
    return count;
}

static void parse_bound(Parser *p, RegexNode *repeat)
{
    repeat->min = repeat->max = parse_count(p);
    if (str_consume(&p->rest, STR(",")))
        repeat->max = sees_digit_at(p, 0) ? parse_count(p) : REGEX_UNBOUNDED;
    if (repeat->min > repeat->max)
        fail(p, BAD_BOUND);
    if (!str_consume(&p->rest, STR("}")))
        fail(p, str_contains(p->rest, STR("}")) ? BAD_BOUND : "braces not balanced");
}

static RegexNode parse_quantified(Parser *p)
{
    RegexNode atom = parse_atom(p);
    if (!sees_quantifier(p))
        return atom;
    char sign = take_byte(p).ptr[0];
    RegexNode repeat = {
        .kind = REGEX_REPEAT, .min = sign == '+', .max = sign == '?' ? 1 : REGEX_UNBOUNDED};
    if (sign == '{')
        parse_bound(p, &repeat);
    return with_child(p, repeat, atom);
}

static void append(Arena *arena, RegexNode *sequence, RegexNode node)
{
    RegexNode *last = sequence->children.len ? vec_last(&sequence->children) : NULL;
    if (last && last->kind == REGEX_TEXT && node.kind == REGEX_TEXT)
        last->text.len += node.text.len;
    else
        vec_push(arena, &sequence->children, node);
}

/* A branch of nothing but atoms repeated zero times counts as empty. */
static RegexNode parse_branch(Parser *p)
{
    RegexNode branch = {.kind = REGEX_SEQUENCE};
    bool is_empty = true;
    while (p->rest.len > 0 && !sees(p, '|') && !(p->depth > 0 && sees(p, ')'))) {
        RegexNode node = parse_quantified(p);
        is_empty &= node.kind == REGEX_REPEAT && node.max == 0;
        append(p->tree->arena, &branch, node);
    }
    return is_empty ? fail(p, "empty (sub)expression") : branch;
}

static RegexNode parse_choice(Parser *p)
{
    RegexNode first = parse_branch(p), choice = {.kind = REGEX_CHOICE};
    if (!sees(p, '|'))
        return first;
    vec_push(p->tree->arena, &choice.children, first);
    while (str_consume(&p->rest, STR("|")))
        vec_push(p->tree->arena, &choice.children, parse_branch(p));
    return choice;
}

const char *regex_parse(Arena *arena, Str written, bool ignore_case, const IdMap *far_references,
                        RegexTree *tree)
{
    *tree = (RegexTree){.arena = arena, .ignore_case = ignore_case};
    Parser p = {.tree = tree,
                .start = written.ptr,
                .rest = written,
                .far_references = far_references,
                .texts = arena_alloc_raw(arena, written.len)};
    tree->root = parse_choice(&p);
    return p.error;
}
