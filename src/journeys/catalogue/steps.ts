import type { WrittenPlan } from '../plan/schema.ts';

export type WrittenStep = WrittenPlan['steps'][number];

const CUSTOMER = {
  'Full name': 'Test Customer',
  Email: 'customer@example.com',
  Address: '1 Example Road',
  Town: 'Exampleton',
  Postcode: 'EX1 1AA',
};

const REVIEW = { do: 'click', role: 'button', name: 'Review order' } as const;

export const look: WrittenStep = { id: 'product', instruction: 'Look at the product page.', actions: [] };

export const addToBasket: WrittenStep = {
  id: 'basket',
  instruction: 'Add the backpack to the basket.',
  actions: [{ do: 'click', role: 'button', name: 'Add to basket' }],
};

export const checkOut: WrittenStep = {
  id: 'checkout',
  instruction: 'Check out as a guest.',
  actions: [{ do: 'click', role: 'button', name: 'Check out as a guest' }],
  blockedWhen: [{ role: 'alert', text: 'unavailable' }],
};

export const sendEmptyForm: WrittenStep = {
  id: 'empty-form',
  instruction: 'Ask to review the order, with every field empty.',
  actions: [REVIEW],
};

export const sendDetails: WrittenStep = {
  id: 'review',
  instruction: 'Give delivery details, and ask to review the order.',
  stopRule: 'Stop at the review page. Never pay.',
  actions: [
    ...Object.entries(CUSTOMER).map(([name, value]) => ({ do: 'fill', role: 'textbox', name, value }) as const),
    REVIEW,
  ],
};

/** The step as a checkpoint. Without expectations, only a model can judge it. */
export function check(step: WrittenStep, expectedVisibleResult: string, expect?: WrittenStep['expect']): WrittenStep {
  return { ...step, checkpoint: true, expectedVisibleResult, ...(expect && { expect }) };
}
