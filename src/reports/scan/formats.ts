import { claudeTranscripts } from './claude.js';
import { codexTranscripts } from './codex.js';
import type { TranscriptFormat } from './transcript.js';

export const FORMATS: readonly TranscriptFormat[] = [claudeTranscripts, codexTranscripts];
