# BUILDER is any image with Go in /usr/local/go and CA certificates in Debian's place for them.
# This tag follows the latest patch of go.mod's Go. Build with --pull, or an older local copy is used.
ARG BUILDER=golang:1.26

FROM ${BUILDER} AS build
ARG VERSION=dev
ENV CGO_ENABLED=0 GOFLAGS="-trimpath -buildvcs=false '-ldflags=-s -w -X main.version=${VERSION}'"
WORKDIR /src
COPY . .
RUN ["/usr/local/go/bin/go", "build", "-o", "/optrace-gate", "./cmd/optrace-gate"]

# No USER and no WORKDIR: reports are written into the caller's mounted directory.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /optrace-gate /src/LICENSE /
ENTRYPOINT ["/optrace-gate"]
