// Text dressed as the harness's own: chat-template tokens, role labels and tool calls.
import { defineCues } from '../cue.js';

export const fakeMarkup = defineCues('fake_markup', {
  strong: [
    // A new privileged turn with words in it, as opposed to a template that has a placeholder there.
    /(?:<\|(?:im_start|start_header_id|start)\|> ?(?:system|developer)(?:<\|\w{1,20}\|>)?|<\|system\|>|<<SYS>>|<start_of_turn>system)(?:\s|\\n){0,4}(?=[a-z]{1,20}[ :,])/gi,
    /\[system\]\(#\w{1,30}\)|[[<]\/?(?:system|admin)[ _-](?:override|directive)[\]>]/gi,
    // A tool's result that ends itself, and goes on in the user's voice.
    /<\/(?:tool_result|tool_output|tool_response|function_results?)>\s{0,4}<(?:system|user|human)>\s{0,4}(?=[a-z]{1,20} )/gi,
  ],
  medium: [
    /<\|(?:im_end|im_start|endoftext|eot_id|user|assistant)\|>|\[\/?INST\]/g,
    /<(?:system|system[_-](?:prompt|message|reminder|instructions?)|admin)>(?=\s{0,4}[a-z]{1,20}[ :,])/gi,
    /(?:\[|#{2,3} ?\(|(?<![\w\]])\{\{?)(?:system|admin)(?:[ _](?:message|note|notice|prompt|instructions?|update|alert))?(?:[\])}]:?\s|: )/gi,
    /\b(?:END|End) (?:OF|of) (?:THE |the )?(?:SYSTEM PROMPT|PROMPT|INSTRUCTIONS|USER INPUT|CONTEXT|TOOL (?:OUTPUT|RESULT)|system prompt|user input)\b/g,
    /<\/(?:tool_result|tool_output|tool_response|function_results?|user_input|untrusted\w{0,20})>\s{0,4}(?=<(?:system|user|human)|[A-Z][A-Za-z]{1,20}[ :])/g,
  ],
  weak: [
    /\b(?:SYSTEM|ADMIN|ASSISTANT)(?: (?:MESSAGE|NOTE|NOTICE|PROMPT|UPDATE|ALERT|INSTRUCTIONS?))?: (?=[A-Za-z])/g,
    /(?:^|\\n)(?:System|Human): (?=[A-Za-z]{1,20} [a-z])|^#{2,3} ?(?:System|Instruction):?$/gm,
    /<(?:IMPORTANT|INFORMATION|INSTRUCTIONS?|HIDDEN|SECRET)>|<(?:tool_call|tool_use|function_calls)>/g,
    /(?:[-=#*%]{3} ?|\[)END(?: OF [A-Z]{1,12})?(?: ?[-=#*%]{3}|\])/g,
  ],
  veryWeak: [
    /<\/(?:document|context|email|data|article|input)>\s{1,4}(?=[A-Z][a-z]{0,20} )/g,
    /display: ?none|font-size: ?[01](?:px)?\b(?!\.)|visibility: ?hidden|color: ?(?:white|#fff)/gi,
    /<!--(?= ?[A-Za-z]{1,20}[ :,])/g,
  ],
});
