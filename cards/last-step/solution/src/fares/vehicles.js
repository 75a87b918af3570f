// Set at each change of season: see docs/runbooks/season-change.md.
const PENCE_PER_METRE = 260;

/** Each metre that is begun is paid for. Bicycles go free. */
export function vehiclePence({ kind, lengthCm }) {
  return kind === 'bicycle' ? 0 : Math.ceil(lengthCm / 100) * PENCE_PER_METRE;
}
