import { resolve } from 'node:path';
import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { attempt } from '../system/errors.ts';
import { type Project, toRepositoryPath } from './project.ts';
import { MAX_MESSAGE_CHARS, type TestCase } from './test-case.ts';

/** Many runners write `<failure>` for any exception, so its type or first word has to tell. */
const EXCEPTION = /^[\w.:$]*(Error|Exception)\b|^panic\b|\[(build|setup) failed\]/;
const ASSERTION = /^[\w.:$]*(Assert|Expectation|Comparison)|^Error: (expect|assert)/i;

const elementsOf = ({ children }: XmlElement): XmlElement[] => children.filter((node) => node instanceof XmlElement);

/** The tests in a JUnit XML report, or null if the text isn't one. With a `project`, a test may name its own file. */
export function parseJunit(text: string, file: string, project?: Project): TestCase[] | null {
  const root = attempt(() => parseXml(text).root);
  const visit = (element: XmlElement, inherited: string): TestCase[] => {
    const here = (project && findFile(element.attributes.file, project)) || inherited;
    if (element.name === 'testcase') return [parseTestCase(element, here)];
    return elementsOf(element).flatMap((child) => visit(child, here));
  };
  return root && /^testsuites?$/.test(root.name) ? visit(root, file) : null;
}

function findFile(given: string | undefined, project: Project): string {
  const path = given ? toRepositoryPath(resolve(project.rootAsSeen, given), project.rootAsSeen) : '';
  return path && project.read(path) !== undefined ? path : '';
}

function parseTestCase(element: XmlElement, file: string): TestCase {
  const { classname, name, status = '' } = element.attributes;
  const title = [classname, name].filter(Boolean).join(' > ');
  // A file that crashed or exited early is listed under its own name.
  const test = { file, name: title, ...(file && name?.endsWith(file) && { wholeFile: true as const }) };
  const child = (tag: RegExp): XmlElement | undefined => elementsOf(element).find((each) => tag.test(each.name));
  const problem = child(/^error$/) ?? child(/^(failure|flakyFailure|flakyError)$/);
  if (!problem)
    return { ...test, status: child(/^skipped$/) || /skip|notrun|disabled/.test(status) ? 'skipped' : 'passed' };
  const said = [problem.attributes.message, problem.text].flatMap((part) => part?.trim() || []);
  // Node wraps whatever was thrown in an error of its own.
  const cause = /ERR_TEST_FAILURE[\s\S]*?\bcause: \[?(.*)/.exec(problem.text)?.[1];
  const signs = cause === undefined ? [problem.attributes.type ?? '', ...said] : ['Error', cause];
  const crashed = signs.some((sign) => EXCEPTION.test(sign)) && !signs.some((sign) => ASSERTION.test(sign));
  const assertion = problem.name === 'failure' && Boolean(name) && !crashed;
  return { ...test, status: 'failed', message: said.join('\n').slice(0, MAX_MESSAGE_CHARS), assertion };
}
