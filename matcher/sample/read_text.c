/* The text format. A line's depth is the number of spaces before it:
 *
 *     main:100:7              name or [context], total, head
 *      2.1: 30 big:20 abe:10  site, count, call targets
 *      2.1: vtables _ZTV1A:30
 *      3: leaf:40             site, inlinee, total; its own lines are one deeper
 *       1: 20
 *      !CFGChecksum: 42       metadata ends the record at this depth
 */
#include "matcher/sample/readers.h"

typedef struct {
    Arena *arena, scratch;
    SampleProfile *profile;
    SampleError *error;
    uint32_t discriminator_mask;
    Str line, rest;
    size_t line_number;
    SampleRecords open; /* The current top-level record and the inlinees within it. */
    size_t metadata_depth;
    size_t overflow_line;
    SampleLine counts;       /* The NAME:COUNT pairs of the current line. */
    VEC(SampleFrame) frames; /* The context of the current header. */
} Reader;

typedef struct {
    Str label;
    uint64_t total, head;
} Header;

#define EXPECTED_HEADER "Expected 'mangled_name:NUM:NUM', found "
#define EXPECTED_BODY "Expected 'NUM[.NUM]: NUM[ mangled_name:NUM]*', found "
#define EXPECTED_VTABLES "Expected 'vtables [mangled_vtable:NUM]+', found "

static bool fail_with(Reader *reader, Str message)
{
    *reader->error = (SampleError){.message = message, .line = reader->line_number};
    return false;
}

/* The message is followed by the line. */
static bool fail(Reader *reader, const char *message)
{
    fail_with(reader, str_concat(reader->arena, str_from(message), reader->line));
    if (str_trim_right(reader->line).len < reader->line.len)
        reader->error->note = STR("the line ends in white space, which the format does not allow");
    return false;
}

static bool fail_too_deep(Reader *reader, const char *what)
{
    return fail_with(reader, str_format(reader->arena, "More than %d %s", SAMPLE_MAX_DEPTH, what));
}

static void add_count(Reader *reader, uint64_t *count, uint64_t amount)
{
    if (!saturate_add(count, amount) && reader->overflow_line == 0)
        reader->overflow_line = reader->line_number;
}

static size_t count_spaces(Str text)
{
    size_t count = 0;
    while (count < text.len && text.ptr[count] == ' ')
        count++;
    return count;
}

static bool starts_with_byte(Str text, char byte)
{
    return text.len > 0 && text.ptr[0] == byte;
}

static bool consume_byte(Str *text, char byte)
{
    if (!starts_with_byte(*text, byte))
        return false;
    *text = str_skip(*text, 1);
    return true;
}

/* Takes the decimal number that starts the text. */
static inline bool take_number(Str *text, uint64_t *number)
{
    size_t digits = 0;
    uint64_t value = 0;
    for (; digits < text->len && char_is_digit(text->ptr[digits]); digits++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, text->ptr[digits] - '0', &value))
            return false;
    *text = str_skip(*text, digits);
    *number = value;
    return digits > 0;
}

static bool take_whole_word_number(Str *text, uint64_t *number)
{
    return take_number(text, number) && (text->len == 0 || text->ptr[0] == ' ');
}

/* Takes ":NUMBER" from the end of the text. */
static bool take_last_number(Str *text, uint64_t *number)
{
    size_t colon = str_find_last_byte(*text, ':');
    if (colon == STR_NOT_FOUND || !str_to_u64(str_skip(*text, colon + 1), number))
        return false;
    text->len = colon;
    return true;
}

/* As in LLVM, a line offset is checked against `line_limit` only if no discriminator follows it. */
static bool take_site(Str *text, uint32_t line_limit, SampleSite *site)
{
    uint64_t line, discriminator = 0;
    if (!take_number(text, &line))
        return false;
    if (consume_byte(text, '.') ? !take_number(text, &discriminator) : line > line_limit)
        return false;
    *site = (SampleSite){(uint32_t)line, (uint32_t)discriminator};
    return line <= UINT32_MAX && discriminator <= UINT32_MAX;
}

static bool split_header(Str line, Header *header)
{
    header->label = line;
    return !starts_with_byte(line, ' ') && take_last_number(&header->label, &header->head) &&
           take_last_number(&header->label, &header->total);
}

static Str first_header(Str bytes)
{
    for (Str rest = str_skip_bom(bytes); rest.len > 0;) {
        Str line = str_take_line(&rest);
        if (line.len > 0 && line.ptr[0] != '#')
            return line;
    }
    return (Str){0};
}

static bool is_header(Str line)
{
    return split_header(line, &(Header){0});
}

bool sample_is_text(Str bytes)
{
    return is_header(first_header(bytes));
}

const char *sample_why_not_text(Str bytes)
{
    Str line = first_header(bytes);
    if (line.len == 0)
        return "the file has no records";
    if (str_starts_with(bytes, STR("\xFF\xFE")) || str_starts_with(bytes, STR("\xFE\xFF")))
        return "the file is UTF-16, but a text profile must be UTF-8";
    if (is_header(str_trim(line)))
        return "the first header has white space around it, which the format does not allow";
    return is_header(str_take_until(&line, '\r')) ? "lines must end in LF or CRLF, not in CR"
                                                  : NULL;
}

/* "NAME:SITE", where the line offset may be negative, or a name alone. */
static SampleFrame parse_frame(Str text)
{
    SampleSite site;
    size_t colon = str_find_last_byte(text, ':');
    Str rest = colon == STR_NOT_FOUND ? (Str){0} : str_skip(text, colon + 1);
    bool is_negative = consume_byte(&rest, '-');
    if (!take_site(&rest, UINT32_MAX, &site) || rest.len > 0)
        return (SampleFrame){.name = sample_name(text)};
    if (is_negative)
        site.line = -site.line;
    return (SampleFrame){sample_name(str_head(text, colon)), site};
}

static size_t find_frame_end(Str frames)
{
    for (size_t at = 1; at < frames.len; at++) {
        size_t sign = str_find_byte(str_skip(frames, at), '@');
        if (sign == STR_NOT_FOUND)
            break;
        at += sign;
        if (str_starts_with(str_skip(frames, at - 1), STR(" @ ")))
            return at - 1;
    }
    return frames.len;
}

SampleFrame sample_take_frame(Str *context)
{
    size_t end = find_frame_end(*context);
    SampleFrame frame = parse_frame(str_head(*context, end));
    *context = str_skip(*context, end + strlen(" @ "));
    return frame;
}

static bool parse_context(Reader *reader, Str label)
{
    if (!str_consume_suffix(&label, STR("]")) || !consume_byte(&label, '[') || label.len == 0)
        return fail(reader, "Expected '[CALLER:NUM[.NUM] @ ... @ mangled_name]:NUM:NUM', found ");
    reader->frames.len = 0;
    while (label.len > 0) {
        if (reader->frames.len == SAMPLE_MAX_DEPTH)
            return fail_too_deep(reader, "frames in a context");
        vec_push(&reader->scratch, &reader->frames, sample_take_frame(&label));
    }
    vec_last(&reader->frames)->site = (SampleSite){0};
    return true;
}

static bool parse_header(Reader *reader)
{
    SampleProfile *profile = reader->profile;
    Header header;
    if (!split_header(reader->line, &header))
        return fail(reader, EXPECTED_HEADER);
    bool is_context = starts_with_byte(header.label, '[');
    if (profile->records.len > 0 && is_context != profile->traits.has_contexts)
        return fail(reader, "Found contexts and plain names in one profile: ");
    profile->traits.has_contexts = is_context;
    if (is_context && !parse_context(reader, header.label))
        return false;
    SampleContext context = {reader->frames.items, reader->frames.len};
    SampleRecord *record =
        is_context ? sample_add_context(reader->arena, profile, context)
                   : sample_add_function(reader->arena, profile, sample_name(header.label));
    add_count(reader, &record->total, header.total);
    add_count(reader, &record->head, header.head);
    reader->open.len = reader->metadata_depth = 0;
    vec_push(&reader->scratch, &reader->open, record);
    return true;
}

/* A name ends at the first colon that a whole number follows, so it may hold colons and spaces. */
static bool take_named_count(Str *text, Str *name, uint64_t *count)
{
    if (starts_with_byte(*text, ':'))
        return false;
    for (size_t colon = 0;; colon++) {
        size_t distance = str_find_byte(str_skip(*text, colon), ':');
        if (distance == STR_NOT_FOUND)
            return false;
        colon += distance;
        Str rest = str_skip(*text, colon + 1);
        if (take_whole_word_number(&rest, count)) {
            *name = str_head(*text, colon);
            *text = rest;
            return true;
        }
    }
}

/* Fills `counts`. A name that is repeated within the line keeps its last count. */
static bool parse_named_counts(Reader *reader, Str text)
{
    reader->counts.targets.len = reader->counts.targets.any.tail = 0;
    while (text.len > 0) {
        Str name;
        uint64_t count;
        text = str_skip(text, count_spaces(text));
        if (!take_named_count(&text, &name, &count))
            return false;
        sample_add_target(&reader->scratch, &reader->counts, sample_name(name))->count = count;
    }
    return true;
}

/* Makes the record at this depth the innermost open one, unless metadata has ended it. */
static SampleRecord *record_for_entry(Reader *reader, size_t depth)
{
    if (depth == reader->metadata_depth) {
        fail(reader, "Found non-metadata after metadata: ");
        return NULL;
    }
    reader->open.len = MIN_OF(reader->open.len, depth);
    return *vec_last(&reader->open);
}

/* A record's body lines are usually together, so its table can be given its size at once. */
static size_t count_body_lines_ahead(Str rest, size_t depth)
{
    size_t count = 0;
    while (count_spaces(rest) == depth) {
        Str line = str_skip(str_take_until(&rest, '\n'), depth);
        str_take_until(&line, ' ');
        if (line.len == 0 || !char_is_digit(line.ptr[0]))
            break;
        count++;
    }
    return count;
}

static bool parse_body_line(Reader *reader, size_t depth, SampleSite site, Str text)
{
    uint64_t count;
    if (!take_whole_word_number(&text, &count) || !parse_named_counts(reader, text))
        return fail(reader, EXPECTED_BODY);
    SampleRecord *record = record_for_entry(reader, depth);
    if (!record)
        return false;
    if (record->lines.len == 0)
        table_reserve(reader->arena, &record->lines.any, sizeof(SampleLine),
                      1 + count_body_lines_ahead(reader->rest, depth));
    SampleLine *line = sample_add_line(reader->arena, record, site);
    add_count(reader, &line->count, count);
    if (line->targets.len == 0)
        table_reserve(reader->arena, &line->targets.any, sizeof(SampleTarget),
                      reader->counts.targets.len);
    vec_each (pair, &reader->counts.targets)
        add_count(reader, &sample_add_target(reader->arena, line, pair->name)->count, pair->count);
    return true;
}

static bool parse_vtables(Reader *reader, size_t depth, SampleSite site, Str text)
{
    if (!parse_named_counts(reader, str_trim_right(text)))
        return fail(reader, EXPECTED_VTABLES);
    SampleRecord *record = record_for_entry(reader, depth);
    if (!record)
        return false;
    vec_each (pair, &reader->counts.targets) {
        SampleVtable *vtable = sample_add_vtable(reader->arena, record, site, pair->name);
        add_count(reader, &vtable->count, pair->count);
    }
    return true;
}

static bool parse_inlinee(Reader *reader, size_t depth, SampleSite site, Str text)
{
    uint64_t total;
    if (!take_last_number(&text, &total))
        return fail(reader, EXPECTED_BODY);
    SampleRecord *caller = record_for_entry(reader, depth);
    if (!caller)
        return false;
    if (reader->open.len > SAMPLE_MAX_DEPTH)
        return fail_too_deep(reader, "inlinees within each other");
    SampleRecord *inlinee = sample_add_inlinee(reader->arena, caller, site, sample_name(text));
    add_count(reader, &inlinee->total, total);
    vec_push(&reader->scratch, &reader->open, inlinee);
    reader->metadata_depth = 0;
    return true;
}

static bool parse_entry(Reader *reader, size_t depth, Str text)
{
    SampleSite site;
    if (!take_site(&text, SAMPLE_MAX_LINE, &site) || !consume_byte(&text, ':'))
        return fail(reader, EXPECTED_BODY);
    site.discriminator &= reader->discriminator_mask;
    text = str_skip(text, 1); /* LLVM takes any byte for the space. */
    if (text.len > 0 && char_is_digit(text.ptr[0]))
        return parse_body_line(reader, depth, site, text);
    if (str_consume(&text, STR("vtables ")))
        return parse_vtables(reader, depth, site, text);
    return parse_inlinee(reader, depth, site, text);
}

static bool parse_metadata(Reader *reader, size_t depth, Str text)
{
    uint64_t checksum = 0;
    uint32_t attributes = 0;
    bool is_flat_mark = depth == 1 && str_is(text, "!Flat"), valid = is_flat_mark;
    if (str_consume(&text, STR("!CFGChecksum:")))
        valid = str_to_u64(str_trim(text), &checksum);
    else if (str_consume(&text, STR("!Attributes:")))
        valid = str_to_u32(str_trim(text), &attributes);
    if (!valid)
        return fail(reader, "Cannot parse metadata: ");
    reader->open.len = MIN_OF(reader->open.len, depth);
    reader->metadata_depth = depth;
    SampleRecord *record = *vec_last(&reader->open);
    if (checksum != 0)
        record->checksum = checksum;
    if (!is_flat_mark)
        record->attributes = attributes; /* As in LLVM, a checksum line resets the attributes. */
    reader->profile->traits.probe_based |= checksum != 0 && depth == 1;
    reader->profile->traits.preinlined |= (attributes & SAMPLE_SHOULD_BE_INLINED) != 0;
    return true;
}

static bool parse_line(Reader *reader)
{
    size_t depth = count_spaces(reader->line);
    Str text = str_skip(reader->line, depth);
    if (text.len == 0 || text.ptr[0] == '#')
        return true;
    if (depth == 0)
        return parse_header(reader);
    return text.ptr[0] == '!' ? parse_metadata(reader, depth, text)
                              : parse_entry(reader, depth, text);
}

static bool parse_lines(Reader *reader)
{
    size_t nul = str_find_byte(reader->rest, '\0');
    if (nul != STR_NOT_FOUND) {
        reader->line_number = str_count_byte(str_head(reader->rest, nul), '\n') + 1;
        return fail_with(reader, STR("Found a NUL byte in a text profile"));
    }
    while (reader->rest.len > 0) {
        reader->line = str_take_line(&reader->rest);
        reader->line_number++;
        if (!parse_line(reader))
            return false;
    }
    if (reader->overflow_line == 0)
        return true;
    reader->error->message = STR("Counter overflow");
    reader->error->note =
        str_format(reader->arena, "a sum passes 2^64 - 1 at line %zu", reader->overflow_line);
    return false;
}

bool sample_parse_text(Arena *arena, Str bytes, SampleReadOptions options, SampleFile *file,
                       SampleError *error)
{
    file->profile.traits.flow_sensitive = options.text_is_flow_sensitive;
    Reader reader = {
        .arena = arena,
        .profile = &file->profile,
        .error = error,
        .discriminator_mask =
            sample_discriminator_mask(options.text_is_flow_sensitive, options.pass),
        .rest = str_skip_bom(bytes),
    };
    bool parsed = parse_lines(&reader);
    arena_free(&reader.scratch);
    return parsed;
}
