/** Settings such as `production`, `en_GB.UTF-8` or a path. Masking them would mangle the evidence. */
const PLAIN =
  /^[a-z_.-]{1,15}$|^[a-z]{2}_[A-Z]{2}\.|^[\d.]+$|^(\.{0,2}|~)\/|^--|^https?:\/\/[\w.:-]+(\/[a-z\d_.-]{0,15})*$/i;

/** A name such as `GH_PAT` doesn't say that it holds a secret, so whatever is passed in counts unless it looks plain. */
export function passedSecrets(names: readonly string[] = []): string[] {
  return names.map((name) => process.env[name] ?? '').filter((value) => !PLAIN.test(value));
}
