/* Carries one stream of a command to the next command, or to the log. As in lit, relit keeps the
 * reading end of every pipe and drains what no command reads, so a writer never gets SIGPIPE
 * unless the shell lets go. Only a channel with a process at one end has a pipe. A channel must not
 * move. */
#ifndef HARNESS_SHELL_CHANNEL_H
#define HARNESS_SHELL_CHANNEL_H
#include "harness/builtins/stream.h"
#include "harness/os/pump.h"
#include "harness/shell/capture.h"
#include "harness/shell/spool.h"

/* A writer that has sent this much since its reader ended is taken to be endless. */
#define CHANNEL_MAX_UNREAD_BYTES ((uint64_t)1 << 30)

typedef enum { READER_LOG, READER_PROCESS, READER_BUILTIN, READER_GONE } ChannelReader;

typedef struct {
    Watch watch; /* The pipe's reading end. */
    int write_fd;
    Input input; /* For READER_BUILTIN. */
    Pump *pump;
    ChannelReader reader;
    Spool spool;
    Capture capture;     /* What no command has read. */
    uint64_t bytes_read; /* From the pipe, by relit. */
    bool is_left_unread; /* Its pipe is not drained, so its writer waits once that is full. */
    bool overflowed;     /* It is what stopped the pump with EFBIG. */
} Channel;

void channel_init(Channel *channel, Pump *pump, size_t capture_limit, Str spool_folder);
/* Does nothing the second time. Returns 0 or an errno value. */
int channel_open_pipe(Channel *channel);
void channel_end_writing(Channel *channel);
/* The command that was to read it has ended, or reads something else. */
void channel_abandon(Channel *channel);
/* Leaves the pipe's reading end to the process that has it. */
void channel_let_go(Channel *channel);
void channel_close(Channel *channel);

/* Whether a process may still write to it. */
static inline bool channel_is_open(const Channel *channel)
{
    return channel->watch.fd >= 0;
}

/* How relit itself writes for a command, keeping the pump going while it has to wait. */
typedef struct {
    Stream stream;
    Pump *pump;
    Channel *channel; /* If there is no descriptor. */
    int fd;
} ChannelWriter;

ChannelWriter channel_writer(Channel *channel);
ChannelWriter channel_file_writer(Pump *pump, const int *fd);
#endif
