#include "harness/explain/block_pairing.h"

#include "base/map.h"
#include "harness/check/closest.h"
#include "harness/text/word_diff.h"

enum { MAX_DIRECTIVES = 40, MAX_LINES = 200, MAX_WORDS = 48, MAX_LINE_BYTES = 1024 };

/* What a pairing gains, and what each line costs that a NEXT has to pass over. */
enum {
    SCORE_EXACT = 100,
    SCORE_WITHOUT_TEXT = 60,
    SCORE_CLOSEST_BONUS = 15,
    MIN_SHARED_PERCENT = 50,
    COST_OF_EXTRA_LINE = 4,
    MAX_WORD_WEIGHT = 8,
};

typedef struct {
    uint32_t hash, weight;
} Word;
typedef VEC(Word) Words; /* Sorted by hash. */

typedef struct {
    StrList literals;
    Words words;
} Outline;

static int by_hash(const void *a, const void *b)
{
    return ORDER_OF(((const Word *)a)->hash, ((const Word *)b)->hash);
}

static Words words_of(Arena *arena, StrList texts)
{
    Words words = {0};
    vec_each (text, &texts) {
        Str rest = str_head(*text, MAX_LINE_BYTES);
        for (Str word; words.len < MAX_WORDS && (word = word_take(&rest)).len > 0;)
            vec_push(
                arena, &words,
                (Word){(uint32_t)str_hash(word), (uint32_t)MIN_OF(word.len, MAX_WORD_WEIGHT) + 1});
    }
    vec_sort(&words, by_hash);
    return words;
}

static Outline outline_of(Arena *arena, const CheckDirective *directive)
{
    Outline outline = {0};
    if (directive->piece_count == 0)
        vec_push(arena, &outline.literals, directive->text);
    for (size_t i = 0; i < MIN_OF(directive->piece_count, MAX_WORDS); i++)
        if (directive->pieces[i].kind == PIECE_LITERAL)
            vec_push(arena, &outline.literals, check_piece_text(directive, i));
    outline.words = words_of(arena, outline.literals);
    return outline;
}

static bool has_in_order(Str line, StrList literals)
{
    vec_each (literal, &literals) {
        size_t at = str_find(line, *literal);
        if (at == STR_NOT_FOUND)
            return false;
        line = str_skip(line, at + literal->len);
    }
    return true;
}

static int shared_percent(Words pattern, Words line)
{
    uint32_t shared = 0, total = 0;
    size_t next = 0;
    vec_each (word, &pattern) {
        while (next < line.len && line.items[next].hash < word->hash)
            next++;
        total += word->weight;
        if (next < line.len && line.items[next].hash == word->hash) {
            shared += word->weight;
            next++;
        }
    }
    return total ? (int)(100 * shared / total) : 0;
}

/* 0 if the two do not belong together. */
static int score_of(const CheckDirective *directive, const Outline *outline, Str line, Words words)
{
    if (directive->kind == CHECK_EMPTY)
        return line.len == 0 ? SCORE_WITHOUT_TEXT : 0;
    if (has_in_order(str_head(line, MAX_LINE_BYTES), outline->literals))
        return outline->words.len > 0 ? SCORE_EXACT : SCORE_WITHOUT_TEXT;
    int percent = shared_percent(outline->words, words);
    return percent >= MIN_SHARED_PERCENT ? percent * 4 / 5 : 0;
}

static void list_block(Arena *arena, const CheckResult *result, const CheckEvent *failure,
                       BlockPairing *block)
{
    const CheckDirectives *all = &result->file->directives;
    const CheckDirective *directive = failure->directive, *end = all->items + all->len;
    for (; directive < end && block->pairings.len < MAX_DIRECTIVES; directive++)
        if (directive_can_be_paired(directive))
            vec_push(arena, &block->pairings, (Pairing){directive, STR_NOT_FOUND});
        else if (directive->kind != CHECK_NOT && directive->kind != CHECK_SAME)
            break;
    Str rest = failure->searched;
    /* The search goes on into the line of the next label. */
    size_t last_break = str_find_last_byte(rest, '\n');
    if (str_end(rest) < str_end(result->input) && last_break != STR_NOT_FOUND)
        rest.len = last_break + 1;
    do
        vec_push(arena, &block->lines, str_take_until(&rest, '\n'));
    while (rest.len > 0 && block->lines.len < MAX_LINES);
    block->lacks_lines = rest.len > 0;
}

/* A row for each directive and a column for each line, and one more of each. */
typedef struct {
    int *cells;
    size_t width;
} Table;

static Table table_new(Arena *arena, const BlockPairing *block)
{
    size_t width = block->lines.len + 1;
    return (Table){NEW_ARRAY(arena, int, (block->pairings.len + 1) * width), width};
}

static int *cell(Table table, size_t directive, size_t line)
{
    return &table.cells[directive * table.width + line];
}

static Table score_all(Arena *arena, const BlockPairing *block, Str closest)
{
    Table scores = table_new(arena, block);
    Words *words = NEW_ARRAY(arena, Words, block->lines.len);
    for (size_t line = 0; line < block->lines.len; line++)
        words[line] = words_of(arena, (StrList){&block->lines.items[line], 1});
    for (size_t i = 0; i < block->pairings.len; i++) {
        const CheckDirective *directive = block->pairings.items[i].directive;
        Outline outline = outline_of(arena, directive);
        for (size_t line = directive_wants_next_line(directive); line < block->lines.len; line++) {
            Str text = block->lines.items[line];
            int score = score_of(directive, &outline, text, words[line]);
            bool is_closest = i == 0 && closest.ptr && str_end(closest) == str_end(text);
            *cell(scores, i, line) = score + (is_closest && score > 0 ? SCORE_CLOSEST_BONUS : 0);
        }
    }
    return scores;
}

static int cost_of_passing(const BlockPairing *block, size_t directive, size_t line)
{
    bool is_strict = directive_wants_next_line(block->pairings.items[directive].directive);
    return is_strict && line > 0 ? COST_OF_EXTRA_LINE : 0;
}

/* Each cell has the most that the directives and lines from there on can gain. */
static Table add_up(Arena *arena, const BlockPairing *block, Table scores)
{
    Table best = table_new(arena, block);
    for (size_t i = block->pairings.len; i-- > 0;)
        for (size_t line = block->lines.len; line-- > 0;) {
            int score = *cell(scores, i, line);
            int paired = score > 0 ? score + *cell(best, i + 1, line + 1) : 0;
            int passed = *cell(best, i, line + 1) - cost_of_passing(block, i, line);
            *cell(best, i, line) = MAX_OF(MAX_OF(paired, passed), *cell(best, i + 1, line));
        }
    return best;
}

BlockPairing block_pair(Arena *arena, const CheckResult *result, const CheckEvent *failure)
{
    BlockPairing block = {0};
    list_block(arena, result, failure, &block);
    /* This one alone knows what the variables stand for. */
    Str closest =
        failure->directive->kind == CHECK_PLAIN ? check_closest_line(result, failure) : (Str){0};
    Arena scratch = {0};
    Table scores = score_all(&scratch, &block, closest), best = add_up(&scratch, &block, scores);
    for (size_t i = 0, line = 0; i < block.pairings.len && line < block.lines.len;) {
        int score = *cell(scores, i, line), goal = *cell(best, i, line);
        if (score > 0 && goal == score + *cell(best, i + 1, line + 1))
            block.pairings.items[i++].line = line++;
        else if (goal == *cell(best, i, line + 1) - cost_of_passing(&block, i, line) &&
                 goal > *cell(best, i + 1, line))
            line++;
        else
            i++;
    }
    arena_free(&scratch);
    return block;
}
