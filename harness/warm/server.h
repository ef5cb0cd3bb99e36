/* One loaded copy of a tool, stopped just before `main`, that forks itself for one worker's
 * commands. A fork is the worker's own child, and is waited for and killed like any other. */
#ifndef HARNESS_WARM_SERVER_H
#define HARNESS_WARM_SERVER_H
#include "harness/os/spawn.h"
#include "harness/os/spawn_observer.h"
#include "harness/warm/footprint.h"
#include "harness/warm/huge_pages.h"

typedef struct {
    pid_t pid; /* 0 if there is none. */
    int socket;
    TracedServer *traced; /* If it started under an observer, as each fork then must. */
    size_t huge_count;    /* Of the run's huge pages, when it was last matched with them. */
    bool has_added_pages;
} WarmServer;

typedef struct {
    ProcessGroup *worker;
    int library;
    const SpawnRequest *request; /* Gives the program, its name, environment, folder and streams. */
    size_t argument_count;       /* Of each fork; 0 for any number. */
} ServerStart;

/* What watching a start has shown. */
typedef struct {
    Footprint footprint;
    double seconds;
} StartFindings;

/* The obstacle of a tool that can be started only with an `argument_count`. */
extern const char server_needs_count[];

/* Puts the library where the calling thread's programs can load it. Returns a descriptor, to be
 * closed after the last start, or a negative number. */
int server_open_library(void);

/* These return NULL, or why the tool must start normally. The second is for a start just like one
 * that has been watched. */
const char *server_start_watched(WarmServer *server, Arena *arena, ServerStart start,
                                 StartFindings *findings);
const char *server_start_again(WarmServer *server, ServerStart start, HugePages *pages);
void server_stop(WarmServer *server);

/* Has it map the huge pages that suit it. Returns false if the server is lost. */
bool server_use_huge_pages(WarmServer *server, HugePages *pages, bool adds, const Cancel *cancel);

/* Why a fork cannot be given what the request asks, apart from its program and environment. */
const char *server_cannot_carry(const SpawnRequest *request);
/* Without its value, if that may differ between a server and its forks. */
Str server_view_of_variable(Str entry);

/* Returns 0, an errno value if the command may have begun and is lost, or SERVER_DID_NOTHING. */
enum { SERVER_DID_NOTHING = -1 };
int server_fork(WarmServer *server, ProcessGroup *worker, Arena *arena, const SpawnRequest *request,
                Child *child);
#endif
