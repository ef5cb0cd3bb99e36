#include "harness/check/file.h"

#include "harness/check/blanks.h"
#include "harness/check/defines.h"
#include "harness/check/pattern.h"
#include "harness/check/prefixes.h"
#include "harness/check/scan.h"

static bool keeps_outer_blanks(const CheckOptions *options)
{
    return options->strict_whitespace && options->match_full_lines;
}

static void add_implicit_not(CheckParser *p, Str pattern)
{
    Str opening = STR("-implicit-check-not='");
    Source *source = NEW(p->arena, Source);
    *source = (Source){STR("command line"),
                       str_concat(p->arena, str_concat(p->arena, opening, pattern), STR("'"))};
    CheckPrefix *prefix = NEW(p->arena, CheckPrefix);
    *prefix = (CheckPrefix){STR("IMPLICIT-CHECK"), source, true};
    Str text = {source->text.ptr + opening.len, pattern.len};
    text = keeps_outer_blanks(&p->file->options) ? text : drop_trailing_blanks(text);
    CheckDirective directive = {prefix, text, text, .count = 1, .kind = CHECK_NOT};
    p->source = source;
    pattern_parse(p, &directive);
    vec_push(p->arena, &p->file->implicit_nots, directive);
}

static bool report_bad_head(CheckParser *p, const CheckHead *head)
{
    if (head->type == HEAD_MISSPELLED) {
        Str written = str_between(head->prefix.ptr, head->rest.ptr);
        return parser_fail(p, written, "misspelled directive '%.*s'", STR_ARG(written));
    }
    return parser_fail(p, head->rest, "%s on prefix '%.*s'",
                       head->type == HEAD_BAD_NOT ? "unsupported -NOT combo"
                                                  : "invalid count in -COUNT specification",
                       STR_ARG(head->prefix));
}

static bool depends_on_variables(const CheckDirective *directive)
{
    for (size_t i = 0; i < directive->piece_count; i++)
        if (directive->pieces[i].kind == PIECE_STRING_DEFINITION)
            return true;
    return directive->has_uses;
}

static bool is_well_placed(CheckParser *p, const CheckHead *head, const CheckDirective *directive,
                           bool follows_match)
{
    if (head->kind == CHECK_LABEL && depends_on_variables(directive))
        return parser_fail(p, head->prefix, "found '%.*s-LABEL:' with variable definition or use",
                           STR_ARG(head->prefix));
    if (follows_match || head->kind < CHECK_NEXT || head->kind > CHECK_EMPTY)
        return true;
    CheckDirective bare = {.prefix = directive->prefix, .kind = directive->kind};
    return parser_fail(p, head->prefix, "found '%s' without previous '%.*s: line",
                       check_directive_name(p->arena, &bare).ptr, STR_ARG(head->prefix));
}

static bool add_directive(CheckParser *p, const CheckHead *head, bool follows_match)
{
    CheckFile *file = p->file;
    CheckPrefix *prefix = &file->prefixes.items[head->prefix_index];
    prefix->used = true;
    if (head->type != HEAD_DIRECTIVE)
        return report_bad_head(p, head);
    file->ends_in_head = head->ends_file;
    Str written = keeps_outer_blanks(&file->options)
                      ? head->rest
                      : drop_trailing_blanks(skip_blanks(head->rest));
    vec_reserve(p->arena, &file->directives, 1);
    CheckDirective *directive = &file->directives.items[file->directives.len];
    *directive =
        (CheckDirective){.prefix = prefix,
                         .written = written,
                         .text = blanks_rewrite(p->arena, written, file->options.strict_whitespace),
                         .line = (uint32_t)head->line,
                         .count = head->count,
                         .kind = (uint8_t)head->kind,
                         .is_literal = head->is_literal};
    if (!pattern_parse(p, directive) || !is_well_placed(p, head, directive, follows_match))
        return false;
    file->directives.len++;
    return true;
}

static bool read_directives(CheckParser *p)
{
    CheckFile *file = p->file;
    CheckScanner *scanner = check_scan(p->arena, file->source.text, &file->options);
    p->source = &file->source;
    bool follows_match = false;
    for (CheckHead head; check_scan_next(scanner, &head);) {
        if (head.type == HEAD_COMMENT)
            continue;
        if (!add_directive(p, &head, follows_match))
            return false;
        follows_match |= head.kind != CHECK_DAG && head.kind != CHECK_NOT;
    }
    Str end = {scanner->next, 0};
    file->end = (CheckDirective){file->prefixes.items, end, end, .count = 1, .kind = CHECK_END};
    return true;
}

static CheckParser start_file(Arena *arena, Source source, const CheckOptions *options)
{
    CheckFile *file = NEW(arena, CheckFile);
    *file = (CheckFile){.source = source, .options = *options};
    return (CheckParser){.arena = arena, .file = file, .wildcard = buf_new(arena)};
}

static bool read_file(CheckParser *p)
{
    if (!defines_validate(p) || !prefixes_validate(p) || !defines_parse(p))
        return false;
    vec_each (pattern, &p->file->options.implicit_nots) {
        add_implicit_not(p, *pattern);
        if (p->file->state != CHECK_FILE_OK)
            return false;
    }
    return read_directives(p) && prefixes_require_use(p);
}

const CheckFile *check_parse(Arena *arena, Source source, const CheckOptions *options)
{
    CheckParser p = start_file(arena, source, options);
    if (!read_file(&p) && p.file->state == CHECK_FILE_OK)
        p.file->state = CHECK_FILE_INVALID;
    return p.file;
}

const CheckFile *check_parse_edited(Arena *arena, const CheckFile *file, Str text)
{
    return check_parse(arena, (Source){file->source.name, text}, &file->options);
}
