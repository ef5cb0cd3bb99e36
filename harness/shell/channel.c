#include "harness/shell/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static const struct pollfd NOTHING_ELSE = {.fd = -1};

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static int deliver(Channel *channel, Str data)
{
    int error = 0;
    if (channel->reader == READER_BUILTIN)
        error = spool_add(&channel->spool, data);
    else
        capture_add(&channel->capture, data);
    if (channel->reader == READER_GONE && channel->capture.total > CHANNEL_MAX_UNREAD_BYTES)
        error = EFBIG;
    channel->overflowed |= error == EFBIG;
    return error;
}

static int read_pipe(Watch *watch, int events)
{
    char chunk[STREAM_CHUNK_BYTES];
    ssize_t got = events & POLLIN ? read(watch->fd, chunk, sizeof chunk) : 0;
    if (got < 0)
        return errno == EAGAIN || errno == EINTR ? 0 : errno;
    ((Channel *)watch)->bytes_read += (uint64_t)got;
    if (got > 0)
        return deliver((Channel *)watch, (Str){chunk, (size_t)got});
    close_end(&watch->fd);
    return 0;
}

static Channel *channel_of(Input *input)
{
    return (Channel *)((char *)input - offsetof(Channel, input));
}

/* The pipe stays paused afterwards, so that a fast writer waits for a builtin that is busy. */
static int wait_for_input(Channel *channel, size_t enough)
{
    Pump *pump = channel->pump;
    channel->watch.paused = false;
    while (!pump->error && channel_is_open(channel) && spool_size(&channel->spool) < enough)
        pump_step(pump, NOTHING_ELSE);
    channel->watch.paused = true;
    return pump->error;
}

/* Trouble of relit's own must end the test, where a builtin's failure could be negated. */
static int stop_on(Pump *pump, int error)
{
    if (!pump->error)
        pump->error = error;
    return error;
}

static int next_input(Input *input, Str *chunk)
{
    Channel *channel = channel_of(input);
    int error = wait_for_input(channel, 1);
    return error ? error : stop_on(channel->pump, spool_take(&channel->spool, chunk));
}

static int rest_of_input(Input *input, Arena *arena, Str *text)
{
    Channel *channel = channel_of(input);
    int error = wait_for_input(channel, SIZE_MAX);
    return error ? error : stop_on(channel->pump, spool_take_all(&channel->spool, arena, text));
}

void channel_init(Channel *channel, Pump *pump, size_t capture_limit, Str spool_folder)
{
    *channel = (Channel){
        .watch = {.fd = -1, .ready = read_pipe},
        .write_fd = -1,
        .input = {next_input, rest_of_input},
        .pump = pump,
        .spool = spool_new(pump->arena, spool_folder),
        .capture = capture_new(pump->arena, capture_limit),
    };
}

int channel_open_pipe(Channel *channel)
{
    int ends[2];
    if (channel_is_open(channel))
        return 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    channel->watch.fd = ends[0];
    channel->watch.paused = channel->reader == READER_PROCESS || channel->is_left_unread;
    channel->write_fd = ends[1];
    pump_add(channel->pump, &channel->watch);
    return 0;
}

void channel_end_writing(Channel *channel)
{
    close_end(&channel->write_fd);
}

void channel_abandon(Channel *channel)
{
    /* A child of the reader may take the bytes that a poll has promised. */
    if (channel->reader == READER_PROCESS && channel_is_open(channel))
        fcntl(channel->watch.fd, F_SETFL, O_NONBLOCK);
    channel->reader = READER_GONE;
    channel->watch.paused = channel->is_left_unread;
    for (Str chunk; spool_size(&channel->spool) > 0 && spool_take(&channel->spool, &chunk) == 0;)
        capture_add(&channel->capture, chunk);
}

void channel_let_go(Channel *channel)
{
    close_end(&channel->watch.fd);
}

void channel_close(Channel *channel)
{
    close_end(&channel->watch.fd);
    close_end(&channel->write_fd);
    spool_close(&channel->spool);
}

static int write_to_descriptor(const ChannelWriter *writer, Str data)
{
    while (data.len > 0 && !writer->pump->error) {
        ssize_t written = write(writer->fd, data.ptr, data.len);
        if (written >= 0)
            data = str_skip(data, (size_t)written);
        else if (errno == EAGAIN || errno == EINTR)
            pump_step(writer->pump, (struct pollfd){writer->fd, POLLOUT});
        else
            return errno;
    }
    return writer->pump->error;
}

static int write_for_command(Stream *stream, Str data)
{
    ChannelWriter *writer = (ChannelWriter *)stream;
    if (writer->fd < 0)
        return stop_on(writer->pump, deliver(writer->channel, data));
    return write_to_descriptor(writer, data);
}

static ChannelWriter new_writer(Pump *pump, Channel *channel, int fd)
{
    if (fd >= 0 && channel)
        fcntl(fd, F_SETFL, O_NONBLOCK);
    return (ChannelWriter){{write_for_command}, pump, channel, fd};
}

ChannelWriter channel_writer(Channel *channel)
{
    return new_writer(channel->pump, channel, channel->write_fd);
}

ChannelWriter channel_file_writer(Pump *pump, const int *fd)
{
    ChannelWriter writer = new_writer(pump, NULL, *fd);
    writer.stream.file = fd;
    return writer;
}
