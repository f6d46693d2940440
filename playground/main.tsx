import { render } from 'preact';
import { starting } from './client/use-page-state.js';
import { App } from './views/app.js';

render(<App start={await starting()} />, document.body);
