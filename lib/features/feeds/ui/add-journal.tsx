import { uniqBy } from 'es-toolkit';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useFileHandoff } from '@/lib/ui/file-handoff';
import { Button } from '@/lib/ui/kit/button';
import { TextArea } from '@/lib/ui/kit/fields';
import { FileButton } from '@/lib/ui/kit/file-button';
import { Stack } from '@/lib/ui/kit/layout';
import { isPopup, useRoute } from '@/lib/ui/kit/routes';
import { Banner, Progress } from '@/lib/ui/kit/states';
import { reportRejection, showToast } from '@/lib/ui/kit/toast';
import { parseEntries } from '../feed-entries';
import { isFollowed, type FollowOutcome } from '../follow-outcome';
import {
  describeContactedHosts,
  ENTRY_TEXT_PARAM,
  openFullPageWithText,
} from './entry-permissions';
import { FollowOutcomes, formatJournalList } from './follow-outcomes';
import styles from './forms.module.css';
import { JournalMatches } from './journal-matches';
import { OpmlDialog } from './opml-dialog';
import { submitOnEnter } from './submit-on-enter';
import { useFollowJournals, type FollowRequest } from './use-follow-journals';

const OPML_LABEL = 'open an OPML file';

/** `faulty` means that the last lookup failed or left an entry that requires user action. */
export type LookupStatus = 'busy' | 'faulty' | 'clear';

/** Input for a journal name, an abbreviation, an ISSN, an arXiv category, an address or a list of them. */
export function AddJournal({
  onLookupStatusChange,
}: {
  onLookupStatusChange?: (lookupStatus: LookupStatus) => void;
}): ReactNode {
  const textAreaRef = useRef<HTMLTextAreaElement>(null);
  const initialText = useRoute().params.get(ENTRY_TEXT_PARAM) ?? '';
  const [text, setText] = useState(initialText);
  const [opmlFile, setOpmlFile] = useState<File>();
  useFileHandoff('feeds', setOpmlFile);
  const [submittedText, setSubmittedText] = useState('');
  // The other failed entries of a list remain visible while the user corrects one.
  const [unresolvedOutcomes, setUnresolvedOutcomes] = useState<FollowOutcome[]>([]);
  const { journalEntries, feedEntries } = parseEntries(text);
  const entries = [...journalEntries, ...feedEntries];
  const name = entries.length === 1 && entries[0].kind === 'name' ? entries[0].text : undefined;
  const { run, progress, outcomes, error } = useFollowJournals((finalOutcomes) => {
    // Clears the field unless its single entry was invalid or the text has changed since
    // submission.
    const isInvalidInput =
      finalOutcomes.length === 1 &&
      /^(wrong|unknown|doubtful|feedError)/.test(finalOutcomes[0].status);
    if (!isInvalidInput) setText((currentText) => (currentText === text ? '' : currentText));
    // If the component has unmounted, reports the failures in a toast instead.
    const failedOutcomes = finalOutcomes.filter((outcome) => !isFollowed(outcome));
    if (!textAreaRef.current && failedOutcomes.length > 0)
      showToast(`Not followed: ${formatJournalList(failedOutcomes)}.`, 'error');
  });
  const lookupStatus = progress
    ? 'busy'
    : error || !outcomes.every(isFollowed)
      ? 'faulty'
      : 'clear';
  useEffect(() => onLookupStatusChange?.(lookupStatus), [lookupStatus, onLookupStatusChange]);

  const displayedOutcomes = uniqBy([...outcomes, ...unresolvedOutcomes], (outcome) => outcome.text);

  function startLookup(request: FollowRequest): void {
    if (progress) return;
    if (entries.length > 1) setUnresolvedOutcomes([]);
    setSubmittedText(text);
    textAreaRef.current?.focus();
    run(request);
  }

  function keepOtherFailures(entryText: string): void {
    setUnresolvedOutcomes(
      displayedOutcomes.filter((outcome) => outcome.text !== entryText && !isFollowed(outcome)),
    );
  }

  function retryEntry(request: FollowRequest, entryText: string): void {
    if (progress) return;
    startLookup(request);
    keepOtherFailures(entryText);
  }

  function editEntry(entryText: string): void {
    keepOtherFailures(entryText);
    setText(entryText);
    textAreaRef.current?.focus();
  }

  function handleArrowKey(event: KeyboardEvent): void {
    const indexOffset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!indexOffset || !name) return;
    const focusableElements = [
      ...event.currentTarget.querySelectorAll<HTMLElement>('textarea, li > button'),
    ];
    event.preventDefault();
    focusableElements[
      focusableElements.indexOf(event.target as HTMLElement) + indexOffset
    ]?.focus();
  }

  const isLookupComplete =
    text === submittedText && !error && outcomes.every(({ status }) => status !== 'doubtfulName');
  const opmlButton = isPopup() ? (
    <Button variant="link" onClick={() => reportRejection(openFullPageWithText(text))}>
      {OPML_LABEL}
    </Button>
  ) : (
    <FileButton variant="link" disabled={Boolean(progress)} onFiles={([file]) => setOpmlFile(file)}>
      {OPML_LABEL}
    </FileButton>
  );
  return (
    <Stack>
      <form
        className={styles.inline}
        onKeyDown={handleArrowKey}
        onSubmit={(event) => {
          event.preventDefault();
          if (entries.length > 0) startLookup({ journalEntries, feedEntries, text });
        }}
      >
        <TextArea
          ref={textAreaRef}
          label="Add a journal"
          placeholder="Name, ISSN, URL, arXiv code"
          autoFocus={initialText !== ''}
          rows={Math.min(text.split('\n').length, 5)}
          spellCheck={false}
          value={text}
          onKeyDown={submitOnEnter}
          onChange={({ target }) => {
            setText(target.value);
            setSubmittedText('');
          }}
        />
        <Button type="submit" disabled={entries.length === 0}>
          {entries.length > 1 ? 'Follow all' : 'Follow'}
        </Button>
        {name && name.length > 1 && !isLookupComplete ? (
          <JournalMatches name={name} onSelect={startLookup} />
        ) : (
          <small>
            {describeContactedHosts(feedEntries) ?? <>Or paste a list, or {opmlButton}.</>}
          </small>
        )}
      </form>
      {progress && <Progress label="Looking it up…" {...(progress.total > 1 && progress)} />}
      {error && <Banner tone="error">{error}</Banner>}
      <FollowOutcomes
        outcomes={displayedOutcomes}
        inputText={entries.at(0)?.text}
        onEditEntry={editEntry}
        onRetry={retryEntry}
      />
      {opmlFile && (
        <OpmlDialog
          file={opmlFile}
          onClose={() => setOpmlFile(undefined)}
          onFollow={(selectedEntries) => {
            startLookup({ feedEntries: selectedEntries });
            setOpmlFile(undefined);
          }}
        />
      )}
    </Stack>
  );
}
