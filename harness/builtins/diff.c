#include "base/path.h"
#include "base/text.h"
#include "harness/builtins/builtins.h"
#include "harness/regex/pyregex.h"
#include "harness/text/line_diff.h"

#include <errno.h>

enum { DEFAULT_CONTEXT_LINES = 3, MAX_FOLDER_DEPTH = 128 };

typedef struct {
    Call *call;
    bool ignore_all_space, ignore_space_change, strip_trailing_cr, unified, recursive;
    Str context_given, ignored_pattern;
    uint32_t context;
    PyRegex ignored;
} Diff;

static const Option diff_options[] = {
    {"u", OPTION_SWITCH, offsetof(Diff, unified)},
    {"U", OPTION_TEXT, offsetof(Diff, context_given), "LINES"},
    {"w", OPTION_SWITCH, offsetof(Diff, ignore_all_space)},
    {"b", OPTION_SWITCH, offsetof(Diff, ignore_space_change)},
    {"r", OPTION_SWITCH, offsetof(Diff, recursive)},
    {"I", OPTION_TEXT, offsetof(Diff, ignored_pattern), "REGEX"},
    {"strip-trailing-cr", OPTION_SWITCH, offsetof(Diff, strip_trailing_cr)},
    {0},
};

/* Any trouble is status 1 in lit's diff, as a difference is. */
static int fail_on(const Diff *diff, Str path, int error)
{
    stream_printf(diff->call->err, "Error: 'diff' command failed, [Errno %d] %s: '%.*s'\n", error,
                  file_error(error), STR_ARG(path));
    return 1;
}

static int refuse(const Diff *diff, Str reason)
{
    stream_printf(diff->call->err, "Error: %.*s\n", STR_ARG(reason));
    return 1;
}

static int give_up(const Diff *diff, Str limit)
{
    diff->call->met_limit = limit;
    return refuse(diff, limit);
}

/* The line's words with `separator` between them, and a line end. */
static Str respace(Arena *arena, Str line, Str separator)
{
    Buf out = buf_new(arena);
    for (bool after_space = false; line.len > 0;) {
        size_t space = text_space_length(line);
        if (space == 0 && after_space && out.len > 0)
            buf_add(&out, separator);
        if (space == 0)
            buf_add_byte(&out, line.ptr[0]);
        after_space = space > 0;
        line = str_skip(line, MAX_OF(space, 1));
    }
    buf_add_byte(&out, '\n');
    return buf_str(&out);
}

static Str normalize(const Diff *diff, Arena *arena, Str line)
{
    if (diff->ignore_all_space || diff->ignore_space_change)
        return respace(arena, line, diff->ignore_all_space ? STR("") : STR(" "));
    if (diff->strip_trailing_cr && str_consume_suffix(&line, STR("\r\n")))
        return str_concat(arena, line, STR("\n"));
    return line;
}

/* Returns false if the pattern of -I was too costly to decide. */
static bool filter_lines(const Diff *diff, Arena *arena, StrList *lines)
{
    size_t kept = 0;
    vec_each (line, lines) {
        PyRegexOutcome outcome =
            diff->ignored.code ? pyregex_search(&diff->ignored, *line) : PYREGEX_MISS;
        if (outcome == PYREGEX_GAVE_UP || cancel_is_raised(diff->call->cancel))
            return false;
        if (outcome == PYREGEX_MISS)
            lines->items[kept++] = normalize(diff, arena, *line);
    }
    lines->len = kept;
    return true;
}

static void print_changes(const Diff *diff, Arena *arena, const LineDiff *changes,
                          const Str names[2], bool unified)
{
    Buf out = buf_new(arena);
    buf_printf(&out, "%s %.*s\n%s %.*s\n", unified ? "---" : "***", STR_ARG(names[0]),
               unified ? "+++" : "---", STR_ARG(names[1]));
    if (unified)
        line_diff_add_unified(&out, changes, diff->context);
    else
        line_diff_add_context(&out, changes, diff->context);
    stream_write(diff->call->out, text_as_utf8(arena, buf_str(&out)));
}

/* As in lit, the flags apply only if both files are UTF-8. */
static int compare_texts(const Diff *diff, Arena *arena, const DiffNote *note, const Str names[2])
{
    StrList lines[2];
    bool is_text = text_find_invalid_utf8(note->sides[0].text) == STR_NOT_FOUND &&
                   text_find_invalid_utf8(note->sides[1].text) == STR_NOT_FOUND;
    for (int side = 0; side < 2; side++) {
        lines[side] = line_diff_split(arena, note->sides[side].text);
        if (is_text && !filter_lines(diff, arena, &lines[side]))
            return give_up(diff, STR("cannot match the pattern of '-I': it is too costly"));
    }
    LineDiff changes = line_diff(arena, lines[0], lines[1]);
    changes.keeps_missing_newline = true;
    if (changes.changes.len > 0)
        print_changes(diff, arena, &changes, names, diff->unified || !is_text);
    return changes.changes.len > 0;
}

static int read_side(const Diff *diff, Arena *arena, Str name, DiffSide *side)
{
    Call *call = diff->call;
    bool is_input = str_is(name, "-") || call_names_input(name);
    int error = is_input ? call->in->rest(call->in, arena, &side->text)
                         : fs_read(call->fs, arena, name, &side->text);
    side->path = is_input ? (Str){0} : fs_absolute(call->fs, arena, name);
    side->missing = error == ENOENT;
    return error;
}

/* Gives `note` only if it describes both files. */
static int compare_files(const Diff *diff, Arena *arena, const Str names[2], const DiffNote **note)
{
    DiffNote *files = NEW(arena, DiffNote);
    int errors[2];
    for (int side = 0; side < 2; side++)
        errors[side] = read_side(diff, arena, names[side], &files->sides[side]);
    if ((!errors[0] || errors[0] == ENOENT) && (!errors[1] || errors[1] == ENOENT))
        *note = files;
    for (int side = 0; side < 2; side++)
        if (errors[side])
            return fail_on(diff, names[side], errors[side]);
    if (str_eq(files->sides[0].text, files->sides[1].text))
        return 0;
    Arena scratch = {0};
    int status = compare_texts(diff, &scratch, files, names);
    arena_free(&scratch);
    return status;
}

static const char *describe(const struct stat *info)
{
    if (S_ISDIR(info->st_mode))
        return "a directory";
    return info->st_size > 0 ? "a regular file" : "a regular empty file";
}

static int compare_folders(const Diff *diff, Arena *arena, const Str folders[2], unsigned depth);

static int compare_entries(const Diff *diff, Arena *arena, const Str paths[2], unsigned depth)
{
    struct stat info[2];
    for (int side = 0; side < 2; side++) {
        int error = fs_stat(diff->call->fs, paths[side], &info[side]);
        if (error)
            return fail_on(diff, paths[side], error);
    }
    const DiffNote *unused;
    if (S_ISDIR(info[0].st_mode) == S_ISDIR(info[1].st_mode))
        return S_ISDIR(info[0].st_mode) ? compare_folders(diff, arena, paths, depth + 1)
                                        : compare_files(diff, arena, paths, &unused);
    stream_printf(diff->call->out, "File %s is %s while file %s is %s\n", paths[0].ptr,
                  describe(&info[0]), paths[1].ptr, describe(&info[1]));
    return 1;
}

static int compare_namesakes(const Diff *diff, const Str folders[2], Str name, unsigned depth)
{
    Arena arena = {0};
    Str paths[] = {path_join(&arena, folders[0], name), path_join(&arena, folders[1], name)};
    int status = compare_entries(diff, &arena, paths, depth);
    arena_free(&arena);
    return status;
}

static int compare_folders(const Diff *diff, Arena *arena, const Str folders[2], unsigned depth)
{
    FolderEntries entries[2];
    if (depth > MAX_FOLDER_DEPTH)
        return give_up(diff,
                       str_format(diff->call->arena, "cannot compare folders more than %d deep",
                                  MAX_FOLDER_DEPTH));
    for (int side = 0; side < 2; side++) {
        int error = fs_list(diff->call->fs, arena, folders[side], &entries[side]);
        if (error)
            return fail_on(diff, folders[side], error);
    }
    int status = 0;
    for (size_t at[2] = {0}; (at[0] < entries[0].len || at[1] < entries[1].len) &&
                             !cancel_is_raised(diff->call->cancel);) {
        int order = at[0] == entries[0].len ? 1
                    : at[1] == entries[1].len
                        ? -1
                        : str_compare(entries[0].items[at[0]].name, entries[1].items[at[1]].name);
        int side = order > 0;
        Str name = entries[side].items[at[side]++].name;
        if (order == 0) {
            status |= compare_namesakes(diff, folders, name, depth);
            at[1]++;
        } else {
            stream_printf(diff->call->out, "Only in %s: %s\n", folders[side].ptr, name.ptr);
            status = 1;
        }
    }
    return status;
}

static int compare(const Diff *diff, StrList operands)
{
    Call *call = diff->call;
    Str names[2];
    for (int side = 0; side < 2; side++) {
        Str name = operands.items[side];
        if (diff->recursive && str_is(name, "-"))
            return refuse(diff, STR("cannot recursively compare '-'"));
        names[side] = str_is(name, "-") || path_is_absolute(name)
                          ? str_copy(call->arena, name)
                          : fs_real(call->fs, call->arena, name);
    }
    return diff->recursive ? compare_folders(diff, call->arena, names, 0)
                           : compare_files(diff, call->arena, names, &call->notes.diff);
}

static bool compile_ignored(Diff *diff)
{
    Arena *arena = diff->call->arena;
    diff->ignored = pyregex_compile(arena, diff->ignored_pattern, PYREGEX_AT_START);
    if (!diff->ignored.code)
        refuse(diff, str_concat(arena, STR("invalid '-I' argument: "), diff->ignored.problem));
    return diff->ignored.code;
}

StrList diff_find_operands(Arena *arena, StrList args)
{
    Diff diff = {0};
    StrList operands;
    Str problem;
    bool is_read =
        builtin_parse_flags(&(Call){arena, args}, diff_options, &diff, &operands, &problem);
    return is_read ? operands : (StrList){0};
}

int diff_run(Call *call)
{
    Diff diff = {call, .context = DEFAULT_CONTEXT_LINES};
    StrList operands;
    Str problem;
    if (!builtin_parse_flags(call, diff_options, &diff, &operands, &problem)) {
        stream_printf(call->err, "%s\n", problem.ptr);
        return 1;
    }
    diff.unified |= diff.context_given.ptr != NULL;
    if (diff.context_given.ptr && !str_to_u32(diff.context_given, &diff.context))
        return refuse(&diff,
                      str_concat(call->arena, STR("invalid '-U' argument: "), diff.context_given));
    if (operands.len != 2)
        return refuse(&diff, STR("missing or extra operand"));
    if (diff.ignored_pattern.ptr && !compile_ignored(&diff))
        return 1;
    int status = compare(&diff, operands);
    if (diff.ignored.code)
        pyregex_free(&diff.ignored);
    return status;
}
