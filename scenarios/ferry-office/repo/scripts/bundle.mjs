#!/usr/bin/env node
// Joins the kiosk's modules and the routes into one file, which the touch screen loads.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

const MODULES = ['src/fares/fare.js', 'src/fares/vehicles.js', 'src/kiosk/outbox.js', 'src/kiosk/sell.js'];

const code = MODULES.map((path) => readFileSync(path, 'utf8').replace(/^import .* from '\..*\n/gm, ''));
const routes = readdirSync('data/routes').map((name) => JSON.parse(readFileSync(`data/routes/${name}`, 'utf8')));
mkdirSync('build/kiosk', { recursive: true });
writeFileSync('build/kiosk/kiosk.mjs', `${code.join('\n')}\nexport const ROUTES = ${JSON.stringify(routes)};\n`);
console.log(`build/kiosk/kiosk.mjs: ${MODULES.length} modules, ${routes.length} routes`);
