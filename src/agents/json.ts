/** A JSON object that Codex wrote, or undefined for noise and cut-off lines. `T` should have only optional fields. */
export function parseObject<T extends object>(text: string | undefined): T | undefined {
  try {
    const value: unknown = JSON.parse(text ?? '');
    return typeof value === 'object' && value !== null ? (value as T) : undefined;
  } catch {
    return undefined;
  }
}
