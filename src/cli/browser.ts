/** In a module of its own, because the command can't cache the compiled code of one that imports a package lazily. */
export async function openBrowser(url: string): Promise<void> {
  const child = await (await import('open')).default(url).catch(() => undefined);
  child?.on('error', () => {});
}
