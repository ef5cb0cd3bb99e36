#include "harness/warm/pool.h"

#include "base/path.h"
#include "base/text.h"
#include "harness/os/process_group_state.h"
#include "harness/warm/server.h"

#include <sys/stat.h>
#include <unistd.h>

/* A server costs half as much again as the normal start that it replaces, so it pays from its
 * second fork. Huge pages cost as much as they save some fifty forks. */
enum { USES_BEFORE_WARMING = 2, SERVERS_ON_TRUST = 3 };
enum { FORKS_TO_JUDGE_BY = 6, FORKS_FOR_HUGE_PAGES = 50 };
static const double slow_start_seconds = 0.004;

/* What a start may depend on, besides the tool's identity. */
typedef struct {
    uint64_t tool;
    uint64_t streams[WARM_STREAMS]; /* The kind of each that it asks about, and 0 for the others. */
    uint64_t argument_count;        /* 0 if it does not matter. */
} StartKey;

/* A start that has been watched, and so may be repeated unwatched. It ends with its last server. */
typedef struct {
    Arena arena;
    StartKey key;
    Str identity, cwd;
    StartFindings findings;
    size_t servers;
    size_t misses, earlier_misses; /* Commands that found no free server, and started normally. */
    uint64_t test_of_misses;
} Start;

typedef struct {
    Start *start; /* NULL in a free slot. */
    WarmServer server;
    uint64_t last_test; /* To have used it. */
    pid_t fork;         /* That test's, unless it has left no trace. */
    size_t forks, tests_before;
} Slot;

struct WarmPool {
    ProcessLauncher launcher;
    WarmRun *run;
    ProcessGroup *worker;
    WarmUse *use;
    int library; /* Negative until the first server starts. */
    uint64_t test;
    Slot *slots, *end;
};

/* One command's way through the pool. A step that fails sets `reason`. */
typedef struct {
    WarmPool *pool;
    const SpawnRequest *request;
    bool is_named;
    Str identity;
    ToolFacts facts;
    StartKey key;
    const char *reason;
} WarmCommand;

static bool decline(WarmCommand *command, const char *reason)
{
    command->reason = reason;
    return false;
}

static void learn(const WarmCommand *command, ToolFacts news)
{
    tool_table_learn(&command->pool->run->tools, command->key.tool, news);
}

/* For the rest of the run. */
static bool refuse(WarmCommand *command, const char *obstacle)
{
    WarmPool *pool = command->pool;
    Str program = command->request->program;
    if (cancel_is_raised(command->request->cancel))
        return decline(command, "its test was stopped");
    learn(command, (ToolFacts){.obstacle = obstacle});
    if (command->is_named && tool_table_claim_note(&pool->run->tools, program)) {
        buf_add_c(pool->use->notes, "note: '");
        text_add_one_line(pool->use->notes, program);
        buf_printf(pool->use->notes, "' is not kept warm: %s\n", obstacle);
    }
    return decline(command, obstacle);
}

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
        buf_add_byte(&text, '\0');
        buf_add(&text, server_view_of_variable(*entry));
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
static bool deserves_server(WarmCommand *command, Arena *arena)
{
    WarmPool *pool = command->pool;
    const SpawnRequest *request = command->request;
    if (!command->is_named && pool->use->tools.len > 0)
        return decline(command, "it is not among the tools named");
    /* A test is free to overwrite a program of its own, which a server would prevent. */
    if (!command->is_named && str_contains(request->program, STR("/Output/")))
        return decline(command, "a test made it");
    if ((command->reason = server_cannot_carry(request)))
        return false;
    command->identity = identify(arena, pool->worker, request);
    command->key.tool = str_hash(command->identity);
    ToolFacts facts = command->facts = tool_table_use(&pool->run->tools, command->key.tool);
    if (facts.obstacle || command->is_named)
        return !(command->reason = facts.obstacle);
    if (facts.uses < USES_BEFORE_WARMING)
        return decline(command, "its name or environment is seldom the same twice");
    return !facts.is_quick || decline(command, tool_is_quick);
}

static bool complete_key(WarmCommand *command)
{
    const SpawnRequest *request = command->request;
    command->key.argument_count = command->facts.keeps_count ? request->args.len : 0;
    for (int fd = 0; fd < WARM_STREAMS; fd++) {
        struct stat info;
        if (!(command->facts.probed_streams >> fd & 1))
            continue;
        if (fstat(request->fds[fd], &info) != 0 || (S_ISREG(info.st_mode) && info.st_size > 0))
            return decline(command, "it looks at a stream before main, and that is a file in use");
        command->key.streams[fd] = (uint64_t)info.st_rdev << 16 | info.st_mode;
    }
    return true;
}

/* The Start lives in its own arena. */
static void free_start(const Start *start)
{
    Arena arena = start->arena;
    arena_free(&arena);
}

static void empty_slot(Slot *slot)
{
    if (slot->start) {
        server_stop(&slot->server);
        if (--slot->start->servers == 0)
            free_start(slot->start);
    }
    *slot = (Slot){0};
}

static Start *find_start(const WarmCommand *command)
{
    for (const Slot *slot = command->pool->slots; slot < command->pool->end; slot++)
        if (slot->start && memcmp(&slot->start->key, &command->key, sizeof command->key) == 0 &&
            str_eq(slot->start->identity, command->identity))
            return slot->start;
    return NULL;
}

/* In a free slot, or else in the one that has been idle longest. */
static Slot *keep_server(WarmPool *pool, Start *start, WarmServer server)
{
    Slot *idlest = pool->slots;
    for (Slot *slot = pool->slots; slot < pool->end && idlest->start; slot++)
        if (slot->last_test < idlest->last_test)
            idlest = slot;
    start->servers++;
    empty_slot(idlest);
    *idlest = (Slot){start, server, .tests_before = pool->run->tests_begun};
    return idlest;
}

static ServerStart describe_start(const WarmCommand *command)
{
    WarmPool *pool = command->pool;
    if (pool->library < 0)
        pool->library = server_open_library();
    return (ServerStart){pool->worker, pool->library, command->request,
                         command->key.argument_count};
}

/* Returns whether the server is worth keeping. */
static bool record_start(WarmCommand *command, const StartFindings *findings)
{
    ToolFacts news = {.probed_streams = findings->footprint.probed_streams,
                      .is_quick = findings->seconds < slow_start_seconds};
    learn(command, news);
    command->facts.probed_streams |= news.probed_streams;
    return (command->is_named || !news.is_quick || decline(command, tool_is_quick)) &&
           complete_key(command);
}

static Slot *start_first_server(WarmCommand *command)
{
    Arena arena = {0};
    Start *start = NEW(&arena, Start);
    start->arena = arena;
    WarmServer server;
    const char *obstacle =
        server_start_watched(&server, &start->arena, describe_start(command), &start->findings);
    if (!obstacle && record_start(command, &start->findings)) {
        start->key = command->key;
        start->identity = str_copy(&start->arena, command->identity);
        start->cwd = str_copy(&start->arena, command->request->cwd);
        return keep_server(command->pool, start, server);
    }
    server_stop(&server);
    free_start(start);
    if (obstacle == server_needs_count) {
        command->facts.keeps_count = true;
        learn(command, (ToolFacts){.keeps_count = true});
        return complete_key(command) ? start_first_server(command) : NULL;
    }
    if (obstacle)
        refuse(command, obstacle);
    return NULL;
}

static bool is_like_a_fresh_start(WarmCommand *command, const Start *start)
{
    const Footprint *footprint = &start->findings.footprint;
    if (!footprint_is_current(footprint)) {
        for (Slot *slot = command->pool->slots; slot < command->pool->end; slot++)
            if (slot->start == start)
                empty_slot(slot);
        return refuse(command, "it, or a file that it reads before main, changed during the run");
    }
    return !footprint->uses_folder || str_eq(start->cwd, command->request->cwd) ||
           decline(command, "it uses the working folder before main");
}

/* Past the first few, a server is added only for a need that an earlier test has had too. */
static bool deserves_another(WarmCommand *command, Start *start)
{
    const WarmPool *pool = command->pool;
    if (start->test_of_misses != pool->test) {
        start->earlier_misses += start->misses;
        start->misses = 0;
        start->test_of_misses = pool->test;
    }
    if (start->servers * 2 >= pool->run->servers_per_worker)
        return decline(command, "tests run it more often than there is room for loaded copies");
    if (start->servers < SERVERS_ON_TRUST)
        return true;
    if (start->earlier_misses == 0) {
        start->misses++;
        return decline(command, "a few tests run it many times, and each run needs its own copy");
    }
    start->earlier_misses--;
    return true;
}

/* NULL if the command must start normally. */
static Slot *find_server(WarmCommand *command)
{
    WarmPool *pool = command->pool;
    Start *start = find_start(command);
    if (!start)
        return start_first_server(command);
    if (!is_like_a_fresh_start(command, start))
        return NULL;
    for (Slot *slot = pool->slots; slot < pool->end; slot++)
        if (slot->start == start && !(slot->fork && slot->last_test == pool->test))
            return slot;
    if (!deserves_another(command, start))
        return NULL;
    WarmServer server;
    const char *obstacle =
        server_start_again(&server, describe_start(command), &pool->run->huge_pages);
    if (obstacle)
        refuse(command, obstacle);
    return obstacle ? NULL : keep_server(pool, start, server);
}

/* By the rate at which the server has been used so far. */
static bool expects_many_forks(const WarmRun *run, const Slot *slot)
{
    size_t tests = run->tests, begun = run->tests_begun, left = tests - MIN_OF(begun, tests);
    return slot->forks >= FORKS_TO_JUDGE_BY &&
           slot->forks * left >= FORKS_FOR_HUGE_PAGES * (begun - slot->tests_before + 1);
}

static bool tune(WarmCommand *command, Slot *slot)
{
    HugePages *pages = &command->pool->run->huge_pages;
    bool adds = !slot->server.has_added_pages && expects_many_forks(command->pool->run, slot);
    return pages->is_off || (!adds && slot->server.huge_count == pages->count) ||
           server_use_huge_pages(&slot->server, pages, adds, command->request->cancel);
}

/* Returns as `launch` does. */
static bool fork_from(WarmCommand *command, Slot *slot, Arena *arena, Child *child, int *error)
{
    WarmPool *pool = command->pool;
    *error = tune(command, slot)
                 ? server_fork(&slot->server, pool->worker, arena, command->request, child)
                 : SERVER_DID_NOTHING;
    slot->last_test = pool->test;
    slot->fork = child->pid;
    slot->forks++;
    if (*error)
        empty_slot(slot);
    pool->use->forks += *error != SERVER_DID_NOTHING;
    return *error != SERVER_DID_NOTHING || decline(command, "its loaded copy was lost");
}

static bool launch(ProcessLauncher *launcher, Arena *arena, const SpawnRequest *request,
                   Child *child, int *error)
{
    WarmPool *pool = (WarmPool *)launcher;
    WarmCommand command = {pool, request, is_named_in(pool->use->tools, request->program)};
    Slot *slot =
        deserves_server(&command, arena) && complete_key(&command) ? find_server(&command) : NULL;
    bool is_launched = slot && fork_from(&command, slot, arena, child, error);
    tool_table_count_start(&pool->run->tools, request->program, command.reason);
    return is_launched;
}

static void forget(ProcessLauncher *launcher, pid_t child)
{
    WarmPool *pool = (WarmPool *)launcher;
    for (Slot *slot = pool->slots; slot < pool->end; slot++)
        if (slot->fork == child)
            slot->fork = 0;
}

WarmPool *warm_pool_open(Arena *arena, WarmRun *run, ProcessGroup *worker)
{
    WarmPool *pool = NEW(arena, WarmPool);
    Slot *slots = NEW_ARRAY(arena, Slot, run->servers_per_worker);
    *pool = (WarmPool){{launch, forget}, run,
                       worker,           .library = -1,
                       .slots = slots,   .end = slots + run->servers_per_worker};
    return pool;
}

void warm_pool_use(WarmPool *pool, WarmUse *use)
{
    pool->use = use;
    pool->test++;
    process_group_delegate(pool->worker, use ? &pool->launcher : NULL);
}

bool warm_pool_empty(WarmPool *pool)
{
    bool had_server = false;
    for (Slot *slot = pool->slots; slot < pool->end; slot++) {
        had_server |= slot->start != NULL;
        empty_slot(slot);
    }
    return had_server;
}

void warm_pool_close(WarmPool *pool)
{
    warm_pool_empty(pool);
    if (pool->library >= 0)
        close(pool->library);
}
