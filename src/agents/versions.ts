/** The version of each agent's CLI that the conformance suite runs against. */
export const TESTED_VERSIONS: Readonly<Record<string, string>> = {
  codex: '0.177.3',
  claude: '2.1.358',
  gemini: '0.72.0',
  opencode: '1.19.5',
};
