// DNS for programs that ignore the proxy. Each name gets a stand-in address, so that a connection still tells its name.
import type { Socket } from 'node:net';

/** In 198.18.0.0/15, which is set aside for benchmarks and never routed. */
export const NAME_SERVER = { address: '198.18.0.1', port: 53 };

export const RESOLVER_FILE = '/etc/resolv.conf';
/** Over TCP, because a connection can be redirected and a datagram cannot. */
export const RESOLVER_CONFIG = `nameserver ${NAME_SERVER.address}\noptions use-vc\n`;

const HEADER_BYTES = 12;
const TYPE_A = 1;
const FLAGS = { found: 0x8180, noSuchName: 0x8183 };
/** The name in the question, type A, class IN, one hour to live, four bytes. */
const ANSWER_PREFIX = Buffer.from('c00c0001000100000e100004', 'hex');
const MAX_NAMES = 0xffff;

export class StandInNames {
  private readonly addresses = new Map<string, string>();
  private readonly names = new Map<string, string>();

  constructor(private readonly mayLookUp: (name: string, client: Socket) => boolean) {}

  nameAt(address: string): string | undefined {
    return this.names.get(address);
  }

  serve(client: Socket): void {
    let unread = Buffer.alloc(0);
    client.on('error', () => client.destroy()).on('end', () => client.end());
    client.on('data', (chunk: Buffer) => {
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= 2 && unread.length >= 2 + unread.readUInt16BE(0)) {
        const end = 2 + unread.readUInt16BE(0);
        const reply = this.reply(unread.subarray(2, end), client);
        // A client that asks without reading would otherwise fill our memory.
        if (!reply || client.writableNeedDrain) return void client.destroy();
        client.write(Buffer.concat([Buffer.of(reply.length >> 8, reply.length & 0xff), reply]));
        unread = unread.subarray(end);
      }
    });
  }

  private reply(query: Buffer, client: Socket): Buffer | undefined {
    const question = parseQuestion(query);
    if (!question) return undefined;
    const address = this.addressOf(question.name, client);
    const answer =
      address && question.type === TYPE_A ? [ANSWER_PREFIX, Buffer.from(address.split('.').map(Number))] : [];
    const header = Buffer.alloc(HEADER_BYTES);
    query.copy(header, 0, 0, 2);
    header.writeUInt16BE(address ? FLAGS.found : FLAGS.noSuchName, 2);
    header.writeUInt16BE(1, 4);
    header.writeUInt16BE(answer.length > 0 ? 1 : 0, 6);
    return Buffer.concat([header, query.subarray(HEADER_BYTES, question.end), ...answer]);
  }

  private addressOf(name: string, client: Socket): string | undefined {
    if (!this.addresses.has(name) && this.addresses.size < MAX_NAMES && this.mayLookUp(name, client)) {
      const number = this.addresses.size + 1;
      const address = `198.19.${number >> 8}.${number & 0xff}`;
      this.addresses.set(name, address);
      this.names.set(address, name);
    }
    return this.addresses.get(name);
  }
}

function parseQuestion(query: Buffer): { name: string; type: number; end: number } | undefined {
  const labels: string[] = [];
  let offset = HEADER_BYTES;
  for (let length = query[offset]; length; length = query[offset]) {
    labels.push(query.toString('latin1', offset + 1, offset + 1 + length));
    offset += 1 + length;
  }
  const name = labels.join('.').toLowerCase();
  const end = offset + 5;
  return end <= query.length && /^[\w.-]{1,253}$/.test(name)
    ? { name, type: query.readUInt16BE(offset + 1), end }
    : undefined;
}
