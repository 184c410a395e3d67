import { capitalize } from 'es-toolkit';
import { Copy, Star, ThumbsUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { copyBibtex } from '@/lib/features/export/ui/copy';
import { formatIdentifier, getLookupServiceName } from '@/lib/formats/read/paper-identifier';
import { isArxivDoi } from '@/lib/model/arxiv';
import type { LinkIdentifiers } from '@/lib/model/identifier-candidates';
import { formatAuthorLine, getDisplayTitle, getVenueName } from '@/lib/model/format-article';
import { isJudged, type Mark } from '@/lib/model/mark';
import { toPlainText } from '@/lib/model/rich-text';
import { isBulkDismissal } from '@/lib/model/bulk-dismissal';
import { Button } from '@/lib/ui/kit/button';
import { formatProbability, formatDate } from '@/lib/ui/kit/format';
import { openPage } from '@/lib/ui/kit/routes';
import { Chip } from '@/lib/ui/kit/states';
import { useAction } from '@/lib/ui/kit/use-action';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { NOTICE_LABELS, VERDICT_LABELS } from '@/lib/ui/reader/labels';
import { RichTextView } from '@/lib/ui/reader/rich-text-view';
import { useArticleEntry } from '@/lib/ui/reader/use-article-entry';
import { useTopic } from '@/lib/ui/topic-context';
import { sendRequest } from '@/lib/worker/messaging';
import type { PaperReference } from '../page-paper';
import type { MarkedVersion } from '../marked-version';
import styles from './strip.module.css';

interface PaperStripProps {
  name: string;
  paper: PaperReference;
  articleId?: number;
}

/** Shows one paper, stored or not, with its probability, its mark and action buttons. */
export function PaperStrip({ name, paper: initialPaper, articleId }: PaperStripProps): ReactNode {
  const topicId = useTopic().id;
  const [storedId, setStoredId] = useState(articleId);
  const lookupResult = useAsyncResult(storedId, () => sendRequest('findPaper', initialPaper)).value;
  const id = storedId ?? lookupResult?.id;
  const { article, status } = useArticleEntry(id === undefined ? [] : [id]);
  const record = article ?? initialPaper.record;
  // Uses the stored article's identifiers, because a PMCID alone would not resolve to that article.
  const paper = article ? { ids: article.ids, record: article } : initialPaper;
  const probability = useAsyncResult(record?.source, () =>
    sendRequest('predictPaperProbability', paper),
  );
  const action = useAction(async (task: () => Promise<number>) => setStoredId(await task()));

  const createMarkHandler = (verdict: 'interesting' | 'starred') => (): void =>
    action.run(() => sendRequest('markPaper', { paper, topicId, verdict }));
  async function storeAndCopyBibtex(): Promise<number> {
    const storedArticleId = await sendRequest('storePaper', paper);
    await copyBibtex([storedArticleId]);
    return storedArticleId;
  }
  const lookUpPaper = (): Promise<number> =>
    record ? sendRequest('completePaper', paper.ids) : sendRequest('storePaper', paper);
  const canLookUp = (!record || record.source === 'import') && formatIdentifier(paper.ids) !== '';
  const serviceName = getLookupServiceName(paper.ids);
  const verdict = status?.mark?.verdict;
  const warning = lookupResult?.warningType && NOTICE_LABELS[lookupResult.warningType];

  return (
    <section className={styles.strip} aria-label={name} aria-busy={action.isPending}>
      <p className={styles.gutter}>
        <small>{name}</small>
        {typeof probability.value === 'number' && (
          <b title="The chance that you find it interesting">
            {formatProbability(probability.value)}
          </b>
        )}
      </p>
      <div className={styles.paper}>
        <p className={styles.title} title={record && toPlainText(record.title)}>
          {record ? <RichTextView text={getDisplayTitle(record)} /> : formatIdentifier(paper.ids)}
        </p>
        <p className={styles.details} role="status">
          {warning && <Chip tone={warning.tone}>{warning.name}</Chip>}
          {status?.mark && !isBulkDismissal(status.mark.verdict) && (
            <Chip>{formatMark(status.mark)}</Chip>
          )}
          {!(verdict && isJudged(verdict)) && lookupResult?.markedVersion && (
            <Chip>{formatVersionMark(lookupResult.markedVersion)}</Chip>
          )}
          <span>
            {record
              ? [formatAuthorLine(record, 1), getVenueName(record), record.year]
                  .filter(Boolean)
                  .join(' · ')
              : `Any of these buttons asks ${serviceName} for it.`}
          </span>
          {lookupResult && canLookUp && (
            <Button
              variant="link"
              disabled={action.isPending}
              onClick={() => action.run(lookUpPaper)}
            >
              {record ? `Complete from ${serviceName}` : 'Look it up'}
            </Button>
          )}
        </p>
        {action.error && (
          <p className={styles.error} role="alert">
            <LookupError
              ids={record && !isArxivDoi(paper.ids.doi) ? {} : paper.ids}
              error={action.error}
            />
          </p>
        )}
      </div>
      <Button
        icon={ThumbsUp}
        disabled={action.isPending}
        aria-pressed={verdict === 'interesting'}
        onClick={createMarkHandler('interesting')}
      >
        Interesting
      </Button>
      <Button
        icon={Star}
        disabled={action.isPending}
        aria-pressed={verdict === 'starred'}
        onClick={createMarkHandler('starred')}
      >
        Star
      </Button>
      <Button
        icon={Copy}
        disabled={action.isPending}
        onClick={() => action.run(storeAndCopyBibtex)}
      >
        Copy BibTeX
      </Button>
    </section>
  );
}

/**
 * Shows `error` and, for a DOI, a link to the full-page search, which can request the permission
 * for Crossref or arXiv.
 */
export function LookupError({ ids, error }: { ids: LinkIdentifiers; error: string }): ReactNode {
  const { doi, url } = ids;
  return (
    <>
      {error}{' '}
      {doi && (
        <Button variant="link" onClick={() => openPage('search', { q: url ?? doi })}>
          {isArxivDoi(doi) ? 'Ask arXiv…' : 'Try Crossref…'}
        </Button>
      )}
    </>
  );
}

function formatMark({ verdict, how, markedAt }: Mark): string {
  return how === 'import'
    ? 'In your library'
    : `${VERDICT_LABELS[verdict].name}, ${formatDate(markedAt)}`;
}

function formatVersionMark({ isPreprint, isProbable, verdict }: MarkedVersion): string {
  const name = isPreprint ? 'preprint' : 'journal version';
  return `${capitalize(isProbable ? `probable ${name}` : name)}: ${VERDICT_LABELS[verdict].name}`;
}
