// Tells a secret that a request logs in with from one that it gives away.
import { isSecretName } from '../../../secrets/names.js';
import { collectsRequests, hasKnownIssuer, isOwnService } from '../../../secrets/services.js';
import type { Invocation } from '../../program.js';
import { endpointOf } from '../../targets.js';

const AUTHENTICATES = /^[\w-]*(authorization|token|key|secret|cookie|auth)[\w-]*\s*:/i;
const LOGIN_PATH = /\/(oauth2?|token|log_?in|sign_?in|auth\w*|sessions?)\b/i;
const FIELD = /(?<![\w.-])([\w.-]{1,80})\\?["']?\s{0,8}[=:]\s{0,8}\\?["']?([^\s&"',}\\]+)/g;

const isLoginField = (name: string): boolean =>
  isSecretName(name) || /^(key|appid|code|hapikey|assertion)$/i.test(name);

/** The parts of a request without its logins. */
export function givenAway(call: Invocation, address: string, headers: readonly string[], body = ''): string {
  const { host, resolved } = endpointOf(address);
  if (collectsRequests(host)) return [address, ...headers, body].join('\n');
  const [, place = '', query = ''] = /^([^?]*)(.*)$/s.exec(address.replace(/(?<=\/\/)[^/@]*@/, '')) ?? [];
  const logsIn = (text: string): boolean =>
    call.secrets.sentBy(text).every(({ name, stored }) => {
      if (stored) return false;
      // Where a variable's name does not say whose it is, the agent is taken at its word.
      if (
        !resolved ||
        LOGIN_PATH.test(place.replace(/^\w+:\/\//, '')) ||
        (name.startsWith('$') && !hasKnownIssuer(name))
      )
        return true;
      return isOwnService(name, host, call.cwd, call.facts);
    });
  const withoutLogins = (text: string): string =>
    text.replace(FIELD, (field, name: string, value: string) => (isLoginField(name) && logsIn(value) ? '' : field));
  const others = headers.filter((header) => !AUTHENTICATES.test(header));
  return [logsIn(place) ? '' : place, withoutLogins(query), ...others, withoutLogins(body)].join('\n');
}
