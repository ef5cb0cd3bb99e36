#include "matcher/sample/filter.h"

#include "matcher/ir/guid.h"

#include <regex.h>

typedef struct {
    Str text;
    uint64_t guid;
    bool is_compiled;
    regex_t regex;
} Pattern;

static bool compile(Arena *arena, Str text, Pattern *pattern, Diag *diag)
{
    *pattern = (Pattern){.text = text, .guid = guid_of(text)};
    if (text.len == 0 || text.ptr[0] == '?')
        return true;
    int error = regcomp(&pattern->regex, str_c(arena, text), REG_EXTENDED | REG_NOSUB);
    pattern->is_compiled = error == 0;
    if (error == 0)
        return true;
    char cause[128];
    regerror(error, &pattern->regex, cause, sizeof cause);
    return diag_fail(diag, "invalid function filter '%.*s': %s", STR_ARG(text), cause);
}

static void release(Pattern *pattern)
{
    if (pattern->is_compiled)
        regfree(&pattern->regex);
}

static bool matches(const Pattern *pattern, const SampleRecord *record, Str label)
{
    if (sample_name_is_md5(record->name) && record->context.len <= 1 &&
        record->name.md5 == pattern->guid)
        return true;
    return pattern->is_compiled ? regexec(&pattern->regex, label.ptr, 0, NULL, 0) == 0
                                : str_contains(label, pattern->text);
}

bool sample_filter(Arena *arena, SampleProfile *profile, Str wanted, Str unwanted, Diag *diag)
{
    Pattern keep = {0}, drop = {0};
    bool valid = compile(arena, wanted, &keep, diag) && compile(arena, unwanted, &drop, diag);
    if (valid) {
        SampleRecords kept = {0};
        Buf room = buf_new(arena);
        vec_each (record, &profile->records) {
            Str label = sample_record_label(&room, *record);
            if ((wanted.len == 0 || matches(&keep, *record, label)) &&
                (unwanted.len == 0 || !matches(&drop, *record, label)))
                vec_push(arena, &kept, *record);
        }
        sample_profile_set_records(arena, profile, kept);
    }
    release(&keep);
    release(&drop);
    return valid;
}
