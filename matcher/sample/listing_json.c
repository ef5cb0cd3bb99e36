/* Written directly, since counts need all 64 bits and a JSON library's integers are signed. */
#include "base/text.h"
#include "matcher/sample/listing.h"
#include "matcher/sample/write.h"

typedef struct {
    Buf *out;
    Arena scratch;
    SampleTargetOrder targets;
    size_t depth;
    bool is_empty; /* Of the innermost open array or object. */
} Json;

static void break_line(Json *json)
{
    buf_add_byte(json->out, '\n');
    buf_add_repeated(json->out, ' ', 2 * json->depth);
}

/* `start` is a key with its colon, a bracket, or both. */
static void start_item(Json *json, Str start)
{
    if (!json->is_empty)
        buf_add_byte(json->out, ',');
    break_line(json);
    buf_add(json->out, start);
    json->is_empty = false;
}

static void open_item(Json *json, Str start)
{
    start_item(json, start);
    json->depth++;
    json->is_empty = true;
}

static void close_item(Json *json, char bracket)
{
    json->depth--;
    if (!json->is_empty)
        break_line(json);
    buf_add_byte(json->out, bracket);
    json->is_empty = false;
}

#define KEY(name) STR("\"" name "\": ")
#define ARRAY(name) STR("\"" name "\": [")

static void add_number(Json *json, Str key, uint64_t number)
{
    start_item(json, key);
    buf_add_u64(json->out, number);
}

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

/* Adds the first character, which is not plain, and returns its length. */
static size_t add_special(Buf *out, Str text)
{
    uint32_t code;
    size_t length = text_decode_utf8(text, &code);
    if (length == 0)
        buf_add(out, STR("\uFFFD"));
    else if (code == '"' || code == '\\' || code == '\t')
        buf_printf(out, "\\%c", code == '\t' ? 't' : (char)code);
    else if (code < 0xA0)
        buf_printf(out, "\\u%04x", code);
    else
        buf_add(out, str_head(text, length));
    return MAX_OF(length, 1);
}

static void add_name(Json *json, Str key, SampleName name)
{
    start_item(json, key);
    buf_add_byte(json->out, '"');
    for (Str rest = sample_name_spelling(&json->scratch, name); rest.len > 0;) {
        buf_add(json->out, str_take_while(&rest, is_plain));
        if (rest.len > 0)
            rest = str_skip(rest, add_special(json->out, rest));
    }
    buf_add_byte(json->out, '"');
}

static void open_site(Json *json, SampleSite site)
{
    open_item(json, STR("{"));
    add_number(json, KEY("line"), site.line);
    if (site.discriminator != 0)
        add_number(json, KEY("discriminator"), site.discriminator);
}

static void add_calls(Json *json, const SampleLine *line)
{
    open_item(json, ARRAY("calls"));
    sample_order_targets(&json->scratch, line, &json->targets);
    vec_each (target, &json->targets) {
        open_item(json, STR("{"));
        add_name(json, KEY("function"), (*target)->name);
        add_number(json, KEY("samples"), (*target)->count);
        close_item(json, '}');
    }
    close_item(json, ']');
}

static void add_body(Json *json, const SampleRecord *record)
{
    open_item(json, ARRAY("body"));
    vec_each (line, &record->lines) {
        open_site(json, line->site);
        add_number(json, KEY("samples"), line->count);
        if (line->targets.len > 0)
            add_calls(json, line);
        close_item(json, '}');
    }
    close_item(json, ']');
}

static void add_record(Json *json, const SampleRecord *record, bool is_top_level);

static void add_inlinees(Json *json, const SampleRecord *record)
{
    open_item(json, ARRAY("callsites"));
    vec_each (inlinee, &record->inlinees) {
        open_site(json, inlinee->site);
        open_item(json, ARRAY("samples"));
        add_record(json, inlinee->record, false);
        close_item(json, ']');
        close_item(json, '}');
    }
    close_item(json, ']');
}

static void add_record(Json *json, const SampleRecord *record, bool is_top_level)
{
    open_item(json, STR("{"));
    add_name(json, KEY("name"), record->name);
    add_number(json, KEY("total"), record->total);
    if (is_top_level)
        add_number(json, KEY("head"), record->head);
    if (record->lines.len > 0)
        add_body(json, record);
    if (record->inlinees.len > 0)
        add_inlinees(json, record);
    close_item(json, '}');
}

void sample_list_json(Buf *out, const SampleProfile *profile)
{
    Json json = {.out = out, .depth = 1, .is_empty = true};
    SampleRecords records = sample_profile_sorted(&json.scratch, profile);
    buf_add_byte(out, '[');
    vec_each (record, &records)
        add_record(&json, *record, true);
    close_item(&json, ']');
    buf_add_byte(out, '\n');
    arena_free(&json.scratch);
}
