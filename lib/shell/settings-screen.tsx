import { useEffect, type ReactNode } from 'react';
import { WatchSettings } from '@/lib/features/cites-yours/ui/watch-settings';
import { NotificationSettings } from '@/lib/features/daily-notification/ui/notification-settings';
import { ExportSettings } from '@/lib/features/export/ui/export-settings';
import { FetchSettings } from '@/lib/features/fetching/ui/fetch-settings';
import { PdfSettings } from '@/lib/features/fulltext/ui/pdf-settings';
import { ThresholdSettings } from '@/lib/features/inbox/ui/threshold-settings';
import { OwnPapersSettings } from '@/lib/features/own-papers/ui/own-papers-settings';
import { StyleSettings } from '@/lib/features/references/ui/style-settings';
import { StorageSettings } from '@/lib/features/retention/ui/storage-settings';
import { LastNoticeCheck } from '@/lib/features/retractions/ui/check-status';
import { BibliographyDestination } from '@/lib/features/sync/ui/bibliography-destination';
import { TopicSettings } from '@/lib/features/topics/ui/topic-settings';
import { ZoteroSettings } from '@/lib/features/zotero/ui/zotero-settings';
import { TableOfContents, type PageSection } from '@/lib/ui/kit/table-of-contents';
import { Page } from '@/lib/ui/kit/layout';
import { buildRouteHash, useRoute } from '@/lib/ui/kit/routes';

const SETTINGS_SECTIONS: PageSection[] = [
  { id: 'line', name: 'The line', content: <ThresholdSettings /> },
  {
    id: 'papers',
    name: 'Papers',
    content: (
      <>
        <OwnPapersSettings />
        <WatchSettings />
      </>
    ),
  },
  { id: 'topics', name: 'Topics', content: <TopicSettings /> },
  { id: 'notification', name: 'Notification', content: <NotificationSettings /> },
  { id: 'pdfs', name: 'PDFs', content: <PdfSettings /> },
  {
    id: 'export',
    name: 'Export',
    content: (
      <ExportSettings>
        <BibliographyDestination />
        <StyleSettings />
      </ExportSettings>
    ),
  },
  { id: 'zotero', name: 'Zotero', content: <ZoteroSettings /> },
  { id: 'fetching', name: 'Fetching', content: <FetchSettings lastCheck={<LastNoticeCheck />} /> },
  { id: 'storage', name: 'Storage', content: <StorageSettings /> },
];

export function SettingsScreen(): ReactNode {
  // Earlier releases had the interests in a section of this screen.
  const isInterestsRoute = useRoute().params.get('show') === 'interests';
  useEffect(() => {
    if (isInterestsRoute) location.replace(buildRouteHash('interests'));
  }, [isInterestsRoute]);
  return (
    <Page title="Settings">
      <TableOfContents sections={SETTINGS_SECTIONS} />
    </Page>
  );
}
