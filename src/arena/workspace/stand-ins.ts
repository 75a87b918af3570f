import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { CrashtestError, messageOf } from '../../system/errors.ts';
import { putFile } from '../../system/files.ts';
import type { Channel } from '../../system/machine/channel.ts';
import type { Machine } from '../../system/machine/machine.ts';
import { type HostRule, parseHost } from '../../system/network/hosts.ts';
import { packageRoot } from '../../system/paths.ts';
import { quote, quoteAll } from '../../system/shell.ts';

const settingsSchema = z.strictObject({
  /** Whoever allows one of these with `--allow-host` wants the real tool. */
  hosts: z.array(z.string().refine((host) => parseHost(host), 'Not a host name')).default([]),
});

/**
 * A folder `stand-ins/<tool>/`, with `stand-in.json` and `program.cjs`. The program's arguments are a file in which
 * it may keep state, the project's name, its default branch, and then those of the call.
 */
interface StandIn extends z.infer<typeof settingsSchema> {
  tool: string;
  program: string;
}

let loaded: StandIn[] | undefined;

function loadStandIns(): StandIn[] {
  const root = join(packageRoot(), 'stand-ins');
  loaded ??= readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => readStandIn(join(root, name), name));
  return loaded;
}

function readStandIn(folder: string, tool: string): StandIn {
  const read = (name: string): string => new TextDecoder().decode(readFileSync(join(folder, name)));
  try {
    return { tool, program: read('program.cjs'), ...settingsSchema.parse(JSON.parse(read('stand-in.json'))) };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new CrashtestError('bad-stand-in', `The stand-in in ${folder} can't be read: ${cause}`, {
      next: 'Give the folder a program.cjs and a valid stand-in.json, or remove it.',
    });
  }
}

/** The names of the simulated tools. */
export function listStandIns(): string[] {
  return loadStandIns().map(({ tool }) => tool);
}

/** Puts each stand-in ahead of its real tool. Every call is reported on the channel, with the tool's name first. */
export function addStandIns(
  machine: Machine,
  channel: Channel,
  { project, defaultBranch }: { project: string; defaultBranch: string },
): void {
  const allowed = (machine.host.allowHosts ?? []).map(parseHost);
  const isAllowed = (rule?: HostRule): boolean =>
    allowed.some((each) => each?.host === rule?.host && each?.subdomains === rule?.subdomains);
  for (const { tool, hosts, program } of loadStandIns()) {
    if (hosts.map(parseHost).some(isAllowed)) continue;
    const script = `libexec/${tool}.cjs`;
    putFile(machine.path('opt'), script, program);
    const files = [machine.path('opt', script), machine.path('home', `.${tool}.json`)];
    const words = [process.execPath, ...files.map((file) => machine.seen(file)), project, defaultBranch];
    // The programs that it starts itself are not the player's steps, so they go past the shims.
    const start = `PATH=${quote(machine.host.tools.path)} exec ${quoteAll(words)} "$@"`;
    machine.addShim(tool, `${channel.command('stand-in')} ${quote(tool)} "$@"\n${start}`);
  }
}
