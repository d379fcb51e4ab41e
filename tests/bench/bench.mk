# The benchmarks, which docs/performance.md describes. Included by the Makefile.
#
# make bench             all of these but the last; ARGS go to bench-computing
# make bench-requests    the time from a POST to the last byte
# make bench-computing   the time to compute, beside other programs
# make bench-formats     the time to a picture or a mesh
# make bench-tiles       the time to a tile of a large city
# make bench-reading     the time to read a raster
# make bench-service     the service's own speed and memory
# make bench-scheduler   the time of small work behind large
# make bench-cluster     the jobs a second that a cluster's queue carries

BENCH_SUPPORT_SOURCES := $(patsubst %.h,%.c,$(wildcard tests/bench/*.h))
BENCHMARKS := $(patsubst %.c,$(BUILD)/%,$(filter-out $(BENCH_SUPPORT_SOURCES),$(wildcard tests/bench/*.c)))
# The benchmarks run other programs beside ours. Each has a driver, which is built if its library is installed.
ABSENT_PEERS := $(if $(wildcard /usr/include/CGAL/version.h),,tests/bench/peers/cgal.cpp) \
	$(if $(wildcard /usr/include/libqhull_r/qhull_ra.h),,tests/bench/peers/qhull.c)
PEERS := $(addprefix $(BUILD)/,$(basename $(filter-out $(ABSENT_PEERS),$(wildcard tests/bench/peers/*.c*))))
SCRIPTED_BENCHMARKS := $(addprefix bench-,requests formats tiles reading service scheduler)

.PHONY: bench benchmarks bench-computing bench-cluster $(SCRIPTED_BENCHMARKS)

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

benchmarks: $(BENCHMARKS) $(PEERS)

# One after another, since each needs the whole machine.
bench:
	@for part in $(SCRIPTED_BENCHMARKS); do $(MAKE) --no-print-directory $$part ARGS= || failed=1; done; \
		$(MAKE) --no-print-directory bench-computing && exit $${failed:-0}

bench-computing:
	@deploy/install-packages.sh build bench
	$(SUBMAKE) benchmarks
	@: > $(BUILD)/bench.md; \
		for benchmark in $(BENCHMARKS); do $$benchmark --table $(BUILD)/bench.md $(ARGS) || failed=1; done; \
		echo; cat $(BUILD)/bench.md; exit $${failed:-0}

$(SCRIPTED_BENCHMARKS): bench-%:
	@deploy/install-packages.sh build test bench
	$(SUBMAKE) program node_modules/.package-lock.json
	SPRAWL=$(PROGRAM) node tests/bench/$*.mjs $(ARGS)

bench-cluster:
	@deploy/install-packages.sh build test full
	$(SUBMAKE) probe node_modules/.package-lock.json
	PATH=$$PATH:$$(deploy/install-conda.sh minio-server) SPRAWL=$(PROGRAM) node tests/bench/cluster.mjs
