#include "matcher/cost/analyzer.h"

#include "matcher/cost/fold.h"

ValueState analyzer_state(const Analyzer *analyzer, const IrValue *value)
{
    bool is_local = value->kind == IR_INSTRUCTION || value->kind == IR_ARGUMENT;
    return is_local ? analyzer->values[value->number] : (ValueState){0};
}

IrValue *analyzer_constant(const Analyzer *analyzer, IrValue *value)
{
    return ir_is_constant(value) ? value : analyzer_state(analyzer, value).constant;
}

IrValue **analyzer_operands(Analyzer *analyzer, const IrValue *instruction)
{
    IrValue **operands = NEW_ARRAY(&analyzer->model->scratch, IrValue *, instruction->operands.len);
    for (size_t i = 0; i < instruction->operands.len; i++) {
        IrValue *operand = ir_operand(instruction, i),
                *constant = analyzer_constant(analyzer, operand);
        operands[i] = constant ? constant : operand;
    }
    return operands;
}

bool analyzer_becomes(Analyzer *analyzer, const IrValue *instruction, IrValue *constant)
{
    analyzer->values[instruction->number].constant = constant;
    return constant != NULL;
}

bool analyzer_folds(Analyzer *analyzer, const IrValue *instruction)
{
    IrValue **operands = analyzer_operands(analyzer, instruction);
    return analyzer_becomes(analyzer, instruction,
                            fold_instruction(analyzer->model->code, instruction, operands));
}

void analyzer_write_memory(Analyzer *analyzer)
{
    analyzer->estimate.cost += analyzer->repeated_loads_saved;
    analyzer->repeated_loads_saved = 0;
    analyzer->memory_was_written = true;
}

void analyzer_escape(Analyzer *analyzer, const IrValue *value)
{
    StackSlot *slot = analyzer_state(analyzer, value).slot;
    if (!slot || slot->has_escaped)
        return;
    slot->has_escaped = true;
    analyzer->estimate.cost += slot->saved;
    analyzer_write_memory(analyzer);
}

void analyzer_escape_operands(Analyzer *analyzer, const IrValue *instruction)
{
    for (size_t i = 0; i < instruction->operands.len; i++)
        analyzer_escape(analyzer, ir_operand(instruction, i));
}

void analyzer_note_unknown(Analyzer *analyzer, const char *kind, Str name)
{
    if (analyzer->estimate.unknown.len == 0)
        analyzer->estimate.unknown =
            str_format(analyzer->model->code->arena, "%s '%.*s' in '%.*s'", kind, STR_ARG(name),
                       STR_ARG(analyzer->question.callee->name));
}
