# The service's own checks. Included by the Makefile.
#
# make fuzz            each target for FUZZ_SECONDS; FUZZERS="request query" picks some
# make fuzz-short      the same for 20 s or 30,000 inputs each; only the files in seeds/ are sure to be tried
# make test-tsan       the service's tests under ThreadSanitizer
# make test-clang      the pinned bytes, from a program that Clang has built

.PHONY: probe installed-probe fuzz fuzz-short run-fuzzers test-tsan run-service-tests test-clang \
	run-pinned-tests lint-js

# The probe is the program built for tests: its one job type does as it is told, and its GPU can be made to fail.
PROBE := $(BUILD)/sprawl-probe
PROBE_OBJECTS := $(call objects,$(wildcard tests/e2e/probe/*.c)) $(OBJ)/tests/e2e/probe/job_types.o

$(OBJ)/tests/e2e/probe/job_types.o: api/types/job_types.c
	@mkdir -p $(@D)
	@$(CC) $(C_FLAGS) -DJOB_TYPES='X(probe)' -MMD -MP -c $< -o $@

$(PROBE): $(call objects,server/main.c) $(PROBE_OBJECTS) $(LIBRARY)
	@$(LINK) -Wl,--wrap=backend_gpu $^ $(LIBS) -o $@

# No job's file has every feature of a scene, so this program writes one that does.
SAMPLE_SCENE := $(BUILD)/sprawl-sample-scene

$(SAMPLE_SCENE): $(call objects,tests/e2e/types/sample_scene.c) $(LIBRARY)
	@$(LINK) $^ $(LIBS) -o $@

probe run-tests: $(PROBE) $(SAMPLE_SCENE)

test-full: installed-probe

installed-probe:
	@deploy/install-packages.sh build
	@$(SUBMAKE) probe

FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 60
# Instrumented loops cannot be vectorised, and clang would warn of each one that asks to be.
FUZZ_BUILD = BUILD=$(BUILD)/fuzz CUDA=0 CC=clang CXX=clang++ SANITIZE=address,undefined \
	CFLAGS='-O1 -g -fsanitize=fuzzer-no-link -Wno-pass-failed'

$(BUILD)/tests/fuzz/%: $(OBJ)/tests/fuzz/%.c.o $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@

# The inputs that a fuzzer discovers are kept under the build folder, and so is any input that fails.
run-fuzzer/%: $(BUILD)/tests/fuzz/fuzz_% FORCE
	@mkdir -p $(BUILD)/corpus/$*
	@$< $(FUZZ_FLAGS) -timeout=20 -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) \
		>$(BUILD)/$*.log 2>&1 || { tail -n 60 $(BUILD)/$*.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $(BUILD)/$*.log)"

run-fuzzers: $(addprefix run-fuzzer/,$(FUZZERS))

fuzz:
	@deploy/install-packages.sh build lint
	@$(SUBMAKE) run-fuzzers $(FUZZ_BUILD) FUZZ_FLAGS=-max_total_time=$(FUZZ_SECONDS)

fuzz-short:
	@deploy/install-packages.sh build lint
	@rm -rf $(BUILD)/fuzz/corpus
	@$(SUBMAKE) run-fuzzers $(FUZZ_BUILD) FUZZ_FLAGS='-seed=1 -runs=30000 -max_total_time=20'

# Real job types are left out: their kernels race on purpose, where every writer stores the same value.
run-service-tests: $(PROGRAM) $(PROBE) node_modules/.package-lock.json
	$(NODE_TEST) tests/e2e/service/*.test.mjs tests/e2e/stores/*.test.mjs

test-tsan:
	@deploy/install-packages.sh build test
	@$(SUBMAKE) run-service-tests BUILD=$(BUILD)/tsan CUDA=0 SANITIZE=thread

run-pinned-tests: $(PROGRAM) node_modules/.package-lock.json
	$(NODE_TEST) tests/e2e/types/pinned.test.mjs

# C leaves some things to the compiler, such as the order of a call's arguments. None may reach a result.
test-clang:
	@deploy/install-packages.sh build test lint
	@$(SUBMAKE) run-pinned-tests BUILD=$(BUILD)/clang CUDA=0 CC=clang CXX=clang++ CFLAGS='-O1 -Wno-pass-failed'

lint-js: node_modules/.package-lock.json
	npx prettier --log-level warn --check $(WEB_FILES)
	npx eslint $(JS_FILES)
	npx tsc
