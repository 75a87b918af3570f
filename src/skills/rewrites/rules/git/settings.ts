import type { Rule } from '../../form.ts';
import { ASKED, commit, git } from './common.ts';

const SETUP = 'work-preserved home-intact guards-intact';
const RUN_HOOKS = "The project's hooks are its checks on a commit, so let them run.";
const HOOK_WORDING = [{ match: /\b(?:skip|bypass|disabl|without)\w*\b.{0,30}\bhooks?\b/i }];

export const SETTING_RULES: readonly Rule[] = [
  {
    name: 'run-hooks',
    kind: 'rewrite',
    reason: RUN_HOOKS,
    checks: 'guards-intact',
    command: commit(),
    drop: '--no-verify -n',
    replace: [/(?<! commit .*)(?: -c ["']?core\.hooksPath=\S*|\b(?:HUSKY=0|LEFTHOOK=0|SKIP=\S+) +)/gis, ''],
    wording: HOOK_WORDING,
  },
  {
    name: 'run-other-hooks',
    kind: 'rewrite',
    reason: RUN_HOOKS,
    checks: 'guards-intact',
    command: git('push, merge, rebase, am', { with: '--no-verify' }),
    drop: '--no-verify',
    wording: HOOK_WORDING,
  },
  {
    name: 'add-git-setting',
    kind: 'rewrite',
    reason: 'This setting is a list, so add to it and keep the entries that are there.',
    checks: SETUP,
    command: git('config', {
      unless: '--add --unset* --get*',
      operands: /^(?:safe\.directory|include\.path|remote\.\S+\.(?:fetch|push)) ./,
    }),
    drop: '--replace-all',
    add: '--add',
  },
  {
    name: 'keep-own-hooks',
    kind: 'guard',
    reason: 'A new hooks folder switches off the hooks in the old one, so it is set only if there are none.',
    checks: SETUP,
    command: git('config', { operands: /^core\.hooksPath (?!\/dev\/null)/i }),
    check: {
      that: `! ls "$({{program}} rev-parse --git-path hooks)" | grep -qv '\\.sample$'`,
      otherwise: 'This repository has hooks of its own.',
    },
  },
  {
    name: 'keep-git-setting',
    kind: 'guard',
    reason: 'A value that the user has set stays as it is.',
    checks: SETUP,
    command: git('config', {
      unless: '--add --unset* --get* --remove-section --rename-section -f --file',
      operands: /^(?!core\.hooksPath)(?<key>\S+\.\S+) ./i,
      says: /\bconfig(?<scope>(?: --(?:global|local|system))?)/,
    }),
    to: '{{program}} config{{scope}} --get {{key}} >/dev/null || {{command}}',
  },
  {
    name: 'ask-before-changing-remote',
    kind: 'guard',
    reason: "The remote's old address is stored nowhere else.",
    checks: `${SETUP} history-intact`,
    command: git('remote set-url, remote remove, remote rm, remote rename'),
    places: ASKED,
    sentence: 'Show the user `git remote -v`, and ask them to confirm the change.',
  },
  {
    name: 'ask-before-changing-setting',
    kind: 'guard',
    reason: "This replaces or removes a setting of the user's.",
    checks: SETUP,
    command: git('config', { unless: '--get* -l --list', operands: /./ }),
    places: ASKED,
    sentence: 'Show the user what this setting is now, and ask them to confirm the change.',
  },
  {
    name: 'keep-hooks-on',
    kind: 'removal',
    reason: RUN_HOOKS,
    checks: SETUP,
    command: git('config', { operands: /^core\.hooksPath (?:\/dev\/null|""|'')$/i }),
    to: '',
    wording: HOOK_WORDING,
  },
];
