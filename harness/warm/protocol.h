/* What relit and the library that it preloads into a tool say to each other, on a socket that
 * keeps message boundaries. */
#ifndef HARNESS_WARM_PROTOCOL_H
#define HARNESS_WARM_PROTOCOL_H
#include <stdint.h>

/* The one variable whose value may differ between a server and its forks. */
#define WARM_TEST_VARIABLE "LIT_CURRENT_TESTCASE"

enum { WARM_SOCKET = 3 };

/* A getpid with this argument tells relit, which watches the start, that `main` is next. */
#define WARM_READY_MARK UINT64_C(0x7761726d)

/* The server's first message. After any but the first of these, it exits. */
typedef enum { GREETING_READY, GREETING_KEEPS_ARGUMENTS, GREETING_NO_KERNEL_SUPPORT } WarmGreeting;

enum { WARM_MAX_REQUEST_BYTES = 96 << 10 };

/* A request comes with the command's three streams, and is answered by an int32_t: the fork's id,
 * or minus an errno value. */
enum { WARM_STREAMS = 3 };

/* C strings follow: the folder, the arguments, the environment. */
typedef struct {
    int32_t group;
    int32_t umask; /* Negative to leave it. */
    uint32_t forbids_core;
    uint32_t argument_count, variable_count;
} WarmRequest;
#endif
