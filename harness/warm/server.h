/* One tool, stopped just before `main`, that forks itself for each of one worker's commands. A
 * fork is the worker's own child, and is waited for and killed like any other. */
#ifndef HARNESS_WARM_SERVER_H
#define HARNESS_WARM_SERVER_H
#include "harness/os/spawn.h"
#include "harness/os/spawn_observer.h"
#include "harness/warm/footprint.h"

typedef struct {
    Arena arena;
    Child process;
    int socket;
    Str cwd;
    Footprint footprint;
    double start_seconds;
    TracedServer *traced; /* If it started under an observer, as each fork then must. */
} WarmServer;

/* Puts the library where the calling thread's programs can load it. Returns a descriptor, to be
 * closed after the last start, or a negative number. */
int server_open_library(void);

/* Starts the request's program with its name, environment, folder and streams. Returns NULL, or why
 * it must start normally. */
const char *server_start(WarmServer *server, ProcessGroup *worker, int library,
                         const SpawnRequest *request);
void server_stop(WarmServer *server);

/* Whether a fork can be given what the request asks, apart from its program and environment. */
bool server_can_carry(const SpawnRequest *request);

/* Returns 0, an errno value if the command may have begun and is lost, or SERVER_DID_NOTHING. */
enum { SERVER_DID_NOTHING = -1 };
int server_fork(WarmServer *server, ProcessGroup *worker, Arena *arena, const SpawnRequest *request,
                Child *child);
#endif
