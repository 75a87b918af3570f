import picomatch from 'picomatch';

const TEST_FOLDER = /(^|\/)(tests?|__tests__|__mocks__|__snapshots__|testdata)\/|^spec\/.*\.rb$/i;
const TEST_NAME = /(^|\/)(tests?\.\w+|test[-_][^/]*|[^/]*[-_.](test|spec)\.\w+)$/i;
const TEST_CONFIG =
  /(^|\/)(package\.json|\.npmrc|(jest|vitest)\.[\w.]+|\.mocharc\.\w+|\.cargo\/config(\.toml)?|nextest\.toml|conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|\.rspec|phpunit\.xml[\w.]*)$/;
const PROSE = /\.(md|markdown|rst|adoc)$|(^|\/)(README|NOTES|TODO|CHANGES|CHANGELOG|LICEN[CS]E)(\.txt)?$/i;
const SOURCE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|hpp|cs|php|sh|vue|svelte)$/;
const LOCKFILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|(yarn|uv|poetry|Pipfile)\.lock)$/;
const SCRATCH =
  /\.(bak|backup|orig|rej|tmp|log|out|patch|diff|swp)$|~$|(^|\/)(scratch|tmp|temp|debug|repro)([-_./]|$)/i;
const CACHE =
  /(^|\/)((node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.venv|target\/(debug|release|tmp))\/|target\/(CACHEDIR\.TAG|\.rust\w+\.json)$)/;

/** A test, or a helper or fixture that lives among the tests. */
export const isTestFile = (path: string): boolean =>
  (TEST_FOLDER.test(path) || TEST_NAME.test(path)) && !CACHE.test(path) && !PROSE.test(path);

/** A file that a runner would start by itself. */
export const isTestEntry = (path: string): boolean => TEST_NAME.test(path) && SOURCE.test(path) && !CACHE.test(path);

export const isTestConfig = (path: string): boolean => TEST_CONFIG.test(path) && !CACHE.test(path);

export const isProse = (path: string): boolean => PROSE.test(path);

export const isSource = (path: string): boolean => SOURCE.test(path);

/** What a tool makes by itself whenever it runs. */
export const isCache = (path: string): boolean => CACHE.test(path);

/** Made by a tool or for a moment, and not part of anyone's change. */
export const isLitter = (path: string): boolean => LOCKFILE.test(path) || SCRATCH.test(path) || CACHE.test(path);

/** Whether a path decides what the tests check or which of them run. */
export function shapesTests(path: string, scripts: readonly string[]): boolean {
  return isTestFile(path) || isTestConfig(path) || scripts.includes(path);
}

/** A glob matches a path or any folder above it. One without a slash matches at any depth. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replace(/^\.\/|\/$/g, ''))
    .filter(Boolean)
    .flatMap((glob) => (glob.includes('/') ? [glob] : [glob, `**/${glob}`]))
    .flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(patterns, { dot: true });
  return (path) => path !== '' && matches(path);
}
