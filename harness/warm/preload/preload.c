/* Preloaded into a tool, this stops it just before `main` and forks it for each request. It shares
 * the tool's libc, so it leaves the heap and stdio as the constructors left them. */
#include "harness/warm/protocol.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_SCANNED_BYTES = 16 << 20, STAT_BYTES = 2048 };

typedef int MainFunction(int argc, char **argv, char **envp);
typedef int StartFunction(MainFunction *main, int argc, char **argv, void *init, void *fini,
                          void *loader_fini, void *stack_end);

static MainFunction *tool_main;
static StartFunction *libc_start;

/* What the kernel and libc know of the only thread, and a fork has to be told again. */
static struct {
    pid_t *id;
    void *robust_list;
    size_t robust_list_size;
} thread;
static struct prctl_mm_map layout;

typedef struct {
    WarmRequest header;
    char strings[WARM_MAX_REQUEST_BYTES];
} Request;

/* A fork's arguments stay here. The kernel shows only those in anonymous memory. */
static Request *request;
static int descriptors[WARM_STREAMS];

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof descriptors)];
} Control;

static bool object_holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < object->dlpi_phdr + object->dlpi_phnum; s++)
        if (s->p_type == PT_LOAD && address - (object->dlpi_addr + s->p_vaddr) < s->p_memsz)
            return true;
    return false;
}

/* Rust's runtime, for one, takes its arguments from a constructor and not from `main`. */
static int find_pointer(struct dl_phdr_info *object, size_t size, void *pointer)
{
    const ElfW(Phdr) *end = object->dlpi_phdr + object->dlpi_phnum;
    uintptr_t constant_end = 0;
    (void)size;
    if (object_holds(object, (uintptr_t)libc_start) || object_holds(object, getauxval(AT_BASE)))
        return false;
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < end; s++)
        if (s->p_type == PT_GNU_RELRO)
            constant_end = s->p_vaddr + s->p_memsz;
    for (const ElfW(Phdr) *s = object->dlpi_phdr; s < end; s++) {
        uintptr_t first = s->p_vaddr > constant_end ? s->p_vaddr : constant_end;
        if (s->p_type != PT_LOAD || !(s->p_flags & PF_W))
            continue;
        for (uintptr_t at = first & ~(sizeof pointer - 1);
             at + sizeof pointer <= s->p_vaddr + s->p_memsz && at < first + MAX_SCANNED_BYTES;
             at += sizeof pointer)
            if (*(void **)(object->dlpi_addr + at) == pointer)
                return true;
    }
    return false;
}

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

static WarmGreeting prepare(char **argv)
{
    if (dl_iterate_phdr(find_pointer, argv))
        return GREETING_KEEPS_ARGUMENTS;
    if (prctl(PR_GET_TID_ADDRESS, &thread.id) != 0 || !thread.id || *thread.id != getpid() ||
        syscall(SYS_get_robust_list, 0, &thread.robust_list, &thread.robust_list_size) != 0)
        return GREETING_NO_KERNEL_SUPPORT;
    request =
        mmap(NULL, sizeof *request, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (request == MAP_FAILED)
        _exit(EXIT_FAILURE);
    unsetenv("LD_PRELOAD");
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
    memcpy(descriptors, CMSG_DATA(&control.header), sizeof descriptors);
}

static void answer(int32_t number)
{
    if (send(WARM_SOCKET, &number, sizeof number, MSG_NOSIGNAL) < 0)
        _exit(EXIT_FAILURE);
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

/* The rest of the environment is the server's, with whatever constructors did to it. */
static void take_strings(char **argv)
{
    char *text = strchr(request->strings, '\0') + 1;
    layout.arg_start = (uintptr_t)text;
    for (uint32_t i = 0; i < request->header.argument_count; i++, text = strchr(text, '\0') + 1)
        *argv++ = text;
    *argv = NULL;
    layout.arg_end = layout.env_start = (uintptr_t)text;
    for (uint32_t i = 0; i < request->header.variable_count; i++, text = strchr(text, '\0') + 1)
        if (strncmp(text, WARM_TEST_VARIABLE "=", sizeof WARM_TEST_VARIABLE) == 0)
            putenv(text);
    layout.env_end = (uintptr_t)text;
    /* For ps, and for a tool that reads /proc/self/cmdline. */
    prctl(PR_SET_MM, PR_SET_MM_MAP, &layout, sizeof layout, 0);
}

static int serving_main(int argc, char **argv, char **envp)
{
    int constructors_errno = errno;
    (void)argc, (void)envp;
    syscall(SYS_getpid, WARM_READY_MARK);
    WarmGreeting greeting = prepare(argv);
    answer((int32_t)greeting);
    if (greeting != GREETING_READY)
        _exit(EXIT_FAILURE);
    serve();
    char *arguments[request->header.argument_count + 1];
    take_streams_and_settings();
    take_strings(arguments);
    errno = constructors_errno;
    /* Handlers that run at exit may still use the arguments. */
    exit(tool_main((int)request->header.argument_count, arguments, environ));
}

int __libc_start_main(MainFunction *main, int argc, char **argv, void *init, void *fini,
                      void *loader_fini, void *stack_end)
{
    tool_main = main;
    libc_start = (StartFunction *)dlsym(RTLD_NEXT, "__libc_start_main");
    return libc_start(serving_main, argc, argv, init, fini, loader_fini, stack_end);
}
