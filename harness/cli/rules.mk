# Parts that are declared but not written yet.
HARNESS_LIBS += harness/cli/unwritten.ld
