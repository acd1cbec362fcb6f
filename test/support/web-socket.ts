import { createHash } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';

const opcodes = { text: 1, close: 8, ping: 9, pong: 10 };

/** The server's end of a WebSocket (RFC 6455), for JSON in unfragmented frames under 64 KB from the client. */
export function acceptWebSocket(request: IncomingMessage, socket: Duplex, onJson: (json: never) => void) {
  const key = `${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash('sha1').update(key).digest('base64');
  socket.write(
    `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
  );
  function write(opcode: number, payload: Buffer) {
    const { length } = payload;
    const size = length < 126 ? [length] : [126, length >> 8, length & 255];
    if (socket.writable) socket.write(Buffer.concat([Buffer.from([0x80 | opcode, ...size]), payload]));
  }
  let unread = Buffer.alloc(0);
  socket.on('end', () => socket.destroy());
  socket.on('data', (chunk: Buffer) => {
    unread = Buffer.concat([unread, chunk]);
    while (unread.length >= 6) {
      const [opcode, short] = [unread[0]! & 15, unread[1]! & 127];
      const [length, start] = short === 126 ? [unread.readUInt16BE(2), 8] : [short, 6];
      if (unread.length < start + length) return;
      const mask = unread.subarray(start - 4, start);
      const payload = Buffer.from(
        unread.subarray(start, start + length).map((byte, at) => byte ^ mask[at % 4]!),
      );
      unread = unread.subarray(start + length);
      if (opcode === opcodes.text) onJson(JSON.parse(payload.toString()) as never);
      if (opcode === opcodes.ping) write(opcodes.pong, payload);
      if (opcode === opcodes.close) {
        write(opcodes.close, payload);
        socket.end();
      }
    }
  });
  return (json: object) => write(opcodes.text, Buffer.from(JSON.stringify(json)));
}
