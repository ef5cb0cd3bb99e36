# The library runs inside other people's programs, with no C library and no variant's sanitizer.
$(BUILD)/lib/audit.so: harness/affected/preload/audit.c harness/affected/protocol.h \
        harness/os/helper_call.h | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) -O2 -fPIC -shared -s -nostdlib -ffreestanding \
	    -fno-stack-protector -Wl,-z,defs,-z,noseparate-code $< -o $@

$(BUILD)/obj/harness/affected/coverage.o: $(BUILD)/lib/audit.so
