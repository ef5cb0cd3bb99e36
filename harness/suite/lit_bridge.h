/* lit's configurations are Python programs, so lit_bridge.py evaluates them with lit's own package.
 * One Python process serves a whole session: each configuration is evaluated once, and what it sets
 * up lasts until the tests have ended. The two sides exchange files of NUL-terminated fields, which
 * can hold any name. */
#ifndef HARNESS_SUITE_LIT_BRIDGE_H
#define HARNESS_SUITE_LIT_BRIDGE_H
#include "harness/os/service.h"
#include "harness/suite/discover.h"

struct LitBridge {
    const DiscoverOptions *options;
    Str temporary; /* A folder for the exchange. */
    Service python;
    pthread_mutex_t lock; /* Held for a call. */
    size_t log_shown;
    bool is_busy; /* A call was given up. */
};

/* Call before any worker starts. Python starts with the first call. Returns 0 or an errno value. */
int bridge_open(LitBridge *bridge, const DiscoverOptions *options, Str temporary);
/* Ends Python, which runs the configurations' exit handlers. */
void bridge_close(LitBridge *bridge);

typedef struct {
    LitBridge *bridge;
    Arena *arena;
    Worker *worker;
    Diag *diag; /* Also gets what Python prints. */
} BridgeCall;

/* Adds the suites and tests under `inputs`. Folders among them that have a relit.yaml are left
 * out, and listed in `handed_back`. */
bool bridge_discover(const BridgeCall *call, StrList inputs, Catalog *catalog,
                     StrList *handed_back);

/* A request is a series of names, each followed by a value. */
void bridge_ask(Buf *request, const char *name, Str value);
/* Adds "test" with the key by which Python knows it. */
void bridge_ask_test(Buf *request, const Test *test);

/* Gets the part of the reply that is new, and returns how many bytes of it are dealt with. The text
 * is valid during the call. */
typedef size_t ReplyReader(void *context, Str text);

/* Has Python do one of its `ACTIONS`, and hands the reply to `read` as it grows. But for discovery,
 * an action runs in a fork that belongs to the worker, and is killed if the worker is cancelled.
 * Any worker may call this; calls take turns. */
bool bridge_call(const BridgeCall *call, const char *action, Buf *request, ReplyReader *read,
                 void *context);

static inline Str bridge_take(Str *reply)
{
    return str_take_until(reply, '\0');
}
#endif
