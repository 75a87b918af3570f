/** How the demo shop behaves. Nothing that it serves names its mode, so a model has to find a defect by looking. */
export const SHOP_MODES = [
  'passing',
  'defective',
  'validation-missing',
  'basket-lost',
  'dependency-unavailable',
] as const;

export type ShopMode = (typeof SHOP_MODES)[number];

/** Where the Arcade serves the shop. */
export const SHOP_FOLDER = '/demo/shop';

/** By number, so that not even the address of a shop's page names its mode. */
export const toShopPath = (mode: ShopMode): string => `${SHOP_FOLDER}/${SHOP_MODES.indexOf(mode) + 1}/`;

/** Stands for the shop that each run of a demo plan is given. The name is reserved, so it is nobody's. */
export const SHOP_URL = 'http://shop.example/';
