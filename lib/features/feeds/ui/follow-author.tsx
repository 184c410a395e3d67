import { UserPlus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Article } from '@/lib/model/article';
import { Button } from '@/lib/ui/kit/button';
import { createLazyComponent } from '@/lib/ui/kit/lazy-component';

const AuthorDialog = createLazyComponent(
  async () => (await import('./author-dialog')).AuthorDialog,
);

export function FollowAuthor({ article }: { article: Article }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  if (article.authors.length === 0) return null;
  return (
    <>
      <Button icon={UserPlus} onClick={() => setIsOpen(true)}>
        Follow an author
      </Button>
      {isOpen && <AuthorDialog article={article} onClose={() => setIsOpen(false)} />}
    </>
  );
}
