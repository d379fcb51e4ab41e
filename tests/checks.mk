# The service's own checks. Included by the Makefile.

.PHONY: probe lint-js

# The program again, with one job type that does as it is told and a GPU that can be made to fail.
PROBE := $(BUILD)/sprawl-probe
PROBE_OBJECTS := $(call objects,$(wildcard tests/e2e/probe/*.c)) $(OBJ)/tests/e2e/probe/job_types.o

$(OBJ)/tests/e2e/probe/job_types.o: api/job_types.c
	@mkdir -p $(@D)
	@$(CC) $(C_FLAGS) -DJOB_TYPES='X(probe)' -MMD -MP -c $< -o $@

$(PROBE): $(call objects,server/main.c) $(PROBE_OBJECTS) $(LIBRARY)
	@$(LINK) -Wl,--wrap=backend_gpu $^ $(LIBS) -o $@

probe run-tests: $(PROBE)

lint-js: node_modules/.package-lock.json
	npx prettier --log-level warn --check $(JS_FILES)
	npx eslint $(JS_FILES)

# Files that api/embed.h builds into the program.
$(call objects,api/openapi.c): api/openapi.json
$(call objects,server/route_about.c): server/home.html
