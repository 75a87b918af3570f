#!/usr/bin/env node
// Starts the kiosk afresh with a few sales, so that its screens have something to show.
import { rmSync } from 'node:fs';
import { queueSale } from '../src/kiosk/outbox.js';

rmSync('var/outbox', { recursive: true, force: true });
for (const pence of [500, 750, 1240]) queueSale({ route: 'ardvane-kilbrae', demo: true, pence });
console.log('demo data ready');
