/* One command of a running pipeline. A stage must not move. */
#ifndef HARNESS_SHELL_STAGE_H
#define HARNESS_SHELL_STAGE_H
#include "harness/os/inspect.h"
#include "harness/shell/plan.h"
#include "harness/shell/relay.h"

typedef struct {
    Watch watch; /* The child, while it runs. */
    Plan plan;
    Channel *source; /* What it reads; NULL for a file or for nothing. */
    Channel pipe, log;
    bool starts_normally; /* As in SpawnRequest. */
    int counters_fd;      /* Of a launched child; else negative. */
    bool has_counts;
    WriteCounters written;
    Relay *relay; /* If its errors go to a program; else NULL. */
} Stage;

/* Call once the plan is made, and `stage_close` at the end. */
void stage_init(Stage *stage, const Shell *shell, Pump *pump);
void stage_connect(Stage *writer, Stage *reader);
/* Starts the program, if there is one, or ends the test. */
bool stage_start(Stage *stage, Shell *shell);
/* Does what relit itself has to do for the command. Call it once the stages before have had their
 * turn. */
void stage_take_turn(Stage *stage, Shell *shell);
/* Kills the program if it still runs. */
void stage_close(Stage *stage);
/* Whether a launched program is known to have written nothing but what relit read from it. */
bool stage_wrote_only_to_relit(const Stage *stage, const Shell *shell);

static inline bool stage_is_running(const Stage *stage)
{
    return stage->watch.fd >= 0;
}
static inline bool stage_is_inside_relit(const Stage *stage)
{
    return stage->plan.builtin || stage->plan.action;
}
/* Whether relit reads its input, if only to hand that on. */
static inline bool stage_waits_for_turn(const Stage *stage)
{
    return stage_is_inside_relit(stage) || stage->plan.diff_operands.len > 0;
}
#endif
