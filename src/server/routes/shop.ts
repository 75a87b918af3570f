import type { FastifyInstance } from 'fastify';
import { SHOP_FOLDER, SHOP_MODES, toShopPath } from '../../journeys/shop/modes.ts';
import { shopPage } from '../../journeys/shop/shop.ts';

const CHOOSER = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>The demo shop</title><link rel="stylesheet" href="/demo/shop/1/shop.css"><link rel="icon" href="data:,">
<main><h1>Choose how the demo shop behaves</h1>
${SHOP_MODES.map((mode) => `<p><a href="${toShopPath(mode)}">${mode}</a></p>`).join('')}</main></html>`;

/** For people, and downloaded tests. It needs no token, so it is given no store. A journey gets a shop of its own. */
export function shopRoutes(app: FastifyInstance): void {
  app.get(SHOP_FOLDER, (request, reply) => {
    const mode = SHOP_MODES.find((each) => each === (request.query as { mode?: unknown }).mode);
    return mode ? reply.redirect(toShopPath(mode), 303) : reply.type('text/html; charset=utf-8').send(CHOOSER);
  });
  for (const mode of SHOP_MODES) {
    app.get(`${toShopPath(mode)}*`, (request, reply) => {
      const path = (request.params as { '*': string })['*'];
      const { status, headers, body } = shopPage(mode, {
        path,
        query: new URL(request.url, 'http://shop').searchParams,
      });
      return reply.status(status).headers(headers).send(body);
    });
  }
}
