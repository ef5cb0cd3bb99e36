#include "matcher/cost/trial_graph.h"

#include "matcher/cost/facts.h"
#include "matcher/cost/intrinsics.h"
#include "matcher/cost/simplify.h"

enum { DEPTH_PAST_PHI = 3 }; /* As in LLVM. */

bool trial_computes(const IrValue *value)
{
    IrOp op = value->op;
    if (value->kind != IR_INSTRUCTION || value->operands.len > TRIAL_MOST_OPERANDS)
        return false;
    return op_is_binary(op) || op_is_cast(op) || op_picks_lanes(op) || op == OP_ICMP ||
           op == OP_FCMP || op == OP_FNEG || op == OP_SELECT || op == OP_GETELEMENTPTR ||
           intrinsic_of(ir_callee(value)).properties & INTRINSIC_FOLDS;
}

static void add_operand(Trial *trial, TrialNode *node, IrValue *operand, unsigned depth)
{
    TrialNode *added = trial_add(trial, operand, depth);
    node->operands[node->count++] = added;
}

/* The branch on the way to the phi that has compared this operand, if there is one. */
static Guard test_of_incoming(const IrValue *phi, size_t index)
{
    const IrBlock *from = phi->targets.items[index];
    const Guard guards[] = {guard_of_edge(from->last, phi->block), guard_of_block(from)};
    for (size_t i = 0; i < COUNT_OF(guards); i++) {
        if (guards[i].condition &&
            other_operand(guards[i].condition, OP_ICMP, ir_operand(phi, index)))
            return guards[i];
    }
    return (Guard){0};
}

static void add_phi(Trial *trial, TrialNode *node, unsigned depth)
{
    const IrValue *phi = node->source;
    depth = MAX_OF(depth, TRIAL_MOST_DEPTH - DEPTH_PAST_PHI);
    for (size_t i = 0; phi->operands.len == 2 && i < 2 && !node->step; i++) {
        const IrValue *step = ir_operand(phi, i);
        if (step->kind != IR_INSTRUCTION || !op_is_binary(step->op) || ir_operand(step, 0) != phi)
            continue;
        if (!ir_is_constant(ir_operand(step, 1)) && (step->op == OP_MUL || step->op >= OP_AND))
            return;
        node->step = step;
        add_operand(trial, node, ir_operand(phi, 1 - i), depth);
        add_operand(trial, node, ir_operand(step, 1), depth);
    }
    for (size_t i = 0; !node->step && i < phi->operands.len; i++) {
        add_operand(trial, node, ir_operand(phi, i), depth);
        Guard guard = test_of_incoming(phi, i);
        node->tests[i] =
            guard.condition ? trial_add(trial, (IrValue *)guard.condition, depth) : NULL;
        node->holds[i] = guard.holds;
    }
    node->kind = node->step ? TRIAL_COUNTER : TRIAL_CHOICE;
}

/* Only for a comparison does LLVM ask which pointer an integer was made of. */
static bool is_hidden(const Trial *trial, const IrValue *value)
{
    IrOp op = value->op;
    return (trial->hides_bits && op_is_cast(op)) ||
           (op == OP_PTRTOINT && trial->nodes->source->op != OP_ICMP) ||
           (trial->hides_choices && (op == OP_SELECT || op == OP_PHI));
}

/* A value that leads to itself is an unknown one there: that of the loop's turn before. */
TrialNode *trial_add(Trial *trial, IrValue *source, unsigned depth)
{
    bool is_in_cycle = false;
    for (size_t i = 0; i < trial->count; i++) {
        TrialNode *known = &trial->nodes[i];
        is_in_cycle |= known->source == source;
        if (known->source == source && !known->is_open) {
            trial->guard_is_related |= i < trial->own_count && !ir_is_constant(source);
            return known;
        }
    }
    TrialNode *node = &trial->nodes[trial->count++];
    bool is_given = ir_is_constant(source) && source->kind != IR_OPAQUE && source->kind != IR_UNDEF;
    *node = (TrialNode){is_given ? TRIAL_CONSTANT : TRIAL_UNKNOWN, source, .is_open = true};
    if (!is_in_cycle && depth <= TRIAL_MOST_DEPTH && trial->count < TRIAL_MOST_NODES &&
        !is_hidden(trial, source)) {
        if (ir_is_op(source, OP_PHI) && source->operands.len <= TRIAL_MOST_OPERANDS)
            add_phi(trial, node, depth + 1);
        else if (trial_computes(source))
            node->kind = TRIAL_OPERATION;
    }
    if (trial->hides_bits && node->kind == TRIAL_OPERATION && op_is_shift(source->op))
        add_operand(trial, node, ir_operand(source, 0), TRIAL_MOST_DEPTH + 1);
    while (node->kind == TRIAL_OPERATION && node->count < source->operands.len)
        add_operand(trial, node, ir_operand(source, node->count), depth + 1);
    node->is_open = false;
    return node;
}
