#include "harness/regex/pcre.h"

#include "harness/regex/literal.h"
#include "harness/regex/syntax.h"
#include "harness/regex/translate.h"

#include <pcre2.h>

enum {
    /* Each limit is for one starting place. */
    SKIMMING_STEPS = 500,
    BACKTRACKING_STEPS = 100 * 1000 * 1000,
    BACKTRACKING_KILOBYTES = 512 << 10,
    /* What a callout tells PCRE2 to do. */
    GO_ON = 0,
    BACKTRACK = 1,
    FINISH = PCRE2_ERROR_NOMATCH,
    GIVE_UP = PCRE2_ERROR_CALLOUT,
};

struct Pcre {
    const RegexTree *tree;
    Translation translation;
    pcre2_code *code;
    pcre2_match_data *data;
    pcre2_match_context *context;
};

typedef struct {
    const Pcre *pcre;
    Str subject;
    size_t furthest_end;
    const Cancel *cancel;
    Str *groups;
    bool is_found;
} Attempt;

static void *checked(void *allocated)
{
    if (!allocated)
        out_of_memory();
    return allocated;
}

static pcre2_code *compile(Str pattern, uint32_t flags)
{
    pcre2_compile_context *context = checked(pcre2_compile_context_create(NULL));
    pcre2_set_newline(context, PCRE2_NEWLINE_LF);
    pcre2_set_parens_nest_limit(context, 4 * REGEX_MAX_NESTING);
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len,
                      flags | PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX, &error, &offset, context);
    pcre2_compile_context_free(context);
    return code;
}

static Pcre *pcre_new(Arena *arena, const RegexTree *tree, bool with_callouts, uint32_t flags)
{
    Pcre *pcre = NEW(arena, Pcre);
    pcre->tree = tree;
    pcre->translation = regex_translate(arena, tree, with_callouts);
    pcre->code = compile(pcre->translation.pattern, flags);
    if (!pcre->code)
        return NULL;
    pcre->data = checked(pcre2_match_data_create(1, NULL));
    pcre->context = checked(pcre2_match_context_create(NULL));
    return pcre;
}

Pcre *pcre_new_skimmer(Arena *arena, const RegexTree *tree)
{
    Pcre *pcre = pcre_new(arena, tree, false, 0);
    if (pcre) {
        pcre2_jit_compile(pcre->code, PCRE2_JIT_COMPLETE); /* If it fails, PCRE2 interprets. */
        pcre2_set_match_limit(pcre->context, SKIMMING_STEPS);
    }
    return pcre;
}

Pcre *pcre_new_backtracker(Arena *arena, const RegexTree *tree)
{
    Pcre *pcre = pcre_new(arena, tree, true,
                          PCRE2_ANCHORED | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE);
    if (pcre) {
        pcre2_set_match_limit(pcre->context, BACKTRACKING_STEPS);
        pcre2_set_depth_limit(pcre->context, BACKTRACKING_STEPS);
        pcre2_set_heap_limit(pcre->context, BACKTRACKING_KILOBYTES);
    }
    return pcre;
}

void pcre_release(Pcre *pcre)
{
    if (!pcre)
        return;
    pcre2_match_context_free(pcre->context);
    pcre2_match_data_free(pcre->data);
    pcre2_code_free(pcre->code);
}

static int run(Pcre *pcre, Str subject, size_t start)
{
    return pcre2_match(pcre->code, (PCRE2_SPTR)subject.ptr, subject.len, start, 0, pcre->data,
                       pcre->context);
}

RegexVerdict pcre_skim(Pcre *skimmer, Str lines, size_t *start)
{
    int status = run(skimmer, lines, 0);
    if (status < 0)
        return status == PCRE2_ERROR_NOMATCH ? REGEX_NO_MATCH : REGEX_UNDECIDED;
    *start = pcre2_get_ovector_pointer(skimmer->data)[0];
    return REGEX_MATCH;
}

static int compare_long_text(const Attempt *attempt, const pcre2_callout_block *block)
{
    const Str *text = idmap_get(&attempt->pcre->translation.long_texts, block->pattern_position);
    Str rest = str_skip(attempt->subject, block->current_position);
    bool is_there =
        rest.len >= text->len &&
        literal_agreement(*text, rest.ptr, attempt->pcre->tree->ignore_case) == text->len;
    return is_there ? GO_ON : BACKTRACK;
}

/* Keeps the first way to reach each further end, and sends PCRE2 back to look for more. */
static int note_end(Attempt *attempt, const pcre2_callout_block *block)
{
    Str whole = str_slice(attempt->subject, block->start_match, block->current_position);
    if (attempt->is_found && whole.len <= attempt->groups[0].len)
        return BACKTRACK;
    attempt->is_found = true;
    attempt->groups[0] = whole;
    for (size_t group = 1; group < block->capture_top; group++)
        attempt->groups[group] = str_slice(attempt->subject, block->offset_vector[2 * group],
                                           block->offset_vector[2 * group + 1]);
    return block->current_position == attempt->furthest_end ? FINISH : BACKTRACK;
}

static int on_callout(pcre2_callout_block *block, void *data)
{
    Attempt *attempt = data;
    if (cancel_is_raised(attempt->cancel))
        return GIVE_UP;
    if (block->callout_number == CALLOUT_TEXT)
        return compare_long_text(attempt, block);
    return block->callout_number == CALLOUT_END ? note_end(attempt, block) : GO_ON;
}

RegexVerdict pcre_match_longest(Pcre *backtracker, Str subject, Extent bounds, const Cancel *cancel,
                                Str *groups)
{
    Attempt attempt = {backtracker, subject, bounds.end, cancel, groups, false};
    pcre2_set_callout(backtracker->context, on_callout, &attempt);
    if (run(backtracker, subject, bounds.start) != PCRE2_ERROR_NOMATCH)
        return REGEX_UNDECIDED;
    return attempt.is_found ? REGEX_MATCH : REGEX_NO_MATCH;
}
