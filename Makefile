# Builds relit and profmatch. `make VARIANT=asan|tsan ...` does the same under sanitizers, in a
# folder of its own. docs/development.md lists the targets.
PREFIX ?= /usr/local
VARIANT ?=
BUILD := build$(if $(VARIANT),/$(VARIANT))
MAKEFLAGS += --no-builtin-rules $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

ifeq ($(VARIANT),)
CFLAGS ?= -O2 -g
else
CFLAGS := -O1 -g -fno-omit-frame-pointer
endif
SANITIZE_asan := -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread
SANITIZE_fuzz := $(SANITIZE_asan) -fsanitize=fuzzer-no-link
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers
LANGUAGE := -std=gnu11 -D_GNU_SOURCE -DPCRE2_CODE_UNIT_WIDTH=8 -I. -DBUILD_FOLDER='"$(BUILD)"'
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) $(SANITIZE_$(VARIANT)) $(CPPFLAGS) $(CFLAGS) -pthread
LINK = $(CC) $(SANITIZE_$(VARIANT)) $(CFLAGS) $(LDFLAGS) -pthread -Wl,--as-needed

HARNESS_LIBS := -lpcre2-8 -lyaml -ljansson -lelf -lz -liberty -lm
MATCHER_LIBS := -lyaml -ljansson -lmd -lz -lzstd -liberty -ldw -lelf -lZydis -lm

sources = $(sort $(wildcard $(1)/*.c $(1)/*/*.c))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
BASE := $(call sources,base)
HARNESS := $(call sources,harness)
MATCHER := $(call sources,matcher)
UNIT := $(wildcard tests/unit/*/*_test.c)
UNIT_SUPPORT := $(filter-out $(UNIT),$(call sources,tests/unit))
FUZZ := $(wildcard tests/fuzz/*/*_fuzz.c)

PROGRAMS := $(BUILD)/bin/relit $(BUILD)/bin/relit-lit $(BUILD)/bin/profmatch
UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/%,$(UNIT))
FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/bin/%,$(FUZZ))

.PHONY: all setup regress test units fuzz fuzzers bench format language-flags install uninstall clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS)

$(BUILD)/obj/%.o: %.c | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(COMPILE) -MMD -MP -c $< -o $@
	@sed -n 's|^EMBED_FILE([a-z_]*, "\([^"]*\)").*|$@: \1|p' $< >> $(@:.o=.d)

$(BUILD)/obj/tests/%.o: WARNINGS += -Wno-conversion -Wno-unused-parameter

$(BUILD)/lib/base.a: $(call objects,$(BASE))
$(BUILD)/lib/harness.a: $(call objects,$(filter-out %/main.c,$(HARNESS)))
$(BUILD)/lib/matcher.a: $(call objects,$(filter-out %/main.c,$(MATCHER)))
$(BUILD)/lib/support.a: $(call objects,$(UNIT_SUPPORT))
$(BUILD)/lib/%.a:
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcsT $@ $^

WITH_base := $(BUILD)/lib/base.a
WITH_harness := $(BUILD)/lib/harness.a $(WITH_base)
WITH_matcher := $(BUILD)/lib/matcher.a $(WITH_base)
LIBS_base := -lyaml -liberty -lm
LIBS_harness = $(HARNESS_LIBS)
LIBS_matcher = $(MATCHER_LIBS)

define link
@mkdir -p $(@D)
@echo "  LINK  $@"
@$(LINK) $^ $(1) -o $@
endef

$(BUILD)/bin/relit: $(BUILD)/obj/harness/cli/main.o $(WITH_harness)
	$(call link,$(HARNESS_LIBS))

$(BUILD)/bin/relit-lit: harness/cli/relit-lit.py
	@install -D -m 755 $< $@

$(BUILD)/bin/profmatch: $(BUILD)/obj/matcher/cli/main.o $(WITH_matcher)
	$(call link,$(MATCHER_LIBS))

# A unit test or fuzz target links the part of the project that its folder names.
.SECONDEXPANSION:
$(UNIT_TESTS): $(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/lib/support.a $$(WITH_$$(*D))
	$(call link,$(LIBS_$(*D)) -lcmocka)

$(FUZZERS): $(BUILD)/bin/%: $(BUILD)/obj/tests/fuzz/%.o $$(WITH_$$(*D))
	$(call link,$(LIBS_$(*D)) -fsanitize=fuzzer)

setup:
	@.ci/setup build $(if $(filter test,$(MAKECMDGOALS)),test)

regress: all
	$(BUILD)/bin/relit --path $(BUILD)/bin cases

units: $(UNIT_TESTS)

test: all units
	python3 tests/run.py --build $(BUILD) $(TESTS)

FUZZ_CC ?= clang-22
FUZZ_SECONDS ?= 600
fuzzers: $(FUZZERS)

fuzz:
	$(MAKE) VARIANT=fuzz CC=$(FUZZ_CC) fuzzers
	tests/fuzz/run.sh build/fuzz $(FUZZ_SECONDS) $(TARGETS)

bench: all
	python3 tests/bench/run.py $(BENCH)

format:
	clang-format -i $$(git ls-files --cached --others --exclude-standard '*.c' '*.h')

language-flags:
	@echo $(LANGUAGE)

# Links named FileCheck and so on stay out of bin/, where they would hide LLVM's programs.
BINDIR = $(DESTDIR)$(PREFIX)/bin
LINKDIR = $(DESTDIR)$(PREFIX)/libexec/relit
LINKS := FileCheck split-file not count
SHAREDIR = $(DESTDIR)$(PREFIX)/share
MANUALS := $(foreach name,relit profmatch, \
	man/man1/$(name).1 bash-completion/completions/$(name) zsh/site-functions/_$(name))

define manual
@mkdir -p $(@D)
$< manual $(1) > $@
endef

$(BUILD)/share/man/man1/%.1: $(BUILD)/bin/%
	$(call manual,man)
$(BUILD)/share/bash-completion/completions/%: $(BUILD)/bin/%
	$(call manual,bash)
$(BUILD)/share/zsh/site-functions/_%: $(BUILD)/bin/%
	$(call manual,zsh)

install: all $(addprefix $(BUILD)/share/,$(MANUALS))
	for file in $(MANUALS); do install -Dm 644 $(BUILD)/share/$$file "$(SHAREDIR)/$$file" || exit; done
	install -d "$(BINDIR)" "$(LINKDIR)"
	install -m 755 $(PROGRAMS) "$(BINDIR)"
	for name in $(LINKS); do ln -sf ../../bin/relit "$(LINKDIR)/$$name"; done

uninstall:
	rm -f "$(BINDIR)/relit" "$(BINDIR)/relit-lit" "$(BINDIR)/profmatch"
	rm -rf "$(LINKDIR)"
	for file in $(MANUALS); do rm -f "$(SHAREDIR)/$$file"; done

clean:
	rm -rf build

-include $(wildcard harness/*/rules.mk matcher/*/rules.mk)
-include $(patsubst %.o,%.d,$(call objects,$(BASE) $(HARNESS) $(MATCHER) $(UNIT) $(UNIT_SUPPORT) $(FUZZ)))
