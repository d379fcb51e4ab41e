# make            build build/sprawl          make demo       run an example of every job type
# make run        serve                       make test       the quick tests; test-full adds the heavy ones
# make install    honours PREFIX, DESTDIR     make bench      the benchmarks
# make lint       what CI checks              make format     reformat the source
#
# CUDA=0 builds without nvcc. CUDA_ARCHS="80 90" picks the GPUs to build for. NO_INSTALL=1 lists
# missing packages instead of installing them. SANITIZE=address,undefined builds with sanitizers.

VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
CUDA ?= $(if $(NVCC),1,0)
CFLAGS ?= -O2 -g
FONT ?= /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
SUBMAKE = @+$(MAKE) --no-print-directory $(JOBS)

LIBRARIES := libmicrohttpd jansson sqlite3 libpng zlib libxxhash nettle libjpeg libexif libtiff-4 stb libpq libcurl
WARNINGS := -Wall -Wextra -Wshadow -Wno-unused-parameter -Wno-missing-field-initializers $(if $(WERROR),-Werror)
# Every machine must round alike, so no multiply may be fused with an add.
EXACT_MATH := -ffp-contract=off -fno-math-errno
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
INCLUDES := -I. -D_GNU_SOURCE -DSPRAWL_VERSION='"$(VERSION)"' -DSPRAWL_FONT='"$(FONT)"' \
	-isystem /usr/include/geotiff \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null))
C_FLAGS = -std=c11 -fopenmp $(INCLUDES) $(WARNINGS) $(EXACT_MATH) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS)
CXX_FLAGS = -std=c++17 $(INCLUDES) $(WARNINGS) $(EXACT_MATH) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -fopenmp $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed
LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lgeotiff -lproj $(CUDA_LIBS) -lstdc++ -lpthread -lm

ALL_SOURCES := $(sort $(wildcard $(foreach top,kernels engine api server,$(top)/*.c $(top)/*/*.c $(top)/*.cpp)))
GPU_HOST_SOURCES := kernels/gpu.c kernels/gpu_transfer.c

ifeq ($(CUDA),1)
# Machine code for this computer's cards, or else for Hopper; PTX lets any other card compile its own.
CUDA_ARCHS ?= $(or $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null \
	| grep -x '[0-9.]*' | tr -d . | sort -u),90)
CUDA_PTX ?= 75
CUDA_HOME ?= $(abspath $(dir $(realpath $(NVCC)))..)
CUDA_FOLDERS := $(CUDA_HOME) $(wildcard $(CUDA_HOME)/targets/*)
INCLUDES += -DSPRAWL_CUDA $(addprefix -isystem ,$(wildcard $(addsuffix /include,$(filter-out /usr,$(CUDA_FOLDERS)))))
NVCC_FLAGS := -std=c++17 -O3 -I. --fmad=false -lineinfo -diag-suppress 177 -Xfatbin -compress-all \
	$(if $(WERROR),-Werror all-warnings) \
	$(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	$(foreach arch,$(CUDA_PTX),-gencode arch=compute_$(arch),code=compute_$(arch))
# The runtime is static and finds the driver when it starts, so one program runs with or without a GPU.
CUDA_LIBS := $(firstword $(wildcard $(foreach folder,$(CUDA_FOLDERS),$(folder)/lib*/libcudart_static.a)) \
	-lcudart_static) -ldl -lrt
SOURCES := $(filter-out kernels/gpu_absent.c,$(ALL_SOURCES))
DEVICE_SOURCES := $(wildcard kernels/*.cu kernels/*/*.c kernels/*/*.cu)
else
SOURCES := $(filter-out $(GPU_HOST_SOURCES),$(ALL_SOURCES))
endif

# Each configuration keeps its own objects, so that switching between them rebuilds nothing.
OBJ := $(BUILD)/obj-$(firstword $(shell echo '$(CC) $(C_FLAGS) $(NVCC_FLAGS)' | cksum))
objects = $(patsubst %,$(OBJ)/%.o,$(1))
OBJECTS := $(call objects,$(filter-out server/main.c,$(SOURCES)) $(addsuffix .gpu,$(DEVICE_SOURCES)))
LIBRARY := $(OBJ)/libsprawl.a
PROGRAM := $(BUILD)/sprawl

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(call objects,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
BENCH_SUPPORT_SOURCES := $(patsubst %.h,%.c,$(wildcard tests/bench/*.h))
BENCHMARKS := $(patsubst %.c,$(BUILD)/%,$(filter-out $(BENCH_SUPPORT_SOURCES),$(wildcard tests/bench/*.c)))
# The drivers of other programs that the benchmarks run beside ours, where their libraries are installed.
ABSENT_PEERS := $(if $(wildcard /usr/include/CGAL/version.h),,tests/bench/peers/cgal.cpp) \
	$(if $(wildcard /usr/include/libqhull_r/qhull_ra.h),,tests/bench/peers/qhull.c)
PEERS := $(addprefix $(BUILD)/,$(basename $(filter-out $(ABSENT_PEERS),$(wildcard tests/bench/peers/*.c*))))

.PHONY: all program library run demo install uninstall dist clean test test-full test-sanitized run-tests \
	bench benchmarks generated lint format tidy FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all:
	@pkg-config --exists $(LIBRARIES) 2>/dev/null || NO_INSTALL=1 deploy/install-packages.sh build
	$(SUBMAKE) program

program: $(PROGRAM)
ifneq ($(CUDA),1)
	@echo "$(PROGRAM) is CPU-only: $(if $(NVCC),CUDA=0 was given,nvcc was not found)."
endif

library: $(LIBRARY)

# Changes when the configuration or the list of sources does, and then everything is linked again.
$(BUILD)/configuration: FORCE
	@mkdir -p $(@D)
	@echo '$(OBJECTS)' | cmp -s - $@ || echo '$(OBJECTS)' > $@

# Files that are built into the program. The playground's three.js is served as a bundle.
export WEB_BUILD ?= $(BUILD)/web
PAGE_FILES := $(filter-out %/three.js,$(wildcard $(addprefix server/playground/*.,js css svg))) $(WEB_BUILD)/three.js
PAGE_LIST = -DPAGE_FILES='$(foreach file,$(PAGE_FILES),X($(subst .,_,$(notdir $(file))),"$(notdir $(file))","$(file)"))'

$(call objects,api/openapi.c): api/openapi.json
$(call objects,api/segment/segment_type.c): api/segment/farmland.base64
$(call objects,server/route_playground.c): $(PAGE_FILES) server/playground/index.html api/client/sprawl.js
$(call objects,server/route_playground.c): C_FLAGS += $(PAGE_LIST)

$(WEB_BUILD)/three.js: server/playground/three.js server/playground/package-lock.json
	@server/playground/bundle-three.sh $(@D)

# The road kernels are many small functions, which gain from being inlined.
$(OBJ)/kernels/road/%.c.o: C_FLAGS += $(if $(SANITIZE),,-O3)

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
	@$(NVCC) $(NVCC_FLAGS) -MMD -MP -MF $(@:.o=.d) -x cu -c $< -o $@

$(LIBRARY): $(OBJECTS) $(BUILD)/configuration
	@rm -f $@
	@$(AR) qcsT $@ $(OBJECTS)

$(PROGRAM): $(call objects,server/main.c) $(LIBRARY)
	@echo "link $@"
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/tests/unit/%: $(OBJ)/tests/unit/%.c.o $(UNIT_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ -lcmocka -lgmp $(LIBS) -o $@

$(BUILD)/tests/bench/%: $(OBJ)/tests/bench/%.c.o $(call objects,$(BENCH_SUPPORT_SOURCES)) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/tests/bench/peers/qhull: PEER_LIBS := -lqhullstatic_r
$(BUILD)/tests/bench/peers/%: tests/bench/peers/%.c tests/bench/peers/peer.h
	@mkdir -p $(@D)
	$(CC) -std=c11 -O3 -fopenmp -I. -D_GNU_SOURCE $(WARNINGS) $< $(PEER_LIBS) -lm -o $@

$(BUILD)/tests/bench/peers/cgal: tests/bench/peers/cgal.cpp tests/bench/peers/peer.h
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -O3 -DNDEBUG -frounding-math -I. $< -lmpfr -lgmp -o $@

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

NODE_TEST = SPRAWL=$(abspath $(PROGRAM)) node --test

test:
	@deploy/install-packages.sh build demo test
	$(SUBMAKE) run-tests

run-tests: program $(UNIT_TESTS) node_modules/.package-lock.json
	@failed=0; for test in $(UNIT_TESTS); do $$test || failed=1; done; exit $$failed
	$(NODE_TEST) tests/e2e/*.test.mjs

test-sanitized:
	$(SUBMAKE) run-tests BUILD=$(BUILD)/sanitized CUDA=0 SANITIZE=address,undefined,float-cast-overflow

test-full:
	@deploy/install-packages.sh build demo test full
	$(SUBMAKE) program node_modules/.package-lock.json
	minio=$$(deploy/install-conda.sh minio-server) && \
		checkers=$$(deploy/install-conda.sh docker-compose kubernetes-server kubernetes-client etcd) && \
		for suite in tests/full/*.test.mjs; do PATH=$$checkers:$$PATH:$$minio $(NODE_TEST) $$suite || failed=1; done && exit $${failed:-0}

benchmarks: $(BENCHMARKS) $(PEERS)

bench:
	@deploy/install-packages.sh build demo bench
	$(SUBMAKE) program benchmarks
	@: > $(BUILD)/bench.md; failed=0; \
		for benchmark in $(BENCHMARKS); do $$benchmark --table $(BUILD)/bench.md $(ARGS) || failed=1; done; \
		{ echo; SPRAWL=$(PROGRAM) tests/bench/post.sh || failed=1; } >> $(BUILD)/bench.md; \
		echo; cat $(BUILD)/bench.md; exit $$failed

# What is derived from the job types' tables: the client's types, and the parameter tables in docs/.
generated: all node_modules/.package-lock.json
	$(PROGRAM) types | node api/client/generate-params.mjs > api/client/params.d.ts
	rm -f api/client/sprawl.d.ts
	npx tsc api/client/sprawl.js --allowJs --declaration --emitDeclarationOnly --strict --target es2022 --module nodenext
	$(PROGRAM) types | node docs/generate-tables.mjs

FILES ?= $(sort $(shell find kernels engine api server tests docs -type f \
	\( -name '*.[ch]' -o -name '*.cu' -o -name '*.cpp' -o -name '*.js' -o -name '*.mjs' -o -name '*.css' -o -name '*.html' \) ! -path '*/node_modules/*' 2>/dev/null))
C_FILES = $(filter %.c %.h %.cu %.cpp,$(FILES))
JS_FILES = $(filter %.js %.mjs,$(FILES))
WEB_FILES = $(filter %.js %.mjs %.css %.html,$(FILES))
# CGAL's templates would keep clang-tidy busy for minutes.
UNTIDIED := $(ABSENT_PEERS) tests/bench/peers/cgal.cpp
TIDY_FILES = $(filter-out $(UNTIDIED) $(if $(filter 1,$(CUDA)),,$(GPU_HOST_SOURCES)),$(filter %.c %.cpp,$(FILES)))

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

-include tests/checks.mk
