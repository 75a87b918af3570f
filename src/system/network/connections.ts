import { connect, type LookupFunction, type Server, type Socket } from 'node:net';
import type { Address } from './hosts.ts';

/** The sockets of one run, kept so that all of them close with it, whatever their peers do. */
export class Connections {
  private readonly servers: Server[] = [];
  private readonly sockets = new Set<Socket>();
  private closed = false;

  accept(server: Server, handle: (socket: Socket) => void): void {
    this.servers.push(server);
    // A failed accept loses one connection, and must not end this process.
    server.on('error', () => {}).on('connection', (socket) => handle(this.keep(socket)));
    if (this.closed) server.close();
  }

  keep(socket: Socket): Socket {
    this.sockets.add(socket);
    // Each error is followed by `close`, which is where it is dealt with.
    socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
    if (this.closed) socket.destroy();
    return socket.setNoDelay();
  }

  /** Joins `near` to a new connection. Either side may finish writing and go on reading. */
  forward(near: Socket, target: Address, lookup?: LookupFunction): void {
    const far = this.keep(connect({ ...target, allowHalfOpen: true, lookup }));
    near.allowHalfOpen = true;
    near.pipe(far).pipe(near);
    near.on('close', () => far.destroySoon());
    far.on('close', (failed) => (failed ? near.destroy() : near.destroySoon()));
  }

  close(): void {
    this.closed = true;
    for (const server of this.servers) server.close();
    for (const socket of this.sockets) socket.destroy();
  }
}
