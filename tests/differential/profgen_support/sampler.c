/* Usage: sampler SEED PERIOD BRANCHES STEPS PROGRAM
 *
 * Stands in for `perf record -g -b` and `perf script` on machines without branch records. Runs the
 * program to its first int3, then steps through it, and about every PERIOD taken branches prints
 * the stack that the frame pointers give and the last BRANCHES branches. */
#include <Zydis/Zydis.h>
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_BRANCHES = 64, MOST_FRAMES = 127 };

typedef struct {
    pid_t pid;
    struct user_regs_struct registers;
    struct {
        uint64_t from, to;
    } ring[MOST_BRANCHES];
    size_t taken;
} Child;

static bool peek(const Child *child, uint64_t address, uint64_t *word)
{
    errno = 0;
    *word = (uint64_t)ptrace(PTRACE_PEEKDATA, child->pid, address, NULL);
    return errno == 0;
}

/* False once the program has ended. */
static bool resume(Child *child, enum __ptrace_request how)
{
    int status;
    return ptrace(how, child->pid, NULL, NULL) == 0 && waitpid(child->pid, &status, 0) > 0 &&
           WIFSTOPPED(status) && WSTOPSIG(status) == SIGTRAP &&
           ptrace(PTRACE_GETREGS, child->pid, NULL, &child->registers) == 0;
}

static bool start(Child *child, char **command)
{
    if ((child->pid = fork()) == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        personality(ADDR_NO_RANDOMIZE);
        execv(command[0], command);
        _exit(1);
    }
    return waitpid(child->pid, NULL, 0) > 0 &&
           ptrace(PTRACE_SETOPTIONS, child->pid, NULL, PTRACE_O_EXITKILL) == 0 &&
           resume(child, PTRACE_CONT);
}

static void print_mappings(const Child *child)
{
    char line[4096];
    snprintf(line, sizeof line, "/proc/%d/maps", child->pid);
    FILE *maps = fopen(line, "r");
    while (maps && fgets(line, sizeof line, maps)) {
        char *rest, *path = strchr(line, '/');
        uint64_t first = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        if (path && strncmp(rest, " r-xp ", 6) == 0)
            printf("PERF_RECORD_MMAP2 7/7: [%#" PRIx64 "(%#" PRIx64 ") @ %#llx 08:01 9 0]: r-xp %s",
                   first, end - first, strtoull(rest + 6, NULL, 16), path);
    }
    if (maps)
        fclose(maps);
}

static bool was_taken_branch(const Child *child, uint64_t address)
{
    uint64_t bytes[2] = {0}, next = child->registers.rip;
    if (next == address) /* A repeated string instruction. */
        return false;
    if (next - address > ZYDIS_MAX_INSTRUCTION_LENGTH)
        return true;
    peek(child, address, &bytes[0]);
    peek(child, address + sizeof *bytes, &bytes[1]);
    ZydisDecoder decoder;
    ZydisDecodedInstruction instruction;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecoderDecodeInstruction(&decoder, NULL, bytes, sizeof bytes, &instruction);
    return next != address + instruction.length || instruction.mnemonic == ZYDIS_MNEMONIC_JMP;
}

static void print_sample(const Child *child, size_t branches)
{
    uint64_t address = child->registers.rip, frame = child->registers.rbp;
    for (size_t depth = 0; depth < MOST_FRAMES; depth++) {
        printf("\t%16" PRIx64 "\n", address);
        if (!peek(child, frame + sizeof frame, &address) || !peek(child, frame, &frame))
            break;
    }
    for (size_t age = 1; age <= branches && age <= child->taken; age++) {
        size_t slot = (child->taken - age) % MOST_BRANCHES;
        printf(" %#" PRIx64 "/%#" PRIx64 "/P/-/-/0 ", child->ring[slot].from, child->ring[slot].to);
    }
    puts("\n");
}

int main(int argc, char **argv)
{
    Child child = {0};
    if (argc != 6 || !start(&child, argv + 5)) {
        fputs("sampler: cannot trace the program\n", stderr);
        return 1;
    }
    srand48(atol(argv[1]));
    long period = atol(argv[2]), steps = atol(argv[4]);
    print_mappings(&child);
    for (uint64_t address = child.registers.rip; steps-- > 0 && resume(&child, PTRACE_SINGLESTEP);
         address = child.registers.rip) {
        if (!was_taken_branch(&child, address))
            continue;
        size_t slot = child.taken++ % MOST_BRANCHES;
        child.ring[slot].from = address;
        child.ring[slot].to = child.registers.rip;
        if (lrand48() % period == 0)
            print_sample(&child, (size_t)atol(argv[3]));
    }
    return 0;
}
