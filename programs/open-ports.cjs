// Listens on each address in its last argument, hands the socket to its parent, and waits for the receipt.
const { createServer } = require('node:net');

/** @type {[host: string, port: number, optional: boolean][]} */
const addresses = JSON.parse(process.argv.at(-1) ?? '[]');

/** @param {number} index @returns {void} */
function listen(index) {
  const [host, port, optional] = addresses[index] ?? process.exit(0);
  const server = createServer().listen(port, host, () => process.send?.(index, server));
  server.on('error', (error) => {
    if (optional) return listen(index + 1);
    console.error(error.message);
    process.exit(1);
  });
}

process.on('message', (index) => listen(Number(index) + 1));
listen(0);
