#include "harness/shell/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { COPY_BYTES = 64 << 10 };

static int write_pending(Relay *relay)
{
    ssize_t written = write(relay->out.fd, relay->pending.ptr, relay->pending.len);
    if (written < 0 && errno == EPIPE)
        relay_close(relay);
    else if (written < 0 && errno != EAGAIN && errno != EINTR)
        return errno;
    relay->pending = str_skip(relay->pending, written > 0 ? (size_t)written : 0);
    relay->in.paused = relay->out.is_for_writing = relay->pending.len > 0;
    return 0;
}

static int read_chunk(Watch *in, int events)
{
    Relay *relay = (Relay *)in;
    if (in->fd < 0)
        return 0;
    ssize_t got = events & POLLIN ? read(in->fd, relay->chunk, sizeof relay->chunk) : 0;
    if (got < 0)
        return errno == EINTR ? 0 : errno;
    if (got == 0) {
        relay_close(relay);
        return 0;
    }
    relay->pending = (Str){relay->chunk, (size_t)got};
    capture_add(&relay->copy, relay->pending);
    return write_pending(relay);
}

/* A writing end reports an error once the reader has gone, even while there is nothing to write. */
static int serve_output(Watch *out, int events)
{
    Relay *relay = (Relay *)((char *)out - offsetof(Relay, out));
    if (events & POLLERR)
        relay_close(relay);
    return out->fd >= 0 && relay->pending.len > 0 ? write_pending(relay) : 0;
}

Relay *relay_open(Channel *channel)
{
    int ends[2];
    if (channel_open_pipe(channel) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    Pump *pump = channel->pump;
    Relay *relay = NEW(pump->arena, Relay);
    relay->in = (Watch){.fd = ends[0], .ready = read_chunk};
    relay->out = (Watch){.fd = channel->write_fd, .ready = serve_output};
    relay->copy = capture_new(pump->arena, COPY_BYTES);
    channel->write_fd = ends[1];
    fcntl(relay->in.fd, F_SETPIPE_SZ, RELAY_CHUNK_BYTES);
    fcntl(relay->out.fd, F_SETPIPE_SZ, 2 * RELAY_CHUNK_BYTES);
    fcntl(relay->out.fd, F_SETFL, O_NONBLOCK);
    pump_add(pump, &relay->in);
    pump_add(pump, &relay->out);
    return relay;
}

void relay_close(Relay *relay)
{
    if (!relay || relay->in.fd < 0)
        return;
    close(relay->in.fd);
    close(relay->out.fd);
    relay->in.fd = relay->out.fd = -1;
}
