/* An event has one of these forms, after the columns that `perf script -F` asks for:
 *
 *   PERF_RECORD_MMAP PID/TID: [0xADDRESS(0xLENGTH) @ OFFSET]: x PATH
 *   PERF_RECORD_MMAP2 PID/TID: [0xADDRESS(0xLENGTH) @ OFFSET DEVICE INODE GENERATION]: r-xp PATH
 *   PERF_RECORD_MMAP2 PID/TID: [0xADDRESS(0xLENGTH) @ OFFSET <BUILD-ID>]: r-xp PATH
 */
#include "matcher/profgen/mmap_event.h"

#define EVENT_NAME STR("PERF_RECORD_MMAP")
enum { SHORTEST_EVENT = 50, MOST_LEADING_BYTES = 160 };

bool mmap_is_event(Str line)
{
    return str_trim_right(line).len >= SHORTEST_EVENT &&
           str_contains(str_head(line, MOST_LEADING_BYTES), EVENT_NAME);
}

static bool is_hex_digit(char c)
{
    return char_digit_value(c) < 16;
}

static bool is_permission(char c)
{
    return c == '-' || (c >= 'a' && c <= 'z');
}

/* perf writes zero without the 0x. */
static bool take_hex(Str *text, uint64_t *number)
{
    *number = 0;
    if (!str_consume(text, STR("0x")))
        return str_consume(text, STR("0"));
    return str_to_u64_radix(str_take_while(text, is_hex_digit), 16, number);
}

static bool take_process(Str *text, int64_t *pid)
{
    bool negative = str_consume(text, STR("-"));
    uint32_t magnitude, thread;
    if (!str_to_u32(str_take_until(text, '/'), &magnitude))
        return false;
    *pid = negative ? -(int64_t)magnitude : magnitude;
    return str_to_u32(str_take_until(text, ':'), &thread);
}

static bool take_extent(Str *text, MmapEvent *event)
{
    return str_consume(text, STR(" [")) && take_hex(text, &event->address) &&
           str_consume(text, STR("(")) && take_hex(text, &event->length) &&
           str_consume(text, STR(") @ ")) && take_hex(text, &event->file_offset);
}

static bool take_identity(Str *text, MmapEvent *event)
{
    if (!str_consume(text, STR(" ")))
        return false;
    if (str_consume(text, STR("<")))
        event->build_id = str_take_while(text, is_hex_digit);
    *text = str_skip(*text, str_find(*text, STR("]: ")));
    return true;
}

bool mmap_parse(Str line, MmapEvent *event)
{
    *event = (MmapEvent){0};
    Str rest = str_skip(str_skip(line, str_find(line, EVENT_NAME)), EVENT_NAME.len);
    bool has_identity = str_consume(&rest, STR("2"));
    bool valid = str_consume(&rest, STR(" ")) && take_process(&rest, &event->pid) &&
                 take_extent(&rest, event) && (!has_identity || take_identity(&rest, event)) &&
                 str_consume(&rest, STR("]: "));
    Str permissions = str_take_while(&rest, is_permission);
    valid = valid && permissions.len > 0 && str_consume(&rest, STR(" "));
    event->is_executable = str_contains(permissions, STR("x"));
    event->path = str_trim_right(rest);
    return valid;
}
