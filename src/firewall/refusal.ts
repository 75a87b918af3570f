import { CrashtestError } from '../system/errors.ts';

/** The firewall said no. Unlike bad input, that is a result, and exits with 1. */
export class Refusal extends CrashtestError {
  /** The file of the repository that it is about. */
  readonly path: string | undefined;

  constructor(code: string, problem: string, next: string, path?: string) {
    super(code, problem, { next, file: path });
    this.path = path;
  }
}
