#include "harness/cache/recording.h"

#include "base/file.h"
#include "base/path.h"
#include "harness/cache/times.h"

void recording_free(Recording *recording)
{
    arena_free(&recording->arena);
}

void recording_refuse(Recording *recording, const char *format, ...)
{
    if (recording->obstacle.len > 0)
        return;
    Buf reason = buf_new(&recording->arena);
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&reason, format, arguments);
    va_end(arguments);
    recording->obstacle = buf_str(&reason);
}

Dependency *recording_find(const Recording *recording, Str path)
{
    return strmap_get(&recording->inputs, path);
}

static Dependency *add_input(Recording *recording, FactKind kind, Str path, PathState seen)
{
    if (recording->inputs.len == RECORDING_MAX_PATHS) {
        recording_refuse(recording, "it used more than %d paths", RECORDING_MAX_PATHS);
        return NULL;
    }
    Dependency *input = NEW(&recording->arena, Dependency);
    *input = (Dependency){str_copy(&recording->arena, path), kind, seen};
    strmap_insert(&recording->arena, &recording->inputs, input->path, NULL)->value = input;
    return input;
}

static bool agrees(const Dependency *input, FactKind kind, PathState seen)
{
    if (input->kind != kind)
        return digest_eq(input->seen.status, seen.status);
    return digest_eq(input->seen.digest, seen.digest) && digest_eq(input->seen.stamp, seen.stamp);
}

static Dependency *take_in(Recording *recording, FactKind kind, Str path, PathState seen)
{
    if (seen.error)
        recording_refuse(recording, "'%s' cannot be examined: %s", path.ptr,
                         file_error(seen.error));
    Dependency *input = recording_find(recording, path);
    if (!input)
        return add_input(recording, kind, path, seen);
    if (!agrees(input, kind, seen))
        recording_refuse(recording, "'%s' changed while it ran", path.ptr);
    if (input->kind == FACT_STATUS) {
        input->kind = kind;
        input->seen = seen;
    }
    return input;
}

Dependency *recording_note(Recording *recording, FactKind kind, Str path)
{
    /* The stamp will tell at the end whether the contents changed in between. */
    Dependency *known = recording_find(recording, path);
    if (known && known->kind == kind && kind != FACT_STATUS)
        return known;
    return take_in(recording, kind, path, fact_observe(recording->hasher, kind, path.ptr));
}

void recording_merge(Recording *recording, const Recording *other)
{
    if (other->obstacle.len > 0)
        recording_refuse(recording, "%s", other->obstacle.ptr);
    recording->is_skewed |= other->is_skewed;
    vec_each (entry, &other->inputs) {
        const Dependency *input = entry->value;
        Dependency *merged = take_in(recording, input->kind, input->path, input->seen);
        if (merged) {
            merged->was_asked_about |= input->was_asked_about;
            merged->was_run |= input->was_run;
            merged->opens += input->opens;
        }
    }
}

void recording_verify(Recording *recording)
{
    for (size_t i = 0; i < recording->inputs.len && recording->obstacle.len == 0; i++) {
        const Dependency *input = recording->inputs.items[i].value;
        take_in(recording, input->kind, input->path,
                fact_observe(recording->hasher, input->kind, input->path.ptr));
    }
}

bool recording_feeds_back(const Recording *recording)
{
    vec_each (entry, &recording->inputs) {
        const Dependency *input = entry->value;
        if (input->was_changed && input->was_consulted)
            return true;
    }
    return false;
}

static bool is_library(const Dependency *input)
{
    return str_contains(path_name(input->path), STR(".so"));
}

static bool read_text_that_names_times(const Recording *recording)
{
    vec_each (entry, &recording->inputs) {
        const Dependency *input = entry->value;
        if (input->kind == FACT_CONTENTS && S_ISREG(input->seen.mode) && !is_library(input) &&
            times_are_named_in_file(input->path))
            return true;
    }
    return false;
}

/* Every program asks about the files that it opens, and a shell about those that it runs, without
 * caring for their times. So a tool that is rebuilt to the same bytes is no change. */
static bool may_rest_on_times(const Dependency *input, bool compares_times)
{
    if (str_starts_with(input->path, STR("/proc/")) || str_starts_with(input->path, STR("/sys/")))
        return false;
    if (!compares_times)
        return input->was_asked_about && S_ISREG(input->seen.mode) && !input->was_run;
    bool is_code = input->was_run || is_library(input);
    return input->was_asked_about || (input->kind == FACT_CONTENTS && !is_code);
}

Facts recording_facts(Arena *arena, const Recording *recording)
{
    Facts facts = {0};
    bool compares_times = recording->compares_times || read_text_that_names_times(recording);
    vec_each (entry, &recording->inputs) {
        const Dependency *input = entry->value;
        vec_push(arena, &facts, (Fact){input->path, input->kind, input->seen.digest});
        if (input->seen.mode && may_rest_on_times(input, compares_times))
            vec_push(arena, &facts, (Fact){input->path, FACT_TIMES, input->seen.times});
    }
    vec_sort(&facts, str_order);
    return facts;
}
