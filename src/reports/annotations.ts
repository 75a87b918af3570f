import { harmless } from './harmless.ts';

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  title: string;
  message: string;
  file?: string | undefined;
  line?: number | undefined;
}

const escapeProperty = (text: string, special: RegExp): string => harmless(text).replace(special, encodeURIComponent);

/** A workflow command, which GitHub Actions shows on the pull request. */
export function formatAnnotation({ level, title, message, file, line }: Annotation): string {
  const place = file ? `file=${escapeProperty(file, /[%\n:,]/g)},${line ? `line=${line},` : ''}` : '';
  return `::${level} ${place}title=${escapeProperty(title, /[%\n:,]/g)}::${escapeProperty(message, /[%\n]/g)}\n`;
}
