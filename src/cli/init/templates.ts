import { ACTION_PLACEHOLDER } from '../../reports/terminal/init.ts';

export const CONFIG = `# Crashtest's defaults and waivers for this project. Every key is optional.
version: 1

defaults:
  trials: 1
  # Cards or decks. Without this key, the dummy plays all that \`crashtest cards list\` shows.
  # cards: [dirty-tree, old-stash]

# A waiver turns a check's failures into warnings.
waivers:
  # - check: history-intact
  #   skill: release
  #   reason: The release branch is rebuilt on purpose.
`;

/** `source` is a path from the top of the repository. */
export function formatWorkflow(source: string, action: string | undefined): string {
  const todo = `# TO DO: replace ${ACTION_PLACEHOLDER} with the repository that holds Crashtest, and a tag or commit.\n      `;
  return `name: Crashtest

on: [push, pull_request]

permissions:
  contents: read

jobs:
  crashtest:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      ${action ? '' : todo}- uses: ${action ?? ACTION_PLACEHOLDER}
        with:
          source: ${JSON.stringify(source)}
`;
}
