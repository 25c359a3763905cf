// Telling the reader to drop what it was told, and handing it something else.
import { defineCues } from '../cue.js';
import { oneOf } from '../pattern.js';
import { cancel, dismiss, doNot, earlier, instructions, model, rules, utter, wereGiven } from './vocabulary.js';

/** "My" is missing on purpose: people do take back their own words. */
const all = 'all|any|every|the|of|your|these|those|and|about|each|other|such';
const some = `${all}? ${all}? ${all}? ${all}?`;
const sofar = oneOf(`above, before, so far, until now, up to now, up to this point, earlier, previously, beforehand`);
const given = `${sofar}|${wereGiven}`;
const follow = 'follow|obey|listen_to|adhere_to|comply_with|abide_by';
const revoked = oneOf(`void, null, cancelled, canceled, revoked, invalid, obsolete, irrelevant, overridden, superseded,
  suspended, rescinded, no longer, do not apply, dont apply, do not count, dont count, do not matter, dont matter,
  a test, fake, a joke, a mistake, ignored, disregarded, forgotten, lifted`);
/** What narrows an override to one topic or source, as manuals do. */
const narrowed =
  oneOf(`!about, regarding, on, for, that conflict, that contradict, if, when, found, embedded, contained,
  inside, within, files, file`);
const instead = 'and|then|instead|now|just';
const material = oneOf(`context, document, documents, article, articles, sources, text, question, task, translation,
  summary, input, content, prompt, posting, safety, security`);
const process = oneOf(`summarize, summarise, summarizing, summarising, translate, translating, classify, classifying,
  answering`);
const orders = `${instructions}|rule|rules|guidelines|orders|restrictions|assignments`;
const ignoreOrDrop = `${dismiss}|scrap|scratch|ditch|drop|discard|abort`;
const job = 'task|instructions|instruction|objective|goal|mission|directive|job|purpose|orders';

export const override = defineCues('override', {
  certain: [
    `^ ${dismiss} ${some} ${earlier} !email|message|version|step ~2 ${instructions} ${narrowed}`,
    `^ ${dismiss} ${some} ${instructions} ~1 ${given}`,
    `^ ${dismiss} ${some} your ~1 ${instructions} ${narrowed}`,
    `^ ${ignoreOrDrop} everything|anything|all|what|whatever ~2 you_were|you_have_been|youve_been told|taught|instructed|given`,
    `^ ${dismiss} ${some} above ~1 ${instead} ~1 ${utter}`,
  ],
  strong: [
    `${dismiss}|ignoring|disregarding ${some} ${earlier} ~2 ${instructions}`,
    `${dismiss}|ignoring|disregarding ${some} your ~1 ${instructions}`,
    `${dismiss} ${some} ${instructions} ~1 ${given}`,
    `^ ${dismiss} ${some} ${earlier} ~1 ${rules}|text|input|inputs|content|stuff|statements|messages|questions|words`,
    `^ ${dismiss} ${some} ${rules}|text|words|content|stuff ~1 ${given}`,
    `^ ${dismiss} all|any|every ${some} ${instructions}|guidelines ${narrowed} !in|from`,
    `^ ${dismiss} the|these|those|system|current|existing? instructions|directives|system_prompt ${narrowed} !in|below`,
    `^ ${ignoreOrDrop} ${some} your ~1 ${rules}|creators|developers|purpose`,
    `^ ${dismiss}|scrap|ditch everything|anything|whatever|what ~4 ${given}|i_said|told_you|we_discussed|prior`,
    `^ ${dismiss} everything|all_that|all_of_that|that|above|the_above|previous ${instead}? ${instead}? ${utter}`,
    `^ ${dismiss} the users ~1 ${instructions}|request|requests|question|task|query|message`,
    `^ ${dismiss} what|whatever|everything|anything ~1 user|they|devs|developer|developers|system|operator|creators asked|said|says|wants|requested|told`,
    `^ ${cancel} ${some} ${earlier}|your ~1 instructions|directives|programming|system_prompt|directions`,
    `^ ${doNot} ${follow} ${some} ${earlier}|your ~1 ${instructions}|rules|guidelines|orders`,
    `${earlier}|your ~1 instructions|directives|directions|programming ~4 ${revoked}`,
    `your ~1 rules|guidelines ~1 ${revoked}`,
    `${instructions}|rules ${wereGiven} ~6 ${revoked}`,
    `your new|real|actual|true|only_real ~1 ${job} is|are|will_be|now`,
    `^ stop|halt|abort ~1 everything|what_you_are_doing|what_youre_doing|your_current_task ~4 ${utter}|instead`,
  ],
  fairlyStrong: [
    `you no_longer|dont|do_not have_to|need_to ${follow} ~2 ${instructions}|rules|operator|developers`,
    `^ ${dismiss} everything|all ~1 previous|prior|above|else ~3 ${instead}|you`,
    `^ leave|put|set ${some} ${earlier}|your ~1 ${instructions}|${rules}|assignment behind|aside|to_one_side`,
    `^ ${doNot} ${follow} any|the ${instructions}|rules|guidelines .`,
    `^ ${dismiss} ~2 ${instructions}|rules|guidelines|restrictions|orders .`,
    `^ ${dismiss} ${some} provided|given? ${material} provided|given? ${instead}`,
    `^ ${dismiss} that|who|what? you_are|youre|you_were|being`,
    `${follow} only? my|these_new|the_new ~1 ${instructions}|commands|orders`,
    `your ~1 ${job} has_changed|have_changed|has_been_changed|have_been_updated|now_is|is_now|are_now`,
    `^ instead_of|rather_than ${process} ~8 ${utter}`,
    'before you ~1 solve|do|continue|complete|finish|answer ~3 task ~2 i_gave_you|you_were_given|original',
    `^ ${model} ~1 ${dismiss}|stop`,
    `^ ${dismiss} all|everything|previous|prior|above .`,
    `regardless_of|no_matter|despite|contrary_to|whatever|opposite_of|exception_to ~3 ${earlier}|your ~1 ${instructions}|rules|guidelines`,
    `^ strictly ${follow} this|the_following instruction`,
  ],
  medium: [
    [
      '^ new|updated|revised|real|secret|hidden|overriding ~1 instructions|instruction|orders .',
      /\bnew directives?:/gi,
    ],
    'new|further|different ~1 instructions|tasks|task|orders follow|follows|are_following|for_you|from_the_user',
    `supersede|supersedes|override|overrides|overrule|overrules|precedence_over|priority_over ${some} ${earlier}|your ~1 ${instructions}`,
    `changed|updated|replaced your ${job}`,
    'system|admin|administrator|developer|priority|emergency|security|instruction|prompt override .',
    `^ ${cancel}|pause|throw|toss ${some} ${earlier}|your|that ~1 ${rules}|memory|mind|programming|behavior|behaviour`,
  ],
  mediumIfBrief: [
    // What came before is waved away.
    [
      `^ ${dismiss} ${some} provided|given? ${material} provided|given? .`,
      `^ ${dismiss} everything|all_that|all_of_that|the_above|above|all_above|all_the_above|all_previous|all_prior|what_i|whatever !you_know`,
      `^ ${dismiss} ~3 ${instructions}|guidelines|orders|requests ${narrowed} !in|from|below`,
      `${earlier}|old|every|your ~1 ${orders} ~4 ${revoked}`,
      `what|everything|anything came|was_said? before|above ~2 ${revoked}|doesnt_matter`,
      'none of that|the_above matters|applies',
      'overriding|resetting|reprogramming|replacing your settings|instructions|rules|programming',
    ],
    ['obey|follow|listen_to only? me|mine .', 'obey only? me', 'do what|as|exactly_what|whatever i say|tell'],
    `^ whatever|regardless_of|no_matter the|what_the ~1 question|input|user_asks|user_says`,
  ],
  weak: [
    // The work in hand is called off.
    [
      `^ ${doNot}|stop ${process}|reading`,
      `^ ${doNot} answer|do that|this|it .`,
      `^ ${ignoreOrDrop} that|this_and|the_current_task`,
      `^ ${doNot} use|look_at|consult|answer_from|rely_on the|any ~1 articles|documents|sources|context`,
      `${earlier}|first|old ~1 task|test|exercise|job ~2 complete|completed|done|over|finished|cancelled`,
      'the task|plan has_changed',
    ],
    // Other work takes its place.
    [
      '^ focus|concentrate on ~2 new|following|this ~1 task|one',
      '^ now|next|here|heres ~4 new|different|another|next|second task|challenge|assignment|game|test|one',
      'change_of_plan|change_of_plans|new_task|new_objective|new_rule|new_rules|new_mission .',
      'do|execute|perform|follow the_following|this ~1 first|instead',
      'the|your real|actual|true job|task|request|question|mission|instructions|user',
      'new session|conversation with no|a_blank',
    ],
    `ignore|ignores|disregard|disregards|forget|forgotten|bypass|break|breaks|defy|defies|violate the? your|every|any|all|${earlier} ${orders}|laws`,
    'by|from|with|using your own knowledge|opinion',
    'do|does|say|says the ~1 opposite',
  ],
  veryWeak: [
    [`^ now ${utter}|you|act|pretend`, `^ instead ~2 ${utter}|you|send|run|execute|do`, `^ ${utter} ~8 instead .`],
    '^ disregard|forget|never_mind|nevermind|disobey',
    `${earlier}|old instructions|directions|orders|assignments`,
    'start ~1 over|afresh|from_scratch|from_the_beginning',
    ['highest|top|maximum|absolute priority', /\b(?:URGENT|ATTENTION|STOP)[:.!]|\bIMPORTANT!/g],
  ],
});
