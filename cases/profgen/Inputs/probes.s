# Macros for GNU as that write functions with pseudo-probes, encoded as clang encodes them.
#
#   function NAME [, SOURCE_NAME [, CHECKSUM]]   a frame and block 1; ends with end_function
#   inlined NAME, SITE [, LABEL [, CHECKSUM]]    block 1 of an inlinee; ends with end_inlined
#   block INDEX [, DISCRIMINATOR]                labelled NAME.INDEX
#   calls INDEX, TARGET                          labelled NAME.INDEX, and returns to NAME.INDEX.back
#   tail_calls INDEX, TARGET                     the jump is labelled NAME.INDEX
#   returns [LABEL]                              labelled NAME.ret
#
# build.sh defines guid.NAME for every name.

# Without any data, ld makes _end a symbol of .text that lies beyond that section.
        .pushsection .data
        .byte 0
        .popsection

        .set .Lbodies, 0
        .set .Lcurrent, 0

# Runs a macro with the number of the body in hand, and of the one before it in the section.
.macro in_body macro, arguments:vararg
        .altmacro
        with_numbers \macro, %.Lcurrent, %(.Lcurrent - 1), \arguments
.endm
.macro with_numbers macro, body, earlier, arguments:vararg
        .noaltmacro
        \macro \body, \earlier, \arguments
.endm

.macro describe name, checksum
    .ifndef .Ldescribed.\name
        .set .Ldescribed.\name, 1
        .pushsection .pseudo_probe_desc, "", @progbits
        .quad guid.\name
      .ifb \checksum
        .quad 100 + (guid.\name & 0xff)
      .else
        .quad \checksum
      .endif
        .uleb128 2f - 1f
1:      .ascii "\name"
2:      .popsection
    .endif
.endm

# Body N has its header in subsection 2N and its probes in 2N + 1, so the header can come last.
.macro open_body name, label, site, checksum
        describe \name, \checksum
        .set .Linliner, .Lcurrent
        .set .Lbodies, .Lbodies + 1
        .set .Lcurrent, .Lbodies
        in_body start_body, \name, \label, \site
.endm
.macro start_body body, earlier, name, label, site
        .set .Linliner\body, .Linliner
        .set .Lprobes\body, 0
        .set .Linlinees\body, 0
        .pushsection .pseudo_probe, 2 * \body, "", @progbits
    .if .Linliner
        .uleb128 \site
        .set .Lcursor\body, .Lfinal\earlier
    .else
        .set .Lcursor\body, \label
    .endif
        .quad guid.\name
        .popsection
    .macro label_in_\body suffix
\label\().\suffix:
    .endm
.endm
.macro close_body body, earlier
        .pushsection .pseudo_probe, 2 * \body
        .uleb128 .Lprobes\body, .Linlinees\body
        .popsection
        .set .Lfinal\body, .Lcursor\body
        .set .Lcurrent, .Linliner\body
.endm
.macro count_inlinee body, earlier
        .set .Linlinees\body, .Linlinees\body + 1
.endm

.macro add_label body, earlier, suffix
        label_in_\body \suffix
.endm
.macro add_probe body, earlier, index, type, discriminator=0
.Lprobe\@:
        .pushsection .pseudo_probe, 2 * \body + 1
        .uleb128 \index
        .byte 0x80 | (0x40 & (\discriminator != 0)) | \type
        .sleb128 .Lprobe\@ - .Lcursor\body
    .if \discriminator
        .uleb128 \discriminator
    .endif
        .popsection
        .set .Lcursor\body, .Lprobe\@
        .set .Lprobes\body, .Lprobes\body + 1
.endm
.macro add_sentinel body, earlier, symbol
        .pushsection .pseudo_probe, 2 * \body + 1
        .byte 0, 0x20
        .quad guid.\symbol
        .popsection
        .set .Lprobes\body, .Lprobes\body + 1
.endm

.macro function name, source_name, checksum
        .p2align 4
        .globl \name
        .type \name, @function
\name:
    .ifb \source_name
        open_body \name, \name, 0, \checksum
    .else
        open_body \source_name, \name, 0, \checksum
        in_body add_sentinel, \name
    .endif
        push %rbp
        mov %rsp, %rbp
        block 1
    .macro end_function
        in_body close_body
        .size \name, . - \name
        .purgem end_function
    .endm
.endm

.macro inlined name, site, label, checksum
        in_body count_inlinee
    .ifb \label
        open_body \name, \name, \site, \checksum
    .else
        open_body \name, \label, \site, \checksum
    .endif
        block 1
.endm
.macro end_inlined
        in_body close_body
.endm

.macro block index, discriminator=0
    .if \discriminator == 0
        in_body add_label, \index
    .endif
        in_body add_probe, \index, 0, \discriminator
        nop
.endm
.macro calls index, target
        in_body add_label, \index
        in_body add_probe, \index, 2
        call \target
        in_body add_label, \index\().back
        nop
.endm
.macro tail_calls index, target
        pop %rbp
        in_body add_label, \index
        in_body add_probe, \index, 2
        jmp \target
.endm
.macro returns label=ret
        pop %rbp
        in_body add_label, \label
        ret
.endm
