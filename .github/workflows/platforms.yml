name: Platforms

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

defaults:
  run:
    # Naming the shell turns on pipefail.
    shell: bash

jobs:
  core:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - uses: actions/setup-node@v4
        with:
          node-version: 20

      # The runner has Homebrew's git, and many users have only Apple's.
      - name: Use Apple's git
        if: runner.os == 'macOS'
        run: |
          mkdir "$RUNNER_TEMP/bin"
          ln -s /usr/bin/git "$RUNNER_TEMP/bin/git"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"

      # It also builds, and on Ubuntu installs bubblewrap and lifts AppArmor's limit on it.
      - name: Run the Action
        uses: ./
        with:
          source: samples/careful

      - name: Run the core tests
        if: ${{ !cancelled() }}
        run: >-
          npx vitest run --mode quick
          test/evidence/ test/skills/ test/stats/
          test/system/{files,hosts,output,plumbing,channel,seatbelt,shell,walk,watcher}.test.ts
          test/cli/run.test.ts test/runners/node-test.test.ts test/project/formats.test.ts

      - name: Prove the cards
        if: ${{ !cancelled() }}
        run: node dist/bin/crashtest.js cards check --seeds 1

      - name: Rehearse every agent
        if: ${{ !cancelled() }}
        run: |
          node scripts/install-agents.mjs
          export PATH="$PWD/test/agents/node_modules/.bin:$PATH"
          node dist/bin/crashtest.js doctor --rehearse --json | tee "$RUNNER_TEMP/doctor.json"
          # To doctor, a missing sandbox or agent is no failure.
          for id in sandbox {claude,codex,gemini,opencode}-rehearsal; do
            jq -e --arg id "$id" 'any(.checks[]; .id == $id and .status == "ok")' "$RUNNER_TEMP/doctor.json" > /dev/null ||
              { echo "::error::$id did not pass"; exit 1; }
          done
