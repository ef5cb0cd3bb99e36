#include "harness/update/origin.h"

#include "base/path.h"
#include "harness/builtins/split_parse.h"

static Str real(Arena *arena, Str path)
{
    return path_real(arena, path_resolve(arena, STR("/"), path));
}

static bool lies_in(Arena *arena, Str path, Str folder)
{
    return folder.len > 0 && (path_is_within(path_resolve(arena, STR("/"), path), folder, NULL) ||
                              path_is_within(real(arena, path), real(arena, folder), NULL));
}

static bool is_redirected_to(Arena *arena, const Attempt *attempt, Str real_path)
{
    vec_each (record, &attempt->shell.commands)
        for (size_t fd = 1; fd < COUNT_OF(record->files); fd++)
            if (record->files[fd].path.len > 0 &&
                str_eq(real(arena, record->files[fd].path), real_path))
                return true;
    return false;
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static bool is_in_suite(Arena *arena, const Attempt *attempt, Str path)
{
    const Suite *suite = attempt->test->config->suite;
    return (lies_in(arena, path, suite->source_root) ||
            lies_in(arena, path, suite->expected_root)) &&
           !lies_in(arena, path, attempt->output_folder) &&
           !is_redirected_to(arena, attempt, real(arena, path));
}

/* A file that has changed since the attempt started is of its making. */
bool origin_is_source(Arena *arena, const Rerun *rerun, Str path)
{
    struct stat info;
    return is_in_suite(arena, &rerun->attempt, path) &&
           (trial_find(&rerun->trial, path) ||
            (file_stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
             !is_later(info.st_ctim, rerun->started)));
}

static bool find_part(Arena *arena, const Rerun *rerun, const SplitNote *note, Str path, Str seen,
                      Origin *origin)
{
    Str name, source = trial_original_path(&rerun->trial, note->path);
    if (note->path.len == 0 || !path_is_within(real(arena, path), real(arena, note->folder), &name))
        return false;
    vec_each (part, &note->parts) {
        Str padding = seen;
        if (!str_eq(str_skip(path_resolve(arena, STR("/"), part->name), 1), name) ||
            !str_consume_suffix(&padding, part->body) || str_trim(padding).len > 0 ||
            (padding.len > 0) != note->leading_lines)
            continue;
        *origin = (Origin){real(arena, source), note->text, part->body, padding, true};
        return origin_is_source(arena, rerun, source) &&
               !is_redirected_to(arena, &rerun->attempt, real(arena, path));
    }
    return false;
}

bool origin_find(Arena *arena, const Rerun *rerun, Str path, Str seen, Origin *origin)
{
    if (!path_is_absolute(path))
        return false;
    path = trial_original_path(&rerun->trial, path);
    vec_each (record, &rerun->attempt.shell.commands)
        if (record->notes.split && find_part(arena, rerun, record->notes.split, path, seen, origin))
            return true;
    seen.ptr = seen.ptr ? seen.ptr : "";
    *origin = (Origin){real(arena, path), seen, seen};
    return origin_is_source(arena, rerun, path);
}

/* A relative name is more likely that of an output that a tool failed to write. */
bool origin_for_missing(Arena *arena, const Rerun *rerun, const CommandRecord *diff, Str path,
                        Origin *origin)
{
    const Attempt *attempt = &rerun->attempt;
    *origin = (Origin){real(arena, path)};
    return is_in_suite(arena, attempt, path) &&
           (strlist_contains(diff->args, path) ||
            lies_in(arena, path, attempt->test->config->suite->expected_root));
}

Str origin_text_with(Arena *arena, const Origin *origin, Str wanted)
{
    if (!origin->is_part)
        return str_copy(arena, wanted);
    Buf text = buf_new(arena);
    buf_add(&text, str_between(origin->text.ptr, origin->body.ptr));
    buf_add(&text, str_skip(wanted, origin->padding.len));
    buf_add(&text, str_between(str_end(origin->body), str_end(origin->text)));
    return buf_str(&text);
}

static Str list_keywords(Arena *arena, Str text)
{
    Script script;
    Diag ignored = diag_new(arena);
    Buf list = buf_new(arena);
    buf_add_byte(&list,
                 script_parse(arena, &(Source){.text = text}, &script, &ignored) ? '+' : '-');
    vec_each (line, &script.keyword_lines) {
        buf_add(&list, str_between(line->at.ptr, str_end(line->rest)));
        buf_add_byte(&list, '\n');
    }
    return buf_str(&list);
}

static size_t count_parts(Arena *arena, Str text)
{
    SplitParts parts = {0};
    Diag ignored = diag_new(arena);
    split_parse(arena, &(Source){.text = text}, &parts, &ignored);
    return parts.len;
}

Str origin_objection(Arena *arena, const Attempt *attempt, const Origin *origin, Str wanted)
{
    Str text = origin_text_with(arena, origin, wanted);
    if (!str_starts_with(wanted, origin->padding))
        return STR("the output lacks the empty lines that --leading-lines puts before the part");
    if (origin->is_part && str_end(origin->body) < str_end(origin->text) && wanted.len > 0 &&
        !str_ends_with(wanted, STR("\n")))
        return STR("the output does not end in a line break, as every part but the last must");
    if (origin->is_part && count_parts(arena, text) != count_parts(arena, origin->text))
        return STR("the output has a line that would start a new part");
    if (str_eq(origin->path, real(arena, attempt->test->file)) &&
        !str_eq(list_keywords(arena, text), list_keywords(arena, origin->text)))
        return STR("the edit would add or change a RUN line or another keyword of the test");
    return (Str){0};
}
