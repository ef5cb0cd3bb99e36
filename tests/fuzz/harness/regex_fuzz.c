/* The first line is a regular expression and the rest its subject. The chain, PCRE2 and the
 * automaton must agree wherever each of them has an answer. */
#include "harness/regex/chain.h"
#include "harness/regex/pcre.h"
#include "harness/regex/regex.h"
#include "harness/regex/syntax.h"
#include "tests/fuzz/harness/patience.h"

#include <assert.h>

static void compare_chain(const RegexTree *tree, const RegexQuery *query, RegexVerdict verdict,
                          Str match)
{
    Chain chain = chain_new(tree->arena, tree->ignore_case);
    if (!chain_add_node(&chain, &tree->root) || chain.links.len == 0)
        return;
    RegexVerdict other = chain_search(&chain, query->haystack, query->subject);
    assert(other == verdict || other == REGEX_UNDECIDED);
    if (verdict != REGEX_MATCH)
        return;
    assert(query->subject.ptr + chain.start <= match.ptr);
    assert(other == REGEX_UNDECIDED || (query->subject.ptr + chain.start == match.ptr &&
                                        vec_last(&chain.links)->end == chain.start + match.len));
}

static void compare_skimmer(const RegexTree *tree, Str subject, RegexVerdict verdict, Str match)
{
    Pcre *skimmer = tree->has_back_references ? NULL : pcre_new_skimmer(tree->arena, tree);
    size_t start = 0;
    RegexVerdict other = skimmer ? pcre_skim(skimmer, subject, &start) : REGEX_UNDECIDED;
    assert(other == verdict || other == REGEX_UNDECIDED);
    assert(other != REGEX_MATCH || subject.ptr + start == match.ptr);
    pcre_release(skimmer);
}

static void search(const RegexTree *tree, Str subject)
{
    Haystack haystack = haystack_new(tree->arena, subject, patience_begin());
    RegexQuery query = {&haystack, subject, .wants_groups = true};
    Regex *regex = regex_new(tree);
    const Str *groups;
    RegexVerdict verdict = regex_search(regex, &query, &groups);
    if (verdict != REGEX_UNDECIDED) {
        compare_chain(tree, &query, verdict, groups[0]);
        compare_skimmer(tree, subject, verdict, groups[0]);
    }
    regex_release(regex);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Str subject = {(const char *)data, size}, written = str_take_until(&subject, '\n');
    RegexTree tree;
    if (!regex_parse(&arena, written, size % 4 == 0, NULL, &tree))
        search(&tree, subject);
    arena_free(&arena);
    return 0;
}
