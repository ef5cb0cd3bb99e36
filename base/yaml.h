/* YAML, through libyaml, as a tree whose nodes know where they were written. */
#ifndef BASE_YAML_H
#define BASE_YAML_H
#include "base/diag.h"

enum { YAML_MAX_DEPTH = 64 };

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAPPING } YamlKind;

typedef struct YamlNode YamlNode;
struct YamlNode {
    YamlKind kind;
    bool is_null;    /* Blank, `~` or `null`, unquoted. */
    Str at;          /* In the source, for `diag_error`. */
    Str text;        /* A scalar's value. */
    YamlNode *key;   /* Set on the children of a mapping. */
    YamlNode *child; /* The first item or value. */
    YamlNode *next;
};

/* Gives the root of each document, linked by `next`; NULL if there is none. Refuses aliases,
 * keys that are not scalars, and nesting past the limit. Repeated keys are left to the caller. */
bool yaml_read(Arena *arena, const Source *source, YamlNode **documents, Diag *diag);
#endif
