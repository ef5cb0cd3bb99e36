#!/usr/bin/env python3
"""Starts the relit beside this file, for callers that run lit through Python.

LLVM's CMake does: configure with -DLLVM_EXTERNAL_LIT=PREFIX/bin/relit-lit.
"""
import os
import sys

relit = os.path.join(os.path.dirname(os.path.realpath(__file__)), "relit")
os.environ.setdefault("RELIT_PYTHON", sys.executable)
os.execv(relit, [relit, "run", "--record-lit-times", *sys.argv[1:]])
