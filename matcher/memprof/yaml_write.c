#include "base/text.h"
#include "matcher/memprof/yaml.h"

#include <inttypes.h>

/* As LLVM lays YAML out: values start after KEY_WIDTH, and a line in braces or brackets is broken
 * after the item that passes WRAP_COLUMN. */
enum { KEY_WIDTH = 16, WRAP_COLUMN = 80 };

/* The items of a list or a mapping that is written in brackets or braces. */
typedef struct {
    Buf *out;
    size_t line_start, indent;
    bool has_items;
} Flow;

static Flow flow_open(Buf *out, const char *opener)
{
    size_t line_start = str_find_last_byte(buf_str(out), '\n') + 1;
    buf_add_c(out, opener);
    return (Flow){out, line_start, out->len - line_start};
}

static Buf *flow_next(Flow *flow)
{
    if (flow->has_items)
        buf_add(flow->out, STR(", "));
    flow->has_items = true;
    if (flow->out->len - flow->line_start > WRAP_COLUMN) {
        buf_add_byte(flow->out, '\n');
        flow->line_start = flow->out->len;
        buf_add_repeated(flow->out, ' ', flow->indent);
    }
    return flow->out;
}

/* Starts a line whose value follows the key. */
static Buf *add_key(Buf *out, const char *indent, const char *key)
{
    buf_printf(out, "%s%s:", indent, key);
    buf_add_repeated(out, ' ', KEY_WIDTH - MIN_OF(strlen(key), KEY_WIDTH - 1));
    return out;
}

static void add_stack(Buf *out, const char *key, MemprofStack stack)
{
    if (stack.len == 0)
        buf_add(add_key(out, "      - ", key), STR("[]\n"));
    else
        buf_printf(out, "      - %s:\n", key);
    vec_each (frame, &stack) {
        Flow flow = flow_open(out, "          - { ");
        buf_printf(flow_next(&flow), "Function: 0x%" PRIx64, frame->function);
        buf_printf(flow_next(&flow), "LineOffset: %u", frame->line_offset);
        buf_printf(flow_next(&flow), "Column: %u", frame->column);
        buf_printf(flow_next(&flow), "IsInlineFrame: %s }\n", frame->is_inline ? "true" : "false");
    }
}

static void add_ids(Buf *out, const char *indent, const char *key, MemprofIds ids, bool in_hex)
{
    if (ids.len == 0)
        return;
    Flow flow = flow_open(add_key(out, indent, key), "[ ");
    vec_each (id, &ids)
        buf_printf(flow_next(&flow), in_hex ? "0x%" PRIx64 : "%" PRIu64, *id);
    buf_add(out, STR(" ]\n"));
}

static void add_context(Buf *out, const MemprofContext *context, MemprofSchema schema)
{
    add_stack(out, "Callstack", context->stack);
    buf_add_c(out, schema ? "        MemInfoBlock:\n" : "        MemInfoBlock:    {}\n");
    for (size_t tag = 1; tag < MEMPROF_TAG_END; tag++) {
        if (memprof_schema_has(schema, tag))
            buf_printf(add_key(out, "          ", memprof_fields[tag].name), "%" PRIu64 "\n",
                       context->values[tag]);
    }
}

static void add_record(Buf *out, const MemprofRecord *record, MemprofSchema schema)
{
    buf_printf(add_key(out, "  - ", "GUID"), "0x%" PRIx64 "\n", record->guid);
    if (record->contexts.len > 0)
        buf_add(out, STR("    AllocSites:\n"));
    vec_each (context, &record->contexts)
        add_context(out, context, schema);
    if (record->call_sites.len > 0)
        buf_add(out, STR("    CallSites:\n"));
    vec_each (site, &record->call_sites) {
        add_stack(out, "Frames", site->stack);
        add_ids(out, "        ", "CalleeGuids", site->callees, true);
    }
}

static bool is_plain_byte(char byte)
{
    return char_is_alnum(byte) || char_is_in(byte, "_-^., ");
}

static bool can_be_plain(Str text)
{
    static const char *const meaningful[] = {"null", "Null",  "NULL",  "true", "True",
                                             "TRUE", "false", "False", "FALSE"};
    for (size_t i = 0; i < COUNT_OF(meaningful); i++) {
        if (str_is(text, meaningful[i]))
            return false;
    }
    Str rest = text;
    return text.len > 0 && str_take_while(&rest, is_plain_byte).len == text.len &&
           !char_is_in(text.ptr[0], "-, ") && str_end(text)[-1] != ' ' &&
           !str_to_double(text, &(double){0});
}

static void add_escaped(Buf *out, Str text)
{
    while (text.len > 0) {
        uint32_t code;
        size_t length = text_decode_utf8(text, &code);
        if (length == 0 || code < ' ' || (code >= 0x7F && code <= 0xA0))
            buf_printf(out, "\\x%02X", length ? code : (unsigned char)text.ptr[0]);
        else if (code == '"' || code == '\\')
            buf_printf(out, "\\%c", text.ptr[0]);
        else
            buf_add(out, str_head(text, length));
        text = str_skip(text, MAX_OF(length, 1));
    }
}

static bool is_printable(char byte)
{
    return byte >= ' ' && byte <= '~';
}

static void add_string_line(Buf *out, Str text)
{
    Str rest = text;
    if (can_be_plain(text)) {
        buf_add(out, text);
    } else if (str_take_while(&rest, is_printable).len == text.len) {
        buf_printf(out, "'%s'", str_replace(out->arena, text, STR("'"), STR("''")).ptr);
    } else {
        buf_add_byte(out, '"');
        add_escaped(out, text);
        buf_add_byte(out, '"');
    }
    buf_add_byte(out, '\n');
}

static void add_data_record(Buf *out, const MemprofDataRecord *record)
{
    if (record->symbol.len > 0)
        add_string_line(add_key(out, "    - ", "Symbol"), record->symbol);
    else
        buf_printf(add_key(out, "    - ", "Hash"), "%" PRIu64 "\n", record->hash);
    buf_printf(add_key(out, "      ", "AccessCount"), "%" PRIu64 "\n", record->count);
    if (record->locations.len > 0)
        buf_add(out, STR("      Locations:\n"));
    vec_each (location, &record->locations) {
        add_string_line(add_key(out, "        - ", "FileName"), location->file);
        buf_printf(add_key(out, "          ", "Line"), "%u\n", location->line);
    }
}

/* The most accessed first, and otherwise as stored. */
static int order_data_records(const void *a, const void *b)
{
    const MemprofDataRecord *first = *(const MemprofDataRecord *const *)a;
    const MemprofDataRecord *second = *(const MemprofDataRecord *const *)b;
    return first->count != second->count ? ORDER_OF(second->count, first->count)
                                         : ORDER_OF(first, second);
}

static int order_ids(const void *a, const void *b)
{
    return ORDER_OF(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void add_data(Buf *out, const MemprofData *data)
{
    VEC(const MemprofDataRecord *) records = {0};
    StrList symbols = {0};
    MemprofIds hashes = {0};
    vec_each (record, &data->records)
        vec_push(out->arena, &records, record);
    strlist_append(out->arena, &symbols, data->cold_symbols);
    vec_each (hash, &data->cold_hashes)
        vec_push(out->arena, &hashes, *hash);
    vec_sort(&records, order_data_records);
    vec_sort(&symbols, str_order);
    vec_sort(&hashes, order_ids);

    buf_add(out, STR("DataAccessProfiles:\n"));
    if (records.len > 0)
        buf_add(out, STR("  SampledRecords:\n"));
    vec_each (record, &records)
        add_data_record(out, *record);
    if (symbols.len > 0)
        buf_add(out, STR("  KnownColdSymbols:\n"));
    vec_each (symbol, &symbols) {
        buf_add(out, STR("    - "));
        add_string_line(out, *symbol);
    }
    add_ids(out, "  ", "KnownColdStrHashes", hashes, false);
}

static void add_summary(Buf *out, const MemprofSummary *summary, const MemprofData *data)
{
    buf_printf(out,
               "---\n# MemProfSummary:\n"
               "#   Total contexts: %" PRIu64 "\n"
               "#   Total cold contexts: %" PRIu64 "\n"
               "#   Total hot contexts: %" PRIu64 "\n"
               "#   Maximum cold context total size: %" PRIu64 "\n"
               "#   Maximum warm context total size: %" PRIu64 "\n"
               "#   Maximum hot context total size: %" PRIu64 "\n",
               summary->contexts, summary->counts[MEMPROF_COLD], summary->counts[MEMPROF_HOT],
               summary->largest[MEMPROF_COLD], summary->largest[MEMPROF_NOT_COLD],
               summary->largest[MEMPROF_HOT]);
    if (!memprof_data_is_empty(data))
        buf_printf(out,
                   "#   Num hot symbols and string literals: %zu\n"
                   "#   Num known cold symbols: %zu\n"
                   "#   Num known cold string literals: %zu\n",
                   data->records.len, data->cold_symbols.len, data->cold_hashes.len);
}

void memprof_yaml_write(const MemprofProfile *profile, const MemprofSummary *summary, Buf *out)
{
    add_summary(out, summary, &profile->data);
    buf_add(out, STR("---\n"));
    if (profile->records.len > 0)
        buf_add(out, STR("HeapProfileRecords:\n"));
    vec_each (entry, &profile->records)
        add_record(out, entry->value, profile->schema);
    if (!memprof_data_is_empty(&profile->data))
        add_data(out, &profile->data);
    else if (profile->records.len == 0)
        buf_add(out, STR("{}\n"));
    buf_add(out, STR("...\n"));
}
