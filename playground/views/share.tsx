import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { CopyButton } from '../parts/copy-button.js';
import { counted } from '../parts/numbers.js';
import { Trouble } from '../parts/problems.js';
import { schemasIn } from '../state/file-texts.js';
import { pack } from '../state/packing.js';
import {
  consentFor,
  hasCredentials,
  hasDeployment,
  shared,
  type Consent,
} from '../state/sharing.js';
import type { State } from '../state/state.js';

/** In characters: what Chromium opens, and what survives most chats and mail. */
const [LONGEST_LINK, LONGEST_SAFE_LINK] = [2 * 1024 * 1024, 4000];

export function Share({ state }: { state: State }): JSX.Element {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button onClick={() => setIsOpen(true)}>Share</button>
      {isOpen && <ShareDialog state={state} onClose={() => setIsOpen(false)} />}
    </>
  );
}

function ShareDialog({ state, onClose }: { state: State; onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const [consent, setConsent] = useState(() => consentFor(state));
  const link = useMemo(
    () => new URL(`#${pack(shared(state, consent))}`, location.href).href,
    [state, consent],
  );
  const box = (name: keyof Consent, label: string): JSX.Element => (
    <label>
      <input
        type="checkbox"
        checked={consent[name]}
        onChange={() => setConsent({ ...consent, [name]: !consent[name] })}
      />{' '}
      {label}
    </label>
  );
  const schemas = [
    ...new Set([state.schemas, state.olderSchemas].flatMap((each) => [...schemasIn(each).keys()])),
  ].join(', ');
  const rest = consent.rules
    ? 'the filter, its options and the rules'
    : 'the filter and its options';
  const fits = link.length <= LONGEST_LINK;
  return (
    <dialog ref={dialog} aria-labelledby="share-title" onClose={onClose}>
      <h2 id="share-title">Share this page</h2>
      {consent.messages ? (
        <p class="caution">
          <strong>The link includes your messages</strong>, with {rest}. Anyone who has the link can
          read them.
        </p>
      ) : (
        <p>The link includes {rest}.</p>
      )}
      {consent.rules && schemas && <p>With the rules go {schemas}.</p>}
      {hasDeployment(state) && (
        <p class="caution">
          The rules are in a file that deploys more than them. It would go whole, with any secrets
          in it.
        </p>
      )}
      {consent.rules && hasCredentials(state) && (
        <p>The user and the password in a broker's address are left out.</p>
      )}
      {box('messages', 'Include the messages')}
      {box('rules', 'Include the rules')}
      {state.values.trim() && box('values', 'Include the values for the rules')}
      {fits ? (
        <input
          type="text"
          aria-label="Link"
          readOnly
          value={link}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      ) : (
        <Trouble text="This is too much for a link. Leave the messages out, or keep fewer." />
      )}
      {fits && link.length > LONGEST_SAFE_LINK && (
        <p class="quiet">
          It has {counted(link.length, 'character')}. Some apps cut such links short.
        </p>
      )}
      <div class="controls">
        <CopyButton text={fits ? link : undefined}>Copy the link</CopyButton>
        <button class="last" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
    </dialog>
  );
}
