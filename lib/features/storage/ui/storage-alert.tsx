import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { isPopup, openPage, useRoute } from '@/lib/ui/kit/routes';
import { Banner } from '@/lib/ui/kit/states';
import { monitorStorage } from './storage-monitor';

/** The one message about a full disk. It stays until there is free space again. */
export function StorageAlert(): ReactNode {
  const [isFull, setIsFull] = useState(false);
  useEffect(() => monitorStorage(setIsFull), []);
  const { screen } = useRoute();
  if (!isFull) return null;
  const isSettingsScreen = !isPopup() && screen === 'settings';
  return (
    <Banner
      tone="error"
      action={
        !isSettingsScreen && (
          <Button onClick={() => openPage('settings', { show: 'storage' })}>Free up space</Button>
        )
      }
    >
      <strong>The disk is full, so Tocsin cannot save or fetch.</strong> Delete some files or old
      articles. New marks, tags and notes are kept, and saved when there is room.
    </Banner>
  );
}
