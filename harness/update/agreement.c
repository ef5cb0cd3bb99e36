#include "harness/update/agreement.h"

#include "harness/builtins/filecheck.h"
#include "harness/check/scan.h"
#include "harness/generate/tool_output.h"

static size_t index_of(const Attempt *attempt, const CommandRecord *record)
{
    return (size_t)(record - attempt->shell.commands.items);
}

static StrList copy_list(Arena *arena, StrList list)
{
    StrList copy = {0};
    vec_each (item, &list)
        vec_push(arena, &copy, str_copy(arena, *item));
    return copy;
}

Mend agreement_record(Arena *kept, const Attempt *attempt, const Proposal *proposal)
{
    const CommandRecord *checker = proposal->checker;
    const CheckReport *report = checker->notes.check;
    if (!report)
        return (Mend){index_of(attempt, checker), str_copy(kept, proposal->expected_path)};
    return (Mend){index_of(attempt, checker), tool_output_check_path(kept, attempt, checker),
                  str_copy(kept, report->file->source.text),
                  copy_list(kept, check_prefixes(&report->arguments.options)),
                  copy_list(kept, proposal->changed_prefixes)};
}

/* The first of the prefixes that the record, a call of FileCheck on the mend's file, asks for. */
static Str shared_prefix(Arena *arena, const Attempt *attempt, const CommandRecord *record,
                         const Mend *mend, StrList prefixes)
{
    const CheckReport *report = record->notes.check;
    if (!report || !report->result ||
        !str_eq(tool_output_check_path(arena, attempt, record), mend->path))
        return (Str){0};
    vec_each (prefix, &prefixes)
        if (strlist_contains(check_prefixes(&report->arguments.options), *prefix))
            return *prefix;
    return (Str){0};
}

bool agreement_is_broken(Arena *arena, const Attempt *failed, Mends mends,
                         Disagreement *disagreement)
{
    const CommandRecord *record = failed->shell.decisive;
    if (!record || mends.len == 0 || index_of(failed, record) >= vec_last(&mends)->command)
        return false;
    const Mend *mend = vec_last(&mends);
    const DiffNote *diff = record->notes.diff;
    *disagreement = (Disagreement){
        {index_of(failed, record), mend->command},
        shared_prefix(arena, failed, record, mend,
                      mend->changed_prefixes.len ? mend->changed_prefixes : mend->prefixes)};
    return disagreement->prefix.len > 0 || (diff && (str_eq(diff->sides[0].path, mend->path) ||
                                                     str_eq(diff->sides[1].path, mend->path)));
}

static bool held_before(const CheckReport *report, Str old_checks)
{
    Arena arena = {0};
    const CheckFile *file =
        check_parse(&arena, (Source){.text = old_checks}, &report->arguments.options);
    bool held = file->state == CHECK_FILE_OK && check_run(&arena, file, report->result->input,
                                                          (CheckRequest){.stop_at_failure = true})
                                                        ->verdict == CHECK_PASSED;
    arena_free(&arena);
    return held;
}

bool agreement_is_forced(Arena *arena, const Attempt *passed, Mends mends,
                         Disagreement *disagreement)
{
    vec_each (mend, &mends) {
        vec_each (record, &passed->shell.commands) {
            size_t index = index_of(passed, record);
            Str prefix = shared_prefix(arena, passed, record, mend, mend->changed_prefixes);
            if (index != mend->command && !record->negated && prefix.len > 0 &&
                held_before(record->notes.check, mend->old_checks)) {
                *disagreement = (Disagreement){
                    {MIN_OF(index, mend->command), MAX_OF(index, mend->command)}, prefix};
                return true;
            }
        }
    }
    return false;
}
