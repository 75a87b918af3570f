import { kit } from '../claude/kit.ts';
import { askingConformance, coreConformance } from './suite.ts';

coreConformance(kit);
askingConformance(kit);
