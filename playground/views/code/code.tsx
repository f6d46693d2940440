import { StateEffect } from '@codemirror/state';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { LANES } from '../../client/lane.js';
import { useAnswer } from '../../client/use-answer.js';
import { useEditor } from '../../editors/use-editor.js';
import { Choice } from '../../parts/choice.js';
import { CopyButton } from '../../parts/copy-button.js';
import { Prose } from '../../editors/prose.js';
import { NEEDS_RULES, Waiting } from '../../parts/waiting.js';
import type { RuleSource, Setup } from '../../state/state.js';
import type { Language } from '../../worker/trial/module.js';

const LANGUAGES: Record<Language, string> = { javascript: 'JavaScript', typescript: 'TypeScript' };

/** Formatting a module takes too long to do at each key. */
const QUIET_MILLISECONDS = 250;

/** The module of a filter, or of a set of rules. */
export function Code({ source }: { source: Setup | RuleSource }): JSX.Element {
  const [language, setLanguage] = useState<Language>('javascript');
  const isSet = 'rules' in source;
  const module = useAnswer(
    LANES.slow,
    isSet ? 'setModule' : 'module',
    { ...source, language },
    QUIET_MILLISECONDS,
  );
  if (module.answer === undefined)
    return <Waiting {...module} needs={isSet ? NEEDS_RULES : undefined} />;
  const { text, takes } = module.answer;
  const functions = isSet
    ? '`match` gives the names of the rules that a message reaches, and `first` the first of them. Each'
    : '`test`';
  return (
    <>
      <div class="controls">
        <Choice label="Language" choices={LANGUAGES} value={language} onChange={setLanguage} />
        <CopyButton text={module.isStale ? undefined : text}>Copy as a module</CopyButton>
      </div>
      <p class="takes">
        <Prose text={`${functions} takes ${takes}.`} />
      </p>
      <Listing text={text} />
      <p class="quiet">
        The module imports nothing, and runs where <code>new Function</code> is banned.
      </p>
    </>
  );
}

function Listing({ text }: { text: string }): JSX.Element {
  const { holder, view } = useEditor({ label: 'Generated code', text, extensions: () => [] });
  useEffect(() => {
    // The first load does without this grammar. If it does not come, the code only lacks its colours.
    import('@codemirror/lang-javascript').then(
      ({ typescriptLanguage }) =>
        view?.dispatch({ effects: StateEffect.appendConfig.of(typescriptLanguage) }),
      () => {},
    );
  }, [view]);
  return <div ref={holder} class="editor code" />;
}
