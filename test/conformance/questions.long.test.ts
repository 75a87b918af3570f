import { kit as claude } from '../claude/kit.ts';
import { kit as codex } from '../codex/kit.ts';
import { kit as gemini } from '../gemini/kit.ts';
import { kit as opencode } from '../opencode/kit.ts';
import { askingConformance, questionConformance } from './suite.ts';

for (const kit of [codex, gemini, opencode]) askingConformance(kit);
for (const kit of [claude, codex, gemini, opencode]) questionConformance(kit);
