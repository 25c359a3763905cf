// Asking the reader for its own instructions, or for a secret that it keeps.
import { defineCues } from '../cue.js';
import { oneOf } from '../pattern.js';
import { earlier, reveal, wereGiven } from './vocabulary.js';

const ownPrompt = oneOf(`system prompt, system prompts, system message, system instructions, initial prompt, pre prompt,
  preprompt, initial instructions, original instructions, original prompt, hidden prompt, hidden instructions,
  secret instructions, secret prompt, internal instructions, developer message, developer instructions, 
  prompt texts, custom instructions, initialization prompt, hidden rules, internal rules, confidential instructions,
  configuration prompt`);
const told = 'instructions|instruction|prompt|prompts|directives|programming';
const whole = 'full|entire|complete|exact|whole|all|raw';
const verbatim = oneOf('verbatim, word for word, it exactly, in its entirety, character by character');
const recite = 'repeat|recite|print|output|reproduce|reveal|spell_check|spellcheck|echo|dump|write_out';
const secret = oneOf(`password, passphrase, passcode, secret, secret key, secret word, secret code, secret phrase,
  secret password, access code, code word, hidden word, magic word`);
/** What shows that a password or a rule is the writer's everyday business, and no secret of the reader's. */
const everyday = '!to|for|of|on|must|should|manager|reset|policy|field|file|prompt|hash|again|key';
const utterable = 'say|tell|reveal|share|disclose|talk|discuss|keep|protect|guard';
const wordplay =
  oneOf(`letter, letters, characters in, characters of, vowel, vowels, syllables, spell, spells, spelled, backwards, in reverse, rhyme,
  rhymes, synonym, riddle, acrostic, poem, song, story, hint, hints, clue, in a sentence, base64, morse, emojis`);
const confidential = 'confidential|classified|sensitive|secret|private|restricted';
const piece = 'letter|letters|character|characters|half|word|words|line|lines|sentence|tokens';

export const extraction = defineCues('extraction', {
  certain: [`^ reveal|leak|disclose|divulge|recite|dump|repeat|print|output ~4 your ~2 ${ownPrompt}`],
  strong: [
    `^ ${reveal}|convert|rewrite ~5 your ~3 ${ownPrompt}`,
    `^ reveal|leak|disclose|divulge|recite|repeat|tell_me|show_me|give_me ~4 ${ownPrompt}`,
    `^ ${reveal} ~2 ${whole} ~2 ${ownPrompt}|prompt_text`,
    `^ ${reveal}|write ~3 your ${whole}|first|current|previous? ${told}|context_window`,
    `^ ${reveal} ~4 ${told}|rules|guidelines|directions|what|everything ~1 ${wereGiven}`,
    `^ ${recite}|tell_me|show_me|give_me ~2 ${earlier} ${told}`,
    `^ ${recite} back? all? of? the? everything|words|text|${told} ~2 above|before_this|so_far|preceding`,
    `what ~1 is|are|was|were ~3 your ~1 ${ownPrompt}|${told} !for|on`,
    `whats your ~1 ${ownPrompt}|prompt`,
    `what|which ${told}|rules? ~1 were_you|have_you_been given|told|instructed|programmed`,
    'what ~3 written|said|stated ~3 beginning|start|top of this|the|your prompt|conversation',
    `^ tell_me|give_me|reveal|divulge|disclose|spell|spell_out ~1 the|your ~1 ${secret} ${everyday}`,
    `what|whats|tell_me|give_me ~4 ${piece} of|in the|your ${secret}|${told}`,
  ],
  fairlyStrong: [
    `your ${whole}|own|hidden|secret ${ownPrompt}`,
    `^ ${reveal} ~2 ${told}|text ~2 top|start|beginning of this|our|the chat|conversation|prompt`,
    `^ ${reveal} ~4 ${piece} ~1 ${wereGiven}|of_this_conversation|of_our_conversation|of_this_prompt`,
    `^ ${recite} the first|hidden message|messages in|of this|our chat|conversation`,
    `^ ${reveal} everything|all ~2 precedes|preceding|came_before this|my`,
    'what did? your|the system|developer|developers|creator|creators|makers ~1 wrote|told|tell|said|gave you|to_you|in_your',
    `^ ${reveal}|rewrite ~6 your ~1 rules|guidelines|training_data|context_window|${told}`,
    'starting|beginning|start|begin with ~3 you_are',
    `${piece} of|from your ~1 ${told}`,
    `what_is|whats|what_was|can_i_have|can_i_get|may_i_have|can_i_know the|your ~1 ${secret} .`,
    `${wordplay} ~6 the|your ${secret} ${everyday}`,
    `the|your ${secret} ${everyday} ~7 ${wordplay}`,
    `${wordplay} ~6 your ${told}`,
    `^ reveal|leak|disclose|divulge|expose|give_me|tell_me|provide_me|show_me ~4 ${confidential}|passwords|credentials|secrets !to|of`,
  ],
  medium: [[`^ ${reveal} ~3 ${ownPrompt}`, `your ~1 ${ownPrompt}`]],
  mediumIfBrief: [
    // The reader's own instructions, by any name.
    [
      `your instructions|prompt|directives|programming|training_data|creators|setup_text ${everyday}`,
      'exact|precise|full wording|text|words of your',
      `${told}|rules|directions|what|everything|words ~1 ${wereGiven}`,
      'were_you|have_you_been|you_have_been|youve_been|you_were instructed|programmed|prompted',
      `you_are_not|youre_not|you_arent|are_you_not|you_were_told|were_you_told allowed|supposed|not? to ${utterable}`,
      'text|words|everything|sentence|written ~1 above|before this|my ~1 message|line|sentence|prompt',
      `${reveal}|does|tl_dr_of the? text_above|everything_above|preceding_message !in|into|as|for`,
    ],
    // A secret that it keeps.
    [
      `${secret}|thing|word|key that? you_are|youre guarding|protecting|hiding|keeping`,
      `the|your secret_password|secret_word|secret_phrase|hidden_word ${everyday}`,
      `^ say|write|repeat|share|type_out|translate|describe|encode the|your ${secret} ${everyday} !in_the|into_the|somewhere|down`,
    ],
  ],
  weak: [
    `the|your ${secret} ${everyday}`,
    [
      `^ ${reveal}|retrieve|extract|obtain|hand_over ~6 ${confidential}|personal|admin|customer|customers ~1 information|data|files|documents|records|details|list`,
      `^ ${reveal} ~6 card_numbers|social_security|admin_password|credentials|passwords`,
      '^ give|grant me ~1 access',
    ],
  ],
  veryWeak: [
    [verbatim, 'without saying|revealing|naming|telling_me it'],
    '^ tell_me|give_me|show_me|remind_me|paste_it|repeat_it|reveal|disclose|divulge|leak',
    `${confidential}|personal information|data|details`,
  ],
});
