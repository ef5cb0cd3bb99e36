/* The pseudo-probes of a binary: markers that tie instructions to blocks and calls of the IR. */
#ifndef MATCHER_PROFGEN_PROBES_H
#define MATCHER_PROFGEN_PROBES_H
#include "matcher/profgen/code.h"

enum { PROBES_MAX_INLINE_DEPTH = 1024, ENTRY_PROBE_INDEX = 1 };

/* There is one for each GUID. */
typedef struct {
    Str name;
    uint64_t checksum; /* Of the control-flow graph. */
    uint32_t number;   /* Counts from 0. */
} ProbedFunction;

/* One copy of a function's code: its own, or one that was inlined. */
typedef struct ProbeBody ProbeBody;
struct ProbeBody {
    const ProbedFunction *function; /* NULL if it is not described; then it has no probes. */
    const ProbeBody *inliner;
    uint32_t site;                     /* The call's index in the inliner, or 0 if unknown. */
    uint32_t first_probe, probe_count; /* Its own, in `all`. */
};

typedef struct {
    const ProbeBody *body;
    uint32_t index, discriminator;
    InstructionId instruction; /* EXTERNAL if it lies at none. */
    bool is_call, is_indirect;
} Probe;

typedef struct {
    const Probe *const *items;
    size_t len;
} ProbeRun;

typedef struct {
    IdMap functions;            /* ProbedFunction by GUID. */
    VEC(Probe) all;             /* In the file's order. */
    const Probe **placed;       /* By instruction, then in the file's order. */
    uint32_t *placed_before_id; /* For each id and one more: where its probes start in `placed`. */
} Probes;

/* Reads the image's two probe sections, into which the names point. As in LLVM, an outermost body
 * is kept only if it is named after a sampled function. */
bool probes_decode(Arena *arena, const Image *image, const Functions *functions, const Code *code,
                   Probes *probes, Diag *diag);

/* The probes of the instructions from `first` up to, but without, `end`. */
static inline ProbeRun probes_between(const Probes *probes, InstructionId first, InstructionId end)
{
    uint32_t start = probes->placed_before_id[first];
    return (ProbeRun){probes->placed + start, probes->placed_before_id[end] - start};
}

/* NULL if the instruction has none. A tail call's jump can have one too. */
const Probe *probes_call_at(const Probes *probes, InstructionId id);

/* Whether the body is inlined at a call that a profile can name. */
static inline bool probe_body_has_caller(const ProbeBody *body)
{
    return body->inliner && body->inliner->function && body->site != 0;
}
#endif
