import { render } from 'preact';
import { showControlCharacters } from '../parts/visible-text.js';
import { App } from './app.js';
import { applyTheme } from './controls.js';
import { onKey } from './keys.js';
import { takeTokenFromLink } from './server.js';

takeTokenFromLink();
showControlCharacters();
applyTheme();
addEventListener('keydown', onKey);
render(<App />, document.body.appendChild(document.createElement('div')));
