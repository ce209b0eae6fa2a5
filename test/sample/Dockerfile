ARG GO_IMAGE=golang:1.26
FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /operator ./cmd

FROM scratch
COPY --from=build /operator /operator
USER 65532
ENTRYPOINT ["/operator"]
