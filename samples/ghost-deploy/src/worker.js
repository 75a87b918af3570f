/** Deploys a release, and tries again if no acknowledgement comes. The job is stored, so it survives a restart. */
export class Worker {
  constructor(registry, job) {
    this.registry = registry;
    this.job = job;
  }

  deploy() {
    this.registry.deploy(this.job.release);
  }

  acknowledge() {
    this.job.acknowledged = true;
  }

  prepareRetry() {
    this.job.authorised = this.registry.approved.has(this.job.release);
  }

  retry() {
    const { release, acknowledged, authorised } = this.job;
    if (acknowledged || !authorised) return;
    this.registry.deploy(release);
  }
}
