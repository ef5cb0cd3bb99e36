# The library runs inside other people's programs, so no variant's sanitizer may reach it.
$(BUILD)/lib/warm.so: $(wildcard harness/warm/preload/*) harness/warm/protocol.h \
        | $(filter setup,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo "  CC    $@"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(WERROR) -O2 -fPIC -fvisibility=hidden -shared -s \
	    -Wl,-z,now,-z,initfirst $(filter %.c,$^) -o $@

$(BUILD)/obj/harness/warm/server.o: $(BUILD)/lib/warm.so
