#include "harness/cache/times.h"

#include "base/path.h"
#include "base/text.h"

#include <fcntl.h>
#include <unistd.h>

enum { SNIFFED_BYTES = 1024, PIECE_BYTES = 16 << 10, MAX_WORD_BYTES = 32 };

bool times_are_read_by_program(Str path)
{
    return text_is_among(path_name(path), "7z ar bsdtar cpio find git gmake gzip jar llvm-ar "
                                          "llvm-lib ls lzop make ninja pax pr rsync stat tar zip");
}

bool times_are_named_in_text(Str text)
{
    static const char *const words[] = {
        " -nt ", " -ot ", "__TIMESTAMP__", "GCC dependency", "clang dependency", "st_mtim"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_contains(text, str_from(words[i])))
            return true;
    return false;
}

/* Headers and libraries offer these words to everyone. */
static bool is_systems(Str path)
{
    static const char *const starts[] = {"/etc/",    "/lib",        "/proc/",        "/sys/",
                                         "/usr/lib", "/usr/share/", "/usr/include/", "/usr/bin/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts_with(path, str_from(starts[i])))
            return true;
    return false;
}

bool times_are_named_in_file(Str path)
{
    int fd = is_systems(path) ? -1 : open(path.ptr, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return false;
    char piece[PIECE_BYTES];
    bool are_named = false, has_more = true;
    for (off_t at = 0; has_more && !are_named; at += PIECE_BYTES - MAX_WORD_BYTES) {
        ssize_t got = pread(fd, piece, sizeof piece, at);
        Str text = {piece, got < 0 ? 0 : (size_t)got};
        if (at == 0 && str_find_byte(str_head(text, SNIFFED_BYTES), '\0') != STR_NOT_FOUND)
            break;
        are_named = got < 0 || times_are_named_in_text(text);
        has_more = text.len == sizeof piece;
    }
    close(fd);
    return are_named;
}
