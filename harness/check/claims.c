#include "harness/check/claims.h"

/* A treap, in the order of the input. */
struct Claim {
    Str text;
    uint64_t priority;
    Claim *children[2];
};

Str claims_find_overlap(const Claims *claims, Str match)
{
    const Claim *first = NULL;
    for (const Claim *claim = claims->root; claim;) {
        bool is_before = str_end(claim->text) <= match.ptr;
        first = is_before ? first : claim;
        claim = claim->children[is_before];
    }
    return first && first->text.ptr < str_end(match) ? first->text : (Str){0};
}

static Claim *insert(Claim *root, Claim *claim)
{
    if (!root)
        return claim;
    bool is_later = str_end(root->text) <= claim->text.ptr;
    Claim *child = root->children[is_later] = insert(root->children[is_later], claim);
    if (child->priority <= root->priority)
        return root;
    root->children[is_later] = child->children[!is_later];
    child->children[!is_later] = root;
    return child;
}

void claims_add(Arena *arena, Claims *claims, Str match)
{
    claims->random = claims->random * 6364136223846793005U + 1442695040888963407U;
    Claim *claim = NEW(arena, Claim);
    *claim = (Claim){match, claims->random};
    claims->root = insert(claims->root, claim);
}
