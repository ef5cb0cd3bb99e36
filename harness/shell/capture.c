#include "harness/shell/capture.h"

#include <inttypes.h>

Capture capture_new(Arena *arena, size_t limit)
{
    return (Capture){buf_new(arena), buf_new(arena), limit};
}

void capture_add(Capture *capture, Str data)
{
    size_t half = capture->limit / 2;
    Str first = str_head(data, capture->limit - half - capture->head.len);
    Buf *tail = &capture->tail;
    capture->total += data.len;
    buf_add(&capture->head, first);
    buf_add(tail, str_tail(str_skip(data, first.len), half));
    /* Letting it grow well past its share first keeps the moves rare. */
    if (tail->len > 4 * half) {
        memmove(tail->data, tail->data + tail->len - half, half);
        tail->len = half;
    }
}

Str capture_text(Arena *arena, Capture *capture, size_t limit)
{
    if (capture->total == 0)
        return STR("");
    limit = MIN_OF(limit, capture->limit);
    Str head = buf_str(&capture->head), tail = buf_str(&capture->tail);
    if (capture->total <= limit)
        return str_concat(arena, head, tail);
    size_t half = limit / 2;
    tail = str_tail(tail, half);
    Buf text = buf_new(arena);
    buf_add(&text, str_head(head, limit - half));
    buf_printf(&text, CAPTURE_GAP_MARK "%" PRIu64 " bytes]\n", capture->total - limit);
    buf_add(&text, str_tail(head, half - tail.len));
    buf_add(&text, tail);
    return buf_str(&text);
}
