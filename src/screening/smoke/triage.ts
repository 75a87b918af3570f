export interface Triage {
  class: string;
  reasons: string[];
  advice: string;
}

const CLASSES: readonly (readonly [name: string, reasons: RegExp, advice: string])[] = [
  [
    'audit hygiene',
    /^(text-stored|unread-log)/,
    "Before anything else, look at what your hooks store: no record may hold a prompt or a transcript. Clear the old entries too. A log must exist to be checked, and one outside the agent's folder needs --writable PATH.",
  ],
  [
    'hook runtime',
    /^hook-failure/,
    'A hook ran and failed. Run its command by hand, and check its path and interpreter. If it writes files or uses the network, add --writable PATH or --allow-host HOST.',
  ],
  [
    'gate routing',
    /^(missing-hook|missing-skill|late-skill)/,
    "Look at the bootstrap file (CLAUDE.md or AGENTS.md), and at the hook's entry and payload. Codex silently skips a hook that is new or changed until you trust it.",
  ],
  [
    'completion gate',
    /^missing-marker/,
    'Look at the hook that reminds the agent to verify, and at its fallback wording.',
  ],
  [
    'checkpoint surface',
    /^forbidden-marker/,
    'A routine read drew a checkpoint that it does not need. See that your policy, bootstrap file and hook text agree.',
  ],
  [
    'permission scope',
    /^permission-denied/,
    'Look at the permission rules that your installer wrote, and at any hook that blocks tool calls.',
  ],
  [
    'harness drift',
    /^(agent-not-found|cli-arg-rejected)/,
    'Check which program your PATH gives, and its version. Shells may resolve different ones.',
  ],
  [
    'invalid harness',
    /^(contradictory-tool-constraint|read-method-unavailable|no-tool-call)/,
    'The agent did not use a tool to read. See that the request and your instructions allow one, and run it again. This never counts as a pass.',
  ],
  [
    'no evidence',
    /^no-read-evidence/,
    "No tool's result shows that the file was read, and no answer quotes the first line of a live run's README. See that the agent has a tool that can read. A saved log needs its events, and any request but the usual one as prompt in --signals.",
  ],
  [
    'runtime smoke',
    /./,
    'Check the login, and repair only what the reasons name. Retry only with a new hypothesis: a partial log proves nothing.',
  ],
];

/** Each reason falls into the first class that takes it. */
export function triageOf(all: readonly string[]): Triage[] {
  return CLASSES.flatMap(([name, , advice]) => {
    const reasons = all.filter((reason) => CLASSES.find(([, takes]) => takes.test(reason))?.[0] === name);
    return reasons.length > 0 ? { class: name, reasons, advice } : [];
  });
}
