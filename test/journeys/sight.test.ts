import { test } from 'vitest';
import { checkRows, QUICK } from './sight.ts';

test('the verdict and the exported test see what a person sees', () => checkRows(QUICK));
