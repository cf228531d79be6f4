# From the top of the repository: docker build --file server/deploy/Dockerfile --tag sapper .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --profile dist --path server --root /usr/local

FROM debian:bookworm-slim
# The authorities that a PostgreSQL server's certificate is checked against.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/bin/sapper-server /usr/local/bin/
RUN useradd --system --uid 7878 sapper && install --directory --owner sapper /data
USER sapper
ENV SAPPER_DATA=/data
VOLUME /data
EXPOSE 7878
ENTRYPOINT ["sapper-server"]
