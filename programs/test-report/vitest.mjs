// A Vitest reporter. The built-in JSON one would compete with the command's own `--outputFile`.
import { createRequire } from 'node:module';

const { traceOf, write } = createRequire(import.meta.url)('./writer.cjs');

function failure(errors) {
  const [error] = errors ?? [];
  const message = String(error?.message ?? '');
  const assertion = error?.name === 'AssertionError' || /^Snapshot .* mismatched/.test(message);
  return { status: 'failed', message, assertion };
}

function testsOf(task, file, parents) {
  const titles = [...parents, task.name];
  const test = { file, name: titles.join(' > ') };
  const { state, errors } = task.result ?? {};
  if (task.tasks) {
    const inner = task.tasks.flatMap((child) => testsOf(child, file, titles));
    return errors?.length ? [...inner, { ...test, ...failure(errors) }] : inner;
  }
  if (state === 'fail') return [{ ...test, ...failure(errors), ...traceOf(errors?.[0]) }];
  return [{ ...test, status: state === 'pass' ? 'passed' : 'skipped' }];
}

function testsOfFile({ filepath: file, tasks, result }) {
  const tests = tasks.flatMap((task) => testsOf(task, file, []));
  const whole = { file, name: '', wholeFile: true };
  if (result?.errors?.length) return [...tests, { ...whole, ...failure(result.errors) }];
  return tests.length > 0 ? tests : [{ ...whole, status: 'skipped' }];
}

export default class Reporter {
  // Vitest 3 calls both hooks. Earlier versions call only this one, and later ones only the other.
  onFinished(files = []) {
    if (this.written) return;
    this.written = true;
    try {
      write(files.flatMap(testsOfFile));
    } catch {}
  }

  onTestRunEnd(modules) {
    this.onFinished(modules.map((module) => module.task));
  }
}
