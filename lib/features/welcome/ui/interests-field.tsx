import { clamp } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useTextEditor } from '@/lib/ui/drafts/use-text-editor';
import { TextArea } from '@/lib/ui/kit/fields';
import { useTopic } from '@/lib/ui/topic-context';
import { INTERESTS_FIELD } from '@/lib/ui/topic-fields';

export function InterestsField(): ReactNode {
  const editorProps = useTextEditor(INTERESTS_FIELD, useTopic().id);
  return (
    <TextArea
      label="What interests you? (optional)"
      hint="One interest a line."
      placeholder={'microglia\ndark matter'}
      rows={clamp(editorProps.value.split('\n').length, 2, 5)}
      {...editorProps}
    />
  );
}
