import { kit } from '../claude/kit.ts';
import { conformance } from './suite.ts';

conformance(kit);
