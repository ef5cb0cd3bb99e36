/* lit's configurations are Python programs, so lit_bridge.py evaluates them with lit's own package.
 * The two sides exchange files of NUL-terminated fields, which can hold any name. */
#ifndef HARNESS_SUITE_LIT_BRIDGE_H
#define HARNESS_SUITE_LIT_BRIDGE_H
#include "harness/suite/discover.h"

typedef struct {
    Arena *arena;
    Worker *worker;
    Str temporary; /* A folder for the exchange. */
    const DiscoverOptions *options;
    Diag *diag; /* Also gets what the configurations print. */
} Bridge;

/* Adds the suites and tests under `inputs`. Folders among them that have a relit.yaml are left
 * out, and listed in `handed_back`. */
bool bridge_discover(const Bridge *bridge, StrList inputs, Catalog *catalog, StrList *handed_back);

/* A request is a series of names, each followed by a value. */
void bridge_ask(Buf *request, const char *name, Str value);

/* Runs lit_bridge.py on `inputs` with the options and `request`. Even on failure, `reply` is what
 * it had written. */
bool bridge_call(const Bridge *bridge, const char *action, StrList inputs, Buf *request,
                 Str *reply);

static inline Str bridge_take(Str *reply)
{
    return str_take_until(reply, '\0');
}
#endif
