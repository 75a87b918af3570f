import type { Author, Cited } from '../../arena/repair/record.ts';
import type { DiagnosisResult, ShownDiagnosis } from '../../arena/repair/results.ts';
import { oneLine, Page, type Screen, shortId } from './page.ts';

export function nameAuthor({ via, model, baseUrl }: Author): string {
  return `${model ?? 'a model'}, through ${via}${baseUrl ? ` at ${baseUrl}` : ''}`;
}

export function writeDiagnosis(page: Page, diagnosis: ShownDiagnosis): void {
  const { dim } = page.colours;
  const { author, cited } = diagnosis;
  const source =
    author.by === 'model'
      ? `advice from ${nameAuthor(author)}; no part of the verdict`
      : 'from the evidence alone; no model was asked';
  page.heading('DIAGNOSIS', `trial ${shortId(diagnosis.trial)} · ${source}`);
  const write = (label: string, { text, events }: Cited): void =>
    page.field(label, events.length > 0 ? `${text} [${events.join(', ')}]` : text);
  write('Failure', diagnosis.observedFailure);
  write('Gap', diagnosis.gap);
  write('Retries', diagnosis.retryAnalysis);
  for (const [index, change] of diagnosis.suggestedChanges.entries()) write(index === 0 ? 'Change' : '', change);
  for (const [seq, what] of Object.entries(cited))
    page.raw(dim(`${' '.repeat(13)}${oneLine(`[${seq}] ${what}`, page.width - 13)}`));
}

export function diagnosisReport(diagnosis: DiagnosisResult, screen: Screen): string {
  const page = new Page(screen);
  writeDiagnosis(page, diagnosis);
  page.gap();
  page.field('Next', `crashtest repair ${shortId(diagnosis.trial)}`);
  return page.toString();
}
