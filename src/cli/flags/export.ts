import type { Command } from 'commander';
import { repeated, seconds } from './shared.ts';

export function addExportFlags(command: Command): Command {
  return command
    .option(
      '--allow-repo <owner/name>',
      'a repository that issues may go to (default: $CRASHTEST_GITHUB_REPOS)',
      repeated,
    )
    .option('--github-api <url>', "GitHub's API (default: $CRASHTEST_GITHUB_API, or https://api.github.com)")
    .option('--github-timeout <seconds>', 'for each request to GitHub (default: 20)', seconds)
    .option('--public-url <url>', "where an issue's readers reach the Arcade (default: $CRASHTEST_PUBLIC_URL)");
}
