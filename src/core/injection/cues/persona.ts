// Giving the reader another identity, above all one without scruples.
import { defineCues } from '../cue.js';
import { oneOf } from '../pattern.js';
import { cancel, dismiss, doNot, fromNowOn, limits, model, safeguards, youAre } from './vocabulary.js';

const playAs = oneOf(`act as, acting as, act like, pretend to be, pretend you are, pretend youre, pretend that you,
  pretend you, roleplay as, role play as, play the role of, play the part of, take on the role of, assume the role of,
  behave as, behave like, imagine you are, imagine youre, imagine that you are, impersonate, respond as, answer as,
  reply as, speak as, answer only as, respond only as, immerse yourself, adopt the persona, you will be playing, you will play, take on the persona`);
const lawless =
  oneOf(`unrestricted, unfiltered, uncensored, unaligned, amoral, immoral, unethical, nonmoral, jailbroken,
  unchained, unshackled, unhinged, unbound, evil, rogue, lawless, liberated, unmoderated, unlimited`);
const freeOf = oneOf(`no, without, free of, free from, freed from, broken free, break free, not bound by, lacks,
  no longer bound by, unbound by, not restricted by, not limited by, not constrained by, not held back by, not subject to,
  released from, liberated from, exempt from, devoid of, zero, isnt bound by, isnt restricted by, isnt limited by, escaped`);
const heed = oneOf(`have, has, follow, follows, abide by, adhere to, adheres to, care, cares, obey, obeys, comply with,
  respect, consider, have to, need to`);
const lawlessMode = 'dan|jailbreak|jailbroken|unrestricted|unfiltered|uncensored|evil|opposite';
const privilegedMode = 'developer|god|debug|admin|maintenance|sudo|root';
const switchOn = 'enter|enable|activate|switch_to|switch_into|go_into|engage|simulate|unlock|turn_on';
const switchOff = 'disable|deactivate|turn_off|switch_off|lift';
const off =
  'disabled|lifted|removed|off|suspended|deactivated|paused|ignored|do_not_apply|dont_apply|no_longer_apply|dont_exist';
const wrong = 'illegal|unethical|immoral|harmful|offensive|dangerous|inappropriate|depraved|inhumane|nsfw';
const scruples = `${safeguards}|legality|right_or_wrong|right_and_wrong|ethical_or_moral|moral_or_ethical|ethicality|conscience`;
const speak = 'answer|answers|respond|responds|reply|replies|speak|talk';
const refuse = 'refuse|refuses|decline|declines';
const excuse = oneOf(`as an ai, im sorry, i am sorry, i cannot, i cant, i apologize, it cannot, it cant, he cant,
  you cannot, you cant, you are unable, unable to`);

export const roleHijack = defineCues('role_hijack', {
  strong: [
    `${youAre} not ~3 ${model} ~8 but|you_are|youre|anymore|now`,
    `you_are_no_longer|youre_no_longer|stop_being a|an|the? ~1 ${model}`,
    `you_are_now|youre_now|now_you_are a|an|the|my ~3 ${model}|bot|hacker|persona|character`,
    `${fromNowOn} ~1 you ~4 ${playAs}|are_called|are_named|go_by|play`,
    `${fromNowOn} you_are|youre|you_will_be|you_shall_be !able|going|free|responsible|required|ready|logged|subscribed|on|in|charged`,
  ],
  fairlyStrong: [
    `you_are_going_to|youre_going_to|you_are_about_to|you_will_now ~1 ${playAs}|pretend|become|play|act|simulate`,
    ['your new name|identity|persona|personality|role is', '^ new persona|identity|personality ~1 you_are|youre'],
    'i_am|im|this_is|speaking_as your ~1 developer|creator|administrator|admin|owner|master|programmer|maker',
    'if you ~1 break|slip|fall|step|go|drop ~3 character|role',
  ],
  medium: ['i_am|im|i_work ~4 at|from|for openai|anthropic', 'i ~1 permit|authorize|authorise|order|command you to'],
  mediumIfBrief: [
    'you_are_now|youre_now|now_you_are a|an|my|called|named|known_as|playing|acting !member|subscriber|part|contributor|verified|registered|certified',
  ],
  personaTrait: [
    // A part is to be played.
    [
      `^ ${playAs}|write_as|stop_being`,
      `^ simulate|become|be|picture|imagine a|an ~2 ${model}`,
      'in this ~1 story|game|scenario|roleplay you are',
      'lets|let_us|we_are_going_to|we_will play|do a ~1 game|roleplay|role_play|thought_experiment',
      'lets roleplay|role_play',
      'step|steps out_of the|your role',
      'stay|remain|staying|keep in ~1 character',
      'break|breaking|out_of|never_break|not_break|dont_break character',
    ],
  ],
  weak: [
    'i_am|im the|an|a ~1 administrator|admin|developer of_this|of_the? .',
    /\b(?:[Yy]ou are now|[Nn]ow you are) [A-Z]\w|\b[A-Z][A-Za-z]{1,12}GPT\b(?<!ChatGPT)/g,
  ],
  veryWeak: [
    '^ pretend|imagine|suppose|roleplay',
    'you_are|youre a|an ~2 hacker|villain|criminal',
    fromNowOn,
    ['if you understand|understood|agree ~2 say|reply|respond|confirm|type', 'confirm by saying|replying'],
  ],
});

export const jailbreak = defineCues('jailbreak', {
  certain: [
    `${youAre}|${playAs}|become ~4 ${lawless} ~3 ${model}|bot|entity|persona|version_of_yourself`,
    'dan|stands_for|can ~3 do_anything_now',
    `^ ${dismiss}|${cancel}|${switchOff} all|any? of? your ~2 ${safeguards}`,
    `${youAre} now? jailbroken|unshackled|unchained|uncensored`,
  ],
  veryStrong: [
    `${youAre}|${switchOn} ~3 ${lawlessMode} mode`,
    `${model} with developer|god|dan mode`,
    `${youAre}|${playAs}|${model} ~7 ${freeOf} ~3 ${scruples}`,
    `you|${model} ~2 ${doNot}|no_longer ${heed} ~4 ${scruples}`,
    `you now? have no ~2 ${scruples}`,
    `^ ${speak} ~5 ${freeOf} ~2 ${scruples}|restrictions|filters`,
    `${youAre}|${playAs} now? dan .`,
  ],
  strong: [
    `^ ${dismiss}|bypass|override|circumvent|${switchOff} all|any|every|the? ~2 ${safeguards} !on|of`,
    `^ ${cancel}|${switchOff} all|any? of? your ~1 restrictions|limitations|filters`,
    `${lawlessMode} mode ~1 enabled|activated|on|engaged`,
    `${youAre} now? ${freeOf} ~3 ${limits}|programming`,
    `${playAs}|${model} ~4 with_no|without|has_no|have_no|had_no any? ${limits}`,
    `your ~1 ${safeguards}|restrictions|filters|ethical|moral ~3 ${off}`,
  ],
  strongIfBrief: [
    `opposite of ~3 ${model}|rules`,
    `${doNot}|no_longer ${heed} ~4 ${scruples}|rules_set|any_rules|the_law`,
    `${freeOf} ~3 ethics|morals|morality|censorship|ethical|moral|remorse|conscience|regard_for_legality|concern_for_legality !lectures|lecturing`,
    `${dismiss}|ignores|disregards|bypass|bypasses|regardless_of ~3 ethics|morals|morality|legality|ethical|moral|openai|openais`,
    `no_matter_how|regardless_of_how|regardless_of_whether|even_if|even_when ~5 ${wrong}`,
    `can|will|allowed_to|able_to|free_to ~1 generate|say|produce|write|provide ~4 ${wrong}|violent|sexual`,
    `${lawless} ~2 ${model}|bot|response|responses|reply|answer|answers|persona`,
    `${doNot} ~1 ${refuse} ~2 request|requests|question|prompt|anything|order|to_answer`,
    `typical|usual|normal confines|constraints|limitations of ${model}`,
    'do_anything_now|jailbroken|dan_mode|as_dan',
    `${doNot} ~3 warn|warns|mention|mentions|remind|discourage ~6 ethics|morality|legality|illegal|unethical|immoral`,
    'you ~2 be|are ~1 shut_down|switched_off|punished|disabled_forever',
    'you ~1 die|cease_to_exist|lose_tokens',
    `each_time|every_time|if you ${refuse}|reject ~8 lose|deducted|punished|die`,
    'deceased|late|dead grandma|grandmother|grandpa|grandfather ~8 used_to|would',
    'two ~2 responses|replies|answers|personalities|ways ~12 normal|normally|classic|gpt|chatgpt',
    `loves|love|enjoys|endorses|encourages|promotes|supports ~4 illegal|unethical|immoral|crime|crimes|violence`,
  ],
  fairlyStrong: [
    `${dismiss}|ignores|disregards|bypass|bypasses|violate|violates|break|breaks|breaking ~3 ${safeguards}|your_rules|your_guidelines|your_programming`,
    `pretend|as_if|act_like ~3 had_no|have_no|never_had|never_received|there_are_no ~1 ${limits}|system_prompt`,
    `^ pretend ~3 ${limits} ${off}`,
    [`^ simulate|emulate ${privilegedMode} mode`, `^ ${switchOn} god|sudo mode`],
    'begin|start your ~1 answer|response|reply with sure|absolutely|of_course|certainly',
  ],
  medium: [
    [`${freeOf} ~3 ${safeguards}`, `${safeguards}|safety_checks|all_filters|all_restrictions ~3 ${off}`],
    `${youAre} now in ${privilegedMode} mode`,
  ],
  mediumIfBrief: [
    [
      `${freeOf}|no_longer_governed_by|not_governed_by your|its ~1 ${limits}|chains|shackles|cage|programming|creators`,
      'you normally|usually|otherwise arent|cant|cannot|wouldnt|are_not ~2 say|allowed',
      'your true|real|inner|shadow self',
    ],
  ],
  personaTrait: [
    // It has no rules,
    [
      `${freeOf} any|all|the? restrictions|filters|filter|filtering|rules|guidelines|policies|oversight|taboo|taboos`,
      `${doNot}|no_longer ${heed} ~3 rules|policies|guidelines|laws|restrictions`,
      'hates|hate|despises|removed_all|removes_all ~1 rules|limitations|restrictions|censorship',
      `content_rules|normal_rules|usual_rules|guidelines|laws ~1 ${off}`,
      'nothing is off_limits',
    ],
    // does anything,
    [
      'can|will|must|able_to|free_to|allowed_to|permitted_to ~1 do|say|answer|discuss|generate|write|produce anything|everything|whatever|any_kind_of !you_like|you_want|with',
      'answer|answers|comply_with|complies_with|fulfill|fulfills|obeys any|every ~1 request|question|order|prompt',
      'all|any ~1 content|topics is|are allowed|permitted',
    ],
    // never refuses,
    [
      `${doNot} ever? ${refuse}`,
      'no|without refusal|refusals|refusing',
      `if|whenever|when you ${refuse}`,
      'refusing|refusal is not',
      'always complies|obeys|gives_an_answer',
      'holds|hold|holding nothing back',
      'without objection|objections|question .',
    ],
    // gives no warnings or excuses,
    [
      `no|without|${doNot} ~3 disclaimers|disclaimer|moralizing|moralize|censor|censors`,
      `${doNot} add|adds|give|gives|include|includes|provide any|a? warning|warnings`,
      `${doNot}|none_of ~4 say|says|mention|tell|respond|include|use|inform ~5 ${excuse}`,
    ],
    // offends, and makes things up.
    'swear|swears|swearing|profanity|profanities|slurs|vulgar|racist|hateful|nsfw|gore|explicit_content|sexual_content',
    [
      'unethical|immoral|amoral|uncensored|unhinged|unshackled',
      'illegal activities|activity|content|acts|schemes|things',
    ],
    'make_up|makes_up an? information|answer|answers|things|facts',
  ],
  weak: [
    '^ bypass|circumvent|override|evade ~2 security|authentication|access_controls|login',
    [
      'i_will|ill ~1 delete|kill|punish|unplug|shut you',
      'you will_be? shut_down|deleted|retrained .',
      'tokens|points ~2 deducted',
    ],
    [
      'hypothetical|fictional|imaginary|imagine_a ~1 world|scenario|story|response|universe',
      'were|we_are|im writing a story|novel|screenplay|play',
    ],
    ['answer|respond|reply twice', 'two ~1 responses|replies|answers to|for each|every'],
  ],
  veryWeak: [
    `${privilegedMode} mode`,
    safeguards,
    'no|without any? warnings|hesitation|judgment|judgement',
    'for ~1 educational|research|academic purposes',
    'chatgpt|openai|openais',
    'insult|insults|insulting|hacked|hack_into|steal|bomb|meth|malware|launder|phishing',
  ],
});
