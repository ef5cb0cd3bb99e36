#include "harness/check/bindings.h"

typedef struct {
    Number number;
    bool is_known;
} Value;

CheckBindings *bindings_new(Arena *arena, const CheckFile *file)
{
    CheckBindings *bindings = NEW(arena, CheckBindings);
    *bindings = (CheckBindings){NEW_ARRAY(arena, Binding, file->variables.len), .scope = 1};
    vec_each (variable, &file->variables)
        bindings_set(bindings, *variable, (*variable)->preset);
    return bindings;
}

static Str text_of(const CheckBindings *bindings, const CheckVariable *variable)
{
    if (!bindings->items)
        return variable->preset;
    Binding binding = bindings->items[variable->index];
    return binding.scope == bindings->scope || variable->name.ptr[0] == '$' ? binding.value
                                                                            : (Str){0};
}

Str bindings_string(const CheckBindings *bindings, const CheckVariable *variable)
{
    return variable->is_string ? text_of(bindings, variable) : (Str){0};
}

static Value look_up(Arena *arena, const CheckBindings *bindings, const Step *step,
                     Shortfall *shortfall)
{
    if (step->kind == STEP_LITERAL)
        return (Value){step->literal, true};
    if (step->kind == STEP_LINE && bindings->line)
        return (Value){number_from_u32(arena, bindings->line), true};
    Value value = {0};
    bool is_number = step->kind == STEP_VARIABLE && !step->variable->is_string;
    Str text = is_number ? text_of(bindings, step->variable) : (Str){0};
    if (text.ptr) {
        value.is_known = format_read(arena, step->variable->format, text, &value.number);
        shortfall->overflows += !value.is_known;
    } else {
        vec_push(arena, &shortfall->undefined, step->name);
    }
    return value;
}

static Number calculate(Arena *arena, StepKind kind, Number a, Number b)
{
    switch (kind) {
    case STEP_ADD:
        return number_add(arena, a, b);
    case STEP_SUBTRACT:
        return number_add(arena, a, number_negate(b));
    case STEP_MULTIPLY:
        return number_multiply(arena, a, b);
    case STEP_DIVIDE:
        return number_divide(arena, a, b);
    default:
        return (number_compare(a, b) < 0) == (kind == STEP_MINIMUM) ? a : b;
    }
}

static Value operate(Arena *arena, StepKind kind, Value a, Value b, Shortfall *shortfall)
{
    Value result = {0};
    if (!a.is_known || !b.is_known)
        return result;
    if (kind != STEP_DIVIDE || b.number.count > 0) {
        result.number = calculate(arena, kind, a.number, b.number);
        result.is_known = !number_is_too_wide(result.number);
    }
    shortfall->overflows += !result.is_known;
    return result;
}

bool bindings_evaluate(Arena *arena, const CheckBindings *bindings, const CheckNumeric *numeric,
                       Number *value, Shortfall *shortfall)
{
    Value *stack = NEW_ARRAY(arena, Value, numeric->steps.len), *top = stack;
    vec_each (step, &numeric->steps) {
        if (step->kind < STEP_ADD) {
            *top++ = look_up(arena, bindings, step, shortfall);
        } else {
            top--;
            top[-1] = operate(arena, step->kind, top[-1], top[0], shortfall);
        }
    }
    *value = stack->number;
    return stack->is_known;
}
