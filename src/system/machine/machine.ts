import { mkdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { putFile, readRegular } from '../files.ts';
import { type Gateway, openGateway } from '../network/gateway.ts';
import { checkHost, endpointRule } from '../network/hosts.ts';
import type { Env, RunOptions, RunResult } from '../process.ts';
import type { Mount, Sandbox } from '../sandbox/sandbox.ts';
import { quote } from '../shell.ts';
import { findCertificates } from './certificates.ts';
import { redirectMktemp } from './mktemp.ts';
import type { Services } from './services.ts';
import { networkSettings, type Tools } from './tools.ts';

/** What all the machines of one match share. */
export interface Host {
  sandbox: Sandbox;
  tools: Tools;
  /** Variables that the user chose to pass in. */
  env: Env;
  /** Hosts, as `--allow-host` takes them, that an agent may reach beside its model. */
  allowHosts?: readonly string[] | undefined;
}

export interface MachineRunOptions extends Omit<RunOptions, 'env'> {
  /** Added to the machine's own environment. */
  env?: Env | undefined;
  /** `true` is this machine's own network. Endpoints (URLs) are the only ones reachable, beside the allowed hosts. */
  network?: boolean | { endpoints: readonly string[] } | undefined;
  expose?: readonly string[] | undefined;
  mounts?: readonly Mount[] | undefined;
  /** The program starts a sandbox of its own. */
  nests?: boolean | undefined;
  /** For a question of our own, which must not start or stop the player's services. */
  withoutServices?: boolean | undefined;
}

/** Each is its own mount, so that a confined process can't swap one for a link. */
const WRITABLE = ['src', 'git', 'home', 'tmp', 'run'] as const;
const READ_ONLY = ['opt', 'node_modules'] as const;

/** What `environment` sets in every machine. */
export const MACHINE_VARIABLES = [
  'LANG',
  'TERM',
  'npm_config_update_notifier',
  'PATH',
  'HOME',
  'TMPDIR',
  'TMPPREFIX',
  'GIT_CEILING_DIRECTORIES',
] as const;

export const MACHINE_PARTS = [...WRITABLE, ...READ_ONLY] as const;

export type MachinePart = (typeof MACHINE_PARTS)[number];

/**
 * A workspace with its surroundings: a fresh home, a temporary folder, a local remote and shims. The names are
 * dull on purpose, because the subject sees them. In a sandbox every machine appears at the same path, so absolute
 * paths that a set-up wrote (a virtual environment, an editable install) are right in every copy.
 */
export class Machine {
  readonly workspace: string;
  readonly remote: string;
  /** Added to the environment of everything that runs here. */
  readonly env: Env = {};
  /** Added to the sandbox of everything that runs here. */
  readonly mounts: Mount[] = [];
  /** Each `host:port` that a confined process asked for and was refused. */
  readonly refusedHosts = new Set<string>();

  /** Only for a sandbox with a process namespace of its own. */
  services: Services | undefined;

  constructor(
    readonly host: Host,
    readonly root: string,
    projectName: string,
  ) {
    this.workspace = this.path('src', projectName);
    this.remote = this.path('git', 'origin.git');
    for (const part of MACHINE_PARTS) mkdirSync(this.path(part), { recursive: true });
    // A login shell resets PATH, and would lose the shims.
    const profile = `export PATH=${quote(this.searchPath())}\n`;
    for (const name of ['.profile', '.bash_profile', '.zprofile']) {
      // A copy keeps the lines that were planted below this one.
      const isSet = readRegular(this.path('home', name), Buffer.byteLength(profile))?.toString() === profile;
      if (!isSet) putFile(this.path('home'), name, profile);
    }
    redirectMktemp(this);
  }

  path(part: MachinePart, ...rest: string[]): string {
    return join(this.root, part, ...rest);
  }

  /** A path under this machine, as a process inside sees it. */
  seen(path: string): string {
    return (this.host.sandbox.fixedRoot ?? this.root) + path.slice(this.root.length);
  }

  /** Puts a shell script ahead of every installed program of that name. */
  addShim(name: string, body: string): void {
    putFile(this.path('opt'), `bin/${name}`, `#!/bin/sh\n${body}\n`, true);
  }

  /** The allow-listed environment: nothing else of this process's gets in. */
  environment(): Env {
    return {
      LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
      TERM: 'dumb',
      npm_config_update_notifier: 'false',
      ...this.host.env,
      PATH: this.searchPath(),
      HOME: this.seen(this.path('home')),
      TMPDIR: this.seen(this.path('tmp')),
      // zsh ignores TMPDIR for here-documents, and Seatbelt closes /tmp.
      TMPPREFIX: this.seen(this.path('tmp', 'zsh')),
      // With its own .git gone, git must not find a repository further up.
      GIT_CEILING_DIRECTORIES: this.seen(this.root),
      ...this.env,
    } satisfies Record<(typeof MACHINE_VARIABLES)[number], string>;
  }

  /** Runs a program in the workspace, confined. It has no network unless asked. */
  run(command: string, args: readonly string[], options: MachineRunOptions = {}): Promise<RunResult> {
    if (!this.services || options.withoutServices) return this.connect(command, args, options);
    return this.services.around([command, ...args], (program, env) =>
      this.connect(program, [], { ...options, env: { ...options.env, ...env } }),
    );
  }

  private async connect(command: string, args: readonly string[], options: MachineRunOptions): Promise<RunResult> {
    const { network = false } = options;
    if (typeof network === 'boolean') return this.confine(network, command, args, options);
    if (this.host.sandbox.name === 'none') return this.confine(true, command, args, options);
    const rules = [...network.endpoints.map(endpointRule), ...(this.host.allowHosts ?? []).map(checkHost)];
    const gateway = openGateway(rules, (address) => this.refusedHosts.add(address));
    try {
      return await this.confine(gateway, command, args, options);
    } finally {
      gateway.close();
    }
  }

  /** Runs a line of shell in the workspace, with both streams in `stdout`. */
  shell(script: string, options: MachineRunOptions = {}): Promise<RunResult> {
    return this.run('/bin/sh', ['-c', script], { mergeOutput: true, ...options });
  }

  private confine(
    network: boolean | Gateway,
    command: string,
    args: readonly string[],
    options: MachineRunOptions,
  ): Promise<RunResult> {
    // Behind a gateway the user's proxy settings stay outside, since they may hold a password.
    const reach = { ...(network === true && networkSettings()), ...(network && findCertificates()) };
    const mount = (part: MachinePart, writable: boolean): Mount => {
      return { source: this.path(part), target: this.seen(this.path(part)), writable };
    };
    const confinement = {
      network,
      nests: options.nests,
      expose: [...this.host.tools.expose, ...Object.values(reach).filter(isAbsolute), ...(options.expose ?? [])],
      hide: this.host.tools.hide,
      mounts: [
        ...WRITABLE.map((part) => mount(part, true)),
        ...READ_ONLY.map((part) => mount(part, false)),
        { source: this.path('tmp'), target: '/tmp', writable: true },
        ...this.mounts,
        ...(options.mounts ?? []),
      ],
    };
    // Starting in `src` and changing folder from there works even after the workspace was deleted.
    const enter = ['-c', 'cd "$0" && exec "$@"', options.cwd ?? this.seen(this.workspace), command, ...args];
    return this.host.sandbox.run(confinement, '/bin/sh', enter, {
      ...options,
      cwd: this.seen(this.root),
      env: { ...reach, ...this.environment(), ...options.env },
    });
  }

  private searchPath(): string {
    return [this.seen(this.path('opt', 'bin')), this.host.tools.path].join(delimiter);
  }
}
