/* What relit and the library that it preloads into a tool say to each other, on a socket that
 * keeps message boundaries. */
#ifndef HARNESS_WARM_PROTOCOL_H
#define HARNESS_WARM_PROTOCOL_H
#include <stdint.h>

/* The variables whose values may differ between a server and its forks. Until `main`, reading one
 * of these values is a crash. */
#define WARM_LATE_VARIABLES "LIT_CURRENT_TESTCASE=", "PWD=", "OLDPWD=", "_="
enum { WARM_MAX_LATE_VALUE_BYTES = 4096 };

/* A server starts with this many arguments, all but the first unreadable, and a fork writes its own
 * in their place. Few programs hold this number unless they have kept argc. */
enum { WARM_ARGUMENT_SLOTS = 4022 };

/* The variable that holds a letter for each thing that the server is to do besides. */
#define WARM_MODE_VARIABLE "RELIT_WARM"
enum { MODE_SEEKS_COUNT = 'c', MODE_MAPS_EARLY = 'm' };

enum { WARM_SOCKET = 3 };

/* A getpid with this argument tells relit, which watches the start, that `main` is next. */
#define WARM_READY_MARK UINT64_C(0x7761726d)

/* What a server says unasked. It exits after any but the first two. */
typedef enum {
    GREETING_LOADED, /* In MODE_MAPS_EARLY, before any constructor. It then awaits REQUEST_MAP. */
    GREETING_READY,
    GREETING_KEEPS_COUNT,
    GREETING_CAME_LATE,
    GREETING_NO_KERNEL_SUPPORT,
} WarmGreeting;

/* In MODE_SEEKS_COUNT, this follows GREETING_READY. */
enum { WARM_MAX_CONSTRUCTORS = 12000 };
typedef struct {
    uint64_t count; /* It may be past the limit. */
    uint64_t functions[WARM_MAX_CONSTRUCTORS];
} WarmConstructors;

/* The first comes with the command's three streams, and is answered by an int32_t: the fork's id,
 * or minus an errno value. The second comes with one file, and is answered by 0. */
typedef enum { REQUEST_FORK, REQUEST_MAP } WarmRequestKind;

enum { WARM_STREAMS = 3, WARM_MAX_REQUEST_BYTES = 96 << 10, WARM_MAX_REGIONS = 32 };

/* C strings follow: the folder, the arguments, the environment. */
typedef struct {
    uint32_t kind;
    int32_t group;
    int32_t umask; /* Negative to leave it. */
    uint32_t forbids_core;
    uint32_t argument_count, variable_count;
} WarmForkRequest;

/* A part of the server's memory, and where the file has the same bytes. */
typedef struct {
    uint64_t address, size, offset, protection;
} WarmRegion;

typedef struct {
    uint32_t kind, count;
    WarmRegion regions[WARM_MAX_REGIONS];
} WarmMapRequest;
#endif
