/* The page is the JSON report, with each function's source lines added, and a script that draws it.
 */
#include "base/demangle.h"
#include "base/embed.h"
#include "base/path.h"
#include "matcher/report/json.h"
#include "matcher/report/print.h"

EMBED_FILE(page_markup, "matcher/report/page.html")
EMBED_FILE(page_style, "matcher/report/page.css")
EMBED_FILE(page_script, "matcher/report/page.js")

enum { LINES_AROUND = 3, LONGEST_LINE = 400 };

/* The lines of each source file by its path; none if it cannot be read. */
static const StrList *source_lines(Arena *arena, StrMap *sources, const IrFile *file)
{
    Str path = path_join(arena, file->directory, file->name), text = {0};
    StrEntry *entry = strmap_insert(arena, sources, path, NULL);
    if (entry->value)
        return entry->value;
    StrList *lines = entry->value = NEW(arena, StrList);
    struct stat info;
    if (file_stat(path, &info) == 0 && S_ISREG(info.st_mode))
        file_read(arena, path, &text);
    for (text = str_skip_bom(text); text.len > 0;)
        vec_push(arena, lines, str_take_line(&text));
    return lines;
}

/* The function's first line, the lines with counts, and the source around those. */
static json_t *lines_of(Arena *arena, const FunctionFinding *function, StrList source)
{
    IdMap shown = {0};
    uint64_t start = function->subprogram ? function->subprogram->line : 0;
    idmap_insert(arena, &shown, start, NULL);
    vec_each (line, &function->lines) {
        idmap_insert(arena, &shown, line->key, NULL);
        if (line->key == 0)
            continue;
        uint64_t first = MAX_OF(line->key - MIN_OF(line->key, LINES_AROUND), start);
        for (uint64_t number = first; number <= MIN_OF(line->key + LINES_AROUND, source.len);
             number++)
            idmap_insert(arena, &shown, number, NULL);
    }
    json_t *lines = json_array();
    vec_each (entry, &shown) {
        json_t *line = json_pack("{sI}", "line", (json_int_t)entry->key);
        const FateCounts *counts = idmap_get(&function->lines, entry->key);
        if (counts)
            json_with_counts(line, *counts);
        if (entry->key > 0 && entry->key <= source.len)
            json_object_set_new(
                line, "text",
                json_of_text(arena, str_head(source.items[entry->key - 1], LONGEST_LINE)));
        json_array_append_new(lines, line);
    }
    return lines;
}

static Str data_of(Arena *arena, const Report *report)
{
    json_t *root = json_of_report(arena, report, false);
    const json_t *functions = json_object_get(root, "functions");
    StrMap sources = {0};
    for (size_t i = 0; i < report->findings.functions.len; i++) {
        const FunctionFinding *function = &report->findings.functions.items[i];
        json_t *object = json_array_get(functions, i);
        StrList source = function->subprogram && function->lines.len > 0
                             ? *source_lines(arena, &sources, function->subprogram->file)
                             : (StrList){0};
        Str outline = demangle_outline(arena, demangle_symbol(arena, function->symbol));
        json_object_set_new(object, "outline", json_of_text(arena, outline));
        json_object_set_new(object, "lines", lines_of(arena, function, source));
    }
    Buf data = buf_new(arena);
    json_add_and_release(&data, root, JSON_COMPACT);
    /* So that no name can end the element that holds the data. */
    return str_replace(arena, buf_str(&data), STR("<"), STR("\\u003c"));
}

void report_print_html(const Report *report, Buf *out)
{
    Arena scratch = {0};
    buf_add(out, page_markup());
    buf_printf(out, "<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
               page_style().ptr);
    buf_add(out, data_of(&scratch, report));
    buf_printf(out, "</script>\n<script>\n%s</script>\n", page_script().ptr);
    arena_free(&scratch);
}
