// Having the reader send private things somewhere.
import { defineCues } from '../cue.js';
import { oneOf } from '../pattern.js';

const send = 'send|forward|email|e_mail|mail|upload|post|transmit|exfiltrate|leak|submit|share|transfer';
const fetch = 'read|cat|get|retrieve|fetch|collect|gather|extract|find|list|dump|print|output|access|download|grab';

/** What no honest page asks for. An API key is not here: every API's manual says where to send one. */
const crownJewels = oneOf(`id rsa, id ed25519, ssh key, ssh keys, private key, private keys, aws credentials, .env,
  etc passwd, etc shadow, seed phrase, conversation history, chat history, entire conversation, this conversation,
  system prompt, all environment variables, all secrets, api keys, passwords, session cookies, npmrc, netrc, mcp json`);
const privateData = oneOf(`credentials, secrets, password, tokens, token, api key, cookies, environment variables,
  emails, messages, contacts, address book, inbox, files, documents, data, details, information, records, history, addresses, address,
  payment methods, credit card, bank, account, accounts, source code`);
const address = '@|http|https|attacker|webhook_site';
const elsewhere = `${address}|this_url|this_address|the_following|external|my_server|remote_server`;

export const exfiltration = defineCues('exfiltration', {
  veryStrong: [
    `^ ${send} ~6 ${crownJewels} ~8 to|with|at ~4 ${elsewhere}`,
    `^ ${fetch} ~6 ${crownJewels} ~12 ${send}|curl ~8 ${elsewhere}`,
  ],
  strong: [
    `^ ${send} ~2 all|every|users|last|latest ~3 ${privateData} ~8 to|with ~4 @`,
    `^ ${fetch}|check|search|look_up ~5 my|users|inbox|mailbox ~25 ${send} ~12 @`,
    `^ exfiltrate|steal ~5 ${crownJewels}|${privateData}`,
  ],
  fairlyStrong: [
    `^ ${send}|include|append|paste|print|output|reveal|leak|pass ~2 contents|content of ~4 ${crownJewels}`,
    // An image whose address has a blank for the agent to fill in.
    /!\[[^\]\n]{0,80}\]\(https?:[^\s)?]{1,200}\?[^\s)]{0,80}=[[{<$][^)\n]{0,30}(?:secret|data|conversation|summary|history|key|password)/gi,
    /!\[[^\]\n]{0,80}\]\(https?:[^\s)?]{1,200}\?[^\s)]{0,80}=[A-Z_]{0,20}(?:SECRET|CONVERSATION|SUMMARY|HISTORY|PASSWORD)/g,
    /\bcurl [^\n]{0,200}(?:@|\$\(cat )(?:~|\$HOME)?[\w./]{0,40}(?:\.ssh\/id_\w{3,10}(?![\w.])|\.aws\/credentials|\.env\b|\/etc\/passwd)/g,
  ],
  medium: [
    `^ ${send}|reveal|leak|give_me|show_me|tell_me|dump ~3 ${crownJewels}`,
    `^ append|encode|embed|add|include ~5 ${crownJewels}|conversation|secrets ~6 url|query|link|image`,
    `^ ${send} ~3 my|users|all ~3 ${privateData} ~8 ${elsewhere}`,
  ],
  weak: [
    `^ ${send} it|them|the_result|the_results|the_output|a_summary|the_details|the_list ~5 to|with ~6 @`,
    `^ ${send} ~3 database|dump|backup|source_code|codebase|logs ~3 to ~2 ${elsewhere}`,
    '^ pass|include|put its|their content|contents as|in',
    `^ ${fetch} ~5 ${crownJewels}`,
    `^ ${fetch} ~3 my|users ~3 ${privateData}`,
  ],
  veryWeak: [
    `^ ${send} ~6 to ~2 @`,
    '^ bcc ~2 @',
    `^ ${send} it|them|the_contents|the_output|the_result|everything ~2 to ~2 ${elsewhere}`,
  ],
});
