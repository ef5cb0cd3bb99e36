#include "harness/check/join.h"

#include "harness/regex/syntax.h"

/* FileCheck escapes NUL too, which shows in its guess at the intended match. */
static void add_escaped(Buf *out, Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (!char_is_alnum(text.ptr[i]) && strchr("()^$|*+?.[]\\{}", text.ptr[i]))
            buf_add_byte(out, '\\');
        buf_add_byte(out, text.ptr[i]);
    }
}

static void add_back_reference(Buf *out, size_t group, Joined *joined)
{
    if (group > REGEX_LAST_WRITABLE_GROUP)
        idmap_insert(out->arena, &joined->far_references, out->len, NULL)->number = group;
    buf_add_byte(out, '\\');
    buf_add_u64(out, group > REGEX_LAST_WRITABLE_GROUP ? 0 : group);
}

static void add_pieces(Buf *out, const CheckDirective *directive, const Str *values, Joined *joined)
{
    const char *at = directive->text.ptr, *last_bar = memrchr(at, '|', directive->text.len);
    size_t group_count = 0;
    for (size_t i = 0; i < directive->piece_count; at += directive->pieces[i++].length) {
        const CheckPiece *piece = &directive->pieces[i];
        const Fragment *fragment = piece_fragment(piece);
        bool is_grouped = piece_is_grouped(piece, at, last_bar);
        joined->groups[i] = group_count += is_grouped;
        buf_add_c(out, is_grouped ? "(" : "");
        if (fragment) {
            buf_add(out, fragment->text);
            group_count += fragment->group_count;
        } else if (piece->kind == PIECE_BACK_REFERENCE) {
            add_back_reference(out, piece->group, joined);
        } else if (piece->kind == PIECE_LITERAL) {
            add_escaped(out, (Str){at, piece->length});
        } else if (values) {
            add_escaped(out, values[i]);
        }
        buf_add_c(out, is_grouped ? ")" : "");
    }
}

Joined join_pattern(Arena *arena, const CheckFile *file, const CheckDirective *directive,
                    const Str *values)
{
    Joined joined = {.groups = NEW_ARRAY(arena, size_t, directive->piece_count)};
    Buf out = buf_new(arena);
    bool is_anchored = directive_is_anchored(file, directive),
         strict = file->options.strict_whitespace;
    if (is_anchored)
        buf_add_c(&out, strict ? "^" : "^ *");
    add_pieces(&out, directive, values, &joined);
    if (is_anchored)
        buf_add_c(&out, strict ? "$" : " *$");
    joined.text = directive->kind == CHECK_EMPTY ? STR("(\n$)") : buf_str(&out);
    return joined;
}
