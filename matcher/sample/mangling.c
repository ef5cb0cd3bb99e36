#include "matcher/sample/mangling.h"

#include "base/buf.h"

#include <libiberty/demangle.h>

typedef struct demangle_component Component;

typedef struct {
    const Manglings *known;
    Manglings *growing; /* The same table, or NULL when only searching. */
    Arena scratch;
    IdMap visited; /* Substitutions share subtrees, so a plain walk could be exponential. */
    Buf key;
    ManglingId watched;
    bool met_watched;
} Numberer;

/* What tells nodes apart, besides their text. */
typedef struct {
    uint64_t kind, scalar;
    ManglingId left, right;
} Node;

#define NO_CHILD UINT64_MAX

static ManglingId number_node(Numberer *n, Node node, Str text)
{
    if (node.left == 0 || node.right == 0)
        return 0;
    n->key.arena = &n->scratch;
    n->key.len = 0;
    buf_add(&n->key, (Str){(const char *)&node, sizeof node});
    buf_add(&n->key, text);
    StrEntry *entry = strmap_find(&n->known->nodes, buf_str(&n->key));
    if (!entry && n->growing) {
        Arena *arena = n->growing->arena;
        entry = strmap_insert(arena, &n->growing->nodes, str_copy(arena, buf_str(&n->key)), NULL);
        entry->number = n->growing->nodes.len;
    }
    ManglingId id = entry ? entry->number : 0;
    n->met_watched |= id == n->watched;
    return id;
}

static ManglingId number_identifier(Numberer *n, Str text)
{
    return number_node(n, (Node){DEMANGLE_COMPONENT_NAME, 0, NO_CHILD, NO_CHILD}, text);
}

static ManglingId number_tree(Numberer *n, const Component *tree);

static ManglingId number_component(Numberer *n, const Component *tree)
{
    Node node = {tree->type, 0, NO_CHILD, NO_CHILD};
    switch (tree->type) {
    case DEMANGLE_COMPONENT_NAME:
        return number_identifier(n, (Str){tree->u.s_name.s, (size_t)tree->u.s_name.len});
    case DEMANGLE_COMPONENT_SUB_STD:
        return number_identifier(n, (Str){tree->u.s_string.string, (size_t)tree->u.s_string.len});
    /* These two repeat their class's last name, which an equivalence of classes does not reach. */
    case DEMANGLE_COMPONENT_CTOR:
        node.scalar = tree->u.s_ctor.kind;
        break;
    case DEMANGLE_COMPONENT_DTOR:
        node.scalar = tree->u.s_dtor.kind;
        break;
    case DEMANGLE_COMPONENT_BUILTIN_TYPE:
        node.scalar = (uintptr_t)tree->u.s_builtin.type;
        break;
    case DEMANGLE_COMPONENT_EXTENDED_BUILTIN_TYPE:
        node.scalar = (uintptr_t)tree->u.s_extended_builtin.type;
        return number_node(n, node,
                           str_format(&n->scratch, "%d %d", tree->u.s_extended_builtin.arg,
                                      tree->u.s_extended_builtin.suffix));
    case DEMANGLE_COMPONENT_OPERATOR:
        node.scalar = (uintptr_t)tree->u.s_operator.op;
        break;
    case DEMANGLE_COMPONENT_EXTENDED_OPERATOR:
        node.left = number_tree(n, tree->u.s_extended_operator.name);
        break;
    case DEMANGLE_COMPONENT_FIXED_TYPE:
        node.scalar = (uint64_t)(tree->u.s_fixed.accum << 1 | tree->u.s_fixed.sat);
        node.left = number_tree(n, tree->u.s_fixed.length);
        break;
    case DEMANGLE_COMPONENT_CHARACTER:
        node.scalar = (uint64_t)tree->u.s_character.character;
        break;
    case DEMANGLE_COMPONENT_TEMPLATE_PARAM:
    case DEMANGLE_COMPONENT_FUNCTION_PARAM:
    case DEMANGLE_COMPONENT_NUMBER:
    case DEMANGLE_COMPONENT_UNNAMED_TYPE:
        node.scalar = (uint64_t)tree->u.s_number.number;
        break;
    case DEMANGLE_COMPONENT_LAMBDA:
    case DEMANGLE_COMPONENT_DEFAULT_ARG:
        node.scalar = (uint64_t)tree->u.s_unary_num.num;
        node.left = number_tree(n, tree->u.s_unary_num.sub);
        break;
    default:
        node.left = number_tree(n, tree->u.s_binary.left);
        node.right = number_tree(n, tree->u.s_binary.right);
    }
    return number_node(n, node, (Str){0});
}

static ManglingId number_tree(Numberer *n, const Component *tree)
{
    if (!tree)
        return NO_CHILD;
    const IdEntry *visit = idmap_find(&n->visited, (uintptr_t)tree);
    if (visit)
        return visit->number;
    ManglingId id = number_component(n, tree);
    idmap_insert(&n->scratch, &n->visited, (uintptr_t)tree, NULL)->number = id;
    return id;
}

/* A member function's qualifiers belong to its type. NULL if the tree is more than a name. */
static const Component *bare_name(const Component *tree)
{
    while (tree && (tree->type == DEMANGLE_COMPONENT_CONST_THIS ||
                    tree->type == DEMANGLE_COMPONENT_VOLATILE_THIS ||
                    tree->type == DEMANGLE_COMPONENT_RESTRICT_THIS ||
                    tree->type == DEMANGLE_COMPONENT_REFERENCE_THIS ||
                    tree->type == DEMANGLE_COMPONENT_RVALUE_REFERENCE_THIS))
        tree = tree->u.s_binary.left;
    return tree && tree->type != DEMANGLE_COMPONENT_TYPED_NAME ? tree : NULL;
}

static ManglingId number_fragment(Numberer *n, FragmentKind kind, Str text)
{
    if (text.len == 0 || text.len > MANGLING_MAX_LENGTH || char_is_in(text.ptr[0], "_.") ||
        str_contains(text, (Str){"", 1}) ||
        (kind == FRAGMENT_NAME && char_is_in(text.ptr[0], "TG")))
        return 0;
    /* The grammar does not count abbreviations such as St and Sa as names, but rules use them so.
     */
    if (kind == FRAGMENT_NAME && str_is(text, "St"))
        return number_identifier(n, STR("std"));
    bool as_type = kind == FRAGMENT_TYPE || (kind == FRAGMENT_NAME && text.ptr[0] == 'S');
    void *memory = NULL;
    const Component *tree = cplus_demangle_v3_components(
        str_concat(&n->scratch, as_type ? STR("") : STR("_Z"), text).ptr,
        DMGL_PARAMS | DMGL_TYPES | DMGL_NO_RECURSE_LIMIT, &memory);
    if (kind == FRAGMENT_NAME)
        tree = bare_name(tree);
    n->visited = (IdMap){0};
    ManglingId id = tree ? number_tree(n, tree) : 0;
    free(memory);
    return id;
}

static ManglingId number_symbol(Numberer *n, Str symbol)
{
    Str encoding = symbol;
    if (symbol.len > MANGLING_MAX_LENGTH ||
        (!str_consume(&encoding, STR("_Z")) && !str_consume(&encoding, STR("__Z"))))
        return number_identifier(n, symbol);
    Str suffix = str_skip(encoding, str_find_byte(encoding, '.'));
    encoding.len -= suffix.len;
    ManglingId id = number_fragment(n, FRAGMENT_ENCODING, encoding);
    if (suffix.len == 0)
        return id;
    return number_node(n, (Node){DEMANGLE_COMPONENT_CLONE, 0, id, NO_CHILD}, suffix);
}

/* A node can take another's number only while no parent has been made with its own. */
FragmentsResult manglings_equate(Manglings *manglings, FragmentKind kind, Str first, Str second)
{
    Numberer n = {.known = manglings, .growing = manglings};
    size_t before_first = manglings->nodes.len;
    ManglingId a = number_fragment(&n, kind, first);
    size_t before_second = manglings->nodes.len;
    n.watched = a;
    n.met_watched = false;
    ManglingId b = number_fragment(&n, kind, second);
    arena_free(&n.scratch);
    if (a == 0 || b == 0)
        return a == 0 ? FRAGMENTS_FIRST_INVALID : FRAGMENTS_SECOND_INVALID;
    if (a > before_first && !n.met_watched)
        manglings->nodes.items[a - 1].number = b;
    else if (b > before_second)
        manglings->nodes.items[b - 1].number = a;
    else if (a != b)
        return FRAGMENTS_BOTH_IN_USE;
    return FRAGMENTS_EQUATED;
}

ManglingId manglings_add(Manglings *manglings, Str symbol)
{
    Numberer n = {.known = manglings, .growing = manglings};
    ManglingId id = number_symbol(&n, symbol);
    arena_free(&n.scratch);
    return id;
}

ManglingId manglings_find(const Manglings *manglings, Str symbol)
{
    Numberer n = {.known = manglings};
    ManglingId id = number_symbol(&n, symbol);
    arena_free(&n.scratch);
    return id;
}
