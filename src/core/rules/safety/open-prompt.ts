import { waitsForCommands } from '../../effects/prompts.js';
import { defineRule } from '../rule.js';

export const openPrompt = defineRule({
  id: 'open-prompt',
  detector: 'permission_bypass',
  severity: 'high',
  verdict: 'ask',
  summary: 'Opens a shell, interpreter or database prompt under an agent that can type into it without a hook (Codex).',
  instead: 'Give the program its commands in the same call: as an argument, a script file or a heredoc.',
  on: ['run'],
  check({ program, args, ownInput, scripted }, { call }) {
    const isOpen =
      ownInput && !scripted && call.actions.some((action) => action.kind === 'shell' && action.unseenInput);
    if (isOpen && waitsForCommands(program, args))
      return `opens a ${program} prompt, where what is typed cannot be checked`;
  },
});
