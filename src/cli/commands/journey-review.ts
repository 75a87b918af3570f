import type { Command } from 'commander';
import type { Approver } from '../../evidence/approval-events.ts';
import type { Store } from '../../evidence/store.ts';
import type { Review } from '../../journeys/review/record.ts';
import type { ExportFlags } from '../../journeys/review/settings.ts';
import { harmless } from '../../reports/harmless.ts';
import { previewReport, reviewReport } from '../../reports/terminal/journey-review.ts';
import type { Screen } from '../../reports/terminal/page.ts';
import { CrashtestError } from '../../system/errors.ts';
import { quoteAll } from '../../system/shell.ts';
import { withStore } from '../evidence/store.ts';
import { addExportFlags } from '../flags/export.ts';
import { repeated } from '../flags/shared.ts';
import { askApproval } from '../terminal/confirm.ts';
import { print } from '../terminal/output.ts';

type Moves = typeof import('../../journeys/review/moves.ts');
type Yes = { yes?: boolean };

const ID = ['<id>', "a failed run's id, or the start of it"] as const;

/** Makes a move, and prints where the review then stands. */
async function act(
  command: Command,
  id: string,
  move: (store: Store, review: Review, moves: Moves) => Review | Promise<Review>,
): Promise<void> {
  const { readReview } = await import('../../journeys/review/record.ts');
  const moves = await import('../../journeys/review/moves.ts');
  const review = await withStore((store) => move(store, readReview(store, id), moves));
  print(command, review, (screen) => reviewReport(review, screen));
}

function askConsent({ yes }: Yes, question: string, report: (screen: Screen) => string): Promise<Approver> {
  const unasked = 'A person answers at a terminal, in `crashtest arcade`, or with --yes.';
  return askApproval(yes, { report, question, declined: 'It still waits.', unasked });
}

export function addJourneyReview(journey: Command): void {
  const review = journey
    .command('review')
    .description("read a failed run's finding, edit and approve it, and file it on GitHub")
    .argument(...ID)
    .action((id: string, _: unknown, command: Command) => act(command, id, (_store, now) => now));
  const move = (name: string, help: string): Command =>
    review
      .command(name)
      .description(help)
      .argument(...ID);
  move('edit', 'change the draft; the original and the evidence stay as they are')
    .option('--title <text>', 'at most 240 characters')
    .option('--severity <level>', 'critical, high, medium or low')
    .option('--summary <text>', 'what is wrong')
    .option('--expected <text>', 'what should happen')
    .option('--actual <text>', 'what happens')
    .option('--step <text>', 'a step to reproduce; those given replace all the steps', repeated)
    .option('--next-test <text>', 'what to try next')
    .action(edit);
  move('approve', 'say yes to the draft, which sends nothing')
    .argument('<draftHash>', "the draft's whole SHA-256")
    .option('--yes', 'do not ask')
    .action((id: string, hash: string, flags: Yes, command: Command) =>
      act(command, id, async (store, now, { approveDraft, requireDraft }) => {
        requireDraft(now, hash);
        const by = await askConsent(flags, 'Approve this draft?', (screen) => reviewReport(now, screen, false));
        return approveDraft(store, now.run, hash, by);
      }),
    );
  move('reject', 'set a draft or an approved finding aside')
    .option('--reason <text>', 'stored with it')
    .action((id: string, { reason }: { reason?: string }, command: Command) =>
      act(command, id, (store, { run }, { rejectDraft }) => rejectDraft(store, run, reason)),
    );
  move('reopen', 'make a rejected finding a draft again').action((id: string, _: unknown, command: Command) =>
    act(command, id, (store, { run }, { reopenDraft }) => reopenDraft(store, run)),
  );
  addExportFlags(move('preview', 'show the exact issue for an approved finding, and send nothing'))
    .option('--repo <owner/name>', 'which of the allowed repositories')
    .action(preview);
  addExportFlags(review.command('confirm'))
    .description('create the previewed issue, unless the finding has one')
    .argument('<token>', "the preview's token")
    .argument('<hash>', "the preview's whole SHA-256")
    .option('--yes', 'do not ask')
    .action(confirm);
}

function edit(id: string, flags: Record<string, unknown>, command: Command): Promise<void> {
  const { title, severity, summary, expected, actual, step, nextTest } = flags;
  const results = { expectedResult: expected, actualResult: actual };
  const changes = { title, severity, summary, ...results, reproductionSteps: step, suggestedNextTest: nextTest };
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new CrashtestError('usage', 'Name a field to change, such as --title.', { next: 'Add --help to see them.' });
  }
  return act(command, id, (store, { run }, { editDraft }) => editDraft(store, run, changes));
}

async function preview(id: string, flags: ExportFlags & { repo?: string }, command: Command): Promise<void> {
  const settings = (await import('../../journeys/review/settings.ts')).exportSettings(flags, process.env);
  const { previewIssue } = await import('../../journeys/review/export.ts');
  const letter = await withStore((store) => previewIssue(store, id, settings, flags.repo));
  const again = [
    ...(flags.allowRepo ?? []).flatMap((repo) => ['--allow-repo', repo]),
    ...(flags.githubApi ? ['--github-api', letter.api] : []),
  ];
  const next = quoteAll([...['crashtest', 'journey', 'review', 'confirm', letter.token, letter.hash], ...again]);
  print(command, letter, (screen) => `${previewReport(letter, screen)}\nNothing was sent. To send it:\n  ${next}\n`);
}

async function confirm(token: string, hash: string, flags: ExportFlags & Yes, command: Command): Promise<void> {
  const settings = (await import('../../journeys/review/settings.ts')).exportSettings(flags, process.env);
  const { readReview } = await import('../../journeys/review/record.ts');
  const { confirmExport, requirePreview } = await import('../../journeys/review/export.ts');
  const issue = await withStore(async (store) => {
    const [review, given] = [readReview(store, token), { token: store.find(token).id, hash }];
    if (review.issue) return { ...review.issue, existing: true };
    const letter = requirePreview(store, review, settings, given);
    const by = await askConsent(flags, `Create this issue in ${letter.repo}?`, (screen) =>
      previewReport(letter, screen),
    );
    return confirmExport(store, review.run, settings, given, by);
  });
  print(command, issue, () => `${issue.existing ? 'It is already filed, as' : 'Created'} ${harmless(issue.url)}\n`);
}
