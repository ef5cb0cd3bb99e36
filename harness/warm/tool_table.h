/* What the workers of one run learn about its tools, and the summary of it. Any thread may call
 * these between `tool_table_open` and `tool_table_close`. */
#ifndef HARNESS_WARM_TOOL_TABLE_H
#define HARNESS_WARM_TOOL_TABLE_H
#include "base/buf.h"
#include "base/map.h"

#include <pthread.h>

typedef struct {
    Arena arena;
    IdMap tools;         /* ToolFacts, by the hash of an identity. */
    StrMap programs;     /* How each has been started. */
    StrMap bash_reasons; /* A count of tests for each. */
    pthread_mutex_t lock;
} ToolTable;

/* Of a program under one name and one environment. */
typedef struct {
    uint64_t uses;
    unsigned probed_streams;
    bool is_quick;
    bool keeps_count;     /* It needs a copy for each number of arguments. */
    const char *obstacle; /* Why it must start normally for the rest of the run, or NULL. */
} ToolFacts;

/* A reason that the summary gives for several tools at once. */
extern const char tool_is_quick[];

void tool_table_open(ToolTable *table);
void tool_table_close(ToolTable *table);

/* Counts a use, and returns all that is known. */
ToolFacts tool_table_use(ToolTable *table, uint64_t id);
/* Adds to what is known. */
void tool_table_learn(ToolTable *table, uint64_t id, ToolFacts news);

/* `reason` is NULL for a fork, and otherwise lasts for the run. */
void tool_table_count_start(ToolTable *table, Str program, const char *reason);
void tool_table_count_bash_test(ToolTable *table, Str reason);
/* Returns true the first time that it is asked about the program. */
bool tool_table_claim_note(ToolTable *table, Str program);

/* Adds whole lines, or nothing if no test started a program. Call once the workers have ended. */
void tool_table_add_summary(ToolTable *table, Buf *out);
#endif
