# Decides whether the GPU back end is built, and with which flags. Included by the Makefile.
#
# Left to itself, make builds it if it can, and otherwise says why not. CUDA=1 insists, and CUDA=0 declines.

NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
# Compute capability 7.5, the oldest that CUDA 13 builds for.
LEAST_ARCH := 75

ifeq ($(CUDA),0)
WHY_CPU_ONLY := CUDA=0 was given
else
CARDS := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep -xE '[0-9]+\.[0-9]')
CARD_ARCHS := $(sort $(shell for arch in $(subst .,,$(CARDS)); do [ $$arch -lt $(LEAST_ARCH) ] || echo $$arch; done))
# Whoever names the architectures is building for another computer, so the cards in this one do not matter.
CARDS_ARE_TOO_OLD := $(if $(CUDA_ARCHS)$(CARD_ARCHS),,$(CARDS))

# Machine code is built for this computer's cards, or else for Hopper. PTX lets any other card compile its own.
CUDA_ARCHS ?= $(or $(CARD_ARCHS),90)
CUDA_PTX ?= $(LEAST_ARCH)
# Only nvcc knows where its toolkit is, since the one on the PATH may be a script that calls another.
CUDA_TOP := $(abspath $(shell $(or $(NVCC),true) --dryrun -x cu -c /dev/null 2>&1 | sed -n 's/^.. TOP=//p'))
CUDA_FOLDERS := $(CUDA_TOP) $(wildcard $(addsuffix /targets/*,$(CUDA_TOP)))
CUDA_INCLUDES := $(addprefix -isystem ,$(wildcard $(addsuffix /include,$(filter-out /usr,$(CUDA_FOLDERS)))))
# For cards before Blackwell, this pass of nvcc 13.0 and 13.1 can drop fields of a struct that a function
# returns, and the kernel then computes with garbage. Inlining does the pass's work anyway.
WITHOUT_FAULTY_PASS := -Xcicc=--Xopt,-disable-DeadArgEliminationPass
# The compiler for later cards has no such switch, and says so in lines like these before it carries on.
NVCC_CHATTER := ^opt: (Unknown command line argument|Did you mean)|^$$
NVCC_FLAGS := -std=c++17 -O3 -I. --fmad=false $(WITHOUT_FAULTY_PASS) -lineinfo -diag-suppress 177 \
	-Xfatbin -compress-all $(if $(WERROR),-Werror all-warnings) \
	$(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	$(foreach arch,$(CUDA_PTX),-gencode arch=compute_$(arch),code=compute_$(arch))
# The runtime is static and finds the driver when it starts, so one program runs with or without a GPU.
CUDA_LIBS := $(firstword $(wildcard $(foreach folder,$(CUDA_FOLDERS),$(folder)/lib*/libcudart_static.a)) \
	-lcudart_static) -ldl -lrt

ifneq ($(CARDS_ARE_TOO_OLD),)
WHY_CPU_ONLY := the GPU has compute capability $(sort $(CARDS)), and 7.5 or later is needed
else
WHY_CPU_ONLY := $(shell deploy/check-cuda.sh $(BUILD)/cuda-check '$(NVCC)' '$(NVCC_FLAGS)' '$(CC) $(LDFLAGS)' '$(CUDA_LIBS)')
endif
endif

ifeq ($(WHY_CPU_ONLY),)
WITH_CUDA := 1
else ifeq ($(CUDA),1)
$(error CUDA=1 was given, but $(WHY_CPU_ONLY))
else
NVCC_FLAGS :=
CUDA_LIBS :=
endif
