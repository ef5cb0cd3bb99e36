#include "harness/shell/background.h"

#include <errno.h>
#include <unistd.h>

static int drain(Watch *watch, int events)
{
    char chunk[STREAM_CHUNK_BYTES];
    ssize_t got = events & POLLIN ? read(watch->fd, chunk, sizeof chunk) : 0;
    if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) {
        close(watch->fd);
        watch->fd = -1;
    }
    return 0;
}

void background_adopt(Shell *shell, Channel *channel)
{
    if (!channel_is_open(channel))
        return;
    Watch *watch = NEW(shell->arena, Watch);
    *watch = (Watch){.fd = channel->watch.fd, .ready = drain};
    channel->watch.fd = -1;
    vec_push(shell->arena, &shell->background, watch);
}

void background_drain_with(const Shell *shell, Pump *pump)
{
    vec_each (watch, &shell->background)
        if ((*watch)->fd >= 0)
            pump_add(pump, *watch);
}

void background_finish(Shell *shell)
{
    Pump pump = {shell->arena, shell->job->worker, shell->job->cancel};
    background_drain_with(shell, &pump);
    vec_each (watch, &shell->background) {
        while ((*watch)->fd >= 0 && !pump.error && !shell_has_ended(shell))
            pump_step(&pump, (struct pollfd){.fd = -1});
        if ((*watch)->fd >= 0)
            close((*watch)->fd);
    }
    if (pump.error == ECANCELED)
        shell_cancel(shell);
    else if (pump.error)
        shell_give_up(shell, "cannot wait for the test's output: %s", file_error(pump.error));
}
