#include "matcher/sample/remapper.h"

#include "matcher/sample/hash_order.h"
#include "matcher/sample/mangling.h"

struct SampleRemapper {
    Manglings manglings;
    StrMap known_names;
    IdMap first_known_names; /* From a ManglingId to an index in `known_names`. */
};

typedef struct {
    Str file;
    size_t number;
    Str text;
} Rule;

#define fail(diag, rule, format, ...) \
    diag_fail((diag), "%.*s:%zu: " format, STR_ARG((rule)->file), (rule)->number, __VA_ARGS__)

static Str take_word(Str *line)
{
    Str word = str_take_until(line, ' ');
    *line = str_trim_left(*line);
    return word;
}

static bool parse_kind(Str word, FragmentKind *kind)
{
    *kind = str_is(word, "name")   ? FRAGMENT_NAME
            : str_is(word, "type") ? FRAGMENT_TYPE
                                   : FRAGMENT_ENCODING;
    return *kind != FRAGMENT_ENCODING || str_is(word, "encoding");
}

static bool apply_rule(Manglings *manglings, const Rule *rule, Diag *diag)
{
    Str rest = rule->text;
    Str word = take_word(&rest), first = take_word(&rest), second = take_word(&rest);
    FragmentKind kind;
    if (second.len == 0 || rest.len > 0)
        return fail(diag, rule, "Expected 'kind mangled_name mangled_name', found '%.*s'",
                    STR_ARG(rule->text));
    if (!parse_kind(word, &kind))
        return fail(diag, rule,
                    "Invalid kind, expected 'name', 'type', or 'encoding', found '%.*s'",
                    STR_ARG(word));
    FragmentsResult result = manglings_equate(manglings, kind, first, second);
    if (result == FRAGMENTS_BOTH_IN_USE)
        return fail(diag, rule,
                    "Manglings '%.*s' and '%.*s' have both been used in prior remappings. Move "
                    "this remapping earlier in the file.",
                    STR_ARG(first), STR_ARG(second));
    Str invalid = result == FRAGMENTS_FIRST_INVALID ? first : second;
    return result == FRAGMENTS_EQUATED ||
           fail(diag, rule, "Could not demangle '%.*s' as a <%.*s>; invalid mangling?",
                STR_ARG(invalid), STR_ARG(word));
}

SampleRemapper *sample_remapper_parse(Arena *arena, const Source *rules, Diag *diag)
{
    SampleRemapper *remapper = NEW(arena, SampleRemapper);
    remapper->manglings.arena = arena;
    Rule rule = {.file = rules->name};
    for (Str rest = str_skip_bom(rules->text); rest.len > 0;) {
        rule.number++;
        rule.text = str_trim(str_take_line(&rest));
        bool is_rule = rule.text.len > 0 && rule.text.ptr[0] != '#';
        if (is_rule && !apply_rule(&remapper->manglings, &rule, diag))
            return NULL;
    }
    return remapper;
}

static void learn_name(SampleRemapper *remapper, SampleName name)
{
    Arena *arena = remapper->manglings.arena;
    bool added = false;
    if (!sample_name_is_md5(name))
        strmap_insert(arena, &remapper->known_names, name.text, &added);
    ManglingId id = added ? manglings_add(&remapper->manglings, name.text) : 0;
    if (id != 0 && !idmap_find(&remapper->first_known_names, id))
        idmap_insert(arena, &remapper->first_known_names, id, NULL)->number =
            remapper->known_names.len - 1;
}

static void learn_record(SampleRemapper *remapper, const SampleRecord *record)
{
    learn_name(remapper, record->name);
    vec_each (line, &record->lines)
        vec_each (target, &line->targets)
            learn_name(remapper, target->name);
    vec_each (inlinee, &record->inlinees)
        learn_record(remapper, inlinee->record);
}

void sample_remapper_learn(SampleRemapper *remapper, const SampleProfile *profile)
{
    SampleRecords records = sample_hash_order(remapper->manglings.arena, profile);
    vec_each (record, &records)
        learn_record(remapper, *record);
}

Str sample_remapper_find(const SampleRemapper *remapper, Str symbol)
{
    const IdEntry *first =
        idmap_find(&remapper->first_known_names, manglings_find(&remapper->manglings, symbol));
    return first ? remapper->known_names.items[first->number].key : (Str){0};
}
