#include "harness/warm/pool.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/os/process_group_state.h"
#include "harness/warm/protocol.h"
#include "harness/warm/server.h"

#include <sys/stat.h>
#include <unistd.h>

/* A server costs little more than the normal start that it replaces, so it soon pays. */
enum { USES_BEFORE_WARMING = 2 };
static const double slow_start_seconds = 0.004;

/* A program under one name and one environment. */
typedef struct {
    uint64_t uses;
    unsigned probed_streams;
    bool is_refused, is_quick;
} Tool;

/* What a tool learns by asking about its streams; 0 for one that it does not ask about. */
typedef struct {
    uint64_t of[WARM_STREAMS];
} StreamKinds;

typedef struct {
    Str identity; /* Empty in a free slot. */
    StreamKinds streams;
    uint64_t last_use;
    WarmServer server;
} Slot;

struct WarmPool {
    ProcessLauncher launcher;
    WarmToolTable *table;
    ProcessGroup *worker;
    WarmUse *use;
    int library; /* Negative until the first server starts. */
    uint64_t clock;
    Slot *slots;
};

/* One command's way through the pool. */
typedef struct {
    WarmPool *pool;
    const SpawnRequest *request;
    Str identity;
    bool is_named;
    unsigned probed_streams;
    Tool *tool; /* Under the table's lock. */
} WarmCommand;

/* All that the tool's constructors can see of a command, short of a system call, and whether the
 * result cache is watching. */
static Str identify(Arena *arena, const ProcessGroup *worker, const SpawnRequest *request)
{
    Buf text = buf_new(arena);
    buf_add_byte(&text, worker->observer != NULL);
    buf_add(&text, request->program);
    buf_add_byte(&text, '\0');
    buf_add(&text, request->args.items[0]);
    vec_each (entry, &request->env->entries) {
        Str test_variable = STR(WARM_TEST_VARIABLE "=");
        buf_add_byte(&text, '\0');
        buf_add(&text, str_starts_with(*entry, test_variable) ? test_variable : *entry);
    }
    return buf_str(&text);
}

static bool is_named_in(Str tools, Str program)
{
    while (tools.len > 0) {
        Str name = str_take_until(&tools, ',');
        if (str_eq(name, path_name(program)) || str_eq(name, program))
            return true;
    }
    return false;
}

/* Counts the use, and returns whether the tool deserves a server. */
static bool count_use(WarmCommand *command)
{
    WarmToolTable *table = command->pool->table;
    uint64_t id = str_hash(command->identity);
    pthread_mutex_lock(&table->lock);
    IdEntry *entry = idmap_insert(&table->arena, &table->tools, id, NULL);
    if (!entry->value)
        entry->value = NEW(&table->arena, Tool);
    Tool *tool = command->tool = entry->value;
    bool is_worthwhile = ++tool->uses >= USES_BEFORE_WARMING && !tool->is_quick;
    command->probed_streams = tool->probed_streams;
    bool deserves = !tool->is_refused && (command->is_named || is_worthwhile);
    pthread_mutex_unlock(&table->lock);
    return deserves;
}

static void refuse(const WarmCommand *command, const char *obstacle)
{
    WarmToolTable *table = command->pool->table;
    Str program = command->request->program;
    bool is_news = false;
    pthread_mutex_lock(&table->lock);
    command->tool->is_refused = true;
    if (command->is_named)
        strmap_insert(&table->arena, &table->explained, str_copy(&table->arena, program), &is_news);
    pthread_mutex_unlock(&table->lock);
    if (is_news) {
        Buf *notes = command->pool->use->notes;
        buf_add_c(notes, "note: '");
        text_add_one_line(notes, program);
        buf_printf(notes, "' is not kept warm: %s\n", obstacle);
    }
}

/* Returns whether the server is worth keeping. */
static bool record_start(const WarmCommand *command, const WarmServer *server)
{
    bool is_quick = server->start_seconds < slow_start_seconds;
    pthread_mutex_lock(&command->pool->table->lock);
    command->tool->is_quick = is_quick;
    command->tool->probed_streams |= server->footprint.probed_streams;
    pthread_mutex_unlock(&command->pool->table->lock);
    return command->is_named || !is_quick;
}

/* Returns false if one of them is unlike any other command's, such as a file with text in it. */
static bool classify_streams(const SpawnRequest *request, unsigned probed, StreamKinds *kinds)
{
    *kinds = (StreamKinds){0};
    for (int fd = 0; fd < WARM_STREAMS; fd++) {
        struct stat info;
        if (!(probed >> fd & 1))
            continue;
        if (fstat(request->fds[fd], &info) != 0 || (S_ISREG(info.st_mode) && info.st_size > 0))
            return false;
        kinds->of[fd] = (uint64_t)info.st_rdev << 16 | info.st_mode;
    }
    return true;
}

static void empty_slot(Slot *slot)
{
    if (slot->identity.len > 0)
        server_stop(&slot->server);
    *slot = (Slot){0};
}

static bool holds(const Slot *slot, Str identity, const StreamKinds *streams)
{
    return memcmp(&slot->streams, streams, sizeof *streams) == 0 &&
           str_eq(slot->identity, identity);
}

/* The tool's own slot, or else the one that has been idle longest. */
static Slot *find_slot(const WarmPool *pool, Str identity, const StreamKinds *streams)
{
    Slot *idlest = pool->slots;
    for (Slot *slot = pool->slots; slot < pool->slots + pool->table->servers_per_worker; slot++) {
        if (holds(slot, identity, streams))
            return slot;
        if (slot->last_use < idlest->last_use)
            idlest = slot;
    }
    return idlest;
}

static bool fill_slot(const WarmCommand *command, Slot *slot)
{
    WarmPool *pool = command->pool;
    WarmServer server;
    if (pool->library < 0)
        pool->library = server_open_library();
    const char *obstacle = server_start(&server, pool->worker, pool->library, command->request);
    if (obstacle) {
        if (!cancel_is_raised(command->request->cancel))
            refuse(command, obstacle);
        return false;
    }
    StreamKinds streams;
    if (!record_start(command, &server) ||
        !classify_streams(command->request, server.footprint.probed_streams, &streams)) {
        server_stop(&server);
        return false;
    }
    empty_slot(slot);
    slot->server = server;
    slot->streams = streams;
    slot->identity = str_copy(&slot->server.arena, command->identity);
    return true;
}

/* NULL if the command must start normally. */
static Slot *find_server(WarmCommand *command)
{
    bool deserves = count_use(command);
    StreamKinds streams;
    if (!classify_streams(command->request, command->probed_streams, &streams))
        return NULL;
    Slot *slot = find_slot(command->pool, command->identity, &streams);
    if (!holds(slot, command->identity, &streams))
        return deserves && fill_slot(command, slot) ? slot : NULL;
    const WarmServer *server = &slot->server;
    if (!deserves || !footprint_is_current(&server->footprint)) {
        refuse(command, "it, or a file that it reads before main, changed during the run");
        empty_slot(slot);
        return NULL;
    }
    return server->footprint.uses_folder && !str_eq(server->cwd, command->request->cwd) ? NULL
                                                                                        : slot;
}

static bool launch(ProcessLauncher *launcher, Arena *arena, const SpawnRequest *request,
                   Child *child, int *error)
{
    WarmPool *pool = (WarmPool *)launcher;
    WarmUse *use = pool->use;
    WarmCommand command = {pool, request, .is_named = is_named_in(use->tools, request->program)};
    /* A test is free to overwrite a program of its own, which a server would prevent. */
    bool is_open_to_choice =
        use->tools.len == 0 && !str_contains(request->program, STR("/Output/"));
    if (!(command.is_named || is_open_to_choice) || !server_can_carry(request))
        return false;
    command.identity = identify(arena, pool->worker, request);
    Slot *slot = find_server(&command);
    if (!slot)
        return false;
    slot->last_use = ++pool->clock;
    *error = server_fork(&slot->server, pool->worker, arena, request, child);
    if (*error)
        empty_slot(slot);
    use->forks += *error != SERVER_DID_NOTHING;
    return *error != SERVER_DID_NOTHING;
}

WarmPool *warm_pool_open(Arena *arena, WarmToolTable *table, ProcessGroup *worker)
{
    WarmPool *pool = NEW(arena, WarmPool);
    *pool = (WarmPool){{launch},
                       table,
                       worker,
                       .library = -1,
                       .slots = NEW_ARRAY(arena, Slot, table->servers_per_worker)};
    return pool;
}

void warm_pool_use(WarmPool *pool, WarmUse *use)
{
    pool->use = use;
    process_group_delegate(pool->worker, use ? &pool->launcher : NULL);
}

bool warm_pool_empty(WarmPool *pool)
{
    bool had_server = false;
    for (size_t i = 0; i < pool->table->servers_per_worker; i++) {
        had_server |= pool->slots[i].identity.len > 0;
        empty_slot(&pool->slots[i]);
    }
    return had_server;
}

void warm_pool_close(WarmPool *pool)
{
    warm_pool_empty(pool);
    if (pool->library >= 0)
        close(pool->library);
}
