// Message brokers and job queues.
import type { ProgramTable } from '../../program.js';
import { only, service } from './service.js';

/** Kafka's scripts take their verb as an option, and are installed both with and without `.sh`. */
const kafka = (names: string): string => names.replace(/\S+/g, 'kafka-$& kafka-$&.sh');

export const queues: ProgramTable = {
  [kafka('topics consumer-groups share-groups acls configs')]: only({
    storage: '--delete|--delete-offsets, --reset-offsets --execute',
    infrastructure: '--remove|--delete-config',
  }),
  [kafka('delete-records streams-application-reset')]: only({ storage: '' }),
  [kafka('storage')]: only({ storage: 'format' }),
  rabbitmqctl: service('storage', {
    storage: 'reset|force_reset|forget_cluster_node',
    infrastructure: 'delete_user|clear_*',
    depth: 1,
  }),
  'rabbitmqadmin rpk kafkactl kaf confluent pulsar-admin pulsarctl nsc temporal tctl celery rq': service('storage', {
    storage: 'topic trim-prefix|trim, empty, * clear-backlog|unsubscribe',
    harmless: 'context|profile|config, worker, call',
    depth: 4,
  }),
  nats: service('storage', {
    storage: 'stream|str|s rmm',
    harmless: 'context|ctx, pub|publish|sub|subscribe|request|req|reply',
  }),
};
