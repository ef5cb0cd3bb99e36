#include "base/yaml.h"

#include <yaml.h>

typedef struct {
    Arena *arena;
    const Source *source;
    Diag *diag;
    yaml_parser_t parser;
    yaml_event_t event;
    Str text;                 /* What libyaml reads. */
    size_t characters, bytes; /* One place in it, counted both ways. */
} Reader;

/* libyaml counts characters. Marks come nearly in order, so a cursor makes this linear. */
static const char *locate(Reader *r, yaml_mark_t mark)
{
    for (; r->characters > mark.index; r->characters--)
        while (--r->bytes > 0 && (r->text.ptr[r->bytes] & 0xC0) == 0x80)
            continue;
    for (; r->characters < mark.index && r->bytes < r->text.len; r->characters++)
        while (++r->bytes < r->text.len && (r->text.ptr[r->bytes] & 0xC0) == 0x80)
            continue;
    return r->text.ptr + r->bytes;
}

static bool advance(Reader *r)
{
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    if (r->parser.error == YAML_MEMORY_ERROR)
        out_of_memory();
    const char *at = r->parser.error == YAML_READER_ERROR
                         ? str_skip(r->text, r->parser.problem_offset).ptr
                         : locate(r, r->parser.problem_mark);
    const char *context = r->parser.context;
    return diag_error(r->diag, r->source, (Str){at, 0}, "invalid YAML: %s%s%s", r->parser.problem,
                      context ? " " : "", context ? context : "");
}

static void read_scalar(Reader *r, YamlNode *node)
{
    Str text = {(const char *)r->event.data.scalar.value, r->event.data.scalar.length};
    node->text = str_eq(text, node->at) ? node->at : str_copy(r->arena, text);
    node->is_null = r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                    (text.len == 0 || str_is(text, "~") || str_is(text, "null"));
}

static YamlNode *read_node(Reader *r, size_t depth);

static YamlNode *read_child(Reader *r, const YamlNode *parent, size_t depth)
{
    YamlNode *first = read_node(r, depth);
    if (!first || parent->kind == NODE_LIST)
        return first;
    if (first->kind != NODE_SCALAR) {
        diag_error(r->diag, r->source, first->at, "a key must be plain text");
        return NULL;
    }
    YamlNode *value = advance(r) ? read_node(r, depth) : NULL;
    if (value)
        value->key = first;
    return value;
}

static bool read_children(Reader *r, YamlNode *node, size_t depth)
{
    if (depth == YAML_MAX_DEPTH)
        return diag_error(r->diag, r->source, node->at, "nested more than %d deep", YAML_MAX_DEPTH);
    for (YamlNode **link = &node->child; advance(r); link = &(*link)->next) {
        if (r->event.type == YAML_SEQUENCE_END_EVENT || r->event.type == YAML_MAPPING_END_EVENT)
            return true;
        *link = read_child(r, node, depth + 1);
        if (!*link)
            break;
    }
    return false;
}

/* Reads the node that the current event starts. */
static YamlNode *read_node(Reader *r, size_t depth)
{
    YamlNode *node = NEW(r->arena, YamlNode);
    const char *start = locate(r, r->event.start_mark);
    node->at = str_between(start, locate(r, r->event.end_mark));
    if (r->event.type == YAML_ALIAS_EVENT) {
        diag_error(r->diag, r->source, node->at, "aliases are not supported; write the value out");
        return NULL;
    }
    if (r->event.type == YAML_SCALAR_EVENT) {
        read_scalar(r, node);
        return node;
    }
    node->kind = r->event.type == YAML_MAPPING_START_EVENT ? NODE_MAPPING : NODE_LIST;
    return read_children(r, node, depth) ? node : NULL;
}

static bool read_documents(Reader *r, YamlNode **link)
{
    while (advance(r)) {
        if (r->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (r->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        *link = advance(r) ? read_node(r, 0) : NULL;
        if (!*link)
            break;
        link = &(*link)->next;
    }
    return false;
}

bool yaml_read(Arena *arena, const Source *source, YamlNode **documents, Diag *diag)
{
    Reader r = {.arena = arena, .source = source, .diag = diag};
    r.text = source->text.len ? str_skip_bom(source->text) : STR("");
    if (!yaml_parser_initialize(&r.parser))
        out_of_memory();
    yaml_parser_set_encoding(&r.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)r.text.ptr, r.text.len);
    *documents = NULL;
    bool ok = read_documents(&r, documents);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    return ok;
}
