#include "harness/shell/words.h"

#include "base/path.h"
#include "harness/os/machine_fault.h"

#define READFILE_OPENING "%{readfile:"

bool words_take_readfile(Str *text, Str *before, Str *path)
{
    size_t start = str_find(*text, STR(READFILE_OPENING));
    if (start == STR_NOT_FOUND)
        return false;
    Str rest = str_skip(*text, start + STR(READFILE_OPENING).len);
    if (str_find_byte(rest, '}') == STR_NOT_FOUND)
        return false;
    *before = str_head(*text, start);
    *path = str_take_until(&rest, '}');
    *text = rest;
    return true;
}

/* lit reads the file as text, which makes every line end an LF. */
static bool add_file(Shell *shell, Str path, Buf *word)
{
    Arena arena = {0};
    Str text;
    int error = fs_read(&shell->fs, &arena, path, &text);
    if (error) {
        (machine_fault_is(error) ? shell_give_up : shell_fail)(
            shell, "cannot read '%s' for a readfile substitution: %s",
            fs_absolute(&shell->fs, &arena, path).ptr, file_error(error));
    } else {
        text = str_replace(&arena, text, STR("\r\n"), STR("\n"));
        buf_add(word, str_replace(&arena, text, STR("\r"), STR("\n")));
    }
    arena_free(&arena);
    return !error;
}

static bool read_files(Shell *shell, Str *word)
{
    Buf expanded = buf_new(shell->arena);
    Str rest = *word;
    for (Str before, path; words_take_readfile(&rest, &before, &path);) {
        buf_add(&expanded, before);
        if (!add_file(shell, path, &expanded))
            return false;
    }
    if (rest.len < word->len) {
        buf_add(&expanded, rest);
        *word = buf_str(&expanded);
    }
    return true;
}

bool words_read_files(Shell *shell, ShellWords written, ShellWords *words)
{
    *words = (ShellWords){0};
    vec_reserve(shell->arena, words, written.len);
    vec_each (each, &written) {
        ShellWord word = *each;
        if (!word.is_glob && !read_files(shell, &word.text))
            return false;
        if (str_find_byte(word.text, '\0') != STR_NOT_FOUND)
            return shell_give_up(shell, "an argument cannot hold a NUL byte");
        vec_push(shell->arena, words, word);
    }
    return true;
}

void words_add_matches(Shell *shell, const ShellWord *word, StrList *list)
{
    Fs fs = shell->fs;
    fs.fault = &(int){0};
    StrList matches = word->is_glob ? fs_glob(&fs, shell->arena, word->text) : (StrList){0};
    if (*fs.fault)
        shell_give_up(shell, "cannot expand '%.*s': %s", STR_ARG(word->text),
                      file_error(*fs.fault));
    if (matches.len > 0)
        strlist_append(shell->arena, list, matches);
    else
        vec_push(shell->arena, list, word->text);
}

void words_add_relative_matches(Shell *shell, const ShellWord *word, StrList *list)
{
    size_t first = list->len;
    words_add_matches(shell, word, list);
    for (size_t i = first; i < list->len && !path_is_absolute(word->text); i++)
        if (path_is_absolute(list->items[i]))
            list->items[i] = str_skip(list->items[i], shell->fs.cwd.len + 1);
}
