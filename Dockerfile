FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=${VERSION}" -o /out/tfbisect ./cmd/tfbisect

FROM mambaorg/micromamba:2.9.0 AS micromamba

FROM debian:bookworm-slim AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates tini \
    && rm -rf /var/lib/apt/lists/*
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
COPY --from=build /out/tfbisect /usr/local/bin/tfbisect
ENV TFBISECT_TOOLS=/opt/tfbisect

# bubblewrap and moto lie outside the volume, where only root can change them.
FROM base AS tools
RUN tfbisect doctor --install-only --cache /tmp/cache

FROM base
COPY --from=tools /opt/tfbisect /opt/tfbisect
RUN useradd --uid 10001 --user-group --home-dir /data --create-home --skel /dev/null tfbisect
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV TFBISECT_CACHE=/data/cache TFBISECT_DATABASE=/data/tfbisect.db
EXPOSE 8080
# tini passes signals on, and reaps what a killed sandbox leaves.
ENTRYPOINT ["tini", "-s", "--", "tfbisect"]
CMD ["serve"]
