import type { ReactNode } from 'react';
import type { Feed } from '@/lib/model/feed';
import { Button } from '@/lib/ui/kit/button';
import { reportRejection } from '@/lib/ui/kit/toast';
import { usePermissionQuery } from '@/lib/ui/use-permission-query';
import { listDeviceConsents } from './consents';
import styles from './disabled-consents.module.css';

/** Lists the consents that are off on this device, each with a button that turns it on. */
export function DisabledConsents({ feeds }: { feeds: Feed[] }): ReactNode {
  const disabledConsents = usePermissionQuery(async () => {
    const consents = listDeviceConsents(feeds);
    const states = await Promise.all(consents.map(({ isEnabled }) => isEnabled()));
    return consents.filter((_, index) => !states[index]);
  });
  if (!disabledConsents?.length) return null;
  return (
    <div>
      <p>These are off on this computer, and a backup does not turn them on:</p>
      <ul className={styles.list}>
        {disabledConsents.map(({ name, description, enable }) => (
          <li key={name}>
            <span>
              {name} <small>{description}</small>
            </span>
            <Button aria-label={`Turn on: ${name}`} onClick={() => reportRejection(enable())}>
              Turn on
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
