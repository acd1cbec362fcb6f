import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

interface Cut {
  text: string;
  /** Whether the server gets the statement, so that only its answer is lost. */
  isDelivered: boolean;
  /** Whether the server stays out of reach until `mend`. */
  staysDown?: boolean;
}

/** Stands between a store and the test's server, and breaks connections: at a chosen statement, or all at once. */
export async function relayTo(store: string) {
  const url = new URL(store);
  const port = Number(url.port);
  const sockets = new Set<Socket>();
  let next: Cut | undefined;
  let isDown = false;
  let isSilent = false;
  let cuts = 0;

  const relay = createServer((program) => {
    if (isDown) return void program.destroy();
    if (isSilent) return void sockets.add(program.on('error', () => undefined));
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    const hangUp = () => [program, server].forEach((socket) => socket.destroy());
    for (const socket of [program.setNoDelay(), server])
      sockets.add(socket.on('error', hangUp).on('close', hangUp));
    server.pipe(program);
    program.on('data', (bytes) => {
      const cut = next && bytes.includes(next.text) ? next : undefined;
      if (cut === undefined) return void server.write(bytes);
      next = undefined;
      const breakOff = () => {
        cuts++;
        isDown = cut.staysDown === true;
        for (const socket of isDown ? sockets : [program]) socket.destroy();
      };
      if (!cut.isDelivered) return breakOff();
      server.unpipe(program).once('data', breakOff).resume().write(bytes);
    });
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = String((relay.address() as AddressInfo).port);
  return {
    store: url.href,
    cutAt: (cut: Cut) => void (next = cut),
    cutAll({ staysDown = false } = {}) {
      isDown = staysDown;
      for (const socket of sockets) socket.destroy();
      sockets.clear();
    },
    /** The open connections pass nothing on, ever again. With `staysDown`, nor do those made before `mend`. */
    silence({ staysDown = false } = {}) {
      isSilent = staysDown;
      for (const socket of sockets) socket.unpipe().pause().removeAllListeners('close');
    },
    mend: () => void (isDown = isSilent = false),
    cuts: () => cuts,
  };
}
