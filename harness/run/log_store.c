#include "harness/run/log_store.h"

#include "base/buf.h"
#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_LOG_BYTES = 1 << 20, MEMORY_BUDGET_BYTES = 8 << 20, FILE_BYTES = 64 << 20 };

static Str file_path(Arena *arena, const LogStore *store, size_t number)
{
    return str_format(arena, "%.*s/logs-%zu", STR_ARG(store->folder), number);
}

/* Each worker has its own descriptors, so the file is opened for each log. NULL if that fails. */
static const char *add_to_file(LogStore *store, Arena *scratch, Str log)
{
    bool needs_file = store->files.len == 0 || store->last_file_bytes + log.len > FILE_BYTES;
    size_t offset = needs_file ? 0 : store->last_file_bytes;
    int fd = open(file_path(scratch, store, store->files.len - !needs_file).ptr,
                  O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return NULL;
    bool is_written = lseek(fd, (off_t)offset, SEEK_SET) >= 0 && file_write_all(fd, log) == 0;
    char *mapping = !is_written  ? MAP_FAILED
                    : needs_file ? mmap(NULL, FILE_BYTES, PROT_READ, MAP_SHARED, fd, 0)
                                 : *vec_last(&store->files);
    if (close(fd) != 0 || mapping == MAP_FAILED)
        return NULL;
    if (needs_file)
        vec_push(&store->arena, &store->files, mapping);
    store->last_file_bytes = offset + log.len;
    return mapping + offset;
}

static Str shorten(Arena *arena, Str log)
{
    Buf text = buf_new(arena);
    buf_add(&text, str_head(log, MAX_LOG_BYTES / 2));
    buf_printf(&text, "\n[%zu bytes of the log left out]\n", log.len - MAX_LOG_BYTES);
    buf_add(&text, str_tail(log, MAX_LOG_BYTES / 2));
    return buf_str(&text);
}

Str log_store_keep(LogStore *store, Str log, bool *is_mapped)
{
    *is_mapped = false;
    if (log.len == 0)
        return (Str){0};
    Arena scratch = {0};
    if (log.len > MAX_LOG_BYTES)
        log = shorten(&scratch, log);
    pthread_mutex_lock(&store->lock);
    const char *mapped = store->bytes_in_memory + log.len > MEMORY_BUDGET_BYTES
                             ? add_to_file(store, &scratch, log)
                             : NULL;
    log = mapped ? (Str){mapped, log.len} : str_copy(&store->arena, log);
    store->bytes_in_memory += mapped ? 0 : log.len;
    pthread_mutex_unlock(&store->lock);
    arena_free(&scratch);
    *is_mapped = mapped;
    return log;
}

void log_store_free(LogStore *store)
{
    for (size_t i = 0; i < store->files.len; i++) {
        munmap(store->files.items[i], FILE_BYTES);
        unlink(file_path(&store->arena, store, i).ptr);
    }
    arena_free(&store->arena);
}
