#!/bin/sh
# Prints why the GPU back end cannot be built here, or nothing if it can. The Makefile calls it as
#
#     check-cuda.sh FOLDER NVCC NVCC_FLAGS LINK_COMMAND LIBRARIES
#
# It builds a small program in FOLDER, and remembers a success there until a compiler or a flag changes.
folder=$1 nvcc=$2 flags=$3 link=$4 libraries=$5
least_release=13

refuse() {
    echo "$*"
    exit
}

[ -n "$nvcc" ] || refuse "nvcc was not found"
version=$($nvcc --version 2>/dev/null)
release=$(echo "$version" | sed -n 's/^Cuda compilation tools, release \([0-9]*\.[0-9]*\).*/\1/p')
[ -n "$release" ] || refuse "$nvcc is not the compiler of NVIDIA's CUDA toolkit"
[ "${release%.*}" -ge $least_release ] || refuse "$nvcc is from CUDA $release, and CUDA $least_release or later is needed"

setup="$* $version ${NVCC_CCBIN:-} ${NVCC_PREPEND_FLAGS:-} $(${NVCC_CCBIN:-g++} --version 2>&1)"
passed=$folder/passed-$(echo "$setup" | cksum | cut -d' ' -f1)
[ ! -e "$passed" ] || exit 0

mkdir -p "$folder"
trial=$folder/trial-$$
trap 'rm -f "$trial" "$trial.cu" "$trial.o"' EXIT
cat >"$trial.cu" <<'PROGRAM'
#include <cooperative_groups.h>
#include <cub/version.cuh>
__global__ void meet() { cooperative_groups::this_grid().sync(); }
int main() { meet<<<1, 1>>>(); }
PROGRAM

# The first line that names an error, or else the first of all.
first_error() {
    { echo "$1" | grep -iE 'error|fatal|cannot'; echo "$1"; } | head -n 1
}

log=$($nvcc $flags -c "$trial.cu" -o "$trial.o" 2>&1) ||
    refuse "$nvcc cannot compile CUDA code with this host compiler: $(first_error "$log")"
log=$($link "$trial.o" $libraries -lstdc++ -lpthread -o "$trial" 2>&1) ||
    refuse "the static CUDA runtime that belongs to $nvcc cannot be linked: $(first_error "$log")"
touch "$passed"
