/** GitHub's runner obeys commands in a step's output. Holds that off while a skill's or an agent's text is printed. */
export function holdCommands(stream: NodeJS.WritableStream): () => void {
  if (process.env.GITHUB_ACTIONS !== 'true') return () => {};
  const token = crypto.randomUUID();
  const release = (): void => {
    process.off('exit', release);
    stream.write(`::${token}::\n`);
  };
  stream.write(`::stop-commands::${token}\n`);
  // An error's message quotes such text too, and is printed last.
  process.on('exit', release);
  return release;
}
