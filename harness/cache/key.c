#include "harness/cache/key.h"

#include "base/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { PROCESSOR_TEXT_BYTES = 8192 };

typedef struct {
    Hasher *hasher;
    Digest digest;
} OwnFiles;

static int add_own_file(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    OwnFiles *files = context;
    const char *path = object->dlpi_name[0] ? object->dlpi_name : "/proc/self/exe";
    if (!strchr(path, '/')) /* The kernel's own library. */
        return 0;
    struct stat info;
    Digest contents = {0};
    int error = stat(path, &info) ? errno : hasher_digest(files->hasher, path, &info, &contents);
    files->digest = digest_join(files->digest, contents);
    return error;
}

/* Programs ask the processor what it is without a system call. Only the first one is read, as the
 * kernel takes long to describe many. */
static void add_processor(Buf *out)
{
    static const char *const fields[] = {"vendor_id", "cpu family", "model", "flags",
                                         "Features",  "CPU ",       "isa",   "cpu\t"};
    char text[PROCESSOR_TEXT_BYTES];
    int fd = open("/proc/cpuinfo", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    ssize_t got = read(fd, text, sizeof text);
    close(fd);
    for (Str rest = {text, got > 0 ? (size_t)got : 0}, line; (line = str_take_line(&rest)).len;)
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            if (str_starts_with(line, str_from(fields[i])))
                buf_add(out, line);
}

static Digest digest_machine(Arena *arena)
{
    struct utsname system;
    uname(&system);
    Buf text = buf_new(arena);
    buf_printf(&text, "%s %s %u ", system.release, system.machine, machine_processors());
    add_processor(&text);
    return digest_of(buf_str(&text));
}

static Digest digest_user(Arena *arena)
{
    int count = MAX_OF(getgroups(0, NULL), 0);
    gid_t *ids = NEW_ARRAY(arena, gid_t, (size_t)count + 2);
    getgroups(count, ids + 2);
    ids[0] = geteuid();
    ids[1] = getegid();
    return digest_of((Str){(const char *)ids, ((size_t)count + 2) * sizeof *ids});
}

static Digest digest_limits(void)
{
    static const unsigned resources[] = {RLIMIT_AS,    RLIMIT_CORE,   RLIMIT_CPU,  RLIMIT_DATA,
                                         RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_STACK};
    struct rlimit limits[COUNT_OF(resources)] = {0};
    for (size_t i = 0; i < COUNT_OF(resources); i++)
        getrlimit(resources[i], &limits[i]);
    return DIGEST_OF_ARRAY(limits);
}

int key_of_run(Arena *arena, Hasher *hasher, Key *key)
{
    OwnFiles files = {hasher};
    int error = dl_iterate_phdr(add_own_file, &files);
    mode_t mask = umask(0);
    umask(mask);
    *key = (Key){0};
    vec_push(arena, key, (KeyPart){STR("relit itself"), files.digest});
    vec_push(arena, key, (KeyPart){STR("the kernel or the processors"), digest_machine(arena)});
    vec_push(arena, key, (KeyPart){STR("the user or the groups"), digest_user(arena)});
    vec_push(arena, key, (KeyPart){STR("a resource limit"), digest_limits()});
    vec_push(arena, key, (KeyPart){STR("the umask"), {mask}});
    return error;
}

Digest key_part_for_relit(Key of_run)
{
    return of_run.items[0].digest;
}

/* Of the pieces between the mentions of the temporary folder. */
static Digest digest_text(Str text, Str temporary)
{
    size_t at = str_find(text, temporary);
    Digest digest = digest_of(str_head(text, at));
    while (at != STR_NOT_FOUND) {
        text = str_skip(text, at + temporary.len);
        at = str_find(text, temporary);
        digest = digest_join(digest, digest_of(str_head(text, at)));
    }
    return digest;
}

static Digest digest_commands(const Attempt *attempt, Str temporary)
{
    Digest digest = {0};
    vec_each (line, &attempt->expansion.lines)
        digest = digest_join(digest, digest_text(line->text, temporary));
    return digest;
}

static Digest digest_shell(const Attempt *attempt)
{
    const Config *config = attempt->test->config;
    const unsigned settings[] = {config->uses_bash, config->pipefail, config->builtins,
                                 config->tools_under_test,
                                 attempt_finds_shared_part_empty(attempt)};
    return DIGEST_OF_ARRAY(settings);
}

Key key_of_test(Arena *arena, Key of_run, const Attempt *attempt, Str temporary)
{
    Key key = {0};
    vec_each (part, &of_run)
        vec_push(arena, &key, *part);
    vec_push(arena, &key, (KeyPart){STR("the test file"), digest_of(attempt->source.text)});
    vec_push(arena, &key, (KeyPart){STR("the Output folder"), digest_of(attempt->output_folder)});
    vec_push(arena, &key, (KeyPart){STR("a substitution"), digest_commands(attempt, temporary)});
    vec_push(arena, &key, (KeyPart){STR("a setting of the shell"), digest_shell(attempt)});
    vec_each (entry, &attempt->env.entries) {
        Str name = str_head(*entry, str_find_byte(*entry, '='));
        vec_push(arena, &key,
                 (KeyPart){str_concat(arena, STR("$"), name), digest_text(*entry, temporary)});
    }
    return key;
}

static bool has_part(Key key, Str name)
{
    vec_each (part, &key)
        if (str_eq(part->name, name))
            return true;
    return false;
}

Str key_difference(Arena *arena, Key old, Key now)
{
    size_t i = 0;
    for (; i < old.len && i < now.len && str_eq(old.items[i].name, now.items[i].name); i++)
        if (!digest_eq(old.items[i].digest, now.items[i].digest))
            return str_format(arena, "%.*s changed", STR_ARG(now.items[i].name));
    if (i < now.len && !has_part(old, now.items[i].name))
        return str_format(arena, "%.*s is now set", STR_ARG(now.items[i].name));
    if (i < old.len && !has_part(now, old.items[i].name))
        return str_format(arena, "%.*s is no longer set", STR_ARG(old.items[i].name));
    return i < old.len || i < now.len ? STR("the environment changed") : (Str){0};
}
