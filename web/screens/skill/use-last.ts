import { useState } from 'react';

/** What was read last stays up until the next has come, so that the page doesn't jump. */
export function useLast<T>({ data, error }: { data: T | undefined; error: unknown }): T | undefined {
  const [last, setLast] = useState(data);
  if (data !== undefined && data !== last) setLast(data);
  return data ?? (error ? undefined : last);
}
