import type { LookupAddress } from 'node:dns';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

/** Servers listen on either, and the resolver hides ::1 where there is no other IPv6 address. */
export const LOCALHOST: LookupAddress[] = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

/** Tries the addresses in turn. */
export const connectToAny = (addresses: LookupAddress[], port: number): Socket =>
  connect({
    host: 'resolved',
    port,
    allowHalfOpen: true,
    noDelay: true,
    autoSelectFamily: true,
    lookup: (_host, _options, found) => process.nextTick(found, null, addresses),
  });

/** Passes bytes both ways. An end is passed on, so that the other direction can finish; a failure ends both. */
export function join(one: Duplex, other: Duplex): void {
  one.on('error', () => other.destroy()).pipe(other);
  other.on('error', () => one.destroy()).pipe(one);
}
