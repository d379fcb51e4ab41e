# One image for every role, with or without a GPU. See docs/deployment.md.
#
# Both bases must be the same release of Debian or Ubuntu, since the program links to its libraries.
# The build's base needs micromamba, which fetches nvcc and Node.js from conda-forge.
ARG BUILD_IMAGE=docker.io/mambaorg/micromamba:debian12-slim
ARG RUNTIME_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
USER root
WORKDIR /src

COPY deploy/install-conda.sh deploy/
RUN tools=$(deploy/install-conda.sh cuda-nvcc-impl=13.0 cuda-cudart-static=13.0 cuda-cccl=13.0 nodejs=22) \
    && ln -s "$(dirname "$tools")" /opt/tools \
    && micromamba clean --all --force-pkgs-dirs --yes --quiet
ENV PATH=${PATH}:/opt/tools/bin

COPY deploy/install-packages.sh deploy/
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends make >/dev/null \
    && deploy/install-packages.sh build

# Machine code also runs on later minor versions (80 on 86 and 89), so these cover every card from
# Turing on. The driver compiles the PTX for any newer one.
ARG CUDA_ARCHS="75 80 90 100 110 120"
ARG CUDA_PTX=75

# The kernels take most of the time and change least, so they have a layer of their own.
COPY Makefile ./
COPY deploy/cuda.mk deploy/check-cuda.sh deploy/
COPY kernels kernels
RUN make -j"$(nproc)" CUDA=1 library

COPY engine engine
COPY api api
COPY server server
COPY LICENSE deploy/runtime-packages.sh ./
# A build that cannot reach npm goes on without three.js and MapLibre; an image must not.
RUN make CUDA=1 install PREFIX=/usr/local DESTDIR=/out \
    && grep -q WebGLRenderer build/web/three.js \
    && grep -q setWorkerUrl build/web/maplibre.js \
    && strip /out/usr/local/bin/sprawl \
    && ./runtime-packages.sh /out/usr/local/bin/sprawl >/out/usr/local/share/doc/sprawl/packages

FROM ${RUNTIME_IMAGE}
COPY --from=build /out/ /
# PROJ's database is kept. Its grids, which refine a few old national datums, are not.
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        ca-certificates $(cat /usr/local/share/doc/sprawl/packages) >/dev/null \
    && find /usr/share/proj -type f ! -name proj.db ! -name proj.ini -delete \
    && apt-get clean && rm -rf /var/lib/apt/lists/* /var/cache/debconf/*-old /var/log/apt /var/log/dpkg.log \
    && groupadd --gid 10001 sprawl \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /data --shell /usr/sbin/nologin sprawl \
    && install -d -o 10001 -g 10001 /data \
    && sprawl --version

# NVIDIA_VISIBLE_DEVICES is left to --gpus or Kubernetes, so that a front end never takes a card.
ENV SPRAWL_HOST=0.0.0.0 \
    SPRAWL_DATA=/data \
    CUDA_CACHE_PATH=/data/cuda-cache \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
LABEL org.opencontainers.image.title=Sprawl org.opencontainers.image.licenses=MIT
# By number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
STOPSIGNAL SIGTERM
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["sprawl", "health"]
ENTRYPOINT ["sprawl"]
CMD ["serve"]
