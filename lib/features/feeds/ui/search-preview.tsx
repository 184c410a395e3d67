import { useState, type ReactNode } from 'react';
import { isAuthorFeed } from '@/lib/model/feed';
import { DataConsentGate } from '@/lib/ui/data-consent';
import { Button } from '@/lib/ui/kit/button';
import { TextField } from '@/lib/ui/kit/fields';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Card } from '@/lib/ui/kit/layout';
import { isPopup, openPage } from '@/lib/ui/kit/routes';
import { Banner, Progress } from '@/lib/ui/kit/states';
import { reportRejection, showToast } from '@/lib/ui/kit/toast';
import { useAction } from '@/lib/ui/kit/use-action';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { hasSourcePermission, requireSourcePermission } from '@/lib/ui/require-host-permission';
import { usePermissionQuery } from '@/lib/ui/use-permission-query';
import { sendRequest } from '@/lib/worker/messaging';
import { addFeeds } from './follow';
import styles from './search-preview.module.css';

/** Articles per week above which a query of each kind triggers a warning. */
const WEEKLY_WARNING_THRESHOLDS = { author: 10, search: 1000 };
const BROAD_QUERY_WARNINGS = {
  author:
    'That is more than one person writes: several people share this name. A search that adds a subject or an institution would be narrower.',
  search:
    'That is a great many. They will all be fetched and stored, so consider narrowing the search.',
};

export type SearchRequest = { title: string } & (
  | { kind: 'search' | 'author'; query: string }
  | { kind: 'arxiv'; scope: 'search' | 'author'; terms: string }
);

interface SearchPreviewProps {
  request: SearchRequest;
  notes?: string[];
  onFollowed: () => void;
}

interface QueryPreviewData {
  perWeek: number;
  warnings?: string[];
  /** PubMed's translation of the query. */
  translation?: string;
  /** The titles of arXiv's newest matches. */
  titles?: string[];
}

/** Shows how the service understands `request`, its weekly article count and a Follow button. */
export function SearchPreview(props: SearchPreviewProps): ReactNode {
  const { request } = props;
  let preview = <QueryPreview {...props} />;
  if (isAuthorFeed(request)) preview = <DataConsentGate dataUse="names">{preview}</DataConsentGate>;
  return request.kind === 'arxiv' ? <ArxivGate {...request}>{preview}</ArxivGate> : preview;
}

/** Renders `children` once arXiv is allowed. The popup passes the search to the full page. */
function ArxivGate({
  scope,
  terms,
  children,
}: {
  scope: string;
  terms: string;
  children: ReactNode;
}): ReactNode {
  const isAllowed = usePermissionQuery(() => hasSourcePermission('arxiv'));
  if (isAllowed !== false) return isAllowed && children;
  const requestPermission = (): void =>
    isPopup()
      ? openPage('feeds', { scope, terms })
      : reportRejection(requireSourcePermission('arxiv'));
  return (
    <Banner action={<Button onClick={requestPermission}>Allow arXiv</Button>}>
      Tocsin needs your permission to contact arXiv.
    </Banner>
  );
}

function fetchPreview(request: SearchRequest): Promise<QueryPreviewData> {
  return request.kind === 'arxiv'
    ? sendRequest('previewArxivSearch', request)
    : sendRequest('previewSearch', request);
}

function QueryPreview({ request, notes = [], onFollowed }: SearchPreviewProps): ReactNode {
  const [kind, query] =
    request.kind === 'arxiv' ? [request.scope, request.terms] : [request.kind, request.query];
  const { value: preview, error } = useAsyncResult(query, () => fetchPreview(request));
  const [name, setName] = useState('');
  const followAction = useAction(async () => {
    const title = name.trim() || request.title;
    const isNew = await addFeeds([{ ...request, title }]);
    showToast(isNew ? `Now following ${title}` : `You already follow this ${kind}`);
    onFollowed();
  });
  if (error) return <Banner tone="error">{error}</Banner>;
  if (!preview)
    return <Progress label={`Asking ${request.kind === 'arxiv' ? 'arXiv' : 'PubMed'}…`} />;

  const { perWeek, translation, titles = [] } = preview;
  const warnings = [
    ...(preview.warnings ?? []),
    ...notes,
    ...(perWeek > WEEKLY_WARNING_THRESHOLDS[kind] ? [BROAD_QUERY_WARNINGS[kind]] : []),
  ];
  return (
    <Card>
      <strong role="status">{describeVolume(perWeek)}</strong>
      {translation !== undefined && (
        <div>
          <small>PubMed understood it as</small>
          <p className={styles.translation} tabIndex={0}>
            <code>{translation}</code>
          </p>
        </div>
      )}
      {titles.length > 0 && (
        <ul className={styles.titles} aria-label="Newest papers">
          {titles.map((title, index) => (
            <li key={index}>{title}</li>
          ))}
        </ul>
      )}
      {warnings.map((warning) => (
        <Banner key={warning} tone="warn">
          {warning}
        </Banner>
      ))}
      {kind === 'search' && (
        <TextField
          label="Name (optional)"
          placeholder={request.title}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      )}
      {followAction.error && <Banner tone="error">{followAction.error}</Banner>}
      <Button
        variant="primary"
        disabled={followAction.isPending}
        onClick={() => followAction.run()}
      >
        Follow this {kind}
      </Button>
    </Card>
  );
}

function describeVolume(weeklyArticleCount: number): string {
  if (weeklyArticleCount === 0) return 'No articles lately';
  if (weeklyArticleCount >= 1)
    return `About ${formatQuantity(weeklyArticleCount, 'article')} a week`;
  return `Less than one a week: about ${formatQuantity(Math.max(1, weeklyArticleCount * 52), 'article')} a year`;
}
