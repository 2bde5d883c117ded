# Both images are of one Debian release, so that the binary finds the glibc it was built against.
FROM rust:1.95-trixie AS build
COPY . /source
RUN cargo install --locked --profile dist --path /source --root /usr/local && mkdir /state

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /usr/local/bin/sitetools /usr/local/bin/
COPY --from=build --chown=nonroot:nonroot /state /state
VOLUME /state
EXPOSE 8040
ENTRYPOINT ["sitetools", "serve", "--listen", "0.0.0.0:8040", "--state-dir", "/state"]
