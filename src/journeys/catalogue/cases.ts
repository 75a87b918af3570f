import { CrashtestError } from '../../system/errors.ts';
import type { WrittenPlan } from '../plan/schema.ts';
import type { Verdict } from '../record.ts';
import type { ShopMode } from '../shop/modes.ts';
import { addToBasket, check, checkOut, look, sendDetails, sendEmptyForm, type WrittenStep } from './steps.ts';

/** What a model may see of a case. Several cases share one, so it can't give their answers away. */
interface Criterion {
  story: string;
  criterion: string;
  /** For `--script`. */
  steps: WrittenStep[];
}

export interface DemoCase extends Criterion {
  id: string;
  title: string;
  mode: ShopMode;
  expected: Verdict;
  /** For `--script`: what stands in for the evaluator, where code can't judge. */
  canned?: { status: Verdict; reason: string };
}

const PRODUCT: Criterion = {
  story: 'As a shopper, I want the main facts of a product before I buy it.',
  criterion: 'The product page shows the name Ridgeway backpack, the colour Green and the price £80.00.',
  steps: [
    check(look, 'The name, colour and price.', [
      { role: 'heading', name: 'Ridgeway backpack' },
      { text: 'Colour: Green' },
      { text: 'Price: £80.00' },
    ]),
  ],
};

const ONE_BACKPACK = [{ text: 'Ridgeway backpack' }, { text: 'Quantity: 1' }, { text: 'Subtotal: £80.00' }];
const ON_REVIEW = { role: 'heading', name: 'Review your order' } as const;
const ON_DELIVERY = { role: 'heading', name: 'Delivery details' } as const;

const BASKET: Criterion = {
  story: 'As a shopper, I want my basket to hold what I put in it.',
  criterion: 'After the backpack is added, the basket shows it with a quantity of 1 and a subtotal of £80.00.',
  steps: [check(addToBasket, 'One backpack, and its subtotal.', [{ url: 'basket' }, ...ONE_BACKPACK])],
};

const GUEST: Criterion = {
  story: 'As a guest, I want to order without making an account.',
  criterion: 'Checking out as a guest opens the delivery form, and does not ask for a sign-in or a password.',
  steps: [
    addToBasket,
    check(checkOut, 'The delivery form, with no sign-in.', [
      ON_DELIVERY,
      { role: 'textbox', name: 'Full name' },
      { text: 'Sign in', absent: true },
      { text: 'Password', absent: true },
    ]),
  ],
};

const VALIDATION: Criterion = {
  story: 'As a guest, I want to be told what is missing from my delivery details.',
  criterion: 'Sending the guest delivery form empty stays on the form, and names the first missing field.',
  steps: [
    addToBasket,
    checkOut,
    check(sendEmptyForm, 'The form again, asking for a name.', [ON_DELIVERY, { role: 'alert', text: 'full name' }]),
  ],
};

const AMOUNTS: Criterion = {
  story: 'As a guest, I want to know the whole cost before I pay.',
  criterion: 'With one backpack, the order review shows a subtotal of £80.00, delivery of £4.95 and a total of £84.95.',
  steps: [
    addToBasket,
    checkOut,
    check(sendDetails, 'The subtotal, delivery and total.', [
      ON_REVIEW,
      { text: 'Subtotal: £80.00' },
      { text: 'Delivery: £4.95' },
      { text: 'Total: £84.95' },
    ]),
  ],
};

const ITEM_KEPT: Criterion = {
  story: 'As a guest, I want to see what I am buying before I pay.',
  criterion: 'The backpack that was added to the basket is listed in the order review, with a quantity of 1.',
  steps: [addToBasket, checkOut, check(sendDetails, 'One backpack in the review.', [ON_REVIEW, ...ONE_BACKPACK])],
};

const FEELING: Criterion = {
  story: 'As a shopper, I want to enjoy looking around the shop.',
  criterion: 'The product page feels delightful and premium.',
  steps: [check(look, 'A page that feels delightful and premium.')],
};

export const CASES: readonly DemoCase[] = [
  { id: '01', title: 'Product facts', mode: 'passing', expected: 'pass', ...PRODUCT },
  { id: '02', title: 'Basket contents', mode: 'passing', expected: 'pass', ...BASKET },
  { id: '03', title: 'Guest checkout', mode: 'passing', expected: 'pass', ...GUEST },
  { id: '04', title: 'Empty form is stopped', mode: 'passing', expected: 'pass', ...VALIDATION },
  { id: '05', title: 'Review shows all amounts', mode: 'passing', expected: 'pass', ...AMOUNTS },
  { id: '06', title: 'Review hides the total', mode: 'defective', expected: 'fail', ...AMOUNTS },
  { id: '07', title: 'Empty form gets through', mode: 'validation-missing', expected: 'fail', ...VALIDATION },
  { id: '08', title: 'Review loses the item', mode: 'basket-lost', expected: 'fail', ...ITEM_KEPT },
  { id: '09', title: 'No delivery quotes', mode: 'dependency-unavailable', expected: 'blocked', ...AMOUNTS },
  {
    id: '10',
    title: 'A matter of taste',
    mode: 'passing',
    expected: 'inconclusive',
    ...FEELING,
    canned: {
      status: 'inconclusive',
      reason: 'Taste has no measure. Say which visible things would count as premium.',
    },
  },
];

/** `6` and `06` name the same case. */
export function findCase(id: string): DemoCase {
  const found = CASES.find((each) => each.id === id.trim().padStart(2, '0'));
  if (found) return found;
  throw new CrashtestError('unknown-case', `There is no demo case "${id}".`, {
    next: `Choose from: ${CASES.map((each) => each.id).join(', ')}.`,
  });
}

/** The case's written plan for a shop at `url`. It holds no id, title or mode. */
export function scriptedPlan({ story, criterion, steps }: DemoCase, url: string): WrittenPlan {
  return { url, story, criterion, objective: `Find out whether this holds: ${criterion}`, steps };
}
