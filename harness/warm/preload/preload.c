/* Preloaded into a tool, this stops it just before `main` and forks it for each request. It shares
 * the tool's libc, so it leaves the heap and stdio as the constructors left them. */
#include "harness/warm/preload/binding.h"
#include "harness/warm/preload/constructors.h"
#include "harness/warm/preload/inputs.h"
#include "harness/warm/protocol.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STAT_BYTES = 2048 };

typedef int MainFunction(int argc, char **argv, char **envp);
typedef int StartFunction(MainFunction *main, int argc, char **argv, void *init, void *fini,
                          void *loader_fini, void *stack_end);

static MainFunction *tool_main;
static bool came_first; /* No constructor ran before this library's. */
static char mode;

/* What the kernel and libc know of the only thread, and a fork has to be told again. */
static struct {
    pid_t *id;
    void *robust_list;
    size_t robust_list_size;
} thread;
static struct prctl_mm_map layout;

typedef union {
    struct {
        WarmForkRequest header;
        char strings[WARM_MAX_REQUEST_BYTES];
    };
    WarmMapRequest map;
    WarmConstructors constructors;
} Request;

/* A fork's arguments stay here. The kernel shows only those in anonymous memory. */
static Request *request;
static int descriptors[WARM_STREAMS];

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof descriptors)];
} Control;

/* By the numbers of the fields in proc(5). */
static void read_layout(void)
{
    enum { START_CODE = 26, END_CODE, START_STACK, START_DATA = 45, END_DATA, START_BRK };
    char text[STAT_BYTES] = "";
    uint64_t fields[START_BRK + 1] = {0};
    int fd = open("/proc/self/stat", O_RDONLY);
    const char *at = read(fd, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(fd);
    for (int number = 3; at && number <= START_BRK && (at = strchr(at, ' ')); number++)
        fields[number] = strtoull(++at, NULL, 10);
    layout = (struct prctl_mm_map){fields[START_CODE],  fields[END_CODE],    fields[START_DATA],
                                   fields[END_DATA],    fields[START_BRK],   (uintptr_t)sbrk(0),
                                   fields[START_STACK], .exe_fd = UINT32_MAX};
}

static WarmGreeting prepare(void)
{
    if (!came_first)
        return GREETING_CAME_LATE;
    if (!inputs_reveal())
        return GREETING_KEEPS_COUNT;
    if (prctl(PR_GET_TID_ADDRESS, &thread.id) != 0 || !thread.id || *thread.id != getpid() ||
        syscall(SYS_get_robust_list, 0, &thread.robust_list, &thread.robust_list_size) != 0)
        return GREETING_NO_KERNEL_SUPPORT;
    unsetenv("LD_PRELOAD");
    unsetenv(WARM_MODE_VARIABLE);
    read_layout();
    /* The first command's streams must be able to close. */
    for (int fd = 0; fd < WARM_STREAMS; fd++)
        dup2(WARM_SOCKET, fd);
    setpgid(0, 0);
    return GREETING_READY;
}

/* Exits once relit has closed the socket. */
static void receive(void)
{
    Control control;
    struct iovec data = {request, sizeof *request};
    struct msghdr message = {.msg_iov = &data,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    ssize_t got;
    while ((got = recvmsg(WARM_SOCKET, &message, 0)) < 0 && errno == EINTR)
        continue;
    if (got <= 0 || !CMSG_FIRSTHDR(&message) || (message.msg_flags & (MSG_TRUNC | MSG_CTRUNC)))
        _exit(EXIT_FAILURE);
    memcpy(descriptors, CMSG_DATA(&control.header), control.header.cmsg_len - CMSG_LEN(0));
}

static void answer(int32_t number)
{
    if (send(WARM_SOCKET, &number, sizeof number, MSG_NOSIGNAL) < 0)
        _exit(EXIT_FAILURE);
}

static void send_constructors(void)
{
    WarmConstructors *list = &request->constructors;
    constructors_list(list);
    size_t listed = list->count <= WARM_MAX_CONSTRUCTORS ? list->count : 0;
    if (send(WARM_SOCKET, list, sizeof list->count + listed * sizeof *list->functions,
             MSG_NOSIGNAL) < 0)
        _exit(EXIT_FAILURE);
}

static void map_regions(void)
{
    for (uint32_t i = 0; i < request->map.count; i++) {
        const WarmRegion *region = &request->map.regions[i];
        void *place = (void *)(uintptr_t)region->address;
        if (mmap(place, region->size, (int)region->protection, MAP_PRIVATE | MAP_FIXED,
                 descriptors[0], (off_t)region->offset) == MAP_FAILED)
            _exit(EXIT_FAILURE);
        madvise(place, region->size, MADV_HUGEPAGE);
    }
    close(descriptors[0]);
    answer(0);
}

/* The fork is relit's own child, and is born in the test's folder and process group. Returns as
 * fork does, but with minus errno for a failure. */
static pid_t fork_for_relit(void)
{
    unsigned long flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
    if (chdir(request->strings) != 0 || setpgid(0, request->header.group) != 0)
        return -errno;
    /* Architectures differ on which of the last two is the thread id's; the other goes unused. */
    pid_t pid = (pid_t)syscall(SYS_clone, flags, NULL, NULL, thread.id, thread.id);
    if (pid < 0)
        pid = -errno;
    if (pid != 0)
        setpgid(0, 0);
    return pid;
}

/* Returns only in a fork. */
static void serve(void)
{
    for (;;) {
        receive();
        if (request->header.kind == REQUEST_MAP) {
            map_regions();
            continue;
        }
        pid_t pid = fork_for_relit();
        if (pid == 0)
            return;
        for (int fd = 0; fd < WARM_STREAMS; fd++)
            close(descriptors[fd]);
        answer(pid);
    }
}

static void take_streams_and_settings(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_set_robust_list, thread.robust_list, thread.robust_list_size);
    for (int fd = 0; fd < WARM_STREAMS; fd++) {
        dup2(descriptors[fd], fd);
        close(descriptors[fd]);
    }
    close(WARM_SOCKET);
    if (request->header.umask >= 0)
        umask((mode_t)request->header.umask);
    if (request->header.forbids_core)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

static void take_strings(void)
{
    char *text = strchr(request->strings, '\0') + 1;
    layout.arg_start = (uintptr_t)text;
    text = inputs_set_arguments(text, request->header.argument_count);
    layout.arg_end = layout.env_start = (uintptr_t)text;
    layout.env_end = (uintptr_t)inputs_set_variables(text, request->header.variable_count);
    /* For ps, and for a tool that reads /proc/self/cmdline. */
    prctl(PR_SET_MM, PR_SET_MM_MAP, &layout, sizeof layout, 0);
}

static int serving_main(int argc, char **argv, char **envp)
{
    int constructors_errno = errno;
    (void)argc, (void)envp;
    syscall(SYS_getpid, WARM_READY_MARK);
    WarmGreeting greeting = prepare();
    answer((int32_t)greeting);
    if (greeting != GREETING_READY)
        _exit(EXIT_FAILURE);
    if (mode == MODE_SEEKS_COUNT)
        send_constructors();
    serve();
    take_streams_and_settings();
    take_strings();
    errno = constructors_errno;
    return tool_main((int)request->header.argument_count, argv, environ);
}

/* libc has not set `environ` yet. */
static char find_mode(char **envp)
{
    static const char name[] = WARM_MODE_VARIABLE "=";
    while (*envp && strncmp(*envp, name, strlen(name)) != 0)
        envp++;
    return *envp ? (*envp)[strlen(name)] : '\0';
}

/* The library is linked to start before all others, libc included, whose own constructor names the
 * program. Only one library can have that place. */
__attribute__((constructor)) static void start_first(int argc, char **argv, char **envp)
{
    if (program_invocation_name && program_invocation_name[0])
        return;
    came_first = true;
    mode = find_mode(envp);
    request =
        mmap(NULL, sizeof *request, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (request == MAP_FAILED)
        _exit(EXIT_FAILURE);
    binding_resolve_calls();
    if (mode == MODE_MAPS_EARLY) {
        answer(GREETING_LOADED);
        receive();
        map_regions();
    }
    if (!inputs_hide(argc, argv, envp, mode == MODE_SEEKS_COUNT))
        _exit(EXIT_FAILURE);
    errno = 0;
}

__attribute__((visibility("default"))) int __libc_start_main(MainFunction *main, int argc,
                                                             char **argv, void *init, void *fini,
                                                             void *loader_fini, void *stack_end)
{
    tool_main = main;
    StartFunction *libc_start = (StartFunction *)dlsym(RTLD_NEXT, "__libc_start_main");
    return libc_start(serving_main, argc, argv, init, fini, loader_fini, stack_end);
}
