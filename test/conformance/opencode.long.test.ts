import { kit } from '../opencode/kit.ts';
import { conformance } from './suite.ts';

conformance(kit);
