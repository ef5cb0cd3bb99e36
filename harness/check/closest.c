#include "harness/check/closest.h"

#include "base/edit_distance.h"
#include "harness/check/join.h"

/* FileCheck's limits and weights. */
enum { INTENDED_STARTS = 4096, INTENDED_EFFORT = 4096 * 2048, TOO_FAR = 50, LINES_PER_EDIT = 100 };

enum { CLOSEST_LINES = 200, CLOSEST_LINE_BYTES = 512, CLOSEST_TOKENS = 256, WILDCARD = -1 };

/* A pattern as bytes, with a WILDCARD for each part that is no known text. */
typedef struct {
    int tokens[CLOSEST_TOKENS];
    size_t count, byte_count;
} Sketch;

/* Moving on by a byte within a line saves at most two edits, so most starts need no measuring. */
static size_t nearest_start(EditDistance *from, Str searched, size_t starts)
{
    size_t best = 0, lines = 0, at_least = 0, line_end = 0;
    double best_cost = TOO_FAR;
    for (size_t at = 0; at < starts; at++) {
        bool is_line_end = searched.ptr[at] == '\n';
        if (at >= line_end) {
            Str ahead = str_slice(searched, at, starts + from->length);
            line_end = at + MIN_OF(str_find_byte(ahead, '\n'), ahead.len);
            at_least = 0;
        }
        lines += is_line_end;
        Str window = str_head(str_slice(searched, at, line_end), from->length);
        at_least = MAX_OF(at_least - MIN_OF(at_least, 2), from->length - window.len);
        double line_cost = (double)lines / (double)LINES_PER_EDIT;
        if (char_is_blank(searched.ptr[at]) || (double)at_least + line_cost >= best_cost)
            continue;
        at_least = edit_distance_to(from, window);
        if ((double)at_least + line_cost < best_cost) {
            best = at;
            best_cost = (double)at_least + line_cost;
        }
    }
    return best;
}

const char *check_intended_match(Arena *arena, const CheckFile *file, const CheckEvent *event)
{
    const CheckDirective *directive = event->directive;
    Str example =
        directive->is_fixed ? directive->text : join_pattern(arena, file, directive, NULL).text;
    size_t starts = MIN_OF(event->searched.len, INTENDED_STARTS);
    if (starts * example.len > INTENDED_EFFORT || example.len >= event->searched.len + TOO_FAR)
        return NULL;
    Arena scratch = {0};
    EditDistance from = edit_distance_from(&scratch, example);
    size_t best = nearest_start(&from, event->searched, starts);
    arena_free(&scratch);
    return best ? event->searched.ptr + best : NULL;
}

static void sketch_text(Sketch *sketch, Str text)
{
    for (size_t i = 0; i < text.len && sketch->count < CLOSEST_TOKENS; i++) {
        sketch->tokens[sketch->count++] = (uint8_t)text.ptr[i];
        sketch->byte_count++;
    }
}

static Sketch sketch_of(const CheckEvent *event)
{
    const CheckDirective *directive = event->directive;
    Sketch sketch = {0};
    const char *at = directive->text.ptr;
    size_t next_use = 0;
    for (size_t i = 0; i < directive->piece_count; at += directive->pieces[i++].length) {
        const CheckPiece *piece = &directive->pieces[i];
        if (piece->kind == PIECE_LITERAL)
            sketch_text(&sketch, (Str){at, piece->length});
        else if (piece_is_use(piece) && event->outcome != EVENT_INVALID &&
                 next_use < event->uses.len)
            sketch_text(&sketch, event->uses.items[next_use++].value);
        else if (sketch.count < CLOSEST_TOKENS)
            sketch.tokens[sketch.count++] = WILDCARD;
    }
    return sketch;
}

/* The fewest edits that make the sketch match some part of the line. */
static size_t edits_to_fit(const Sketch *sketch, Str line)
{
    size_t row[CLOSEST_LINE_BYTES + 1] = {0}, fewest = sketch->byte_count;
    for (const int *token = sketch->tokens; token < sketch->tokens + sketch->count; token++) {
        size_t diagonal = row[0];
        fewest = row[0] += *token != WILDCARD;
        for (size_t i = 1; i <= line.len; i++) {
            size_t above = row[i], nearest = MIN_OF(above, row[i - 1]);
            size_t replaced = diagonal + (*token != (uint8_t)line.ptr[i - 1]);
            row[i] = *token == WILDCARD ? nearest : MIN_OF(nearest + 1, replaced);
            fewest = MIN_OF(fewest, row[i]);
            diagonal = above;
        }
    }
    return fewest;
}

static Str whole_line(Str input, const char *at)
{
    size_t previous_end = str_find_last_byte(str_between(input.ptr, at), '\n');
    Str rest = str_skip(input, previous_end == STR_NOT_FOUND ? 0 : previous_end + 1);
    return str_take_until(&rest, '\n');
}

Str check_closest_line(const CheckResult *result, const CheckEvent *event)
{
    Sketch sketch = sketch_of(event);
    Str rest = event->searched;
    if (event->directive->kind == CHECK_NEXT)
        str_take_until(&rest, '\n');
    const char *best = NULL;
    size_t fewest = (sketch.byte_count + 1) / 2;
    for (size_t i = 0; i < CLOSEST_LINES && rest.len > 0 && fewest > 0; i++) {
        Str line = str_take_until(&rest, '\n');
        size_t edits = edits_to_fit(&sketch, str_head(line, CLOSEST_LINE_BYTES));
        best = edits < fewest ? line.ptr : best;
        fewest = MIN_OF(fewest, edits);
    }
    return best ? whole_line(result->input, best) : (Str){0};
}
