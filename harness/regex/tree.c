#include "harness/regex/tree.h"

void regex_collect_bytes(const RegexNode *node, bool ignore_case, ByteSet *bytes)
{
    if (node->kind == REGEX_TEXT)
        byteset_add_text(bytes, node->text, ignore_case);
    else if (node->kind == REGEX_SET)
        byteset_add_set(bytes, node->set);
    vec_each (child, &node->children)
        regex_collect_bytes(child, ignore_case, bytes);
}
