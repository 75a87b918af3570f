import { readProgram } from '../../system/programs.ts';
import type { ShopMode } from './modes.ts';
import { basketPage, deliveryPage, FIELDS, noQuotePage, notFoundPage, productPage, reviewPage } from './pages.ts';

export interface ShopRequest {
  /** Below the shop's own folder, such as `` or `basket`. Links are relative, so the shop works in any folder. */
  path: string;
  query: URLSearchParams;
}

export interface ShopReply {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** The demo shop. It only takes GET and keeps nothing: the basket travels in the URL. */
export function shopPage(mode: ShopMode, { path, query }: ShopRequest): ShopReply {
  const quantity = Math.min(Math.max(Math.trunc(Number(query.get('quantity'))) || 0, 0), 9);
  switch (path.replace(/^\//, '')) {
    case '':
      return html(productPage());
    case 'shop.css':
      return {
        status: 200,
        headers: { 'content-type': 'text/css; charset=utf-8' },
        body: readProgram('shop/shop.css'),
      };
    case 'basket':
      return html(basketPage(quantity));
    case 'delivery': {
      if (mode === 'dependency-unavailable') return html(noQuotePage(quantity), 503);
      if (!query.has('name')) return html(deliveryPage(quantity, query));
      const missing = FIELDS.find(({ name }) => !query.get(name)?.trim());
      if (missing && mode !== 'validation-missing') return html(deliveryPage(quantity, query, missing));
      return { status: 303, headers: { location: `review?${query}` }, body: '' };
    }
    case 'review':
      return html(reviewPage(mode === 'basket-lost' ? 0 : quantity, query, mode === 'defective' ? 1 : 3));
    default:
      return html(notFoundPage(), 404);
  }
}

function html(body: string, status = 200): ShopReply {
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'none'; style-src 'self'; form-action 'self'",
  };
  return { status, headers, body };
}
