import type { Field } from './frontmatter-yaml.ts';
import { type SkillWarning, warning } from './skill.ts';

const SPECIFIED = new Set(['name', 'description', 'compatibility', 'license', 'metadata', 'allowed-tools']);
const CLAUDE_CODE = new Set([
  'when_to_use',
  'argument-hint',
  'arguments',
  'disable-model-invocation',
  'user-invocable',
  'disallowed-tools',
  'model',
  'effort',
  'context',
  'agent',
  'background',
  'hooks',
  'paths',
  'shell',
]);
const TEXT_KEYS = new Set(['name', 'description', 'compatibility', 'license', 'argument-hint']);
const MAX_COMPATIBILITY = 500;

/** Where a field departs from the Agent Skills specification. */
export function* checkField({ key, line, value, text }: Field): Generator<SkillWarning> {
  if (CLAUDE_CODE.has(key)) {
    const message = `${key} is a Claude Code extension. Other agents ignore it, and hosted upload rejects it.`;
    yield warning('vendor-key', message, line);
  } else if (!SPECIFIED.has(key)) {
    const message = `${key} is outside the specification, and hosted upload rejects it. Move it under metadata.`;
    yield warning('unknown-key', message, line);
  }
  if (TEXT_KEYS.has(key) && typeof value !== 'string') {
    const shape = Array.isArray(value) ? 'a list' : 'a map';
    yield warning('not-text', `YAML reads ${key} as ${shape}, where agents expect text. Quote the value.`, line);
  }
  // A comma inside parentheses belongs to a tool's pattern.
  if (key === 'allowed-tools' && (typeof value !== 'string' || text.replace(/\([^()]*\)/g, '').includes(','))) {
    const message = 'allowed-tools is a list or has commas. Claude Code accepts that; the specification wants spaces.';
    yield warning('allowed-tools-format', message, line);
  }
  if (key === 'metadata' && value !== '' && !isTextMap(value)) {
    yield warning('metadata-format', 'metadata is not a map of strings to strings. Flatten it.', line);
  }
  if (key === 'compatibility' && [...text].length > MAX_COMPATIBILITY) {
    yield warning('long-compatibility', `compatibility is over ${MAX_COMPATIBILITY} characters. Shorten it.`, line);
  }
}

function isTextMap(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return Object.values(value).every((item) => typeof item === 'string');
}
