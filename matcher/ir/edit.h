/* Adds, moves and removes instructions and blocks. */
#ifndef MATCHER_IR_EDIT_H
#define MATCHER_IR_EDIT_H
#include "matcher/ir/code.h"

/* These two are in no block and no list yet. Without a type, the instruction has no result. */
IrValue *ir_new_instruction(IrCode *code, IrBody *body, IrOp op, const IrType *type);
IrBlock *ir_new_block(IrCode *code, IrBody *body);

/* A new instruction with lists of its own, which hold what those of `original` hold. */
IrValue *ir_copy_instruction(IrCode *code, IrBody *body, const IrValue *original);

/* Without `before`, at the end. */
void ir_insert(IrBlock *block, IrValue *before, IrValue *instruction);
void ir_remove(IrValue *instruction);
/* Removes the instruction, and has its users use `value`. */
void ir_replace(IrCode *code, IrValue *instruction, IrValue *value);

/* Without `before`, at the end. */
void ir_insert_block(IrBlockList *list, IrBlock *before, IrBlock *block);
void ir_remove_block(IrBlockList *list, IrBlock *block);

void ir_count_edges(const IrBlockList *list);

/* Ends the block with a jump. */
void ir_add_jump(IrCode *code, IrBody *body, IrBlock *block, IrBlock *target);
void ir_add_incoming(IrCode *code, IrValue *phi, IrValue *value, IrBlock *from);

/* Moves `first`, which may be NULL, and all after it in its block to the end of `block`. The phis
 * of the successors follow. */
void ir_move_tail(IrValue *first, IrBlock *block);

/* Moves `first` and all after it to a new block right after its own, which is left unended. */
IrBlock *ir_split_block(IrCode *code, IrBody *body, IrBlockList *list, IrValue *first);

/* Tells the phis of `block` that one edge from `from` is gone. A phi that is left with one value
 * is replaced by it. */
void ir_remove_edge(IrCode *code, IrBlock *from, IrBlock *block);

/* What the phi is when control comes from `from`, or NULL. */
IrValue *ir_incoming(const IrValue *phi, const IrBlock *from);
IrValue *ir_first_after_phis(const IrBlock *block);
#endif
