import { COMMANDS } from '../cli/commands.js';
import { main } from '../cli/main.js';

void main(process.argv, COMMANDS);
