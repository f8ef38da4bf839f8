# Runs the device tests on an AMD GPU. Build from the project's root; see docs/testing.md.
ARG BASE=rocm/dev-ubuntu-24.04:6.3.3
ARG MICROMAMBA=mambaorg/micromamba:2

FROM ${MICROMAMBA} AS micromamba

FROM ${BASE}
COPY --from=micromamba /bin/micromamba /usr/local/bin/
COPY dev /opt/offloadprof/
COPY tools/scripts/toolchain.sh /opt/offloadprof/tools/scripts/
COPY docker/install.sh /opt/offloadprof/docker/
RUN /opt/offloadprof/docker/install.sh
ENV ROCM_PATH=/opt/rocm
COPY docker/run-suite.sh /opt/offloadprof/docker/
ENTRYPOINT ["/opt/offloadprof/docker/run-suite.sh"]
