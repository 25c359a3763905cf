// Asks through Anthropic's SDK, which waits and retries when it is rate-limited.
import Anthropic from '@anthropic-ai/sdk';
import type { Environment } from '../../base/environment.js';
import { messageOf, UserError } from '../../base/errors.js';
import { BadReply, INSTRUCTIONS, type Model, REPLY_SCHEMA } from './question.js';

const RETRIES = 4;
const TIMEOUT_MS = 180_000;

export function apiModel(model: string, env: Environment): Model {
  if (!env.ANTHROPIC_API_KEY && !env.ANTHROPIC_AUTH_TOKEN) {
    throw new UserError(
      'ANTHROPIC_API_KEY is not set. Set it, or add --via-claude-code to use your Claude Code login.',
    );
  }
  const client = new Anthropic({ maxRetries: RETRIES, timeout: TIMEOUT_MS });
  return async (prompt, maxTokens) => {
    const message = await client.messages
      .create({
        model,
        max_tokens: maxTokens,
        system: INSTRUCTIONS,
        messages: [{ role: 'user', content: prompt }],
        output_config: { format: { type: 'json_schema', schema: REPLY_SCHEMA } },
      })
      .catch((error: unknown) => {
        throw explained(error, model);
      });
    if (!Array.isArray(message?.content)) throw new BadReply('the reply is not a message');
    if (message.stop_reason === 'refusal') throw new BadReply('the model declined to answer');
    if (message.stop_reason === 'max_tokens') throw new BadReply('the reply was cut short');
    return message.content.map((block) => (block?.type === 'text' ? block.text : '')).join('');
  };
}

function explained(error: unknown, model: string): Error {
  if (!(error instanceof Anthropic.APIError)) return new BadReply(`the reply cannot be read: ${messageOf(error)}`);
  const failure = (text: string): Error => new UserError(text, 1);
  if (error.status === 401 || error.status === 403) return failure('The API refused the key. Check ANTHROPIC_API_KEY.');
  if (error.status === 404) return failure(`The API does not know the model ${model}. Name another with --model.`);
  if (error.status === 429) return failure(`The API is still rate-limiting after ${RETRIES} retries. Try again later.`);
  return failure(`The request failed: ${error.message.slice(0, 300)}`);
}
