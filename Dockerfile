# docs/deploying.md says how to build and run this.
FROM node:24-trixie-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates
WORKDIR /src
COPY . .
# This compiles, and fetches jdtls and Lombok unless vendor/ has them.
RUN npm ci && npm install --global --prefix /opt/java-lsp-mcp "$(npm pack --silent)"

FROM node:24-trixie-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git maven openjdk-21-jdk-headless tini \
  && rm -rf /var/lib/apt/lists/*
# A mounted project belongs to another user, which git would otherwise refuse.
RUN useradd --uid 10001 --create-home --home-dir /data java \
  && install -d -o java -g java /work \
  && git config --system safe.directory '*'
COPY --from=build /opt/java-lsp-mcp /opt/java-lsp-mcp
ENV PATH=/opt/java-lsp-mcp/bin:/usr/local/bin:/usr/bin:/bin HOME=/data LANG=C.UTF-8
ENV JAVA_LSP_MCP_HOME=/data/java-lsp-mcp JAVA_LSP_MCP_HOST=0.0.0.0 JAVA_LSP_MCP_PORT=8092
USER 10001:10001
WORKDIR /work
VOLUME /data
EXPOSE 8092
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s \
  CMD node -e "fetch('http://127.0.0.1:' + process.env.JAVA_LSP_MCP_PORT + '/healthz').then((r) => process.exit(r.ok ? 0 : 1))"
# Each root's daemon is detached, so the first process must reap it.
ENTRYPOINT ["tini", "--", "java-lsp-mcp"]
CMD ["serve", "--roots", "/work"]
