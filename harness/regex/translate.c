#include "harness/regex/translate.h"

#include "base/buf.h"

enum { LONGEST_SPELLED_TEXT = 64, LARGEST_PCRE2_BOUND = 65535 };

typedef struct {
    Buf out;
    IdMap long_texts;
    bool ignore_case, with_callouts;
} Writer;

static const char *const anchors[] = {
    [ANCHOR_LINE_START] = "^",
    [ANCHOR_LINE_END] = "$",
    [ANCHOR_WORD_START] = "\\b(?=\\w)",
    [ANCHOR_WORD_END] = "\\b(?!\\w)",
};

static void write_node(Writer *w, const RegexNode *node);

/* The pattern is compiled with its length, so a backslash is enough even for NUL. */
static void write_byte(Writer *w, char byte)
{
    if (!char_is_alnum(byte))
        buf_add_byte(&w->out, '\\');
    buf_add_byte(&w->out, byte);
}

static void write_number(Writer *w, const char *before, size_t number, const char *after)
{
    buf_add_c(&w->out, before);
    buf_add_u64(&w->out, number);
    buf_add_c(&w->out, after);
}

static void write_callout(Writer *w, Callout callout)
{
    if (w->with_callouts)
        write_number(w, "(?C", callout, ")");
}

static void write_long_text(Writer *w, Str text)
{
    while (text.len > 0) {
        Str *part = NEW(w->out.arena, Str);
        *part = str_head(text, LARGEST_PCRE2_BOUND);
        write_callout(w, CALLOUT_TEXT);
        idmap_insert(w->out.arena, &w->long_texts, w->out.len, NULL)->value = part;
        write_number(w, "(?s:.{", part->len, "})");
        text = str_skip(text, part->len);
    }
}

static void write_text(Writer *w, Str text)
{
    if (w->with_callouts && text.len > LONGEST_SPELLED_TEXT) {
        write_long_text(w, text);
        return;
    }
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.ptr[i];
        if (w->ignore_case && char_is_alpha(byte))
            buf_add(&w->out, (Str){(char[]){'[', byte, char_other_case(byte), ']'}, 4});
        else
            write_byte(w, byte);
    }
}

static void write_set(Writer *w, const ByteSet *set)
{
    if (memcmp(set, &(ByteSet){0}, sizeof *set) == 0) {
        buf_add_c(&w->out, "[^\\x00-\\xff]");
        return;
    }
    buf_add_byte(&w->out, '[');
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        if (!byteset_has(set, (char)byte))
            continue;
        write_byte(w, (char)byte);
        while (byte + 1 < BYTE_VALUES && byteset_has(set, (char)(byte + 1)))
            byte++;
        buf_add_byte(&w->out, '-');
        write_byte(w, (char)byte);
    }
    buf_add_byte(&w->out, ']');
}

static void write_children(Writer *w, const RegexNode *node, const char *opening,
                           const char *between)
{
    buf_add_c(&w->out, opening);
    vec_each (child, &node->children) {
        if (child != node->children.items)
            buf_add_c(&w->out, between);
        write_node(w, child);
    }
    if (*opening)
        buf_add_byte(&w->out, ')');
}

static void write_repeat(Writer *w, const RegexNode *repeat)
{
    write_children(w, repeat, repeat->children.items->kind == REGEX_ANCHOR ? "(?:" : "", "");
    write_number(w, "{", repeat->min, ",");
    if (repeat->max != REGEX_UNBOUNDED)
        buf_add_u64(&w->out, repeat->max);
    buf_add_byte(&w->out, '}');
    write_callout(w, CALLOUT_STEP);
}

static void write_node(Writer *w, const RegexNode *node)
{
    switch (node->kind) {
    case REGEX_TEXT:
        write_text(w, node->text);
        break;
    case REGEX_SET:
        if (node->set == &byteset_dot)
            buf_add_byte(&w->out, '.');
        else
            write_set(w, node->set);
        break;
    case REGEX_ANCHOR:
        buf_add_c(&w->out, anchors[node->anchor]);
        break;
    case REGEX_BACK_REFERENCE:
        write_number(w, "\\g{", node->group, "}");
        break;
    case REGEX_SEQUENCE:
        write_children(w, node, "", "");
        break;
    case REGEX_CHOICE:
        write_children(w, node, "(?:", "|");
        write_callout(w, CALLOUT_STEP);
        break;
    case REGEX_GROUP:
        write_children(w, node, w->with_callouts ? "(" : "(?:", "");
        break;
    case REGEX_REPEAT:
        write_repeat(w, node);
        break;
    }
}

Translation regex_translate(Arena *arena, const RegexTree *tree, bool with_callouts)
{
    Writer w = {buf_new(arena), .ignore_case = tree->ignore_case, .with_callouts = with_callouts};
    write_node(&w, &tree->root);
    write_callout(&w, CALLOUT_END);
    return (Translation){buf_str(&w.out), w.long_texts};
}
