import { kit } from '../codex/kit.ts';
import { conformance } from './suite.ts';

conformance(kit);
