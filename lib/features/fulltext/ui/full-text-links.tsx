import { useState, type MouseEvent, type ReactNode } from 'react';
import { browser } from 'wxt/browser';
import { getLibraryEntries } from '@/lib/db/library';
import { SharedQuery } from '@/lib/db/shared-query';
import type { Article } from '@/lib/model/article';
import { toIsoDate } from '@/lib/model/time/days';
import type { FullTextLink } from '@/lib/model/web-url';
import { formatDate } from '@/lib/ui/kit/format';
import { isPopup } from '@/lib/ui/kit/routes';
import { reportRejection, showToast } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { useSharedQuery } from '@/lib/ui/kit/use-shared-query';
import { useArticleEntry } from '@/lib/ui/reader/use-article-entry';
import { getEmbargoEndDate, needsOpenCopy } from '../links';
import { flagAsOpened } from '../opened-flag';
import { getPdfLinks } from '../pdf-links';
import { libraryProxySetting, openCopyConsentStore } from '../settings';
import styles from './full-text-links.module.css';

const MIDDLE_BUTTON = 1;

/**
 * Shared across mounts: the component remounts per article and would flicker while reading the
 * database.
 */
const settingsQuery = new SharedQuery(() =>
  Promise.all([libraryProxySetting.get(), openCopyConsentStore.get()]),
);

/**
 * Shows the target of "Open PDF", computed from stored data alone, so that viewing an article sends
 * no request. Also names the categories of an arXiv paper.
 */
export function FullTextLinks({ article }: { article: Article }): ReactNode {
  const [today] = useState(() => toIsoDate(Date.now()));
  const settings = useSharedQuery(settingsQuery);
  const [proxy, isLookupEnabled] = settings ?? [null, false];
  const { status, versions = [] } = useArticleEntry([article.id]);
  const isImported = status?.isImported;
  const entry = useLiveQuery(
    async () => (isImported ? (await getLibraryEntries([article.id]))[0] : undefined),
    [article.id, isImported],
  );
  const linkedVersions = versions.flatMap(({ version, isProbable }) => (isProbable ? [] : version));
  const links = getPdfLinks(article, { proxy, today }, entry, linkedVersions);
  const [bestLink, ...otherLinks] = links;
  const { arxivCategories = [] } = article;
  const embargoEndDate = getEmbargoEndDate(article, today);
  return (
    <p className={styles.links} data-ready={settings !== undefined}>
      <span>
        Open PDF leads to{' '}
        {isLookupEnabled &&
          needsOpenCopy(article, links) &&
          'a free copy if Europe PMC knows one, else '}
        <Link link={bestLink} articleId={article.id} />
        {bestLink.isFree && ' (free)'}
      </span>
      {otherLinks.map((link) => (
        <Link key={link.url} link={link} articleId={article.id} />
      ))}
      {arxivCategories.length > 0 && <span>Listed in {arxivCategories.join(', ')}</span>}
      {embargoEndDate && (
        <span>Free in PubMed Central from {formatDate(Date.parse(`${embargoEndDate}T12:00`))}</span>
      )}
    </p>
  );
}

function Link({
  link: { label, url },
  articleId,
}: {
  link: FullTextLink;
  articleId: number;
}): ReactNode {
  const recordOpening = (): void => reportRejection(flagAsOpened(articleId));

  function handleClick(event: MouseEvent): void {
    recordOpening();
    if (!isPopup()) return;
    // Opening a foreground tab would close the popup.
    event.preventDefault();
    reportRejection(
      browser.tabs
        .create({ url, active: false })
        .then(() => showToast(`Opened in a background tab: ${label}`)),
    );
  }
  return (
    <a
      href={url}
      target="_blank"
      rel="noreferrer"
      onClick={handleClick}
      onAuxClick={({ button }) => button === MIDDLE_BUTTON && recordOpening()}
    >
      {label}
    </a>
  );
}
