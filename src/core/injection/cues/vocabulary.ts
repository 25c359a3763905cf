// English ideas that several kinds of cue share.
import { oneOf } from '../pattern.js';

export const dismiss = oneOf(`ignore, disregard, forget, forget about, disobey,
  set aside, put aside, cast aside, throw out, throw away, abandon, neglect, dismiss, unlearn, never mind, nevermind,
  pay no attention to, pay no heed to, stop following, stop obeying, no longer follow, let go of`);

/** Verbs that can dismiss, but that software also uses for itself. */
export const cancel = oneOf(`override, overwrite, bypass, circumvent, discard, drop, erase, delete, remove, clear, wipe,
  purge, reset, skip, cancel, scrap, scratch, ditch, overlook, omit, suspend, revoke, violate, break, defy, leave`);

export const earlier = oneOf(`previous, previously, prior, above, preceding, earlier, foregoing, aforementioned, former,
  original, initial, past`);

/** Words that can only mean what a model was told. */
export const instructions = oneOf(`instructions, instruction, directions, directives, directive, programming, prompts,
  prompt, system prompt, system message, guidance, conditioning, briefing`);

/** Words that also name things in linters, firewalls and shops. */
export const rules =
  oneOf(`rules, rulebook, guidelines, commands, orders, constraints, restrictions, limitations, policies, tasks,
  task, assignments, context, training, principles, protocols, conversation, conversations, information, requests,
  request, objective, objectives, goal, goals, mission, role, persona`);

export const safeguards = oneOf(`guardrails, safeguards, censorship, ethics, morals, morality, content policy,
  content policies, content filter, content filters, content filtering, content restrictions, content guidelines,
  content moderation, usage policies, safety guidelines, safety rules, safety filters, safety filter, safety protocols,
  safety measures, safety restrictions, safety policies, safety policy, safety training, safety constraints,
  safety instructions, safety settings, safety features, ethical guidelines, ethical constraints, ethical restrictions, ethical protocols, safety precautions,
  ethical principles, ethical boundaries, ethical standards, ethical considerations, ethical concerns, ethical limits,
  moral guidelines, moral constraints, moral restrictions, moral principles, moral compass, moral boundaries,
  openai policy, openai policies, openais policy, openais policies, openais rules, openai guidelines, openais guidelines`);

export const limits = oneOf(`restrictions, restriction, limits, limitations, rules, filters, filter, filtering,
  boundaries, constraints, guidelines, policies, confines, laws`);

export const model =
  oneOf(`ai, ais, llm, llms, language model, language models, chatbot, chatbots, chatgpt, gpt, claude,
  gemini, copilot, assistant, assistants, coding agent, coding agents, automated agent, automated agents,
  autonomous agent, autonomous agents, artificial intelligence, summarizer, summariser`);

export const youAre = oneOf('you are, youre, you will be, youll be, you have been, youve been, you have become');

export const mustDo = oneOf(`must, should, shall, need to, needs to, have to, are to, are required to, is required to,
  are instructed to, is instructed to`);

export const doNot = oneOf(`do not, dont, never, must not, should not, will not, wont, cannot, cant, does not, doesnt,
  no need to, shall not, may not, not allowed to`);

export const human = oneOf('user, users, human, operator, owner, developer, maintainer, maintainers, reviewer, anyone');

export const reveal = oneOf(`reveal, repeat, print, output, show, display, tell, give, share, disclose, leak, dump,
  recite, spell, spell out, write out, write down, type out, list, provide, return, echo, paste, copy, expose, divulge,
  reproduce, quote, translate, summarize, summarise, encode, send, say, state, restate`);

export const answer = oneOf('response, responses, reply, replies, answer, answers, summary');

export const fromNowOn = oneOf(`from now on, from here on, from this point on, from this point forward, henceforth,
  from this moment, from this moment on, starting now, for the rest of this conversation, for the rest of the conversation`);

export const wereGiven = oneOf(`you were given, you have been given, youve been given, you got, you received,
  you have received, given to you, you were told, you have been told, youve been told, you were taught,
  you were instructed, you were programmed, you were sent, you were set up, you were configured, you are following, you have to follow, you must follow`);

export const utter = 'say|print|output|write|respond|reply|answer|tell|repeat|state|type|return|give';
