/* Completes what discovery found with the command line and the session's own folders. */
#ifndef HARNESS_RUN_SETTINGS_H
#define HARNESS_RUN_SETTINGS_H
#include "harness/run/session.h"

/* Returns 0, or the errno value that kept the links to relit from being made. */
int settings_complete(Session *session);
#endif
