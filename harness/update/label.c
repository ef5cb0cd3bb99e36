#include "harness/update/label.h"

#include "harness/generate/directive_line.h"
#include "harness/text/word_diff.h"
#include "harness/update/block.h"
#include "harness/update/drift.h"
#include "harness/update/ending.h"
#include "harness/update/sketch.h"

enum { NEARBY_BYTES = 400, MAX_STALE_NEIGHBOURS = 3 };

static bool starts_function(const Output *output, size_t line)
{
    return dialect_function_at(&output->dialect, output->written, line, &(OutputFunction){0});
}

/* The last line that the LABEL matches, and of those the last to start a function, if one does. */
static bool find_last_match(const Rewrite *rewrite, const CheckDirective *label, size_t first,
                            size_t *last)
{
    const Output *output = rewrite->output;
    bool is_found = false;
    for (size_t at = output->lines.len; at-- > first;) {
        if (!sketch_may_match(rewrite->result, label, output->lines.items[at]))
            continue;
        bool is_start = starts_function(output, at);
        if (is_start || !is_found)
            *last = at;
        if (is_start)
            return true;
        is_found = true;
    }
    return is_found;
}

static size_t line_of_next_label(const Rewrite *rewrite, const CheckDirective *label, size_t first)
{
    size_t line = rewrite->output->lines.len, stale = 0;
    while (++label <= vec_last(&rewrite->result->file->directives) && stale < MAX_STALE_NEIGHBOURS)
        if (label->kind == CHECK_LABEL) {
            if (find_last_match(rewrite, label, first, &line))
                break;
            stale++;
        }
    return line;
}

/* As a definition has it: before its parameters, before a colon, or at the line's end. */
static bool defines(Str line, Str name)
{
    for (; line.len > 0; line = str_skip(line, 1)) {
        const char *start = line.ptr;
        if (str_consume(&line, name) && (line.len == 0 || char_is_in(line.ptr[0], "(:\"")))
            return true;
        line = str_between(start, str_end(line));
        str_take_while(&line, char_is_in_word);
    }
    return false;
}

static Str take_last_line(Str *text)
{
    Str line = str_last_line(*text);
    text->len -= line.len;
    str_consume_suffix(text, STR("\n"));
    return line;
}

/* Comments do not count as distance, since the checks of other prefixes may be long. */
static bool is_defined_nearby(const Rewrite *rewrite, const CheckDirective *label, Str name)
{
    Str text = rewrite->result->file->source.text;
    DirectiveLine own = directive_line_at(text, check_directive_head(label).ptr);
    Str comment = str_trim(own.leader);
    Str sides[] = {str_between(text.ptr, own.whole.ptr + own.code.len),
                   str_between(str_end(own.whole), str_end(text))};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        for (size_t distance = 0; distance < NEARBY_BYTES && sides[side].len > 0;) {
            Str line = str_trim(side == 0 ? take_last_line(&sides[side])
                                          : str_take_until(&sides[side], '\n'));
            if (comment.len > 0 && str_starts_with(line, comment))
                continue;
            if (defines(line, name))
                return true;
            distance += line.len;
        }
    return false;
}

/* Some object formats put an underscore or a dot before every name. */
static bool is_beside(const Rewrite *rewrite, const CheckDirective *label, Str name)
{
    return (name.len > 0 && is_defined_nearby(rewrite, label, name)) ||
           (name.len > 1 && char_is_in(name.ptr[0], "_.") &&
            is_defined_nearby(rewrite, label, str_skip(name, 1)));
}

static bool is_beside_function(const Rewrite *rewrite, const CheckDirective *label, size_t line)
{
    const Output *output = rewrite->output;
    OutputFunction function;
    return dialect_function_at(&output->dialect, output->written, line, &function) &&
           is_beside(rewrite, label, function.name);
}

bool label_is_beside_name(const Rewrite *rewrite, const CheckDirective *label, const Fit *fit)
{
    return fit->differences.len == 1 && is_beside(rewrite, label, fit->differences.items[0].line);
}

LabelRoom label_room(const Rewrite *rewrite, const CheckEvent *failure)
{
    const Output *output = rewrite->output;
    const CheckEvent *above = block_label_of(rewrite->result, failure->directive);
    LabelRoom room = {above ? output_line_at(output, above->match.ptr) + 1 : 0};
    room.end = line_of_next_label(rewrite, failure->directive, room.first);
    bool has_below = room.end < output->lines.len;
    for (size_t at = room.first; at < room.end; at++)
        if (is_beside_function(rewrite, failure->directive, at))
            vec_push(rewrite->arena, &room.beside, output->lines.items[at]);
    bool is_among_functions = (above || has_below) &&
                              (!above || starts_function(output, room.first - 1)) &&
                              (!has_below || starts_function(output, room.end));
    room.names_function = is_among_functions || room.beside.len > 0;
    return room;
}

bool label_keeps_stem(const Fit *fit)
{
    const FitDifference *name = fit->differences.items;
    return ending_swaps_one_word(fit) &&
           (str_contains(name->line, name->pattern) || str_contains(name->pattern, name->line));
}

/* A LABEL that starts no function must keep a word or its form. Among those that do, as a basic
 * block's is, it must keep the stem of its name or all but one of its words. */
bool label_suits_line(const Rewrite *rewrite, LabelRoom room, const Rewording *rewording)
{
    const Fit *fit = &rewording->fit;
    size_t line = output_line_at(rewrite->output, rewording->line.ptr);
    if (line < room.first || line >= room.end)
        return false;
    if (starts_function(rewrite->output, line) || label_keeps_stem(fit))
        return true;
    return room.names_function ? ending_swaps_one_word(fit) && !drift_keeps_no_word(fit)
                               : ending_swaps_one_word(fit) || !drift_keeps_no_word(fit);
}
