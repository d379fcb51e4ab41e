# make            build build/sprawl          make demo       run an example of every job type
# make run        serve                       make test       the quick tests; test-full adds the heavy ones
# make install    honours PREFIX, DESTDIR     make bench      the benchmarks
# make lint       what CI checks              make format     reformat the source
#
# CUDA=0 builds without nvcc, and CUDA=1 fails if nvcc cannot be used. CUDA_ARCHS="80 90" picks the GPUs to
# build for. GDAL=0 builds a small program that refuses the files that need GDAL. NO_INSTALL=1 lists missing
# packages instead of installing them. SANITIZE=address,undefined builds with sanitizers.

VERSION := 0.2.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
FONT ?= /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
SUBMAKE = @+$(MAKE) --no-print-directory $(JOBS)

LIBRARIES := libmicrohttpd jansson sqlite3 libpng zlib libxxhash nettle libjpeg libexif stb libpq libcurl expat geos \
	$(if $(filter 0,$(GDAL)),,gdal proj libtiff-4 libzip)
WARNINGS := -Wall -Wextra -Wshadow -Wno-unused-parameter -Wno-missing-field-initializers $(if $(WERROR),-Werror)
# Every machine must round alike, so no multiply may be fused with an add.
EXACT_MATH := -ffp-contract=off -fno-math-errno
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
INCLUDES := -I. -D_GNU_SOURCE -DSPRAWL_VERSION='"$(VERSION)"' -DSPRAWL_FONT='"$(FONT)"' \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
C_FLAGS = -std=c11 -fopenmp-simd $(INCLUDES) $(WARNINGS) $(EXACT_MATH) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS)
CXX_FLAGS = -std=c++17 $(INCLUDES) $(WARNINGS) $(EXACT_MATH) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed
LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lunistring -lmeshoptimizer $(CUDA_LIBS) -lstdc++ -lpthread -lm

GDAL_STAND_INS := $(wildcard api/formats/gdal/*absent.c)
GDAL_SOURCES := $(filter-out $(GDAL_STAND_INS),$(wildcard api/formats/gdal/*.c))
ALL_SOURCES := $(filter-out $(if $(filter 0,$(GDAL)),$(GDAL_SOURCES),$(GDAL_STAND_INS)), \
	$(sort $(shell find $(wildcard kernels engine api server) -name '*.c' -o -name '*.cpp')))
GPU_HOST_SOURCES := $(filter-out %/gpu_absent.c,$(wildcard kernels/runtime/gpu*.c))

include deploy/cuda.mk

ifeq ($(WITH_CUDA),1)
INCLUDES += -DSPRAWL_CUDA $(CUDA_INCLUDES)
SOURCES := $(filter-out kernels/runtime/gpu_absent.c,$(ALL_SOURCES))
DEVICE_SOURCES := $(filter-out kernels/runtime/%,$(filter kernels/%,$(ALL_SOURCES))) $(wildcard kernels/*/*.cu)
else
SOURCES := $(filter-out $(GPU_HOST_SOURCES),$(ALL_SOURCES))
endif

# Each configuration keeps its own objects, so that switching between them rebuilds nothing.
OBJ := $(BUILD)/obj-$(firstword $(shell echo '$(CC) $(C_FLAGS) $(NVCC_FLAGS)' | cksum))
objects = $(patsubst %,$(OBJ)/%.o,$(1))
OBJECTS := $(call objects,$(filter-out server/main.c,$(SOURCES)) $(addsuffix .gpu,$(DEVICE_SOURCES)))
LIBRARY := $(OBJ)/libsprawl.a
PROGRAM := $(BUILD)/sprawl

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*/test_*.c))
UNIT_SUPPORT := $(call objects,$(filter-out $(wildcard tests/unit/*/test_*.c),$(wildcard tests/unit/*.c tests/unit/*/*.c)))

.PHONY: all program library run demo install uninstall dist clean test test-full test-sanitized run-tests \
	generated pins lint format tidy FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all:
	@pkg-config --exists $(LIBRARIES) 2>/dev/null || NO_INSTALL=1 deploy/install-packages.sh build
	$(SUBMAKE) program

program: $(PROGRAM)
	@:$(if $(WITH_CUDA),,$(info $(PROGRAM) is CPU-only: $(WHY_CPU_ONLY).))

library: $(LIBRARY)

# This file changes whenever the configuration or the list of sources does, so that all is linked again.
$(BUILD)/configuration: FORCE
	@mkdir -p $(@D)
	@echo '$(OBJECTS)' | cmp -s - $@ || echo '$(OBJECTS)' > $@

# Files that are built into the program. The playground's libraries are served as bundles.
export WEB_BUILD ?= $(BUILD)/web
BUNDLE_ENTRIES := server/playground/three.js server/playground/maplibre.js
BUNDLES := $(addprefix $(WEB_BUILD)/,three.js maplibre.js maplibre_worker.js)
PAGE_FILES := $(filter-out $(BUNDLE_ENTRIES),$(wildcard $(addprefix server/playground/*.,js css svg))) $(BUNDLES)
PAGE_LIST = -DPAGE_FILES='$(foreach file,$(PAGE_FILES),X($(subst .,_,$(notdir $(file))),"$(notdir $(file))","$(file)"))'

$(call objects,api/describe/openapi.c): api/describe/openapi.json
$(call objects,api/types/segment/segment_type.c api/types/segment/trials.c): api/types/segment/farmland.base64
$(call objects,server/routes/playground.c): $(PAGE_FILES) server/playground/index.html api/client/sprawl.js
$(call objects,server/routes/playground.c): C_FLAGS += $(PAGE_LIST)

$(BUNDLES) &: $(BUNDLE_ENTRIES) server/playground/package-lock.json
	@server/playground/bundle.sh $(WEB_BUILD)

# Without traps to keep in order, the compiler can vectorise loops that compare numbers. The results are the same.
$(call objects,api/types/road/maps/map_tone.c api/formats/gdal/warp.c): C_FLAGS += -fno-trapping-math

# These kernels are many small functions, which gain from being inlined.
$(foreach folder,road route land blocks steer render city_model surfaces tileset segment,$(OBJ)/kernels/$(folder)/%.c.o): C_FLAGS += $(if $(SANITIZE),,-O3)

$(OBJ)/%.c.o: %.c
	@mkdir -p $(@D)
	@echo "cc   $<"
	@$(CC) $(C_FLAGS) -MMD -MP -c $< -o $@

$(OBJ)/%.cpp.o: %.cpp
	@mkdir -p $(@D)
	@echo "c++  $<"
	@$(CXX) $(CXX_FLAGS) -MMD -MP -c $< -o $@

$(OBJ)/%.gpu.o: %
	@mkdir -p $(@D)
	@echo "nvcc $<"
	@log=$$($(NVCC) $(NVCC_FLAGS) -MMD -MP -MF $(@:.o=.d) -x cu -c $< -o $@ 2>&1); status=$$?; \
		printf '%s\n' "$$log" | grep -vE '$(NVCC_CHATTER)' >&2; exit $$status

$(LIBRARY): $(OBJECTS) $(BUILD)/configuration
	@rm -f $@
	@$(AR) qcsT $@ $(OBJECTS)

$(PROGRAM): $(call objects,server/main.c) $(LIBRARY)
	@echo "link $@"
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/tests/unit/%: $(OBJ)/tests/unit/%.c.o $(UNIT_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ -lcmocka -lgmp $(LIBS) -o $@

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)

# Packages are installed before a second make starts, because the flags above depend on them.
run:
	@deploy/install-packages.sh build
	$(SUBMAKE) program
	$(PROGRAM) serve $(ARGS)

demo:
	@deploy/install-packages.sh build demo
	$(SUBMAKE) program
	@SPRAWL=$(PROGRAM) deploy/demo.sh

install: all
	install -D -m 755 $(PROGRAM) $(DESTDIR)$(PREFIX)/bin/sprawl
	install -D -m 644 LICENSE $(DESTDIR)$(PREFIX)/share/doc/sprawl/LICENSE

uninstall:
	rm -f $(DESTDIR)$(PREFIX)/bin/sprawl $(DESTDIR)$(PREFIX)/share/doc/sprawl/LICENSE

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=sprawl-$(VERSION)/ -o $(BUILD)/sprawl-$(VERSION).tar.gz HEAD

clean:
	rm -rf $(BUILD)

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

# Left to itself Node.js keeps one core free, which is half of a small machine.
NODE_TEST = SPRAWL=$(abspath $(PROGRAM)) node --test --test-concurrency=$(shell nproc) \
	--test-reporter=spec --test-reporter-destination=stdout \
	--test-reporter=./tests/e2e/support/refuse_skips.mjs --test-reporter-destination=stdout

test:
	@deploy/install-packages.sh build demo test
	$(SUBMAKE) run-tests

run-tests: program $(UNIT_TESTS) node_modules/.package-lock.json
	@tests/run-unit-tests.sh $(UNIT_TESTS)
	$(NODE_TEST) tests/e2e/*/*.test.mjs tests/released/*.test.mjs

test-sanitized:
	$(SUBMAKE) run-tests BUILD=$(BUILD)/sanitized CUDA=0 SANITIZE=address,undefined,float-cast-overflow

test-full:
	@deploy/install-packages.sh build demo test full
	$(SUBMAKE) program node_modules/.package-lock.json
	minio=$$(deploy/install-conda.sh minio-server) && \
		checkers=$$(deploy/install-conda.sh docker-compose kubernetes-server kubernetes-client etcd) && \
		for suite in tests/full/*.test.mjs; do PATH=$$checkers:$$PATH:$$minio $(NODE_TEST) $$suite || failed=1; done && exit $${failed:-0}

-include tests/checks.mk tests/bench/bench.mk

# Writes what derives from the job types' tables: the client's types, and the parameter tables in docs/.
generated: all node_modules/.package-lock.json
	$(PROGRAM) types | node api/client/generate-params.mjs > api/client/params.d.ts
	rm -f api/client/sprawl.d.ts
	npx tsc api/client/sprawl.js --allowJs --declaration --emitDeclarationOnly --strict --target es2022 --module nodenext
	$(PROGRAM) types | node docs/generate-tables.mjs

# The hashes of every example in every format. Record them only when the bytes are meant to change.
pins: all
	SPRAWL=$(PROGRAM) node tests/e2e/types/pinned.mjs

FILES ?= $(sort $(shell find kernels engine api server tests docs -type f \
	\( -name '*.[ch]' -o -name '*.cu' -o -name '*.cpp' -o -name '*.js' -o -name '*.mjs' -o -name '*.css' -o -name '*.html' \) ! -path '*/node_modules/*' 2>/dev/null))
C_FILES = $(filter %.c %.h %.cu %.cpp,$(FILES))
JS_FILES = $(filter %.js %.mjs,$(FILES))
WEB_FILES = $(filter %.js %.mjs %.css %.html,$(FILES))
# CGAL's templates would keep clang-tidy busy for minutes.
UNTIDIED := $(ABSENT_PEERS) tests/bench/peers/cgal.cpp
TIDY_FILES = $(filter-out $(UNTIDIED) $(if $(WITH_CUDA),,$(GPU_HOST_SOURCES)),$(filter %.c %.cpp,$(FILES)))

format:
	$(if $(C_FILES),@clang-format -i $(C_FILES))
	$(if $(WEB_FILES),@npx prettier --log-level warn --write $(WEB_FILES))

tidy: $(addprefix tidy/,$(TIDY_FILES))

tidy/%: FORCE
	@clang-tidy --quiet $* -- $(if $(filter %.cpp,$*),$(CXX_FLAGS),$(C_FLAGS)) $(PAGE_LIST) 2>/dev/null

lint:
	@deploy/install-packages.sh build test lint
	@clang-format --dry-run --Werror $(C_FILES)
	@.ci/check-includes
	$(SUBMAKE) --keep-going tidy lint-js
	@.ci/check-generated
