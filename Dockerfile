# The public demo. See docs/arcade.md.
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN node scripts/build.mjs --no-lib && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends chromium fonts-liberation tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/programs programs
COPY --from=build /app/samples/replay.json /app/samples/demo-cases.yaml samples/
# A container rarely allows the namespaces that Chromium's sandbox needs. This browser only ever opens our own shop.
ENV NODE_ENV=production CRASHTEST_HOME=/data CRASHTEST_CHROMIUM_SANDBOX=off PORT=7878
USER node
EXPOSE 7878
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "node", "dist/bin/crashtest.js", "arcade", "--public-demo", "--host", "0.0.0.0"]
