# One image for servers and workers. Both first stages run on the builder's own platform.

FROM --platform=$BUILDPLATFORM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=0.0.0-dev
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=linux GOARCH="$TARGETARCH" \
    go build -trimpath -buildvcs=false -ldflags "-s -w -X stategraph/internal/cli.release=$VERSION" -o /out/stategraph ./cmd/stategraph

FROM --platform=$BUILDPLATFORM golang:1.26-trixie AS tofu
WORKDIR /out
ARG TARGETARCH
ARG TOFU_VERSION=1.11.5
ARG TOFU_RELEASES=https://github.com/opentofu/opentofu/releases/download
RUN archive="tofu_${TOFU_VERSION}_linux_${TARGETARCH}.tar.gz" \
 && curl -fsSL --retry 3 -o sums "$TOFU_RELEASES/v$TOFU_VERSION/tofu_${TOFU_VERSION}_SHA256SUMS" \
 && curl -fsSL --retry 3 -o "$archive" "$TOFU_RELEASES/v$TOFU_VERSION/$archive" \
 && awk -v file="$archive" '$2 == file' sums >sum \
 && sha256sum --check --strict sum \
 && tar -xzof "$archive" tofu LICENSE

FROM debian:trixie-slim
# tini has the container's secrets in its environment, and plans run as the same user. Linux closes /proc/1/environ to
# that user if it may run the program but not read it.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl git openssh-client tini \
 && rm -rf /var/lib/apt/lists/* \
 && chmod 0711 /usr/bin/tini \
 && groupadd --gid 10001 stategraph \
 && useradd --uid 10001 --gid 10001 --create-home stategraph \
 && install -d -o 10001 -g 10001 -m 0700 /var/lib/stategraph
COPY --from=tofu /out/tofu /usr/local/bin/
COPY --from=tofu /out/LICENSE /usr/share/doc/opentofu/
COPY --from=build /out/stategraph /usr/local/bin/

ENV HOME=/home/stategraph STATEGRAPH_DATA_DIR=/var/lib/stategraph
USER 10001:10001
WORKDIR /home/stategraph
EXPOSE 8080
# tini reaps what steps leave behind. It must not get -g: a signal to the whole group would interrupt a running apply.
ENTRYPOINT ["/usr/bin/tini", "--", "/usr/local/bin/stategraph"]
CMD ["serve"]
