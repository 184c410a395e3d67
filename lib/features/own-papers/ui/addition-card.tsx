import { orderBy } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { listTopics } from '@/lib/db/topics';
import { toPlainText } from '@/lib/model/rich-text';
import { Button } from '@/lib/ui/kit/button';
import { Select } from '@/lib/ui/kit/fields';
import { formatQuantity, formatDate } from '@/lib/ui/kit/format';
import { Card, Row } from '@/lib/ui/kit/layout';
import { buildRouteHash } from '@/lib/ui/kit/routes';
import { Chip } from '@/lib/ui/kit/states';
import { reportRejection, showToast } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { RichTextView } from '@/lib/ui/reader/rich-text-view';
import { getOwnPapers, type OwnPaperAddition } from '../additions';
import { removeOwnPaper, setAdditionAuthorship, setAdditionTopic } from '../store';
import { AuthorshipChoice } from './authorship-choice';
import styles from './own-papers.module.css';
import { createAdditionUndoHandler } from './undo-handler';

export function AdditionCard({ addition }: { addition: OwnPaperAddition }): ReactNode {
  const { name, papers, addedAt, topicId } = addition;
  const topics = useLiveQuery(listTopics, [], []);
  const [isExpanded, setExpanded] = useState(false);

  async function undoAddition(): Promise<void> {
    const handler = createAdditionUndoHandler();
    if (!(await handler.confirm(addition.id))) return;
    await handler.undo(addition.id);
    showToast(`Removed ${formatQuantity(papers.length, 'paper')}.`);
  }

  return (
    <Card>
      <Row className={styles.heading}>
        <span>
          <strong>{name}</strong>, added {formatDate(addedAt)}{' '}
          <Chip>{addition.isByOthers ? 'Supervisor' : 'You'}</Chip>{' '}
          {addition.author?.source === 'arxiv' && <Chip>arXiv</Chip>}
        </span>
        <Button onClick={() => reportRejection(undoAddition())}>Undo…</Button>
      </Row>
      <AuthorshipChoice
        isByOthers={addition.isByOthers}
        onChange={(isByOthers) => reportRejection(setAdditionAuthorship(addition, isByOthers))}
      />
      {topics.some(({ id }) => id !== topicId) && (
        <Select
          label="They teach"
          value={topicId}
          onChange={({ target }) => reportRejection(setAdditionTopic(addition, target.value))}
        >
          {!topics.some(({ id }) => id === topicId) && <option value={topicId}>No topic</option>}
          {topics.map((topic) => (
            <option key={topic.id} value={topic.id}>
              {topic.name}
            </option>
          ))}
        </Select>
      )}
      <details onToggle={({ currentTarget }) => setExpanded(currentTarget.open)}>
        <summary>{formatQuantity(papers.length, 'paper')}</summary>
        {isExpanded && <PaperList addition={addition} />}
      </details>
    </Card>
  );
}

function PaperList({ addition }: { addition: OwnPaperAddition }): ReactNode {
  const papers = useLiveQuery(() => getOwnPapers([addition]), [addition], []);
  const removeLabel = addition.isByOthers ? 'Not theirs' : 'Not mine';
  return (
    <ul className={styles.papers}>
      {orderBy(papers, [({ record }) => record.year ?? 0], ['desc']).map(({ record }) => (
        <li key={record.id}>
          <span>
            <a href={buildRouteHash('article', { id: String(record.id) })}>
              <RichTextView text={record.title} />
            </a>{' '}
            <small>
              {record.journal?.abbreviation} {record.year}
            </small>
          </span>
          <Button
            variant="quiet"
            aria-label={`${removeLabel}: ${toPlainText(record.title)}`}
            onClick={() => reportRejection(removeOwnPaper(record.aliases))}
          >
            {removeLabel}
          </Button>
        </li>
      ))}
    </ul>
  );
}
