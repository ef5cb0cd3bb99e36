#include "harness/affected/coverage.h"

#include "base/embed.h"
#include "base/file.h"
#include "base/path.h"
#include "harness/affected/protocol.h"
#include "harness/os/inspect.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

EMBED_FILE(audit_library, BUILD_FOLDER "/lib/audit.so")

/* One program's share of the worker's flags. */
typedef struct {
    Program *program;
    uint64_t ticket, offset;
    uint8_t *flags;
} FlagRange;

/* What a test has done with one program, or a warm tool did before it was first forked. */
typedef struct {
    const FlagRange *range;
    uint64_t *entered; /* A bit for each probe. */
    bool is_late;
} Load;

typedef struct {
    VEC(Load) loads;
    int64_t unfinished_starts;
    bool is_ready; /* A server that has been forked, and whose loads are complete. */
} Loads;

/* The tracer's calls and the worker's take turns. */
struct Coverage {
    TracerClient client;
    Programs *programs;
    int fd;
    pid_t owner; /* The thread that has the descriptor. */
    Str relit;   /* Its real path. */
    uint64_t size;
    Arena arena, test_arena;
    VEC(FlagRange *) ranges; /* By ticket, from 1. */
    IdMap servers;           /* Their Loads, by their recordings. */
    Loads test;
    Store *store;
};

Str coverage_install(Arena *arena, Str folder, Str *library)
{
#ifndef __x86_64__
    return STR("that is only done on x86-64");
#endif
    *library = path_join(arena, folder, STR("audit.so"));
    if (str_contains(*library, STR(":")) || str_contains(*library, STR("$")))
        return STR("the name of the temporary folder has a ':' or a '$'");
    int error = file_replace(*library, audit_library());
    if (error)
        return str_format(arena, "cannot write '%s': %s", library->ptr, file_error(error));
    int fd = open(library->ptr, O_RDONLY | O_CLOEXEC);
    void *page = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0);
    close(fd);
    return page == MAP_FAILED || munmap(page, 1) != 0
               ? STR("no code may run from the temporary folder; set TMPDIR to another")
               : (Str){0};
}

static size_t words_of(const FlagRange *range)
{
    return range->program->layout.flag_bytes / 64;
}

static Load *find_load(Loads *loads, const FlagRange *range)
{
    vec_each (load, &loads->loads)
        if (load->range == range)
            return load;
    return NULL;
}

static Load *add_load(Arena *arena, Loads *loads, const FlagRange *range)
{
    if (!find_load(loads, range))
        vec_push(arena, &loads->loads, (Load){range, NEW_ARRAY(arena, uint64_t, words_of(range))});
    return find_load(loads, range);
}

/* Only a flag that was seen is cleared, so none is lost while processes still run. */
static uint64_t take_flags(uint8_t flags[64])
{
    uint64_t bits = 0, eight;
    for (size_t group = 0; group < 64; group += sizeof eight) {
        memcpy(&eight, flags + group, sizeof eight);
        for (size_t i = group; eight && i < group + sizeof eight; i++)
            if (flags[i]) {
                bits |= UINT64_C(1) << i;
                flags[i] = 0;
            }
    }
    return bits;
}

/* A flag does not say who set it, so it counts for the test and for each server that is loading. */
static void collect_load(Coverage *c, const Load *load)
{
    size_t words = words_of(load->range);
    uint64_t *fresh = NEW_ARRAY(&c->test_arena, uint64_t, words);
    for (size_t i = 0; i < words; i++)
        load->entered[i] |= fresh[i] = take_flags(load->range->flags + 64 * i);
    vec_each (entry, &c->servers) {
        Loads *server = entry->value;
        const Load *its = server->is_ready ? NULL : find_load(server, load->range);
        for (size_t i = 0; its && i < words; i++)
            its->entered[i] |= fresh[i];
    }
}

static void collect(Coverage *c)
{
    vec_each (load, &c->test.loads)
        collect_load(c, load);
}

static void on_server_start(void *context, const Recording *recording)
{
    Coverage *c = context;
    collect(c);
    idmap_insert(&c->arena, &c->servers, (uintptr_t)recording, NULL)->value = NEW(&c->arena, Loads);
}

static void on_server_fork(void *context, const Recording *recording)
{
    Coverage *c = context;
    Loads *server = idmap_get(&c->servers, (uintptr_t)recording);
    vec_each (its, &server->loads) {
        Load *load = add_load(&c->test_arena, &c->test, its->range);
        if (!server->is_ready)
            collect_load(c, load);
        load->is_late |= its->is_late;
        for (size_t i = 0; i < words_of(its->range); i++)
            load->entered[i] |= its->entered[i];
    }
    c->test.unfinished_starts += server->unfinished_starts;
    server->is_ready = true;
}

static const FlagRange *find_range(Coverage *c, Program *program)
{
    vec_each (range, &c->ranges)
        if ((*range)->program == program)
            return *range;
    size_t bytes = program->layout.flag_bytes;
    void *flags =
        ftruncate(c->fd, (off_t)(c->size + bytes)) != 0
            ? MAP_FAILED
            : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, c->fd, (off_t)c->size);
    if (flags == MAP_FAILED)
        return NULL;
    FlagRange *range = NEW(&c->arena, FlagRange);
    *range = (FlagRange){program, c->ranges.len + 1, c->size, flags};
    vec_push(&c->arena, &c->ranges, range);
    c->size += bytes;
    return range;
}

/* The kernel gives the real path. */
static Str program_of(Arena *arena, pid_t process)
{
    return path_link_target(arena, str_format(arena, "/proc/%d/exe", process));
}

static Str library_of(Arena *arena, pid_t process, uint64_t name_address)
{
    char name[PATH_MAX];
    if (inspect_path(process, name_address, name) != 0)
        return STR("");
    return path_real(arena,
                     path_join(arena, str_format(arena, "/proc/%d/cwd", process), str_from(name)));
}

/* The real path of the file that the message is about; empty if it is to be left alone. relit,
 * which also runs as FileCheck, is a part of every key. */
static Str locate(Coverage *c, pid_t caller, const MessageHead *head)
{
    Str path = head->kind == MESSAGE_PROGRAM ? program_of(&c->test_arena, caller)
                                             : library_of(&c->test_arena, caller, head->name);
    return str_eq(path, c->relit) || protocol_is_systems(path.ptr) ? (Str){0} : path;
}

/* What the test has made itself is no input, and is not in the recording. */
static const FlagRange *prepare_probes(Coverage *c, const Recording *recording, Str path,
                                       const MessageHead *head)
{
    const Dependency *input = recording_find(recording, path);
    if (!input || input->opens <= 0)
        return NULL;
    PathState state = fact_observe(recording->hasher, FACT_CONTENTS, path.ptr);
    if (state.error || !S_ISREG(state.mode))
        return NULL;
    Program *program = programs_find(c->programs, c->store, path, state.digest);
    bool fits = program->history.head.dynamic_address == head->dynamic_address;
    return fits && programs_make_image(c->programs, program) ? find_range(c, program) : NULL;
}

static void answer(Coverage *c, const Recording *recording, pid_t caller, uint64_t address,
                   MessageHead head)
{
    Str path = locate(c, caller, &head);
    const FlagRange *range = path.len > 0 ? prepare_probes(c, recording, path, &head) : NULL;
    if (!range || range->program->image_path.len >= PATH_MAX)
        return;
    const ProbeLayout *layout = &range->program->layout;
    head.ticket = range->ticket;
    Message message = {head,
                       layout->code_address,
                       layout->flags_address,
                       layout->code_bytes,
                       layout->flag_bytes,
                       layout->stub_bytes,
                       range->offset};
    snprintf(message.flags_path, sizeof message.flags_path, "/proc/%d/fd/%d", c->owner, c->fd);
    snprintf(message.image_path, sizeof message.image_path, "%s", range->program->image_path.ptr);
    inspect_write_memory(caller, address, &message, sizeof message);
}

/* Each load accounts for one opening of the file. Any that is left was to read it as data, or to
 * run it without probes. */
static void note_mapped(Coverage *c, Recording *recording, Loads *server, const MessageHead *head)
{
    if (head->ticket - 1 >= c->ranges.len)
        return;
    const FlagRange *range = c->ranges.items[head->ticket - 1];
    Dependency *input = recording_find(recording, range->program->path);
    if (input)
        input->opens--;
    Load *load = add_load(&c->test_arena, &c->test, range);
    load = server ? add_load(&c->arena, server, range) : load;
    load->is_late |= head->is_late != 0;
}

static void on_helper_call(void *context, Recording *recording, pid_t caller, int number,
                           uint64_t address)
{
    Coverage *c = context;
    Loads *server = idmap_get(&c->servers, (uintptr_t)recording);
    MessageHead head;
    if (number != SYS_faccessat || inspect_memory(caller, address, &head, sizeof head) != 0)
        return;
    (server ? server : &c->test)->unfinished_starts +=
        (head.kind == MESSAGE_PROGRAM) - (head.kind == MESSAGE_STARTED);
    if (head.kind == MESSAGE_MAPPED)
        note_mapped(c, recording, server, &head);
    else if (head.kind != MESSAGE_STARTED)
        answer(c, recording, caller, address, head);
}

int coverage_open(Arena *arena, Programs *programs, Coverage **coverage)
{
    int fd = memfd_create("relit-flags", MFD_CLOEXEC);
    if (fd < 0)
        return errno;
    Coverage *c = *coverage = NEW(arena, Coverage);
    *c = (Coverage){{c, on_helper_call, on_server_start, on_server_fork},
                    programs,
                    fd,
                    gettid(),
                    program_of(arena, getpid())};
    return 0;
}

void coverage_close(Coverage *c)
{
    vec_each (range, &c->ranges)
        munmap((*range)->flags, (*range)->program->layout.flag_bytes);
    close(c->fd);
    arena_free(&c->test_arena);
    arena_free(&c->arena);
}

const TracerClient *coverage_client(const Coverage *c)
{
    return &c->client;
}

void coverage_begin(Coverage *c, Store *store)
{
    c->store = store;
    c->test = (Loads){0};
    arena_reset(&c->test_arena);
}

/* Goes by way of a set, since ids need not rise as the probes do. */
static FunctionIds list_ids(Arena *arena, const History *history, const Load *load)
{
    size_t words = history->changes.len / 64 + 1;
    uint64_t *set = NEW_ARRAY(arena, uint64_t, words);
    for (size_t i = 0; i < words_of(load->range); i++)
        for (uint64_t bits = load->entered[i]; bits; bits &= bits - 1) {
            size_t probe = 64 * i + (size_t)__builtin_ctzll(bits);
            if (probe < history->ids.len)
                set[history->ids.items[probe] / 64] |= UINT64_C(1)
                                                       << history->ids.items[probe] % 64;
        }
    FunctionIds ids = {0};
    for (size_t i = 0; i < words; i++)
        for (uint64_t bits = set[i]; bits; bits &= bits - 1)
            vec_push(arena, &ids, (uint32_t)(64 * i + (size_t)__builtin_ctzll(bits)));
    return ids;
}

static bool is_accounted_for(const Recording *recording, const Program *program)
{
    const Dependency *input = recording_find(recording, program->path);
    return input && input->opens == 0;
}

CodeUses coverage_end(Coverage *c, Arena *arena, Recording *recording)
{
    collect(c);
    /* Under LD_AUDIT, a library with much thread-local storage does not load. A test that expects
     * its tool to fail would pass for that reason. */
    if (c->test.unfinished_starts != 0) {
        recording_refuse(recording, "a program did not finish loading under LD_AUDIT");
        recording->is_skewed = true;
    }
    CodeUses uses = {0};
    vec_each (load, &c->test.loads) {
        const Program *loaded = load->range->program;
        if (!is_accounted_for(recording, loaded))
            continue;
        /* A warm tool may have been started for a test of another suite. */
        const Program *own = programs_find(c->programs, c->store, loaded->path, loaded->contents);
        if (!own->history.head.obstacle)
            vec_push(arena, &uses,
                     (CodeUse){own->path, own->contents, *vec_last(&own->history.versions),
                               list_ids(arena, &own->history, load), load->is_late});
    }
    return uses;
}
