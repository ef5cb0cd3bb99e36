#include "harness/check/search.h"

#include "harness/check/join.h"
#include "harness/regex/syntax.h"

static const ByteSet only_space = {{(uint64_t)1 << ' '}};

Searcher searcher_new(Arena *arena, const CheckFile *file, CheckBindings *bindings, Str input,
                      const Cancel *cancel)
{
    return (Searcher){.arena = arena,
                      .file = file,
                      .bindings = bindings,
                      .haystack = haystack_new(arena, input, cancel),
                      .chain = chain_new(arena, file->options.ignore_case),
                      .regexes.ignore_case = file->options.ignore_case};
}

void searcher_release(Searcher *s)
{
    regex_cache_release(&s->regexes);
    arena_free(&s->scratch);
}

/* The usual place of a NEXT. No match can start in the gap, if the text starts otherwise. */
static const char *find_at_next_line(Str text, Str region)
{
    if (!str_consume(&region, STR("\n")) || text.ptr[0] == '\n' || text.ptr[0] == ' ')
        return NULL;
    str_consume(&region, STR(" "));
    return str_starts_with(region, text) ? region.ptr : NULL;
}

static RegexVerdict find_text(Searcher *s, Str text, Str region, Str *match)
{
    Literal literal = literal_new(text, s->file->options.ignore_case);
    const char *found = find_at_next_line(text, region);
    if (!found)
        found = haystack_find(&s->haystack, &literal, region);
    if (!found)
        return cancel_is_raised(s->haystack.cancel) ? REGEX_UNDECIDED : REGEX_NO_MATCH;
    *match = (Str){found, text.len};
    return REGEX_MATCH;
}

/* The match is the place after the first LF that ends the region or has another after it. */
static RegexVerdict find_empty_line(Searcher *s, Str region, Str *match)
{
    RegexVerdict verdict = find_text(s, STR("\n\n"), region, match);
    if (verdict == REGEX_NO_MATCH && str_ends_with(region, STR("\n"))) {
        *match = str_tail(region, 1);
        verdict = REGEX_MATCH;
    }
    if (verdict == REGEX_MATCH)
        *match = (Str){match->ptr + 1, 0};
    return verdict;
}

/* The text that a use stands for. If it has none, `ptr` is NULL and `shortfall` says why. */
static Str value_of(const Searcher *s, Arena *arena, const CheckPiece *piece, const char *at,
                    Shortfall *shortfall)
{
    if (piece->kind == PIECE_STRING_USE) {
        Str value = bindings_string(s->bindings, piece->variable);
        if (!value.ptr)
            vec_push(arena, &shortfall->undefined, (Str){at + 2, piece->variable->name.len});
        return value;
    }
    Number number;
    if (!bindings_evaluate(arena, s->bindings, piece->numeric, &number, shortfall))
        return (Str){0};
    if (!number.is_negative || piece->numeric->format.conversion == 'd')
        return format_write(arena, piece->numeric->format, number);
    shortfall->overflows++;
    return (Str){0};
}

static bool evaluate_uses(Searcher *s, const CheckDirective *directive)
{
    if (directive->line)
        s->bindings->line = directive->line;
    Shortfall shortfall = {0};
    const char *at = directive->text.ptr;
    for (size_t i = 0; i < directive->piece_count; at += directive->pieces[i++].length)
        if (piece_is_use(&directive->pieces[i]))
            s->values.items[i] = value_of(s, &s->scratch, &directive->pieces[i], at, &shortfall);
    return shortfall.undefined.len == 0 && shortfall.overflows == 0;
}

static void build_chain(Searcher *s, const CheckDirective *directive)
{
    Chain *chain = &s->chain;
    bool is_anchored = directive_is_anchored(s->file, directive);
    bool has_margins = is_anchored && !s->file->options.strict_whitespace;
    chain_clear(chain);
    if (is_anchored)
        chain_add_anchor(chain, ANCHOR_LINE_START);
    if (has_margins)
        chain_add_run(chain, &only_space, 0, SIZE_MAX);
    const char *at = directive->text.ptr;
    for (size_t i = 0; i < directive->piece_count; at += directive->pieces[i++].length) {
        const CheckPiece *piece = &directive->pieces[i];
        const Fragment *fragment = piece_fragment(piece);
        s->marks.items[i] = chain_mark(chain);
        if (fragment)
            chain_add_chain(chain, &fragment->chain);
        else if (piece->kind == PIECE_BACK_REFERENCE)
            chain_add_back_reference(chain, &s->marks.items[piece->definition]);
        else
            chain_add_text(chain, piece->kind == PIECE_LITERAL ? (Str){at, piece->length}
                                                               : s->values.items[i]);
    }
    s->marks.items[directive->piece_count] = chain_mark(chain);
    if (has_margins)
        chain_add_run(chain, &only_space, 0, SIZE_MAX);
    if (is_anchored)
        chain_add_anchor(chain, ANCHOR_LINE_END);
}

static RegexVerdict find_chain(Searcher *s, const CheckDirective *directive, Str region, Str *match)
{
    const Chain *chain = &s->chain;
    RegexVerdict verdict = chain_search(&s->chain, &s->haystack, region);
    if (verdict != REGEX_MATCH)
        return verdict;
    *match = str_slice(region, chain->start, vec_last(&chain->links)->end);
    for (size_t i = 0; directive->has_definitions && i < directive->piece_count; i++)
        if (piece_is_definition(&directive->pieces[i]))
            s->captures.items[i] = str_slice(region, chain_offset(chain, s->marks.items[i]),
                                             chain_offset(chain, s->marks.items[i + 1]));
    return REGEX_MATCH;
}

/* Pieces that are valid apart can be invalid or empty together, and then match nothing. */
static RegexVerdict find_regex(Searcher *s, const CheckDirective *directive, RegexQuery query,
                               Str *match)
{
    Joined joined = join_pattern(&s->scratch, s->file, directive, s->values.items);
    Regex *regex;
    const char *error =
        regex_cache_get(&s->regexes, &s->scratch, joined.text, &joined.far_references, &regex);
    if (error)
        return error == regex_too_deep ? REGEX_UNDECIDED : REGEX_NO_MATCH;
    const Str *groups;
    RegexVerdict verdict = regex_search(regex, &query, &groups);
    if (verdict != REGEX_MATCH)
        return verdict;
    *match = groups[0];
    for (size_t i = 0; i < directive->piece_count; i++)
        if (piece_is_definition(&directive->pieces[i]))
            s->captures.items[i] = groups[joined.groups[i]];
    return REGEX_MATCH;
}

static RegexVerdict find_pieces(Searcher *s, const CheckDirective *directive, Str region,
                                Str *match)
{
    if (directive->matches_nothing)
        return REGEX_NO_MATCH;
    RegexQuery query = {&s->haystack, region, .wants_groups = directive->has_definitions};
    if (directive->is_chain)
        build_chain(s, directive);
    if (directive->is_chain && s->chain.links.len > 0) {
        RegexVerdict verdict = find_chain(s, directive, region, match);
        if (verdict != REGEX_UNDECIDED)
            return verdict;
        query.from = s->chain.start;
    }
    return find_regex(s, directive, query, match);
}

static bool prepare(Searcher *s, const CheckDirective *directive)
{
    if (s->scratch.blocks)
        arena_reset(&s->scratch);
    vec_reserve(s->arena, &s->values, directive->piece_count);
    vec_reserve(s->arena, &s->captures, directive->piece_count);
    vec_reserve(s->arena, &s->marks, (size_t)directive->piece_count + 1);
    return !directive->has_uses || evaluate_uses(s, directive);
}

CheckOutcome searcher_find(Searcher *s, const CheckDirective *directive, Str region, Str *match)
{
    RegexVerdict verdict = REGEX_MATCH;
    *match = (Str){0};
    s->is_undecided = false;
    if (directive->is_fixed)
        verdict = find_text(s, directive->text, region, match);
    else if (directive->kind == CHECK_EMPTY)
        verdict = find_empty_line(s, region, match);
    else if (directive->kind == CHECK_END)
        *match = str_tail(region, 0);
    else if (prepare(s, directive))
        verdict = find_pieces(s, directive, region, match);
    else
        return EVENT_INVALID;
    s->is_undecided = verdict == REGEX_UNDECIDED;
    return verdict == REGEX_MATCH ? EVENT_MATCHED
           : s->is_undecided      ? EVENT_INVALID
                                  : EVENT_NOT_FOUND;
}

void searcher_define(Searcher *s, const CheckDirective *directive)
{
    for (size_t i = 0; i < directive->piece_count; i++)
        if (piece_is_definition(&directive->pieces[i]))
            bindings_set(s->bindings, directive->pieces[i].variable, s->captures.items[i]);
}

static void add_problem(Searcher *s, CheckEvent *event, Str at, Str message)
{
    const CheckDirective *directive = event->directive;
    vec_push(s->arena, &event->problems,
             (CheckError){message, directive->prefix->source, check_written(directive, at)});
}

/* As in FileCheck, the values are those after the match, which may have defined them anew. */
static void describe_use(Searcher *s, CheckEvent *event, const CheckPiece *piece, const char *at)
{
    bool is_number = piece->kind == PIECE_NUMBER;
    Str name = is_number ? piece->numeric->text : piece->variable->name;
    Shortfall shortfall = {0};
    Str value = value_of(s, s->arena, piece, at, &shortfall);
    if (value.ptr)
        vec_push(s->arena, &event->uses, (CheckValue){name, value, is_number});
    if (event->outcome != EVENT_INVALID)
        return;
    vec_each (undefined, &shortfall.undefined)
        add_problem(s, event, *undefined,
                    str_concat(s->arena, STR("undefined variable: "), *undefined));
    for (size_t i = 0; i < shortfall.overflows; i++)
        add_problem(s, event, name,
                    STR("unable to substitute variable or numeric expression: overflow error"));
}

/* Of two definitions of one name, only the later counts. */
static void describe_captures(Searcher *s, CheckEvent *event)
{
    const CheckDirective *directive = event->directive;
    IdMap last = {0};
    for (size_t i = 0; i < directive->piece_count; i++)
        if (piece_is_definition(&directive->pieces[i]))
            idmap_insert(&s->scratch, &last, directive->pieces[i].variable->index, NULL)->number =
                i;
    for (size_t i = 0; i < directive->piece_count; i++) {
        const CheckPiece *piece = &directive->pieces[i];
        if (piece_is_definition(piece) && idmap_find(&last, piece->variable->index)->number == i)
            vec_push(s->arena, &event->captures,
                     (CheckValue){piece->variable->name, s->captures.items[i],
                                  piece->kind == PIECE_NUMBER});
    }
}

void searcher_describe(Searcher *s, CheckEvent *event)
{
    const CheckDirective *directive = event->directive;
    const char *at = directive->text.ptr;
    for (size_t i = 0; i < directive->piece_count; at += directive->pieces[i++].length)
        if (piece_is_use(&directive->pieces[i]))
            describe_use(s, event, &directive->pieces[i], at);
    if (event->match.ptr)
        describe_captures(s, event);
    if (s->is_undecided)
        add_problem(s, event, directive->text,
                    STR("cannot decide whether this pattern matches: it is too large or needs too "
                        "much backtracking"));
}
