#include "harness/lint/check_use.h"

#include "base/path.h"
#include "harness/check/scan.h"

enum { MAX_SCRIPT_BYTES = 1 << 20 };

typedef struct {
    Arena *arena;
    const Outline *outline;
    StrMap part_names;
    CheckUse use;
} Reader;

static bool read_regular_file(Arena *arena, Str path, size_t max_bytes, Str *text)
{
    struct stat info;
    return file_stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
           (size_t)info.st_size <= max_bytes && file_read(arena, path, text) == 0;
}

static CheckedFile *add_file(Reader *s, Source source)
{
    CheckedFile *file = NEW(s->arena, CheckedFile);
    file->source = source;
    vec_push(s->arena, &s->use.files, file);
    return file;
}

/* A file that the test makes is taken to be made from the test's own. */
static CheckedFile *file_at(Reader *s, Str path)
{
    if (str_eq(path, test_script_file(s->outline->test)))
        return s->use.files.items[0];
    vec_each (file, &s->use.files)
        if (str_eq((*file)->source.name, path))
            return *file;
    Source source = {path};
    if (!path_is_within(path, s->outline->output_folder, NULL) &&
        read_regular_file(s->arena, path, FS_MAX_READ_BYTES, &source.text))
        return add_file(s, source);
    s->use.is_uncertain |= !strmap_find(&s->part_names, path_name(path));
    return s->use.files.items[0];
}

static void add_new(Arena *arena, StrList *list, StrList more)
{
    vec_each (item, &more)
        if (item->len > 0 && !strlist_contains(*list, *item))
            vec_push(arena, list, *item);
}

static bool parse_arguments(Arena *arena, StrList args, FileCheckArguments *arguments)
{
    Diag ignored = diag_new(arena);
    *arguments = (FileCheckArguments){0};
    return filecheck_parse_arguments(arena, STR("FileCheck"), strlist_skip(args, 1), arguments,
                                     &ignored);
}

bool check_use_arguments(Arena *arena, StrList args, FileCheckArguments *arguments)
{
    return parse_arguments(arena, args, arguments) && arguments->check_path.ptr &&
           !str_is(arguments->check_path, "-");
}

static void add_call(Reader *s, const OutlineCommand *command)
{
    FileCheckArguments arguments;
    bool is_understood = parse_arguments(s->arena, command->args, &arguments);
    s->use.is_uncertain |= !is_understood;
    s->use.tests_filecheck |=
        command->is_negated ||
        (arguments.check_path.ptr && str_eq(arguments.check_path, arguments.input_path));
    CheckedFile *file = s->use.files.items[0];
    if (is_understood && arguments.check_path.ptr)
        file = file_at(s, path_resolve(s->arena, command->cwd, arguments.check_path));
    add_new(s->arena, &file->prefixes, check_prefixes(&arguments.options));
    add_new(s->arena, &file->comment_prefixes, check_comment_prefixes(&arguments.options));
    vec_each (prefix, &arguments.options.prefixes)
        s->use.is_uncertain |= str_contains(*prefix, STR("%")) || str_contains(*prefix, STR("$"));
}

static bool may_call_filecheck(Reader *s, const OutlineCommand *command)
{
    Str name = path_name(command->args.items[0]);
    if (str_contains(name, STR("check")) || str_contains(name, STR("Check")) ||
        str_starts_with(name, STR("$")))
        return true;
    vec_each (word, &command->args) {
        Str extension = path_extension(*word), text;
        bool is_script = str_is(extension, ".py") || str_is(extension, ".sh") ||
                         (word == command->args.items && str_contains(*word, STR("/")));
        if (str_contains(path_name(*word), STR("FileCheck")))
            return true;
        Str path = path_resolve(s->arena, command->cwd, *word);
        if (is_script && !str_eq(path, test_script_file(s->outline->test)) &&
            read_regular_file(s->arena, path, MAX_SCRIPT_BYTES, &text) &&
            str_contains(text, STR("FileCheck")))
            return true;
    }
    return false;
}

static bool sets_options(const OutlineCommand *command)
{
    vec_each (word, &command->command->words)
        if (str_starts_with(word->text, STR("FILECHECK_OPTS=")))
            return true;
    return false;
}

bool check_use_is_call(OutlineCommand *command)
{
    if (outline_command_is(command, "relit") && command->args.len > 1 &&
        str_is(command->args.items[1], "check")) {
        command->args = strlist_skip(command->args, 1);
        return true;
    }
    return str_starts_with(path_name(command->args.items[0]), STR("FileCheck"));
}

CheckUse check_use_read(Arena *arena, const Outline *outline, SplitParts parts)
{
    Reader s = {arena, outline, .use.is_uncertain = !outline->is_complete};
    vec_each (part, &parts)
        strmap_insert(arena, &s.part_names, path_name(part->name), NULL);
    add_file(&s, outline->source);
    vec_each (each, &outline->commands) {
        OutlineCommand command = *each;
        s.use.is_uncertain |= sets_options(&command);
        if (check_use_is_call(&command))
            add_call(&s, &command);
        else if (!s.use.is_uncertain)
            s.use.is_uncertain = may_call_filecheck(&s, &command);
    }
    return s.use;
}
