import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CrashtestError, codeOf } from '../../system/errors.ts';
import { closeServer } from '../../system/network/loopback.ts';
import type { ShopMode } from './modes.ts';
import { shopPage } from './shop.ts';

export interface Shop {
  url: string;
  close(): Promise<void>;
}

/** Serves the demo shop on loopback, on a free port unless one is named. */
export async function startShop(mode: ShopMode, port = 0): Promise<Shop> {
  const server = createServer((request, response) => {
    const [path = '', ...query] = (request.url ?? '').split('?');
    const { status, headers, body } = shopPage(mode, { path, query: new URLSearchParams(query.join('?')) });
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause: unknown) => {
    throw new CrashtestError('port-unusable', `Could not listen on port ${port}: ${codeOf(cause)}.`, {
      next: 'Choose another with --port.',
      cause,
    });
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    close: () => closeServer(server),
  };
}
