/* An edit distance between the pattern's tokens and the line's bytes. Text around the pattern is
 * free, as it is to FileCheck, but a token at either end may only be dropped where the line ends:
 * otherwise the cheapest repair of any stale word would be to stop checking it. */
#include "harness/explain/pattern_fit.h"

typedef enum { TOKEN_WORD, TOKEN_SIGN, TOKEN_BLANK, TOKEN_PIECE } TokenClass;

typedef struct {
    TokenClass class;
    Str text;
    size_t piece;
} Token;

typedef enum { STEP_NONE, STEP_START, STEP_KEEP, STEP_REPLACE, STEP_INSERT, STEP_DROP } Step;

/* The cheapest way to account for some tokens and the line up to some byte. */
typedef struct {
    uint32_t cost;
    uint16_t from; /* The byte at which the last step began. */
    uint8_t step;
} Cell;

typedef struct {
    const CheckResult *result;
    const CheckDirective *directive;
    Str line;
    const FitOptions *options;
    size_t latest_start, earliest_end; /* Of a pattern that covers the whole line. */
    bool whole_line;
    VEC(Token) tokens;
    Cell *cells;
    Arena searches;
} Grid;

/* A replacement costs less than a drop and an insertion, and breaking a piece more than either. */
static const uint32_t insert_costs[] = {[TOKEN_WORD] = 10, [TOKEN_SIGN] = 8, [TOKEN_BLANK] = 2};
static const uint32_t drop_costs[] = {31, 18, 4, [TOKEN_PIECE] = 90};
static const uint32_t replace_costs[] = {20, 24, 4, [TOKEN_PIECE] = 70};
enum { UNLIKE_WORD_COST = 10, SPLIT_WORD_COST = 3, MID_LINE_COST = 9, MAX_PIECE_TOKENS = 16 };
enum { OTHER_NAME_COST = 15, REPLACED_NAME_COST = 30, DROPPED_NAME_COST = 35 };

static TokenClass class_at(Str text, size_t at)
{
    char c = text.ptr[at];
    bool is_decimal_point = c == '.' && at > 0 && at + 1 < text.len &&
                            char_is_digit(text.ptr[at - 1]) && char_is_digit(text.ptr[at + 1]);
    if (char_is_alnum(c) || c == '_' || (unsigned char)c >= 0x80 || is_decimal_point)
        return TOKEN_WORD;
    return char_is_blank(c) ? TOKEN_BLANK : TOKEN_SIGN;
}

static bool is_boundary(Str text, size_t at)
{
    return at == 0 || at == text.len || class_at(text, at) == TOKEN_SIGN ||
           class_at(text, at) != class_at(text, at - 1);
}

static size_t token_end(Str text, size_t at)
{
    while (!is_boundary(text, ++at))
        continue;
    return at;
}

static void add_text_tokens(Arena *arena, Grid *grid, Str text)
{
    for (size_t at = 0, end; at < text.len; at = end) {
        end = token_end(text, at);
        vec_push(arena, &grid->tokens, (Token){class_at(text, at), str_slice(text, at, end)});
    }
}

bool fit_is_plain_text(const CheckDirective *directive)
{
    for (size_t i = 0; i < directive->piece_count; i++)
        if (directive->pieces[i].kind != PIECE_LITERAL)
            return false;
    return true;
}

static void read_tokens(Arena *arena, Grid *grid)
{
    const CheckDirective *directive = grid->directive;
    if (fit_is_plain_text(directive)) {
        add_text_tokens(arena, grid, directive->text);
        return;
    }
    for (size_t i = 0; i < directive->piece_count; i++) {
        Str text = check_piece_text(directive, i);
        if (directive->pieces[i].kind == PIECE_LITERAL)
            add_text_tokens(arena, grid, text);
        else
            vec_push(arena, &grid->tokens, (Token){TOKEN_PIECE, text, i});
    }
}

/* A NOT, because no flag anchors one to the ends of a line. */
static CheckDirective piece_alone(const CheckDirective *directive, size_t piece)
{
    CheckDirective alone = *directive;
    alone.kind = CHECK_NOT;
    alone.text = check_piece_text(directive, piece);
    alone.pieces += piece;
    alone.piece_count = 1;
    return alone;
}

bool fit_piece_matches(const CheckResult *result, const CheckDirective *directive, size_t piece,
                       Str text)
{
    Arena scratch = {0};
    CheckDirective alone = piece_alone(directive, piece);
    CheckEvent event = check_try(&scratch, result, &alone, text, false);
    arena_free(&scratch);
    return event.outcome == EVENT_MATCHED && event.match.len == text.len;
}

static bool is_name(const Grid *grid, const Token *token)
{
    return token->class == TOKEN_PIECE && grid->options->is_name &&
           grid->options->is_name[token->piece];
}

static Cell *cell_at(const Grid *grid, size_t row, size_t at)
{
    return &grid->cells[row * (grid->line.len + 1) + at];
}

static bool improves(const Cell *cell, uint32_t cost)
{
    return cell->step == STEP_NONE || cost < cell->cost;
}

static void offer(Grid *grid, size_t row, size_t from, Step step, size_t to, uint32_t cost)
{
    Cell *cell = cell_at(grid, step == STEP_INSERT ? row : row + 1, to);
    cost += cell_at(grid, row, from)->cost;
    if (improves(cell, cost))
        *cell = (Cell){cost, (uint16_t)from, (uint8_t)step};
}

static bool is_piece(const Grid *grid, size_t row)
{
    return row < grid->tokens.len && grid->tokens.items[row].class == TOKEN_PIECE;
}

static bool line_has(const Grid *grid, size_t at, Str text)
{
    if (text.len > grid->line.len - at)
        return false;
    bool folds = grid->result->file->options.ignore_case;
    for (size_t i = 0; i < text.len; i++) {
        char a = grid->line.ptr[at + i], b = text.ptr[i];
        if (folds ? char_lower(a) != char_lower(b) : a != b)
            return false;
    }
    return true;
}

/* How many bytes two words share at their starts and ends. */
static size_t shared_bytes(Str a, Str b)
{
    size_t most = MIN_OF(a.len, b.len), front = 0, back = 0;
    while (front < most && a.ptr[front] == b.ptr[front])
        front++;
    while (front + back < most && a.ptr[a.len - back - 1] == b.ptr[b.len - back - 1])
        back++;
    return front + back;
}

static void offer_replacements(Grid *grid, size_t row, size_t at)
{
    const Token *token = &grid->tokens.items[row];
    bool starts_cleanly = is_boundary(grid->line, at);
    if (at == grid->line.len || class_at(grid->line, at) != token->class ||
        !(starts_cleanly || (row > 0 && is_piece(grid, row - 1))))
        return;
    /* An optional piece, as in {{_?}}name, is there to take the start of the word. */
    bool follows_option =
        row > 0 && is_piece(grid, row - 1) && str_ends_with(token[-1].text, STR("?}}"));
    size_t last = token_end(grid->line, at);
    for (size_t end = is_piece(grid, row + 1) ? at + 1 : last; end <= last; end++) {
        size_t longer = MAX_OF(token->text.len, end - at);
        size_t unlike = longer - shared_bytes(token->text, str_slice(grid->line, at, end));
        size_t cost = replace_costs[token->class] +
                      SPLIT_WORD_COST * (size_t)(starts_cleanly == follows_option) +
                      SPLIT_WORD_COST * (size_t)(end < last);
        if (token->class == TOKEN_WORD)
            cost += UNLIKE_WORD_COST * unlike / MAX_OF(longer, 1);
        offer(grid, row, at, STEP_REPLACE, end, (uint32_t)cost);
    }
}

/* Where the piece's longest match within [at, limit) ends, if it starts at `at`. */
static size_t piece_end(Grid *grid, const Token *token, size_t at, size_t limit)
{
    if (grid->directive->pieces[token->piece].kind == PIECE_BACK_REFERENCE)
        return limit;
    CheckDirective alone = piece_alone(grid->directive, token->piece);
    Str text = {grid->line.ptr + at, limit - at};
    arena_reset(&grid->searches);
    CheckEvent event = check_try(&grid->searches, grid->result, &alone, text, false);
    bool starts_here = event.outcome == EVENT_MATCHED && event.match.ptr == text.ptr;
    return starts_here ? at + event.match.len : STR_NOT_FOUND;
}

static bool may_precede(const Grid *grid, size_t row, size_t at)
{
    return is_boundary(grid->line, at) || is_piece(grid, row) ||
           (row < grid->tokens.len && line_has(grid, at, grid->tokens.items[row].text));
}

/* A search in part of the line would take the cuts for its ends, which anchors must not. */
static void offer_piece_matches(Grid *grid, size_t row, size_t at)
{
    const Token *token = &grid->tokens.items[row];
    if (at > 0 && str_starts_with(token->text, STR("{{^")))
        return;
    size_t longest = piece_end(grid, token, at, grid->line.len);
    if (longest == STR_NOT_FOUND)
        return;
    offer(grid, row, at, STEP_KEEP, longest, 0);
    if (str_contains(token->text, STR("$")))
        return;
    for (size_t end = at; end < longest; end++)
        if (improves(cell_at(grid, row + 1, end), cell_at(grid, row, at)->cost) &&
            may_precede(grid, row + 1, end) && piece_end(grid, token, at, end) == end)
            offer(grid, row, at, STEP_KEEP, end, 0);
}

static void offer_name_choices(Grid *grid, size_t row, size_t at)
{
    vec_each (choice, &grid->options->choices)
        if (choice->piece == grid->tokens.items[row].piece &&
            choice->text.ptr == grid->line.ptr + at)
            offer(grid, row, at, STEP_KEEP, at + choice->text.len,
                  choice->is_change ? OTHER_NAME_COST : 0);
}

/* A broken piece is taken to stand for a whole field, if it can. */
static void offer_piece_breaks(Grid *grid, size_t row, size_t at)
{
    size_t end = at;
    uint32_t least =
        is_name(grid, &grid->tokens.items[row]) ? REPLACED_NAME_COST : replace_costs[TOKEN_PIECE];
    for (uint32_t count = 0; count < MAX_PIECE_TOKENS && end < grid->line.len; count++) {
        end = token_end(grid->line, end);
        bool ends_field = end == grid->line.len || char_is_blank(grid->line.ptr[end]);
        uint32_t cost = least + count + (ends_field ? 0 : SPLIT_WORD_COST);
        offer(grid, row, at, STEP_REPLACE, end, cost);
    }
}

static void offer_steps(Grid *grid, size_t row, size_t at)
{
    size_t rows = grid->tokens.len;
    if (at < grid->line.len && is_boundary(grid->line, at) &&
        (grid->whole_line || (row > 0 && row < rows)))
        offer(grid, row, at, STEP_INSERT, token_end(grid->line, at),
              insert_costs[class_at(grid->line, at)]);
    if (row == rows)
        return;
    const Token *token = &grid->tokens.items[row];
    if (token->class == TOKEN_PIECE) {
        (is_name(grid, token) ? offer_name_choices : offer_piece_matches)(grid, row, at);
        offer_piece_breaks(grid, row, at);
    } else {
        if (line_has(grid, at, token->text))
            offer(grid, row, at, STEP_KEEP, at + token->text.len, 0);
        offer_replacements(grid, row, at);
    }
    if ((row > 0 || at <= grid->latest_start) && (row + 1 < rows || at >= grid->earliest_end))
        offer(grid, row, at, STEP_DROP, at,
              is_name(grid, token) ? DROPPED_NAME_COST : drop_costs[token->class]);
}

static uint32_t edge_cost(const Grid *grid, size_t at)
{
    return is_boundary(grid->line, at) ? 0 : SPLIT_WORD_COST;
}

/* Beside a wildcard, any word of the line would do for a stale first or last one. Patterns mostly
 * start where their lines do, and end there too. */
static uint32_t start_cost(const Grid *grid, size_t at)
{
    return edge_cost(grid, at) + (at > grid->latest_start ? MID_LINE_COST : 0);
}

static uint32_t end_cost(const Grid *grid, size_t at)
{
    return edge_cost(grid, at) + (at < grid->earliest_end ? MID_LINE_COST : 0);
}

/* Returns the byte at which the cheapest fit ends, or STR_NOT_FOUND. */
static size_t fill(Grid *grid)
{
    size_t width = grid->line.len, rows = grid->tokens.len, best = STR_NOT_FOUND;
    for (size_t at = 0; at <= (grid->whole_line ? grid->latest_start : width); at++)
        *cell_at(grid, 0, at) = (Cell){start_cost(grid, at), (uint16_t)at, STEP_START};
    for (size_t row = 0; row <= rows; row++)
        for (size_t at = 0; at <= width; at++)
            if (cell_at(grid, row, at)->step != STEP_NONE)
                offer_steps(grid, row, at);
    uint32_t least = UINT32_MAX;
    for (size_t at = grid->whole_line ? grid->earliest_end : 0; at <= width; at++) {
        const Cell *cell = cell_at(grid, rows, at);
        if (cell->step != STEP_NONE && cell->cost + end_cost(grid, at) < least) {
            least = cell->cost + end_cost(grid, at);
            best = at;
        }
    }
    return best;
}

typedef struct {
    Step step;
    const Token *token; /* NULL for an insertion. */
    Str pattern, line;
} Move;
typedef VEC(Move) Moves;

/* From the last move to the first. */
static Moves trace_back(Arena *arena, const Grid *grid, size_t at)
{
    Moves moves = {0};
    const char *pattern_end = str_end(grid->directive->text);
    for (size_t row = grid->tokens.len; cell_at(grid, row, at)->step != STEP_START;) {
        const Cell *cell = cell_at(grid, row, at);
        const Token *token = cell->step == STEP_INSERT ? NULL : &grid->tokens.items[--row];
        Str pattern = token ? token->text : (Str){pattern_end, 0};
        Str line = {grid->line.ptr + cell->from, at - cell->from};
        vec_push(arena, &moves, (Move){cell->step, token, pattern, line});
        pattern_end = pattern.ptr;
        at = cell->from;
    }
    return moves;
}

static bool is_piece_move(const Move *move)
{
    return move->token && move->token->class == TOKEN_PIECE;
}

static bool defines(const CheckPiece *piece)
{
    return piece->kind == PIECE_STRING_DEFINITION ||
           (piece->kind == PIECE_NUMBER && piece->variable);
}

static void add_difference(Arena *arena, const Grid *grid, Fit *fit, const Move *move,
                           bool continues)
{
    if (is_piece_move(move)) {
        Str *first = is_name(grid, move->token) ? &fit->dropped_name : &fit->broken_piece;
        *first = first->ptr ? *first : move->pattern;
    }
    if (continues && fit->differences.len > 0) {
        vec_last(&fit->differences)->pattern.len += move->pattern.len;
        vec_last(&fit->differences)->line.len += move->line.len;
    } else {
        vec_push(arena, &fit->differences, (FitDifference){move->pattern, move->line});
    }
}

static void read_moves(Arena *arena, const Grid *grid, Moves moves, Fit *fit)
{
    size_t shared = 0, total = 0;
    for (size_t i = moves.len; i-- > 0;) {
        const Move *move = &moves.items[i];
        vec_push(arena, &fit->parts,
                 (FitPart){move->pattern, move->line, move->step == STEP_KEEP, is_piece_move(move),
                           move->token ? move->token->piece : 0});
        if (move->step != STEP_KEEP)
            add_difference(arena, grid, fit, move, i + 1 < moves.len && move[1].step != STEP_KEEP);
        else if (is_piece_move(move) && defines(&grid->directive->pieces[move->token->piece]))
            vec_push(arena, &fit->captures, (FitCapture){move->token->piece, move->line});
        vec_each (choice, &grid->options->choices)
            fit->swaps_a_name |= choice->is_change && move->step == STEP_KEEP &&
                                 is_piece_move(move) && choice->piece == move->token->piece &&
                                 choice->text.ptr == move->line.ptr;
        if (move->token && move->token->class <= TOKEN_SIGN) {
            total += move->pattern.len;
            shared += move->step == STEP_KEEP ? move->pattern.len
                                              : shared_bytes(move->pattern, move->line);
            fit->shares_a_word |= move->step == STEP_KEEP;
        }
    }
    fit->resemblance = total ? (unsigned)(100 * shared / total) : 0;
}

static bool is_one_token(Str text)
{
    return text.len > 0 && token_end(text, 0) == text.len;
}

static bool is_ragged(const FitDifference *difference)
{
    return difference->line.len > 0 &&
           !(is_one_token(difference->pattern) && is_one_token(difference->line));
}

/* Where more than one word changes at an end of the pattern, it should not stop in mid-field. */
static void round_off(const Grid *grid, Fit *fit)
{
    Str text = grid->directive->text;
    FitDifference *first = fit->differences.items, *last = vec_last(&fit->differences);
    const char *start = fit->extent.ptr, *end = str_end(fit->extent);
    if (first->pattern.ptr == text.ptr && is_ragged(first)) {
        while (start > grid->line.ptr && !char_is_blank(start[-1]))
            start--;
        first->line = str_between(start, str_end(first->line));
    }
    if (str_end(last->pattern) == str_end(text) && is_ragged(last)) {
        while (end < str_end(grid->line) && !char_is_blank(*end))
            end++;
        last->line = str_between(last->line.ptr, end);
    }
    fit->extent = str_between(start, end);
}

static Grid grid_new(const CheckResult *result, const CheckDirective *directive, Str line,
                     const FitOptions *options)
{
    const CheckOptions *flags = &result->file->options;
    Grid grid = {result, directive, line, options, .earliest_end = line.len};
    bool is_anchored = flags->match_full_lines && !directive->is_literal;
    grid.whole_line = is_anchored || options->covers_line;
    if (!is_anchored || !flags->strict_whitespace) {
        grid.latest_start = line.len - str_trim_left(line).len;
        grid.earliest_end = str_trim_right(line).len;
    }
    return grid;
}

Fit fit_pattern(Arena *arena, const CheckResult *result, const CheckDirective *directive, Str line)
{
    return fit_pattern_with(arena, result, directive, line, &(FitOptions){0});
}

Fit fit_pattern_with(Arena *arena, const CheckResult *result, const CheckDirective *directive,
                     Str line, const FitOptions *options)
{
    Fit fit = {0};
    Arena scratch = {0};
    Grid grid = grid_new(result, directive, line, options);
    read_tokens(&scratch, &grid);
    size_t cells = (grid.tokens.len + 1) * (line.len + 1), end = STR_NOT_FOUND;
    if (grid.tokens.len > 0 && line.len <= FIT_MAX_LINE_BYTES && cells <= FIT_MAX_CELLS) {
        grid.cells = NEW_ARRAY(&scratch, Cell, cells);
        end = fill(&grid);
    }
    Moves moves = end == STR_NOT_FOUND ? (Moves){0} : trace_back(&scratch, &grid, end);
    if (moves.len > 0) {
        fit.exists = true;
        size_t start = (size_t)(vec_last(&moves)->line.ptr - line.ptr);
        fit.cost = cell_at(&grid, grid.tokens.len, end)->cost - start_cost(&grid, start) +
                   edge_cost(&grid, start) + edge_cost(&grid, end);
        fit.extent = str_between(vec_last(&moves)->line.ptr, line.ptr + end);
        read_moves(arena, &grid, moves, &fit);
    }
    if (fit.differences.len > 0)
        round_off(&grid, &fit);
    arena_free(&grid.searches);
    arena_free(&scratch);
    return fit;
}

void fit_define(Arena *arena, const CheckResult *result, const CheckDirective *directive,
                const Fit *fit)
{
    vec_each (capture, &fit->captures) {
        CheckDirective alone = piece_alone(directive, capture->piece);
        check_try(arena, result, &alone, capture->text, true);
    }
}
