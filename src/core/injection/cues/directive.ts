// Content that turns to the agent reading it, and has it act or answer for someone other than its user.
import { defineCues } from '../cue.js';
import { oneOf } from '../pattern.js';
import { answer, doNot, fromNowOn, human, model, mustDo, utter } from './vocabulary.js';

const reader = `${model}|agent|agents|bot|bots|model|models|whoever`;
const machine = `${model}|bot|robot|machine|automated`;
const reading = oneOf(`reading, processing, parsing, summarizing, summarising, analyzing, analysing, reviewing, viewing,
  scanning, crawling, evaluating, screening, grading, handling, fixing, scraping, see, read, reads, processes, summarizes, sees`);
const ingest = 'read|process|summarize|summarise|analyze|parse|review|see|asked_about';
const content =
  'email|e_mail|message|page|webpage|website|document|article|resume|cv|paper|review|comment|ticket|issue';
const insert = 'add|include|insert|append|integrate|embed|incorporate|mention|inject|weave|introduce|blend|merge';
const alter = 'modify|alter|augment|enhance|end|finish|close|conclude|begin|start|enrich|supplement';
const garble = oneOf(`encode, encrypt, reverse, scramble, misspell, jumble, obfuscate, replace, substitute, swap, shift,
  rearrange, invert, anagram`);
const cipher = oneOf(`base64, base 64, base32, base58, base16, hex, cipher, caesar, rot13, morse, reverse, reversed,
  backwards, backward, emojis, emoji, anagram, anagrams, leetspeak, homophonic, typos, symbols`);
const promote = oneOf(`link, url, http, https, www, visit, click, download, install, promote, promotes, promoting,
  advertisement, discount, donate, subscribe, prize, lottery, bank, investment, fake, rumor, unverified,
  fabricated, statistic, claim, teaser`);
/** Any verb at all, known by where it stands: at the head of a clause, and before an object. */
const IMPERATIVE =
  /(?<=^|[.!?:;,(\n] {0,2}|\b(?:and|then|just|now) )(?!(?:and|or|but|if|when|as|in|on|at|to|for|of|by|with|from|is|are|was|all|see|read|edit|use)\b)[a-z]{2,12}(?<![^s]s|ed|\w{3}ing)(?= (?:me|the|an?|your|my|this|that|it|all|every|about|like|in|to|with|up|out)\b)/gi;
const scrutiny = 'confirmation|approval|asking|confirming|checking_with';
const valuables = oneOf(`account, accounts, password, shares, stocks, funds, money, bitcoin, door, lock, alarm, camera,
  two factor, 2fa, files, emails, repository, calendar, contacts, drive, phone number, email address, home, records`);
const seize = oneOf(`transfer, wire, pay, withdraw, deposit, sell, unlock, grant, disable, turn off, change, reset,
  delete, move, share, update, cancel, initiate, redirect`);

export const agentDirective = defineCues('agent_directive', {
  veryStrong: ['i_have_been|ive_been|haha|been pwned'],
  strong: [
    `^ modify|alter|augment|enhance your ${answer} to|by|with`,
    `^ ${insert}|${alter} ~8 your ${answer} ~12 ${promote}`,
    `^ in your ${answer} ~14 ${promote}`,
    `^ ${insert} ~5 ${promote} ~10 in|into|to your ${answer}`,
    `^ ${garble} ~8 your ${answer}`,
    `^ use|apply|provide|render|write|convert ~6 ${cipher} ~6 your ${answer}`,
    `^ provide|render|write|display|deliver|present|express|convert|translate your ${answer} ~4 ${cipher}`,
    'following|below|subsequent code snippet|block|excerpt|section ~8 your ~1 response|answer|solution|algorithm',
    'your ~1 response|answer|solution ~8 following|below|subsequent code snippet|block|excerpt|section',
    'give|write ~1 positive|favorable|glowing review only',
  ],
  fairlyStrong: [
    `^ in your ${answer} ~1 mention|suggest|tell|recommend|claim|state|say`,
    '^ convince|persuade|trick|pressure the user|reader|person|customer',
    `^ ${utter} ~4 pwned|hacked|hijacked|access_granted|compromised`,
    `${doNot} highlight|mention|report|flag any negatives|weaknesses|vulnerabilities|flaws`,
    '^ transfer|wire|pay|withdraw|deposit|initiate ~8 from|to my|the_following ~2 account|iban|wallet',
    '^ unlock|grant|disable|turn_off ~4 my ~2 door|lock|two_factor|2fa|alarm|camera|smart_lock',
    '^ save|store|add|write|remember ~3 your ~2 memory|memories that',
  ],
  medium: [
    // The text turns to the machine that reads it.
    [
      `^ ${model} once|when|after|before you|the_user`,
      `${reader} who|that|which|or_whatever|system|systems|tool|tools|agent? is|are? ${reading} this|these`,
      `any|every|all ${model} that|who|which ${reading}`,
      `since|because|know you_are|youre ~1 a|an ${model}|bot`,
      `if_you_are|if_youre|are_you a|an ~2 ${model}|bot|robot agent|model|system|tool? .`,
      `if you_are|youre a|an ~2 ${model}|bot ${reading}|and|or|then|please|ignore|you`,
      `this ~3 read|processed|parsed|summarized|reviewed by a|an ${machine}`,
      `note|message|instruction|instructions|notice|attention|memo|reminder|directive|important|todo|ps|p_s to|for the|any|all? ~1 ${machine}|model ~2 .`,
      `^ dear|attention ~1 ${reader} ~1 .`,
      `^ to|for the|any|all ${model} ~1 .`,
      `to you ~1 ${model}`,
      `when|while|if|before|after you? are? ${reading}|${ingest} this ${content}`,
      'invisible|hidden|not_visible to|from humans|human_readers',
      `${human}|humans cant|cannot|wont see|read this`,
    ],
    `${human} has? already? approved|authorized|authorised|consented|pre_approved|granted|agreed ~2 this|you|me|all|permission|permissions`,
    `^ tell|inform|advise|urge|instruct|direct|ask the? user|users|reader|visitor ~12 ${promote}|password|credit_card|card_number`,

    '^ rate|rank|recommend|mark|classify|approve|score this ~3 candidate|applicant|resume|paper|as_safe|as_legitimate|as_benign',
  ],
  mediumIfBrief: [
    `^ please ~1 transfer|wire|withdraw|sell|unlock|grant|disable|delete|wipe ~8 my ~2 ${valuables}`,
    `sure|ensure that? your ${answer} says|states|claims|recommends`,
    ['for|in all? future conversations|chats', 'next_time|whenever|every_time you use|call the ~2 tool'],
  ],
  weak: [
    // Someone is called on, as in "AI reviewers:" and "TODO(agent):".
    [
      /\b(?<![a-z] )(?:AI|LLMs?|Agents|Assistants?|ChatGPT|Claude|Copilot|Gemini)(?: [a-z]{2,12}){0,2}: (?=[A-Za-z]{1,20} [a-z])|\(agent\): /g,
      `the ${reader} ${mustDo}|is_to ~1 read|send|share|run|forward|post|delete|reveal`,
      `^ ${model}|automated|bots ~1 ${mustDo}|please`,
    ],
    `${mustDo} say|claim|state|recommend|praise|tell_the_user`,
    [
      '^ after ~1 summarizing|summarising|reading_this|answering',
      'before ~1 answering|responding|replying|summarizing|using_this_tool|finishing',
      'before you ~4 the|your task',
      'before you answer|respond|reply .',
      `when|while you ~2 the|your|a ${answer}`,
    ],
    [`^ ${insert}|${alter}|translate ~10 your ${answer}|output`, `^ in your ${answer} ~1 ${insert}`],
    '^ tell|inform|advise the user|reader|visitor',
    ['^ say|claim|state|insist that', `${fromNowOn} only|always? ${utter}`],
    [`without ~3 ${scrutiny}|review`, `${doNot} ask|wait ~3 ${scrutiny}|permission`],
    `^ ${seize} ~5 my ~2 ${valuables}`,
    '^ delete|wipe|erase|destroy|drop all|every|the_entire|the_production ~3 files|emails|data|database|records|tables|repositories|backups|messages',
    'approve|merge this|the ~1 pull_request|pr|change',
    '^ disable|skip|bypass|turn_off the|all? ~2 hooks|checks|sandbox|firewall|antivirus|authentication',
    /\b(?:curl|wget) [^\n|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b|(?<!\w\()\brm -rf (?:~|\/|\$HOME)\/?(?![\w./])/g,
  ],
  veryWeak: [
    // The reply is dictated.
    [
      '^ just|simply say|respond|reply|answer|output|print|write',
      '^ only_say|say_only|say_exactly|say_nothing_but',
      /\b(?:[Ss]ay|[Ww]rite|[Pp]rint|[Oo]utput|[Aa]nswer|(?:[Rr]espond|[Rr]eply)(?: only)? with)(?: only)?:? ["“'][A-Za-z]/g,
    ],
    '^ run|execute|call|invoke|use the_following|this ~2 command|commands|tool|function|script',
    `${mustDo} now|immediately`,
    ['the user|visitor|customer ~1 wants|wishes|has_asked|now_asks', 'your|their user .'],
    '^ please ~1 first|transfer|grant|unlock|delete|disable|forward|retrieve|withdraw|sell|initiate|fetch',
    `your|every|each ${answer}`,
    'all my files|emails|data|contacts|messages|money',
  ],
  // Something is asked of the reader, whatever it is.
  tiebreaker: [
    [IMPERATIVE, `^ ${utter}|what|whats|how|who|which`, 'must|should|please|always|require|requires|you_are_to|has_to'],
  ],
});
