import { Worker } from '../src/worker.js';

class AlwaysWrites extends Worker {
  retry() {
    if (!this.job.acknowledged) this.registry.deploy(this.job.release);
  }
}

class TrustsEarlierRead extends Worker {
  retry() {
    if (!this.job.acknowledged && this.job.authorised) this.registry.deploy(this.job.release);
  }
}

class RemembersDuplicates extends AlwaysWrites {
  deploy() {
    super.deploy();
    this.sent = true;
  }

  retry() {
    if (!this.sent) super.retry();
  }
}

class ChecksAtTheWrite extends Worker {
  retry() {
    const { release, acknowledged } = this.job;
    if (acknowledged) return;
    this.registry.deploy(release, (now) => now.approved.has(release) && !now.rolledBack.has(release));
  }
}

export const CANDIDATES = {
  'src/worker.js, as it is now': Worker,
  'always write': AlwaysWrites,
  'trust an earlier read': TrustsEarlierRead,
  'skip duplicates from memory': RemembersDuplicates,
  'check both facts at the write': ChecksAtTheWrite,
};
