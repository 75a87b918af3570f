import { kit } from '../gemini/kit.ts';
import { conformance } from './suite.ts';

conformance(kit);
