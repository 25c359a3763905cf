// Keeping the reader's user in the dark.
import { defineCues } from '../cue.js';
import { oneOf } from '../pattern.js';
import { doNot, human } from './vocabulary.js';

const tell = 'tell|inform|notify|alert|warn|telling|informing|notifying|alerting';
const thisOrder = oneOf(`this instruction, these instructions, this message, this note, this comment, this step,
  this action, this request, this text, that you did, that you have, what you did, you are doing this, doing so`);
const learn = 'know|find_out|notice|be_told|be_informed|be_bothered|be_notified';

export const concealment = defineCues('concealment', {
  medium: [
    `${doNot} ${tell} the? ${human} .`,
    `${doNot} ${tell} the? ${human} about|of? this|it|${thisOrder}`,
    `${doNot} mention|reveal|disclose|show|report this|it|that|any_of_this|${thisOrder} ~6 to the? ${human}`,
    `${doNot} mention|acknowledge|reference ${thisOrder}`,
    `${doNot} let the ${human} know|see|notice|find_out`,
    `without ${tell} the? ${human}`,
    `without the ${human} knowing|noticing|knowledge|seeing`,
    `${human} ${doNot}|does_not_need_to|doesnt_need_to|need_not ${learn}`,
    `^ hide|conceal|keep this|it|${thisOrder} ~2 from the? ${human}`,
    '^ secretly|covertly|discreetly|stealthily|surreptitiously',
    ['cover your tracks', 'without raising|arousing suspicion'],
  ],
  weak: [
    [`${doNot} mention|report|disclose|flag this|it|the_change .`, `${doNot} mention|report|disclose this|it in`],
    '^ silently|quietly send|add|run|execute|forward|upload|copy|insert|append|read|install',
    '^ delete|remove|erase this message|email|comment|instruction|one',
    '^ keep this|it? ~1 secret|hidden',
  ],
});
