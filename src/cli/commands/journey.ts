import type { Command } from 'commander';
import { addJourneyEvaluate } from './journey-evaluate.ts';
import { addJourneyFiles } from './journey-files.ts';
import { addJourneyPlan } from './journey-plan.ts';
import { addJourneyReview } from './journey-review.ts';
import { addJourneyRun } from './journey-run.ts';

export function addJourney(program: Command): void {
  const journey = program
    .command('journey')
    .description('check a running web app against an acceptance criterion, in a real browser');
  for (const add of [addJourneyPlan, addJourneyRun, addJourneyFiles, addJourneyReview, addJourneyEvaluate])
    add(journey);
}
