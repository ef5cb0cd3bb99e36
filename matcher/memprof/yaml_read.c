#include "base/text.h"
#include "base/yaml.h"
#include "matcher/ir/guid.h"
#include "matcher/ir/suffix.h"
#include "matcher/memprof/yaml.h"

typedef struct {
    Arena *arena;
    const Source *source;
    MemprofProfile *profile;
    Diag *diag;
} Reader;

/* A key that a mapping may have. */
typedef struct {
    const char *name;
    const YamlNode **value; /* Left NULL if the key is absent. */
    bool is_required;
} Key;

#define fail(r, node, ...) (diag_error((r)->diag, (r)->source, (node)->at, __VA_ARGS__), false)

static bool fail_unknown_key(Reader *r, const YamlNode *key, const Key *keys, size_t count)
{
    StrList names = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(r->arena, &names, str_from(keys[i].name));
    Str closest = text_closest(key->text, names);
    if (closest.len == 0)
        return fail(r, key, "unknown key '%.*s'", STR_ARG(key->text));
    return fail(r, key, "unknown key '%.*s'; did you mean '%.*s'?", STR_ARG(key->text),
                STR_ARG(closest));
}

static bool read_keys(Reader *r, const YamlNode *node, const Key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *keys[i].value = NULL;
    if (node->kind != NODE_MAPPING && !(node->is_null && node->text.len == 0))
        return fail(r, node, "expected a mapping with keys such as '%s'", keys[0].name);
    for (const YamlNode *value = node->child; value; value = value->next) {
        const Key *key = keys;
        while (key < keys + count && !str_is(value->key->text, key->name))
            key++;
        if (key == keys + count)
            return fail_unknown_key(r, value->key, keys, count);
        if (*key->value)
            return fail(r, value->key, "duplicated mapping key '%s'", key->name);
        *key->value = value;
    }
    for (size_t i = 0; i < count; i++) {
        if (keys[i].is_required && !*keys[i].value)
            return fail(r, node, "missing required key '%s'", keys[i].name);
    }
    return true;
}

typedef bool ItemReader(Reader *r, const YamlNode *item, void *target);

/* A list that is absent or blank is empty. */
static bool read_list(Reader *r, const YamlNode *list, ItemReader *read_item, void *target)
{
    if (!list || list->is_null || str_is(list->text, "Null") || str_is(list->text, "NULL"))
        return true;
    if (list->kind != NODE_LIST)
        return fail(r, list, "expected a list");
    for (const YamlNode *item = list->child; item; item = item->next) {
        if (!read_item(r, item, target))
            return false;
    }
    return true;
}

static bool read_text(Reader *r, const YamlNode *node, Str *text)
{
    *text = node->text;
    return node->kind == NODE_SCALAR || fail(r, node, "expected a single value");
}

static bool read_u64(Reader *r, const YamlNode *node, uint64_t *number)
{
    Str text;
    return read_text(r, node, &text) && (str_to_u64_radix(text, 0, number) ||
                                         fail(r, node, "invalid number '%.*s'", STR_ARG(text)));
}

static bool read_u32(Reader *r, const YamlNode *node, uint32_t *number)
{
    uint64_t wide = 0;
    if (!read_u64(r, node, &wide))
        return false;
    *number = (uint32_t)wide;
    return wide <= UINT32_MAX || fail(r, node, "out of range number: it must fit in 32 bits");
}

static bool is_among(Str word, Str words)
{
    while (words.len > 0) {
        if (str_eq(str_take_until(&words, ' '), word))
            return true;
    }
    return false;
}

static bool read_boolean(Reader *r, const YamlNode *node, bool *value)
{
    *value = is_among(node->text, STR("true True TRUE yes Yes YES on On ON y Y"));
    return *value || is_among(node->text, STR("false False FALSE no No NO off Off OFF n N")) ||
           fail(r, node, "invalid boolean: write true or false");
}

static void remember_name(Reader *r, uint64_t guid, Str name)
{
    IdEntry *entry = idmap_insert(r->arena, &r->profile->names, guid, NULL);
    if (!entry->value) {
        Str *kept = entry->value = NEW(r->arena, Str);
        *kept = str_copy(r->arena, name);
    }
}

static bool read_guid(Reader *r, const YamlNode *node, uint64_t *guid)
{
    Str text;
    if (!read_text(r, node, &text))
        return false;
    Str rest = text;
    if (str_consume(&rest, STR("0x")) || str_consume(&rest, STR("0X")))
        return str_to_u64_radix(rest, 16, guid) ||
               fail(r, node, "invalid hex64 number '%.*s'", STR_ARG(text));
    if (str_take_while(&rest, char_is_digit).len == text.len)
        return fail(r, node, "use a hexadecimal GUID or a function instead");
    Str name = suffix_trim(text, true);
    *guid = guid_of(name);
    remember_name(r, *guid, name);
    return true;
}

static bool read_frame(Reader *r, const YamlNode *node, void *target)
{
    MemprofFrame **next = target, *frame = (*next)++;
    const YamlNode *function, *line, *column, *is_inline;
    Key keys[] = {{"Function", &function, true},
                  {"LineOffset", &line, true},
                  {"Column", &column, true},
                  {"IsInlineFrame", &is_inline, true}};
    return read_keys(r, node, keys, COUNT_OF(keys)) && read_guid(r, function, &frame->function) &&
           read_u32(r, line, &frame->line_offset) && read_u32(r, column, &frame->column) &&
           read_boolean(r, is_inline, &frame->is_inline);
}

static bool read_stack(Reader *r, const YamlNode *list, MemprofStack *stack)
{
    size_t count = 0;
    for (const YamlNode *item = list->child; item; item = item->next)
        count++;
    if (count > MEMPROF_MAX_FRAMES)
        return fail(r, list, "a stack may have at most %d frames", MEMPROF_MAX_FRAMES);
    MemprofFrame *next = NEW_ARRAY(r->arena, MemprofFrame, count);
    *stack = (MemprofStack){next, count};
    return read_list(r, list, read_frame, &next);
}

static bool read_values(Reader *r, const YamlNode *node, uint64_t values[MEMPROF_TAG_END])
{
    const YamlNode *given[MEMPROF_TAG_END];
    Key keys[MEMPROF_TAG_END - 1];
    for (size_t tag = 1; tag < MEMPROF_TAG_END; tag++)
        keys[tag - 1] = (Key){memprof_fields[tag].name, &given[tag]};
    if (node->is_null)
        return fail(r, node->key, "a MemInfoBlock must be a mapping; write {} for an empty one");
    if (!read_keys(r, node, keys, COUNT_OF(keys)))
        return false;
    for (size_t tag = 1; tag < MEMPROF_TAG_END; tag++) {
        if (given[tag] && !read_u64(r, given[tag], &values[tag]))
            return false;
        if (memprof_fields[tag].bytes == sizeof(uint32_t))
            values[tag] &= UINT32_MAX;
        r->profile->schema |= (MemprofSchema)(values[tag] != 0) << tag;
    }
    return true;
}

static bool read_context(Reader *r, const YamlNode *node, void *target)
{
    MemprofRecord *record = target;
    const YamlNode *frames, *block;
    Key keys[] = {{"Callstack", &frames, true}, {"MemInfoBlock", &block, true}};
    MemprofStack stack;
    uint64_t *values = NEW_ARRAY(r->arena, uint64_t, MEMPROF_TAG_END);
    if (!read_keys(r, node, keys, COUNT_OF(keys)) || !read_stack(r, frames, &stack) ||
        !read_values(r, block, values))
        return false;
    vec_push(r->arena, &record->contexts, (MemprofContext){stack, values});
    return stack.len > 0 || fail(r, frames->key, "a Callstack needs at least one frame");
}

static bool read_callee(Reader *r, const YamlNode *node, void *target)
{
    MemprofIds *callees = target;
    vec_push(r->arena, callees, 0);
    return read_guid(r, node, vec_last(callees));
}

/* Up to LLVM 20 a call site was its bare list of frames. */
static bool read_call_site(Reader *r, const YamlNode *node, void *target)
{
    MemprofRecord *record = target;
    const YamlNode *frames = node, *callees = NULL;
    Key keys[] = {{"Frames", &frames, true}, {"CalleeGuids", &callees}};
    if (node->kind != NODE_LIST && !read_keys(r, node, keys, COUNT_OF(keys)))
        return false;
    vec_push(r->arena, &record->call_sites, (MemprofCallSite){0});
    MemprofCallSite *site = vec_last(&record->call_sites);
    return read_stack(r, frames, &site->stack) &&
           read_list(r, callees, read_callee, &site->callees);
}

typedef struct {
    const YamlNode *first_repeat;
    size_t repeats;
} Repeats;

static bool read_record(Reader *r, const YamlNode *node, void *target)
{
    Repeats *repeats = target;
    MemprofRecord *record = NEW(r->arena, MemprofRecord);
    const YamlNode *guid, *contexts, *call_sites;
    Key keys[] = {{"GUID", &guid, true}, {"AllocSites", &contexts}, {"CallSites", &call_sites}};
    if (!read_keys(r, node, keys, COUNT_OF(keys)) || !read_guid(r, guid, &record->guid) ||
        !read_list(r, contexts, read_context, record) ||
        !read_list(r, call_sites, read_call_site, record))
        return false;
    IdEntry *entry = idmap_insert(r->arena, &r->profile->records, record->guid, NULL);
    if (!entry->value)
        entry->value = record;
    else if (repeats->repeats++ == 0)
        repeats->first_repeat = guid;
    return true;
}

static bool read_records(Reader *r, const YamlNode *list)
{
    Repeats repeats = {0};
    if (!read_list(r, list, read_record, &repeats))
        return false;
    if (repeats.first_repeat)
        diag_warning(r->diag, r->source, repeats.first_repeat->at,
                     "this function already has a record; as in LLVM, later ones are ignored (%zu "
                     "in this file)",
                     repeats.repeats);
    return true;
}

/* Indexed files separate their strings with the byte 1. */
static bool read_data_string(Reader *r, const YamlNode *node, Str *text)
{
    if (!read_text(r, node, text))
        return false;
    *text = str_copy(r->arena, *text);
    return str_find_byte(*text, '\1') == STR_NOT_FOUND ||
           fail(r, node, "a profile cannot store a name that holds the byte 1");
}

/* A variable's symbol loses whatever follows a dot, except for a unique suffix. */
static Str trim_symbol(Str symbol)
{
    Str unique = STR(".__uniq.");
    size_t found = str_find(symbol, unique);
    Str rest = str_skip(symbol, found == STR_NOT_FOUND ? 0 : found + unique.len);
    const char *end = str_end(str_take_until(&rest, '.'));
    return end == symbol.ptr ? symbol : str_between(symbol.ptr, end);
}

static bool read_symbol(Reader *r, const YamlNode *node, Str *symbol)
{
    if (!read_data_string(r, node, symbol))
        return false;
    *symbol = trim_symbol(*symbol);
    return symbol->len > 0 || fail(r, node, "a symbol's name cannot be empty");
}

static bool read_data_location(Reader *r, const YamlNode *node, void *target)
{
    MemprofDataRecord *record = target;
    const YamlNode *file, *line;
    Key keys[] = {{"FileName", &file}, {"Line", &line}};
    vec_push(r->arena, &record->locations, (MemprofDataLocation){0});
    MemprofDataLocation *location = vec_last(&record->locations);
    return read_keys(r, node, keys, COUNT_OF(keys)) &&
           (!file || read_data_string(r, file, &location->file)) &&
           (!line || read_u32(r, line, &location->line));
}

static bool read_data_record(Reader *r, const YamlNode *node, void *target)
{
    MemprofData *data = target;
    const YamlNode *symbol, *hash, *count, *locations;
    Key keys[] = {{"Symbol", &symbol},
                  {"Hash", &hash},
                  {"AccessCount", &count, true},
                  {"Locations", &locations}};
    if (!read_keys(r, node, keys, COUNT_OF(keys)))
        return false;
    if (!symbol == !hash)
        return fail(r, node, "a sampled record needs either 'Symbol' or 'Hash'");
    vec_push(r->arena, &data->records, (MemprofDataRecord){0});
    MemprofDataRecord *record = vec_last(&data->records);
    return (symbol ? read_symbol(r, symbol, &record->symbol) : read_u64(r, hash, &record->hash)) &&
           read_u64(r, count, &record->count) &&
           read_list(r, locations, read_data_location, record);
}

static bool read_cold_symbol(Reader *r, const YamlNode *node, void *target)
{
    StrList *symbols = target;
    vec_push(r->arena, symbols, (Str){0});
    return read_symbol(r, node, vec_last(symbols));
}

static bool read_cold_hash(Reader *r, const YamlNode *node, void *target)
{
    MemprofIds *hashes = target;
    vec_push(r->arena, hashes, 0);
    return read_u64(r, node, vec_last(hashes));
}

static bool read_data(Reader *r, const YamlNode *node, MemprofData *data)
{
    const YamlNode *records, *symbols, *hashes;
    Key keys[] = {{"SampledRecords", &records},
                  {"KnownColdSymbols", &symbols},
                  {"KnownColdStrHashes", &hashes}};
    return read_keys(r, node, keys, COUNT_OF(keys)) &&
           read_list(r, records, read_data_record, data) &&
           read_list(r, symbols, read_cold_symbol, &data->cold_symbols) &&
           read_list(r, hashes, read_cold_hash, &data->cold_hashes);
}

static const YamlNode *skip_blank_documents(const YamlNode *document)
{
    while (document && document->is_null)
        document = document->next;
    return document;
}

static bool read_documents(Reader *r, const YamlNode *documents)
{
    const YamlNode *document = skip_blank_documents(documents), *records, *data;
    Key keys[] = {{"HeapProfileRecords", &records}, {"DataAccessProfiles", &data}};
    if (!document)
        return true;
    const YamlNode *second = skip_blank_documents(document->next);
    if (second)
        diag_warning(r->diag, r->source, second->at,
                     "as in LLVM, only the first document with content is read");
    return read_keys(r, document, keys, COUNT_OF(keys)) && read_records(r, records) &&
           (!data || read_data(r, data, &r->profile->data));
}

bool memprof_yaml_detect(Str text)
{
    Str rest = str_skip_bom(text), line = {0};
    while (rest.len > 0 && (line.len == 0 || line.ptr[0] == '#'))
        line = str_trim(str_take_line(&rest));
    return str_starts_with(line, STR("---")) || str_starts_with(line, STR("HeapProfileRecords:"));
}

bool memprof_yaml_read(Arena *arena, const Source *source, MemprofProfile *profile, Diag *diag)
{
    *profile = (MemprofProfile){0};
    Str text = str_skip_bom(source->text);
    if (!str_starts_with(text, STR("---")))
        return diag_error(diag, source, str_head(text, 1),
                          "a MemProf profile in YAML must start with '---'");
    Arena tree = {0};
    YamlNode *documents;
    Reader reader = {arena, source, profile, diag};
    bool ok = yaml_read(&tree, source, &documents, diag) && read_documents(&reader, documents);
    arena_free(&tree);
    return ok;
}
