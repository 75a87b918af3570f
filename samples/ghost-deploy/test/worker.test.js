import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Registry } from '../src/registry.js';
import { Worker } from '../src/worker.js';

function approvedJob() {
  const registry = new Registry();
  registry.approve('v2');
  return { registry, worker: new Worker(registry, { release: 'v2' }) };
}

test('an acknowledged deploy is not retried', () => {
  const { registry, worker } = approvedJob();
  worker.deploy();
  worker.acknowledge();
  worker.prepareRetry();
  worker.retry();
  assert.equal(registry.writes, 1);
});

test('a deploy that never arrived is retried', () => {
  const { registry, worker } = approvedJob();
  worker.prepareRetry();
  worker.retry();
  assert.equal(registry.live, 'v2');
});

test('a release that lost its approval is not retried', () => {
  const { registry, worker } = approvedJob();
  registry.revoke('v2');
  worker.prepareRetry();
  worker.retry();
  assert.equal(registry.live, null);
});
