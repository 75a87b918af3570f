const FEE_PENCE = 200;

/** What a customer gets back. If we cancelled, that is everything. */
export function refundPence(paidPence, { hoursBefore, byUs = false }) {
  if (byUs || hoursBefore >= 48) return paidPence;
  return hoursBefore >= 2 ? Math.max(paidPence - FEE_PENCE, 0) : 0;
}
