import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';

const root = packageRoot();
const read = (path: string) => readFileSync(join(root, path), 'utf8');
const parse = (page: string) => new MarkdownIt().parse(read(page), {});
const listFiles = (folder: string, pattern: RegExp) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => pattern.test(path))
    .map((path) => join(folder, path));

/** The anchors that GitHub gives a page's headings. */
function listAnchors(page: string): string[] {
  return parse(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) => content.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ''))
    .map((words) => words.replaceAll(' ', '-'));
}

/** A page's relative links and images, as paths from the root. */
function listLinks(page: string): string[] {
  return parse(page)
    .flatMap((token) => token.children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .map(String)
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => (link.startsWith('#') ? page + link : join(dirname(page), link)));
}

function isBroken(link: string): boolean {
  const [path = '', anchor] = link.split('#');
  if (!existsSync(join(root, path))) return true;
  return anchor !== undefined && !listAnchors(path).includes(anchor);
}

const pages = listFiles('docs', /\.md$/);

test.each(['README.md', 'CHANGELOG.md', ...pages])('the links of %s lead somewhere', (page) => {
  expect(listLinks(page).filter(isBroken)).toEqual([]);
});

test('the README links to every page', () => {
  expect(listLinks('README.md')).toEqual(expect.arrayContaining(pages));
});

test('every page that the source names exists', () => {
  // Scenarios and faults write a docs folder of their own into workspaces.
  const sources = listFiles('src', /\.ts$/).filter((path) => !/^src\/arena\/workspace\/(scenario|faults)\//.test(path));
  const named = [...sources, 'Dockerfile'].flatMap((path) => read(path).match(/\bdocs\/[\w-]+\.md(#[\w-]+)?/g) ?? []);
  expect(named).toContain('docs/cards.md');
  expect(named.filter(isBroken)).toEqual([]);
});
