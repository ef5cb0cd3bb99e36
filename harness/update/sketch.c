#include "harness/update/sketch.h"

#include "harness/explain/pattern_fit.h"

/* A line this long would set every bit. */
enum { MAX_SKETCHED_BYTES = 400 };

static void add_run(Sketch *sketch, uint32_t run)
{
    uint32_t bit = run * 0x9E3779B1U >> 22;
    uint64_t *word = &sketch->bits[bit / 64], mask = (uint64_t)1 << bit % 64;
    sketch->count += !(*word & mask);
    *word |= mask;
}

static void add_text(Sketch *sketch, Str text)
{
    text = str_head(str_trim(text), MAX_SKETCHED_BYTES);
    uint32_t recent = ' ';
    for (size_t i = 0; i <= text.len && text.len > 0; i++) {
        recent = recent << 8 | (i < text.len ? (uint8_t)char_lower(text.ptr[i]) : ' ');
        add_run(sketch, recent & 0xFFFF);
        if (i > 0)
            add_run(sketch, recent & 0xFFFFFF);
    }
}

Sketch sketch_of_line(Str line)
{
    Sketch sketch = {0};
    add_text(&sketch, line);
    return sketch;
}

Sketch sketch_of_pattern(const CheckDirective *directive)
{
    if (fit_is_plain_text(directive))
        return sketch_of_line(directive->text);
    Sketch sketch = {0};
    for (size_t i = 0; i < directive->piece_count; i++)
        if (directive->pieces[i].kind == PIECE_LITERAL)
            add_text(&sketch, check_piece_text(directive, i));
    return sketch;
}

unsigned sketch_likeness(const Sketch *pattern, const Sketch *line)
{
    unsigned shared = 0;
    for (size_t i = 0; i < COUNT_OF(pattern->bits); i++)
        shared += (unsigned)__builtin_popcountll(pattern->bits[i] & line->bits[i]);
    return shared ? 85 * shared / pattern->count + 15 * shared / line->count : 0;
}

static bool uses_variables(const CheckDirective *directive)
{
    for (size_t i = 0; i < directive->piece_count; i++)
        if (directive->pieces[i].kind == PIECE_STRING_USE ||
            (directive->pieces[i].kind == PIECE_NUMBER &&
             !str_contains(check_piece_text(directive, i), STR("@LINE"))))
            return true;
    return false;
}

static bool has_plain_parts(const CheckDirective *directive, Str line)
{
    if (fit_is_plain_text(directive))
        return str_contains(line, directive->text);
    for (size_t i = 0; i < directive->piece_count; i++) {
        if (directive->pieces[i].kind != PIECE_LITERAL)
            continue;
        Str text = check_piece_text(directive, i);
        size_t at = str_find(line, text);
        if (at == STR_NOT_FOUND)
            return false;
        line = str_skip(line, at + text.len);
    }
    return true;
}

bool sketch_may_match(const CheckResult *result, const CheckDirective *directive, Str line)
{
    if (directive->kind == CHECK_EMPTY)
        return line.len == 0;
    bool ignores_case = result->file->options.ignore_case;
    if (!ignores_case && !has_plain_parts(directive, line))
        return false;
    if (!ignores_case && uses_variables(directive))
        return true;
    Arena scratch = {0};
    bool matches = check_try(&scratch, result, directive, line, false).outcome == EVENT_MATCHED;
    arena_free(&scratch);
    return matches;
}
