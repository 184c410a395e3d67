import { uniqBy, xor } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { MAX_FEED_BYTES } from '@/lib/formats/feed/limits';
import { Button } from '@/lib/ui/kit/button';
import { Dialog } from '@/lib/ui/kit/dialog';
import { Choice } from '@/lib/ui/kit/fields';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Row } from '@/lib/ui/kit/layout';
import { Banner, Progress } from '@/lib/ui/kit/states';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { toUrlEntries, type FeedEntry } from '../feed-entries';
import { getEntryHost, listEntryHosts } from './entry-permissions';
import styles from './opml-dialog.module.css';

interface OpmlDialogProps {
  file: File;
  onFollow: (entries: FeedEntry[]) => void;
  onClose: () => void;
}

interface OpmlEntries {
  entries: FeedEntry[];
  skippedCount: number;
}

/** Previews a feed reader's export. Sends no request. */
export function OpmlDialog({ file, onFollow, onClose }: OpmlDialogProps): ReactNode {
  const { value, error } = useAsyncResult(file, () => readOpmlFile(file));
  return (
    <Dialog title="Feeds from your reader" onClose={onClose}>
      {error && (
        <Banner tone="error">
          {file.name} could not be read. {error}
        </Banner>
      )}
      {value && <FeedChecklist {...value} onFollow={onFollow} />}
      {!value && !error && <Progress label="Reading the file…" />}
    </Dialog>
  );
}

function FeedChecklist({
  entries,
  skippedCount,
  onFollow,
}: OpmlEntries & Pick<OpmlDialogProps, 'onFollow'>): ReactNode {
  const validEntries = entries.filter(({ kind }) => kind !== 'invalidUrl');
  const [selectedEntries, setSelectedEntries] = useState(validEntries);
  const selection = new Set(selectedEntries);
  return (
    <>
      <p>Untick blogs and news. Only the sites that you leave ticked are contacted.</p>
      <fieldset className={styles.feeds} aria-label="Feeds">
        {entries.map((entry) => (
          <Choice
            key={entry.text}
            label={entry.title}
            hint={entry.kind === 'invalidUrl' ? entry.message : getEntryHost(entry)}
            disabled={entry.kind === 'invalidUrl'}
            checked={selection.has(entry)}
            onChange={() => setSelectedEntries(xor(selectedEntries, [entry]))}
          />
        ))}
      </fieldset>
      {skippedCount > 0 && (
        <small>Left out: {formatQuantity(skippedCount, 'feed')} without a web address.</small>
      )}
      <Row>
        <Button onClick={() => setSelectedEntries(selection.size > 0 ? [] : validEntries)}>
          {selection.size > 0 ? 'Untick all' : 'Tick all'}
        </Button>
        <Button
          variant="primary"
          disabled={selection.size === 0}
          onClick={() => onFollow(entries.filter((entry) => selection.has(entry)))}
        >
          Follow {formatQuantity(selection.size, 'feed')} on{' '}
          {formatQuantity(listEntryHosts(selectedEntries).length, 'site')}
        </Button>
      </Row>
    </>
  );
}

async function readOpmlFile(file: File): Promise<OpmlEntries> {
  if (file.size > MAX_FEED_BYTES)
    throw new Error(`It is larger than ${MAX_FEED_BYTES / 1_000_000} MB.`);
  const [{ parseOpml }, { decodeFeed }, buffer] = await Promise.all([
    import('@/lib/formats/feed/opml'),
    import('@/lib/formats/feed/decode'),
    file.arrayBuffer(),
  ]);
  const { feeds, skippedCount } = parseOpml(decodeFeed(new Uint8Array(buffer)));
  if (feeds.length === 0) throw new Error('It lists no feed with a web address.');
  const entries = feeds.flatMap(({ url, title }) => toUrlEntries(url, title));
  return { entries: uniqBy(entries, ({ text }) => text), skippedCount };
}
