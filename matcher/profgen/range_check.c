#include "matcher/profgen/range_check.h"

#include <inttypes.h>

typedef enum {
    OFF_BOUNDARY,
    IN_NO_FUNCTION,
    IN_RECOVERED_FUNCTION,
    LEAVES_FUNCTION,
    NOT_STRAIGHT,
    FINDING_COUNT,
} Finding;

/* LLVM's words, as it spells them. */
static const struct {
    const char *detail, *summary;
} wording[FINDING_COUNT] = {
    [OFF_BOUNDARY] =
        {"Range is not on instruction boundary, likely due to profile and binary mismatch.",
         "of samples are from ranges that are not on instruction boundary."},
    [IN_NO_FUNCTION] =
        {"Range does not belong to any functions, likely from PLT, .init or .fini section.",
         "of samples are from ranges that do not belong to any functions."},
    [IN_RECOVERED_FUNCTION] =
        {NULL, "of samples are from ranges that belong to functions recovered from symbol table."},
    [LEAVES_FUNCTION] = {"Fall through range should not cross function boundaries, likely due to "
                         "profile and binary mismatch.",
                         "of samples are from ranges that do cross function boundaries."},
    [NOT_STRAIGHT] = {"Range start is after or too far from range end.",
                      "of samples are from ranges that have range start after or too far from "
                      "range end acrossing the unconditinal jmp."},
};

static void examine(const Binary *binary, InstructionId first, InstructionId last,
                    bool findings[FINDING_COUNT])
{
    if (first == EXTERNAL && last == EXTERNAL)
        return;
    const Code *code = &binary->code;
    const FunctionRange *range = binary_range_at(binary, first);
    findings[OFF_BOUNDARY] = first == EXTERNAL || code_flow(code, last) == FLOW_ONWARD;
    findings[IN_NO_FUNCTION] = !range;
    if (!range)
        return;
    findings[IN_RECOVERED_FUNCTION] = function_is_recovered(range->function);
    findings[LEAVES_FUNCTION] = code_address(code, last) >= range->end;
    findings[NOT_STRAIGHT] = last != EXTERNAL && !code_is_straight(code, first, last);
}

static void check_one(const Binary *binary, const IdEntry *range, uint64_t counts[FINDING_COUNT],
                      Warnings warnings)
{
    bool findings[FINDING_COUNT] = {0};
    examine(binary, pair_first(range), pair_second(range), findings);
    for (Finding finding = 0; finding < FINDING_COUNT; finding++) {
        if (!findings[finding])
            continue;
        saturate_add(&counts[finding], range->number);
        if (wording[finding].detail)
            warn_in_detail(warnings, "[%8" PRIx64 ",%8" PRIx64 "]: %s",
                           code_address(&binary->code, pair_first(range)),
                           code_address(&binary->code, pair_second(range)),
                           wording[finding].detail);
    }
}

void range_check(Arena *arena, const Binary *binary, const PairCounts *ranges, Warnings warnings)
{
    if (ranges->len == 0)
        warn_always(warnings, "No samples in perf script!");
    uint64_t total = 0, counts[FINDING_COUNT] = {0};
    SortedPairs sorted = pair_counts_sorted(arena, ranges);
    vec_each (range, &sorted) {
        saturate_add(&total, range->number);
        check_one(binary, range, counts, warnings);
    }
    for (Finding finding = 0; finding < FINDING_COUNT; finding++)
        warn_of_share(warnings, counts[finding], total, wording[finding].summary);
}
