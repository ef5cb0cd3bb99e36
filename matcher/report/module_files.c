#include "matcher/report/module_files.h"

#include "base/path.h"
#include "base/text.h"
#include "matcher/report/subprocess.h"

/* Reading a pipe would use it up. */
bool module_file_is_bitcode(Str path)
{
    struct stat info;
    Arena scratch = {0};
    FileView file = {0};
    bool is_bitcode = file_stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
                      file_view_input(&scratch, path, &file) == 0 &&
                      (str_starts_with(file.text, STR("BC\xC0\xDE")) ||
                       str_starts_with(file.text, STR("\xDE\xC0\x17\x0B")));
    file_view_release(&file);
    arena_free(&scratch);
    return is_bitcode;
}

bool module_file_is_wanted(Str path)
{
    Str extension = path_extension(path);
    return text_is_among(extension, ".ll .bc") ||
           (str_is(extension, ".o") && module_file_is_bitcode(path));
}

static void add_tool(Arena *arena, Disassemblers *tools, Str program, const char *flags)
{
    StrList words = {0};
    vec_push(arena, &words, program);
    strlist_append(arena, &words, str_split(arena, str_from(flags), ' '));
    if (program.len > 0)
        vec_push(arena, tools, words);
}

/* Distributions install "NAME-22" beside an older NAME, which cannot read the newer bitcode. */
static void add_installed(Arena *arena, Disassemblers *tools, Str name, const char *flags)
{
    Str plain = {0}, newest = {0};
    uint32_t highest = 0;
    for (Str search = str_from(getenv("PATH")); search.len > 0;) {
        FolderEntries entries;
        file_list(arena, str_take_until(&search, ':'), &entries);
        vec_each (entry, &entries) {
            Str rest = entry->name;
            uint32_t version;
            if (str_eq(rest, name))
                plain = name;
            if (str_consume(&rest, name) && str_consume(&rest, STR("-")) &&
                str_to_u32(rest, &version) && version > highest) {
                highest = version;
                newest = entry->name;
            }
        }
    }
    add_tool(arena, tools, plain, flags);
    add_tool(arena, tools, newest, flags);
}

Disassemblers module_disassemblers(Arena *arena, Str llvm_dis, Str clang)
{
    /* Given "-", llvm-dis writes a file of several modules to "-.0" and so on. This way it fails.
     */
    static const char dis_flags[] = "-o /dev/fd/1";
    static const char clang_flags[] = "-w -S -emit-llvm -Xclang -disable-llvm-passes -o - -x ir";
    Disassemblers tools = {0};
    add_tool(arena, &tools, llvm_dis, dis_flags);
    add_tool(arena, &tools, clang, clang_flags);
    if (tools.len == 0) {
        add_installed(arena, &tools, STR("llvm-dis"), dis_flags);
        add_installed(arena, &tools, STR("clang"), clang_flags);
    }
    return tools;
}

/* Adds to `failures` why each tool that was tried did not do. */
static bool disassemble(Arena *arena, Str path, Disassemblers tools, FileView *text, Diag *failures)
{
    vec_each (tool, &tools) {
        StrList words = {0};
        strlist_append(arena, &words, *tool);
        vec_push(arena, &words, path_join(arena, STR("."), path));
        ToolResult result;
        int error = tool_run((ToolCommand){words}, &result);
        *text = result.output;
        if (!error && result.succeeded)
            return true;
        Str said = text->text;
        said = error ? str_from(file_error(error)) : str_take_line(&said);
        diag_note(failures, NULL, (Str){0}, "tried %.*s: %.*s", STR_ARG(words.items[0]),
                  STR_ARG(said));
        file_view_release(text);
    }
    return false;
}

static bool read_bitcode(Arena *arena, Str path, Disassemblers tools, IrDetail detail,
                         IrModule *module, Diag *diag)
{
    FileView text;
    Diag failures = diag_new(arena);
    if (!disassemble(arena, path, tools, &text, &failures)) {
        diag_fail(diag,
                  "%.*s: this is bitcode; name a tool that can read it with --llvm-dis or --clang",
                  STR_ARG(path));
        buf_add(&diag->text, buf_str(&failures.text));
        return false;
    }
    bool ok = ir_module_parse(arena, &(Source){path, text.text}, detail, module, diag);
    module->file = text;
    return ok;
}

bool module_file_read(Arena *arena, Str path, Disassemblers tools, IrDetail detail,
                      IrModule *module, Diag *diag)
{
    if (!(module_file_is_bitcode(path) ? read_bitcode(arena, path, tools, detail, module, diag)
                                       : ir_module_read(arena, path, detail, module, diag)))
        return false;
    /* Even the module of an empty source file has its name. */
    return module->functions.len + module->constant_count + module->source_filename.len > 0 ||
           diag_fail(diag, "%.*s: this module is empty; did its compiler fail?",
                     STR_ARG(module->source.name));
}
