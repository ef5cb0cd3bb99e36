#include "harness/check/scan.h"

#include "base/lanes.h"

static const Str default_prefixes[] = {{"CHECK", 5}};
static const Str default_comment_prefixes[] = {{"COM", 3}, {"RUN", 3}};

StrList check_prefixes(const CheckOptions *options)
{
    StrList defaults = {(Str *)default_prefixes, COUNT_OF(default_prefixes)};
    return options->prefixes.len ? options->prefixes : defaults;
}

StrList check_comment_prefixes(const CheckOptions *options)
{
    StrList defaults = {(Str *)default_comment_prefixes, COUNT_OF(default_comment_prefixes)};
    return options->comment_prefixes.len ? options->comment_prefixes : defaults;
}

static void seek(const CheckScanner *scanner, ScanPrefix *prefix)
{
    const char *end = str_end(scanner->text);
    const char *found =
        prefix->name.text.len ? literal_find(&prefix->name, str_between(scanner->next, end)) : NULL;
    prefix->next = found ? found : end;
}

static void add_prefixes(Arena *arena, CheckScanner *scanner, StrList names, bool is_comment)
{
    vec_each (name, &names) {
        vec_push(arena, &scanner->prefixes, (ScanPrefix){literal_new(*name, false), is_comment});
        seek(scanner, vec_last(&scanner->prefixes));
    }
}

CheckScanner *check_scan(Arena *arena, Str text, const CheckOptions *options)
{
    CheckScanner *scanner = NEW(arena, CheckScanner);
    text = text.ptr ? text : STR("");
    *scanner = (CheckScanner){.text = text, .next = text.ptr, .counted = text.ptr, .line = 1};
    add_prefixes(arena, scanner, check_prefixes(options), false);
    add_prefixes(arena, scanner, check_comment_prefixes(options), true);
    return scanner;
}

/* The earliest, and of those the longest. NULL if none is left. */
static const ScanPrefix *next_prefix(CheckScanner *scanner)
{
    const ScanPrefix *best = NULL;
    vec_each (prefix, &scanner->prefixes) {
        if (prefix->next < scanner->next)
            seek(scanner, prefix);
        if (!best || prefix->next < best->next ||
            (prefix->next == best->next && prefix->name.text.len > best->name.text.len))
            best = prefix;
    }
    return best && best->next < str_end(scanner->text) ? best : NULL;
}

/* Reads what ends a directive's name: ":" or "{LITERAL}:". */
static bool read_colon(Str *rest, CheckHead *head)
{
    if (str_consume(rest, STR(":")))
        return true;
    if (!str_consume(rest, STR("{")))
        return false;
    do {
        *rest = str_trim_left(*rest);
        if (!str_consume(rest, STR("LITERAL")))
            return false;
        *rest = str_trim_left(*rest);
    } while (str_consume(rest, STR(",")));
    head->is_literal = true;
    return str_consume(rest, STR("}:"));
}

static bool read_count(Str *rest, CheckHead *head)
{
    Str after = *rest;
    bool is_negative = str_consume(&after, STR("-"));
    uint64_t count = 0;
    if (str_to_u64(str_take_while(&after, char_is_digit), &count) &&
        count <= (uint64_t)INT64_MAX + is_negative)
        *rest = after;
    if (is_negative || count == 0 || count > INT32_MAX || rest->len == 0 ||
        !char_is_in(rest->ptr[0], ":{")) {
        head->type = HEAD_BAD_COUNT;
        return true;
    }
    head->count = (uint32_t)count;
    return read_colon(rest, head);
}

static bool read_kind(Str *rest, CheckKind *kind)
{
    *kind = str_consume(rest, STR("NEXT"))    ? CHECK_NEXT
            : str_consume(rest, STR("SAME"))  ? CHECK_SAME
            : str_consume(rest, STR("NOT"))   ? CHECK_NOT
            : str_consume(rest, STR("DAG"))   ? CHECK_DAG
            : str_consume(rest, STR("LABEL")) ? CHECK_LABEL
            : str_consume(rest, STR("EMPTY")) ? CHECK_EMPTY
                                              : CHECK_PLAIN;
    return *kind != CHECK_PLAIN;
}

static bool is_joined_with_not(CheckKind first, Str rest)
{
    CheckKind second;
    return str_consume(&rest, STR("-")) && read_kind(&rest, &second) &&
           str_starts_with(rest, STR(":")) && (first == CHECK_NOT) != (second == CHECK_NOT) &&
           first != CHECK_LABEL && second != CHECK_LABEL;
}

static bool read_suffix(Str *rest, CheckHead *head)
{
    if (str_consume(rest, STR("COUNT-")))
        return read_count(rest, head);
    Str suffix = *rest;
    if (!read_kind(rest, &head->kind))
        return false;
    if (!is_joined_with_not(head->kind, *rest))
        return read_colon(rest, head);
    head->type = HEAD_BAD_NOT;
    *rest = suffix;
    return true;
}

/* Reads what follows a prefix. False if that makes no directive of it. */
static bool read_head(Str *rest, CheckHead *head)
{
    if (head->type == HEAD_COMMENT)
        return str_consume(rest, STR(":"));
    if (str_consume(rest, STR("-")))
        return read_suffix(rest, head);
    if (!str_consume(rest, STR("_")))
        return read_colon(rest, head);
    bool is_known = read_suffix(rest, head);
    head->type = HEAD_MISSPELLED;
    return is_known;
}

static void finish_head(CheckScanner *scanner, CheckHead *head, Str rest)
{
    scanner->line += str_count_byte(str_between(scanner->counted, head->prefix.ptr), '\n');
    head->line = scanner->line;
    scanner->next = lanes_find_either(rest.ptr, str_end(scanner->text), '\n', '\r');
    scanner->counted = head->is_literal ? head->prefix.ptr : scanner->next;
    head->rest = str_between(rest.ptr, scanner->next);
}

bool check_scan_next(CheckScanner *scanner, CheckHead *head)
{
    for (const ScanPrefix *prefix; (prefix = next_prefix(scanner));) {
        *head = (CheckHead){.type = prefix->is_comment ? HEAD_COMMENT : HEAD_DIRECTIVE,
                            .prefix_index = (size_t)(prefix - scanner->prefixes.items),
                            .prefix = {prefix->next, prefix->name.text.len},
                            .count = 1};
        Str after_prefix = str_between(str_end(head->prefix), str_end(scanner->text));
        Str rest = after_prefix;
        if ((prefix->next == scanner->text.ptr || !check_is_prefix_byte(prefix->next[-1])) &&
            read_head(&rest, head)) {
            head->ends_file = rest.len == 0 && head->type != HEAD_MISSPELLED;
            finish_head(scanner, head, head->ends_file ? after_prefix : rest);
            return true;
        }
        str_take_while(&after_prefix, check_is_prefix_byte);
        scanner->next = after_prefix.ptr;
    }
    return false;
}
