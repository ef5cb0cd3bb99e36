#include "harness/warm/preload/inputs.h"

#include "harness/warm/preload/objects.h"
#include "harness/warm/protocol.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_SCANNED_BYTES = 16 << 20 };

static const char *const late_names[] = {WARM_LATE_VARIABLES};
enum { LATE_COUNT = sizeof late_names / sizeof *late_names };

static char **arguments;
static int slots;
static int *libc_count; /* What the constructors of a library that is opened later are given. */

/* Two pages for each late variable: one that ends with its name, and one for its value. */
static char *late_pages;
static size_t page_bytes;

static bool seeks;
static size_t counts_at_start;
static const char *heap_start;

static char *late_value(size_t index)
{
    return late_pages + (2 * index + 1) * page_bytes;
}

/* LATE_COUNT for another variable. */
static size_t late_index(const char *entry)
{
    size_t i = 0;
    while (i < LATE_COUNT && strncmp(entry, late_names[i], strlen(late_names[i])) != 0)
        i++;
    return i;
}

typedef struct {
    const int *start, *end;
} Words;

/* The part of a segment that stays writable once it has been relocated. */
static Words variables_of(const struct dl_phdr_info *object, const ElfW(Phdr) * segment)
{
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
        return (Words){0};
    const ElfW(Phdr) *constants = object_segment(object, PT_GNU_RELRO);
    uintptr_t start = segment->p_vaddr, end = start + segment->p_memsz;
    if (constants && constants->p_vaddr + constants->p_memsz > start)
        start = constants->p_vaddr + constants->p_memsz;
    if (end > start + MAX_SCANNED_BYTES)
        end = start + MAX_SCANNED_BYTES;
    return (Words){(const int *)((object->dlpi_addr + start) & ~(sizeof(int) - 1)),
                   (const int *)((object->dlpi_addr + end) & ~(sizeof(int) - 1))};
}

static size_t count_copies(Words words)
{
    size_t count = 0;
    for (const int *word = words.start; word < words.end; word++)
        count += *word == slots;
    return count;
}

static int add_copies(struct dl_phdr_info *object, size_t size, void *total)
{
    (void)size;
    if (object_is_libc(object) || object_holds(object, getauxval(AT_BASE)))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        *(size_t *)total += count_copies(variables_of(object, &object->dlpi_phdr[i]));
    return 0;
}

static size_t count_all_copies(void)
{
    size_t total = count_copies((Words){(const int *)heap_start, sbrk(0)});
    dl_iterate_phdr(add_copies, &total);
    return total;
}

/* libc keeps it beside argv. */
static int find_libc_count(struct dl_phdr_info *object, size_t size, void *unused)
{
    enum { POINTER_WORDS = sizeof arguments / sizeof(int) };
    (void)size, (void)unused;
    for (size_t i = 0; object_is_libc(object) && i < object->dlpi_phnum; i++) {
        Words words = variables_of(object, &object->dlpi_phdr[i]);
        for (const int *word = words.start; word && word + POINTER_WORDS < words.end; word++)
            if (word[POINTER_WORDS] == slots && memcmp(word, &arguments, sizeof arguments) == 0)
                libc_count = (int *)word + POINTER_WORDS;
    }
    return libc_count != NULL;
}

bool inputs_hide(int argc, char **argv, char **envp, bool seeks_count)
{
    arguments = argv;
    slots = argc;
    page_bytes = getauxval(AT_PAGESZ);
    late_pages = mmap(NULL, 2 * LATE_COUNT * page_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (late_pages == MAP_FAILED)
        return false;
    for (size_t i = 0; i < LATE_COUNT; i++)
        if (mprotect(late_value(i), page_bytes, PROT_NONE) != 0)
            return false;
    for (char **entry = envp; *entry; entry++) {
        size_t i = late_index(*entry), length = i < LATE_COUNT ? strlen(late_names[i]) : 0;
        if (length > 0)
            *entry = memcpy(late_value(i) - length, late_names[i], length);
    }
    for (int i = 1; i < argc; i++)
        argv[i] = late_value(0);
    seeks = seeks_count;
    heap_start = sbrk(0);
    counts_at_start = seeks ? count_all_copies() : 0;
    return true;
}

bool inputs_reveal(void)
{
    if (mprotect(late_pages, 2 * LATE_COUNT * page_bytes, PROT_READ | PROT_WRITE) != 0)
        _exit(1);
    dl_iterate_phdr(find_libc_count, NULL);
    return !seeks || count_all_copies() <= counts_at_start;
}

char *inputs_set_arguments(char *strings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++, strings = strchr(strings, '\0') + 1)
        arguments[i] = strings;
    arguments[count] = NULL;
    if (libc_count)
        *libc_count = (int)count;
    if (count == (uint32_t)slots)
        return strings;
    /* Some runtimes look for the environment, and then the kernel's vector, behind argv. */
    char **next = arguments + count + 1;
    for (char **entry = arguments + slots + 1; *entry; entry++)
        *next++ = *entry;
    next[0] = next[1] = next[2] = NULL;
    return strings;
}

/* The rest of the environment is the server's, with whatever constructors did to it. */
char *inputs_set_variables(char *strings, uint32_t count)
{
    for (; count > 0; count--, strings = strchr(strings, '\0') + 1) {
        size_t i = late_index(strings);
        if (i < LATE_COUNT) {
            const char *value = strings + strlen(late_names[i]);
            memcpy(late_value(i), value, strlen(value) + 1);
        }
    }
    return strings;
}
