// The frame around every view.
import type { ComponentType } from 'preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { messageOf } from '../../../base/errors.js';
import { Logo } from '../parts/basics.js';
import { ThemeButton } from './controls.js';
import { focusLink, SEARCH_FIELD } from './keys.js';
import { href, type Route, useRoute } from './route.js';
import { hasToken, keepToken, StatusContext, useStatus } from './server.js';
import { Findings, Search } from './views/events.js';
import { Health, Machines } from './views/machines.js';
import { Overview } from './views/overview.js';
import { Session } from './views/session.js';
import { Sessions } from './views/sessions.js';

const VIEWS = new Map<string, ComponentType<Route>>([
  ['overview', Overview],
  ['sessions', Sessions],
  ['session', Session],
  ['findings', Findings],
  ['search', Search],
  ['machines', Machines],
]);

/** A team's events come from other machines, and a malformed one must cost no more than its own view. */
function View({ route }: { route: Route }) {
  const [error] = useErrorBoundary();
  const Chosen = VIEWS.get(route.view);
  if (Chosen && !error) return <Chosen {...route} />;
  return <p class="banner bad">{error ? `This cannot be shown: ${messageOf(error)}` : 'There is no such page.'}</p>;
}

function Gate() {
  const enter = (event: SubmitEvent) => {
    event.preventDefault();
    const given = String(new FormData(event.target as HTMLFormElement).get('token')).trim();
    keepToken(/\?token=([^#&]+)/.exec(given)?.[1] ?? given);
    location.reload();
  };
  return (
    <main class="gate">
      <Logo />
      <h1>This dashboard needs its token</h1>
      <p>
        Open the link that <code>curfew serve</code> printed, or paste it or the token here.
      </p>
      {hasToken() && (
        <p class="banner bad" role="alert">
          That token is wrong, or out of date: each start of <code>curfew serve</code> makes a new one.
        </p>
      )}
      <form onSubmit={enter}>
        <input name="token" type="password" aria-label="Token" placeholder="Link or token" required />
        <button type="submit">Open</button>
      </form>
    </main>
  );
}

export function App() {
  const route = useRoute();
  const { data: status, problem, needsToken } = useStatus();
  const main = useRef<HTMLElement>(null);
  const { view, params, returnTo } = route;
  const tabs = { overview: 'Overview', sessions: 'Sessions', findings: 'Findings', search: 'Search' };
  const titles: Record<string, string> = { ...tabs, machines: status?.team ? 'Machines' : 'Chain' };
  const section = view === 'session' ? 'sessions' : view;
  const place = [view, params.session, params.before].join();
  const isReady = Boolean(status);

  const previous = useRef(place);
  useEffect(() => {
    document.title = `${titles[section] ?? 'Not found'} · Curfew`;
    if (returnTo) {
      previous.current = place;
      focusLink(returnTo.link);
      scrollTo(0, returnTo.scroll);
      return;
    }
    if (view === 'search') document.getElementById(SEARCH_FIELD)?.focus();
    if (place === previous.current) return;
    previous.current = place;
    if (view !== 'search') main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [place, isReady, returnTo]);

  if (needsToken) return <Gate />;
  return (
    <>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <span class="brand">
          <Logo /> Curfew
        </span>
        <nav aria-label="Views">
          {Object.entries(titles).map(([name, title]) => (
            <a key={name} href={href(name)} aria-current={name === section ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <Health status={problem ? undefined : status} isOffline={Boolean(problem)} />
        <ThemeButton />
      </header>
      <main ref={main} tabindex={-1}>
        {problem && (
          <p class="banner bad" role="alert">
            {problem}
          </p>
        )}
        {status && (
          <StatusContext.Provider value={status}>
            <View key={[view, view === 'session' && params.session].join()} route={route} />
          </StatusContext.Provider>
        )}
      </main>
      <footer class="hints">
        <span>
          <kbd>/</kbd> search
        </span>
        <span>
          <kbd>j</kbd> <kbd>k</kbd> move
        </span>
        <span>
          <kbd>Enter</kbd> open
        </span>
      </footer>
    </>
  );
}
