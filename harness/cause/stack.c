#include "harness/cause/stack.h"

#include "base/path.h"

enum { TOP_FUNCTIONS = 3, MAX_NAMELESS_FUNCTIONS = 5 };

/* Parts of the names of functions that run after the fault. */
static const char reporters[] =
    "PrintStackTrace RunSignalHandlers SignalHandler CleanupOnSignal report_fatal_error "
    "reportFatal llvm_unreachable_internal __assert_fail pthread_kill __restore_rt __sanitizer "
    "__asan __tsan __ubsan __msan __cxa_throw std::terminate";

static bool is_hex_digit(char c)
{
    return char_digit_value(c) < 16;
}

/* Reads "#3 0x55d0 in main a.c:2", or without a symbolizer "3  tool 0x55d0 main + 20". Gives what
 * follows the address, or else the module. */
static bool read_frame(Str line, Str *place)
{
    line = str_trim_left(line);
    bool is_symbolized = str_consume(&line, STR("#"));
    if (str_take_while(&line, char_is_digit).len == 0 || !str_starts_with(line, STR(" ")))
        return false;
    line = str_trim_left(line);
    Str module = is_symbolized ? (Str){0} : str_take_until(&line, ' ');
    line = str_trim_left(line);
    if (!str_consume(&line, STR("0x")) ||
        str_take_while(&line, is_hex_digit).len < (is_symbolized ? 1 : 16))
        return false;
    *place = str_trim(line).len ? str_trim(line) : module;
    str_consume(place, STR("in "));
    return true;
}

static Str function_of(Str place)
{
    if (str_consume(&place, STR("(/")))
        return path_name(str_take_until(&place, ')'));
    size_t skipped = str_starts_with(place, STR("(anonymous namespace)")) ? 1 : 0;
    size_t end = skipped;
    for (int depth = 0; end < place.len && (depth > 0 || place.ptr[end] != '('); end++)
        depth += (place.ptr[end] == '<') - (place.ptr[end] == '>');
    Str name = str_head(place, end);
    if (end == place.len)
        name = str_head(name, str_find_byte(name, ' '));
    return str_trim(str_head(name, str_find(name, STR(" /"))));
}

static bool only_reports(Str function)
{
    for (Str rest = str_from(reporters); rest.len > 0;)
        if (str_contains(function, str_take_until(&rest, ' ')))
            return true;
    str_consume(&function, STR("__GI_"));
    return str_is(function, "raise") || str_is(function, "gsignal") || str_is(function, "abort");
}

/* Such a frame may be a reporter, or as well the start of the program. */
static bool is_in_runtime_library(Str function)
{
    return str_starts_with(function, STR("libc.so")) ||
           str_starts_with(function, STR("libstdc++")) || str_starts_with(function, STR("libc++"));
}

bool stack_is_nameless(Str function)
{
    return str_contains(function, STR("+0x"));
}

static bool has_enough(StrList functions)
{
    bool has_name = false;
    vec_each (function, &functions)
        has_name |= !stack_is_nameless(*function);
    return functions.len >= (has_name ? TOP_FUNCTIONS : MAX_NAMELESS_FUNCTIONS);
}

StrList stack_top_functions(Arena *arena, Str output)
{
    StrList functions = {0};
    for (bool is_in_trace = false; output.len > 0 && !has_enough(functions);) {
        Str place;
        bool is_frame = read_frame(str_take_line(&output), &place);
        if (is_in_trace && !is_frame)
            break;
        is_in_trace = is_frame;
        Str function = is_frame ? function_of(place) : (Str){0};
        /* What a reporter calls is none of the program's own, even if it has no name. */
        if (only_reports(function))
            functions.len = 0;
        else if (function.len > 0 && !is_in_runtime_library(function))
            vec_push(arena, &functions, function);
    }
    return functions;
}

size_t stack_remove_final_frames(Str *output)
{
    size_t count = 0;
    for (Str rest = str_trim_right(*output), place; rest.len > 0; count++) {
        size_t start = str_find_last_byte(rest, '\n') + 1;
        if (start == 0 || !read_frame(str_skip(rest, start), &place))
            break;
        *output = rest = str_head(rest, start - 1);
    }
    return count;
}
