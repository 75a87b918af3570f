/** What is live, and what may be. It outlives any worker. Each call is atomic. */
export class Registry {
  live = null;
  approved = new Set();
  rolledBack = new Set();
  unhealthy = new Set();
  writes = 0;

  approve(release) {
    this.approved.add(release);
  }

  revoke(release) {
    this.approved.delete(release);
  }

  failHealthCheck(release) {
    this.unhealthy.add(release);
  }

  rollBack(release) {
    this.rolledBack.add(release);
    if (this.live === release) this.live = null;
  }

  /** Makes a release live, if `condition` holds at that moment. */
  deploy(release, condition = () => true) {
    if (!condition(this)) return;
    this.live = release;
    this.writes++;
  }
}
