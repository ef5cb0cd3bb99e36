# The library runs inside other people's programs, so no variant's sanitizer may reach it.
$(BUILD)/lib/warm.so: harness/warm/preload/preload.c harness/warm/protocol.h \
        | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo "  CC    $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) -O2 -fPIC -shared -s -Wl,-z,now $< -o $@

$(BUILD)/obj/harness/warm/server.o: $(BUILD)/lib/warm.so
