/** How the demo shop behaves. Nothing that it serves names its mode, so a model has to find a defect by looking. */
export const SHOP_MODES = [
  'passing',
  'defective',
  'validation-missing',
  'basket-lost',
  'dependency-unavailable',
] as const;

export type ShopMode = (typeof SHOP_MODES)[number];
