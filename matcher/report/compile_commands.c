#include "matcher/report/compile_commands.h"

#include "base/file.h"
#include "base/options.h"
#include "base/path.h"
#include "base/text.h"

#include <jansson.h>

Str compile_commands_path(Arena *arena, Str build)
{
    return file_is_folder(build) ? path_join(arena, build, STR("compile_commands.json")) : build;
}

static Str text_of(Arena *arena, const json_t *value)
{
    return str_copy(arena, str_from(json_string_value(value)));
}

/* Empty if the entry has no usable command. */
static StrList words_of(Arena *arena, const json_t *entry)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    if (!arguments)
        return text_split_words(arena, text_of(arena, json_object_get(entry, "command")));
    StrList words = {0};
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        if (!json_is_string(json_array_get(arguments, i)))
            return (StrList){0};
        vec_push(arena, &words, text_of(arena, json_array_get(arguments, i)));
    }
    return words;
}

static StrList without_launchers(StrList words)
{
    while (words.len > 1 && text_is_among(path_name(words.items[0]), "ccache sccache distcc icecc"))
        words = strlist_skip(words, 1);
    return words;
}

/* Leaves out assembly, other languages and precompiled headers. */
static bool makes_code(const CompileCommand *command)
{
    Str language = {0};
    for (size_t i = 0; i < command->words.len; i++) {
        Str word = command->words.items[i];
        if (str_is(word, "-emit-pch"))
            return false;
        if (str_consume(&word, STR("-x")))
            language =
                word.len == 0 && i + 1 < command->words.len ? command->words.items[i + 1] : word;
    }
    if (language.len > 0)
        return text_is_among(language, "c c++ c++-module objective-c objective-c++");
    return text_is_among(path_extension(command->file),
                         ".c .C .cc .cp .cpp .CPP .cxx .c++ .cppm .ccm .cxxm .i .ii .m .mm");
}

static int read_response_file(void *folder, Arena *arena, Str path, Str *text)
{
    return file_read(arena, path_join(arena, *(const Str *)folder, path), text);
}

static bool read_entries(Arena *arena, Str path, const json_t *entries, CompileCommands *commands,
                         Diag *diag)
{
    Str home = path_real(arena, path_folder(path));
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        Str folder = text_of(arena, json_object_get(entry, "directory"));
        Str file = text_of(arena, json_object_get(entry, "file"));
        CompileCommand command = {path_join(arena, home, folder),
                                  .words = without_launchers(words_of(arena, entry))};
        command.file = path_resolve(arena, command.folder, file);
        if (folder.len == 0 || file.len == 0 || command.words.len == 0)
            return diag_fail(diag,
                             "%.*s: entry %zu needs \"directory\", \"file\", and \"arguments\" or "
                             "\"command\"",
                             STR_ARG(path), i + 1);
        if (!options_expand_files(arena, &command.words, read_response_file, &command.folder, diag))
            return false;
        if (command.words.len > 0 && makes_code(&command))
            vec_push(arena, commands, command);
    }
    return commands->len > 0 ||
           diag_fail(diag, "%.*s: this lists no command that compiles C or C++", STR_ARG(path));
}

bool compile_commands_read(Arena *arena, Str path, CompileCommands *commands, Diag *diag)
{
    Str text;
    int error = file_read(arena, path, &text);
    if (error) {
        diag_fail(diag, "%.*s: %s", STR_ARG(path), file_error(error));
        diag_note(
            diag, NULL, (Str){0},
            "CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and 'bear -- make' does");
        return false;
    }
    text = str_skip_bom(text);
    json_error_t fault;
    json_t *entries = json_loadb(text.ptr, text.len, 0, &fault);
    if (!entries)
        return diag_fail(diag, "%.*s:%d: %s", STR_ARG(path), fault.line, fault.text);
    bool ok = read_entries(arena, path, entries, commands, diag);
    json_decref(entries);
    return ok;
}
