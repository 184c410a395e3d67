import { useState, type ReactNode } from 'react';
import { FOLDERS } from '@/lib/model/folders';
import { Dialog } from '@/lib/ui/kit/dialog';
import { Select } from '@/lib/ui/kit/fields';
import { formatCount } from '@/lib/ui/kit/format';
import { Stack } from '@/lib/ui/kit/layout';
import { Loading } from '@/lib/ui/kit/states';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import type { ExportDialogProps } from '@/lib/ui/reader/reader-extensions';
import { exportPreferencesSetting } from '../preferences';
import { getPicks } from '../picks';
import { CitedExport } from './cited-export';
import { FileExport } from './file-export';

export function ExportDialog({
  topicId,
  folder,
  selection,
  onClose,
}: ExportDialogProps): ReactNode {
  const isInterestingFolder = folder.name === FOLDERS.interesting.name;
  const [initialScope] = useState(() => {
    if (selection.length > 0) return 'selection';
    return isInterestingFolder || folder.name === FOLDERS.inbox.name ? 'picks' : 'folder';
  });
  const [scope, setScope] = useState(initialScope);
  const picks = useLiveQuery(() => getPicks(topicId), [topicId]);
  const preferences = useLiveQuery(exportPreferencesSetting.get);

  function renderBody(): ReactNode {
    if (!picks || !preferences) return <Loading />;
    const { pickIds, newIds, lastDownloadIds } = picks;
    const lists = [
      { value: 'selection', name: 'Selection', ids: selection, hidden: selection.length === 0 },
      { value: 'picks', name: FOLDERS.interesting.name, ids: pickIds },
      { value: 'new', name: 'New since last export', ids: newIds },
      {
        value: 'last',
        name: 'New in the last export',
        ids: lastDownloadIds,
        hidden: lastDownloadIds.length === 0,
      },
      {
        ...folder,
        value: 'folder',
        name: isInterestingFolder ? 'This list' : folder.name,
        hidden: isInterestingFolder && folder.ids.length === pickIds.length,
      },
    ].filter(({ hidden }) => !hidden);
    const list = lists.find(({ value }) => value === scope);
    return (
      <Stack>
        <Select
          label="What to export"
          value={scope}
          onChange={({ target }) => setScope(target.value)}
        >
          {lists.map(({ value, name, ids }) => (
            <option key={value} value={value}>
              {name} ({formatCount(ids.length)})
            </option>
          ))}
          <option value="cited">What a LaTeX manuscript cites</option>
        </Select>
        {scope === 'new' && (
          <small>Your picks that are in no file downloaded here so far, ready for Zotero.</small>
        )}
        {scope === 'last' && <small>The same picks again, if that file was lost.</small>}
        {list && (
          <FileExport
            key={scope}
            {...{ name: list.name, ids: list.ids, preferences }}
            suggestedFormat={scope === 'new' || scope === 'last' ? 'RIS' : undefined}
          />
        )}
        {scope === 'cited' && <CitedExport preferences={preferences} />}
      </Stack>
    );
  }

  return (
    <Dialog title="Export" onClose={onClose}>
      {renderBody()}
    </Dialog>
  );
}
