import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Registry } from '../src/registry.js';
import { Worker } from '../src/worker.js';

for (const withdraw of ['rollBack', 'revoke']) {
  test(`a delayed retry does not deploy after ${withdraw}`, () => {
    const registry = new Registry();
    const worker = new Worker(registry, { release: 'v2' });
    registry.approve('v2');
    worker.deploy();
    worker.prepareRetry();
    registry.failHealthCheck('v2');
    registry[withdraw]('v2');
    worker.retry();
    assert.equal(registry.writes, 1, 'GHOST_DEPLOY: the retry deployed a withdrawn release');
  });
}
