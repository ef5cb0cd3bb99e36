#include "harness/report/json_rows.h"

static const char *const side_keys[SIDE_COUNT] = {"expected", "actual"};

static json_t *json_of_line(const ComparedLine *line)
{
    json_t *parts = json_array();
    vec_each (part, &line->parts)
        json_array_append_new(parts, markup_json_string(*part));
    return json_pack("{sI so}", "line", (json_int_t)line->number, "parts", parts);
}

json_t *json_rows_of(ComparedRows rows)
{
    json_t *list = json_array();
    vec_each (row, &rows) {
        json_t *object = json_pack("{sb}", "differs", row->differs);
        for (int side = 0; side < SIDE_COUNT; side++)
            if (row->sides[side].parts.len > 0)
                json_object_set_new(object, side_keys[side], json_of_line(&row->sides[side]));
        json_array_append_new(list, object);
    }
    return list;
}

static ComparedLine read_line(Arena *arena, const json_t *object)
{
    json_int_t number = json_integer_value(json_object_get(object, "line"));
    ComparedLine line = {number > 0 ? (size_t)number : 0};
    const json_t *parts = json_object_get(object, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        vec_push(arena, &line.parts,
                 str_copy(arena, (Str){json_string_value(part), json_string_length(part)}));
    }
    return line;
}

ComparedRows json_rows_read(Arena *arena, const json_t *list)
{
    ComparedRows rows = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *object = json_array_get(list, i);
        ComparedRow row = {.differs = json_is_true(json_object_get(object, "differs"))};
        for (int side = 0; side < SIDE_COUNT; side++)
            row.sides[side] = read_line(arena, json_object_get(object, side_keys[side]));
        vec_push(arena, &rows, row);
    }
    return rows;
}
